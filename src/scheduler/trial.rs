//! Imagines running jobs gone, one by one, to see when a job would fit.

use super::placement::{Demand, Supply, Usage, place};
use super::state::{Active, State};
use crate::cluster::{Cluster, Share};

pub(super) struct Trial<'a> {
    cluster: &'a Cluster,
    demand: &'a Demand,
    /// Only the partition's nodes.
    allowed: &'a [bool],
    usage: Vec<Usage>,
    supply: Supply,
    /// Nodes and jobs looked at.
    pub work: usize,
}

impl<'a> Trial<'a> {
    pub fn new(state: &'a State, demand: &'a Demand, allowed: &'a [bool]) -> Self {
        let (cluster, mut supply) = (&*state.world.cluster, Supply::default());
        let nodes = &cluster.partitions[demand.partition].nodes;
        for &node in nodes.iter().filter(|&&node| allowed[node]) {
            supply.count(demand, demand.offer(cluster, node, &state.usage[node]), 1);
        }
        Self { cluster, demand, allowed, usage: state.usage.clone(), supply, work: nodes.len() }
    }

    /// Returns whether the job was on any node that matters.
    pub fn remove(&mut self, active: &Active) -> bool {
        let (cluster, demand, mut related) = (self.cluster, self.demand, false);
        self.work += 1;
        for share in active.run.shares.iter().filter(|share| self.allowed[share.node]) {
            let usage = &mut self.usage[share.node];
            self.supply.count(demand, demand.offer(cluster, share.node, usage), -1);
            usage.remove(share, active.holder);
            self.supply.count(demand, demand.offer(cluster, share.node, usage), 1);
            self.work += 2;
            related = true;
        }
        related
    }

    pub fn place(&mut self) -> Option<Vec<Share>> {
        if !self.supply.might_hold(self.demand) {
            return None;
        }
        self.work += self.cluster.partitions[self.demand.partition].nodes.len();
        place(self.cluster, self.demand, &self.usage, self.allowed)
    }
}
