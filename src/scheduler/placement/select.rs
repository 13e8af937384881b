//! Picks nodes from their offers, and starts over with fewer if the first picks lead nowhere.

use super::{Demand, Offer, Supply, stretches, tree};
use crate::cluster::{Cluster, NodeId};
use crate::script::Sharing;
use crate::units::sort_by_key;

/// With more offers than this, a failed attempt forgets all the smallest nodes at once instead of one by one.
const FORGET_SINGLY_UP_TO: usize = 64;

/// An attempt in progress: the nodes taken, with what each contributes, and what is still needed.
#[derive(Clone)]
pub(super) struct Picking<'a> {
    pub demand: &'a Demand,
    pub picks: Vec<Offer>,
    pub cpus: i64,
    pub gpus: i64,
}

impl<'a> Picking<'a> {
    fn new(demand: &'a Demand) -> Self {
        Self { demand, picks: Vec::new(), cpus: demand.terms.cpus.into(), gpus: demand.gpu_total().into() }
    }

    /// How many nodes are missing to reach `count`.
    pub fn short_of(&self, count: u32) -> i64 {
        i64::from(count) - self.picks.len() as i64
    }

    /// Whether so many more CPUs, GPUs and nodes would do.
    pub fn covered_by(&self, cpus: i64, gpus: i64, nodes: i64) -> bool {
        cpus >= self.cpus && gpus >= self.gpus && nodes >= self.short_of(self.demand.terms.min_nodes)
    }

    pub fn covered_by_all(&self, offers: &[Offer]) -> bool {
        let (cpus, gpus) = totals(offers);
        self.covered_by(cpus, gpus, offers.len() as i64)
    }

    pub fn wants_more(&self) -> bool {
        self.short_of(self.demand.max_nodes) > 0 && (self.short_of(self.demand.aim) > 0 || !self.covered_by(0, 0, 0))
    }

    /// Early nodes fill, but leave a core for each further node of the minimum.
    pub fn take(&mut self, offer: &Offer) {
        let (demand, mut pick) = (self.demand, *offer);
        let later = (self.short_of(demand.terms.min_nodes) - 1).max(0);
        if demand.gpu.as_ref().is_some_and(|gpu| gpu.per_node == 0) {
            pick.gpus = self.gpus.min(offer.gpus.into()).max(demand.least_gpus().into()) as u32;
        }
        if demand.terms.sharing != Sharing::Exclusive {
            let per_task = demand.gpu.as_ref().and_then(|gpu| pick.gpus.checked_div(gpu.per_task)).unwrap_or(0);
            let floor =
                demand.terms.node_cpus.max(demand.cpus_for_gpus(offer.gpus)).max(per_task * demand.terms.cpus_per_task);
            pick.cpus = (self.cpus - later * i64::from(offer.threads)).max(floor.into()).min(offer.cpus.into()) as u32;
        }
        self.cpus -= i64::from(pick.cpus);
        self.gpus -= i64::from(pick.gpus);
        self.picks.push(pick);
    }

    /// Takes nodes in order, passing over any that would be the last allowed and yet not enough.
    pub fn take_in_order(&mut self, offers: &mut dyn Iterator<Item = &Offer>) {
        for offer in offers {
            if !self.wants_more() {
                break;
            }
            if self.short_of(self.demand.max_nodes) > 1 || i64::from(offer.cpus) >= self.cpus {
                self.take(offer);
            }
        }
    }
}

pub(super) fn totals(offers: &[Offer]) -> (i64, i64) {
    offers.iter().fold((0, 0), |(cpus, gpus), offer| (cpus + i64::from(offer.cpus), gpus + i64::from(offer.gpus)))
}

/// The picks in node order, each with the CPUs and GPUs that it contributes.
pub(super) fn select(
    cluster: &Cluster,
    demand: &Demand,
    mut offers: Vec<Offer>,
    required: &[NodeId],
) -> Option<Vec<Offer>> {
    let is_required = |offer: &Offer| required.binary_search(&offer.node).is_ok();
    loop {
        let mut supply = Supply::default();
        offers.iter().for_each(|offer| supply.count(demand, Some(*offer), 1));
        if !supply.might_hold(demand) || required.len() > demand.max_nodes as usize {
            return None;
        }
        let mut picking = Picking::new(demand);
        offers.iter().filter(|offer| is_required(offer)).for_each(|offer| picking.take(offer));
        let spare = || offers.iter().filter(|offer| !is_required(offer));
        if demand.spread || demand.least_loaded {
            let mut spare: Vec<&Offer> = spare().collect();
            sort_by_key(&mut spare, |offer| (offer.rank, 0));
            picking.take_in_order(&mut spare.into_iter());
        } else if cluster.switches.is_empty() || demand.contiguous {
            stretches::pick(&mut picking, &offers, required);
        } else {
            tree::pick(&mut picking, &cluster.switches, &spare().copied().collect::<Vec<_>>());
        }
        if picking.covered_by(0, 0, 0) {
            sort_by_key(&mut picking.picks, |pick| (pick.node as i64, 0));
            return Some(picking.picks);
        }
        let smallest = *spare().min_by_key(|offer| offer.size)?;
        let singly = offers.len() <= FORGET_SINGLY_UP_TO;
        offers.retain(|offer| {
            is_required(offer) || if singly { offer.node != smallest.node } else { offer.size > smallest.size }
        });
    }
}
