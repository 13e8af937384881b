//! Keeps track of the nodes that have anything for a waiting job, so that each pass need only look at what changed.

use super::entry::Entry;
use super::placement::{NodeSet, Supply};
use super::state::{State, Visit};

#[derive(Clone, Debug)]
pub(super) struct Watch {
    /// Every node that offers the job something, by preemption if need be, and some that no longer do.
    pub nodes: NodeSet,
    /// How much of [`State::freed`] has been looked at.
    seen: usize,
    enough: bool,
}

impl State {
    /// The nodes that offer the job something, unless they certainly have too little between them.
    pub fn promising<'a>(&self, entry: &Entry, visit: &'a mut Visit) -> Option<&'a NodeSet> {
        let (cluster, bid) = (&*self.world.cluster, entry.bid(&self.world, visit.choice));
        let offer = |node| match bid.preempts {
            true => bid.demand.offer(cluster, node, &self.usage_without_prey(entry, bid, node)),
            false => bid.demand.offer(cluster, node, &self.usage[node]),
        };
        let fresh = || Watch { nodes: bid.candidates.and(&self.open), seen: self.freed.len(), enough: true };
        visit.watch.take_if(|watch| self.freed.len() - watch.seen > self.usage.len());
        let watch = visit.watch.get_or_insert_with(fresh);
        while watch.seen < self.freed.len() {
            let node = self.freed[watch.seen];
            if bid.candidates.contains(node) && offer(node).is_some() {
                watch.nodes.insert(node);
                watch.enough = true;
            }
            watch.seen += 1;
        }
        let (mut supply, mut from) = (Supply::default(), 0);
        while watch.enough && !supply.might_hold(&bid.demand) {
            let Some(node) = watch.nodes.next(from) else {
                watch.enough = false;
                break;
            };
            match offer(node) {
                None => watch.nodes.remove(node),
                offer => supply.count(&bid.demand, offer, 1),
            }
            from = node + 1;
        }
        watch.enough.then_some(&watch.nodes)
    }
}
