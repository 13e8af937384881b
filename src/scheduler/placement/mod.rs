//! Choosing nodes for a job and dividing it among them. The one piece of code behind "could it ever run", "can it run
//! now", backfill and preemption. Knows nothing of time, priority or limits.

mod demand;
mod divide;
mod node_set;
mod offer;
mod select;
mod stretches;
mod tree;
mod usage;

pub(super) use demand::Demand;
pub(super) use node_set::NodeSet;
pub(super) use offer::{Offer, Supply};
pub(super) use usage::{Holder, Usage};

use crate::cluster::{Cluster, NodeId, Share};
use crate::units::sort_by_key;

/// The job's shares on the `allowed` nodes of its partition, given what is in use.
pub(super) fn place(cluster: &Cluster, demand: &Demand, usage: &[Usage], allowed: &NodeSet) -> Option<Vec<Share>> {
    selections(cluster, demand, usage, allowed).find_map(|picks| divide::divide(cluster, demand, usage, &picks))
}

/// Whether nodes can be picked. That is all Slurm asks at submission, so a job whose tasks cannot then be divided among
/// them is accepted and waits for ever.
pub(super) fn has_nodes(cluster: &Cluster, demand: &Demand, usage: &[Usage], allowed: &NodeSet) -> bool {
    selections(cluster, demand, usage, allowed).next().is_some()
}

fn selections(
    cluster: &Cluster,
    demand: &Demand,
    usage: &[Usage],
    allowed: &NodeSet,
) -> impl Iterator<Item = Vec<Offer>> {
    demand.choices.iter().filter_map(|kinds| {
        let mut offers = Vec::new();
        for node in allowed.iter() {
            if let Some(offer) = demand.offer(cluster, node, &usage[node])
                && kinds[cluster.nodes()[node].kind]
            {
                offers.push(offer);
            }
        }
        let required = required_nodes(cluster, demand, &offers)?;
        select::select(cluster, demand, offers, &required)
    })
}

/// The nodes that must be taken: those named, and enough for each counted feature.
fn required_nodes(cluster: &Cluster, demand: &Demand, offers: &[Offer]) -> Option<Vec<NodeId>> {
    let mut required = demand.required.clone();
    if !required.iter().all(|&node| offers.binary_search_by_key(&node, |offer| offer.node).is_ok()) {
        return None;
    }
    for (kinds, count) in &demand.counted {
        let suits = |node: NodeId| kinds[cluster.nodes()[node].kind];
        let missing = (*count as usize).saturating_sub(demand.required.iter().filter(|&&node| suits(node)).count());
        let mut spare: Vec<&Offer> = offers.iter().filter(|o| suits(o.node) && !required.contains(&o.node)).collect();
        sort_by_key(&mut spare, |offer| (offer.rank, 0));
        required.extend(spare.get(..missing)?.iter().map(|offer| offer.node));
    }
    sort_by_key(&mut required, |&node| (node as i64, 0));
    Some(required)
}
