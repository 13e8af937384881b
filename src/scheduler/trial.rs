//! Imagines running jobs gone, one by one, to see when a job would fit.

use super::placement::{Demand, NodeSet, Supply, Usage, place};
use super::state::{Active, State};
use crate::cluster::{Cluster, Share};

pub(super) struct Trial<'a> {
    cluster: &'a Cluster,
    demand: &'a Demand,
    allowed: &'a NodeSet,
    usage: Vec<Usage>,
    /// The allowed nodes that offer something, and their total.
    offering: NodeSet,
    supply: Supply,
    /// Nodes and jobs looked at.
    pub work: usize,
}

impl<'a> Trial<'a> {
    /// `promising` holds every node that offers something now.
    pub fn new(state: &'a State, demand: &'a Demand, allowed: &'a NodeSet, promising: &NodeSet) -> Self {
        let (cluster, offering, mut supply) = (&*state.world.cluster, allowed.and(promising), Supply::default());
        offering.iter().for_each(|node| supply.count(demand, demand.offer(cluster, node, &state.usage[node]), 1));
        let work = offering.len() + state.usage.len() / 8;
        Self { cluster, demand, allowed, usage: state.usage.clone(), offering, supply, work }
    }

    /// Returns whether the job was on any node that matters.
    pub fn remove(&mut self, active: &Active) -> bool {
        let (cluster, demand, mut related) = (self.cluster, self.demand, false);
        self.work += 1;
        for share in &active.run.shares {
            if !self.allowed.contains(share.node) {
                continue;
            }
            let usage = &mut self.usage[share.node];
            if self.offering.contains(share.node) {
                self.supply.count(demand, demand.offer(cluster, share.node, usage), -1);
            }
            usage.remove(share, active.holder);
            if let Some(offer) = demand.offer(cluster, share.node, usage) {
                self.supply.count(demand, Some(offer), 1);
                self.offering.insert(share.node);
            }
            self.work += 3;
            related = true;
        }
        related
    }

    pub fn place(&mut self) -> Option<Vec<Share>> {
        if !self.supply.might_hold(self.demand) {
            return None;
        }
        self.work += 50 + 3 * self.offering.len();
        place(self.cluster, self.demand, &self.usage, &self.offering)
    }
}
