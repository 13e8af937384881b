//! The main scheduling pass: who takes part, and what a job that must wait keeps from those behind it.

use super::entry::{Bid, Entry};
use super::placement::NodeSet;
use super::priority::Turn;
use super::state::{State, Visit};
use super::{PartitionBar, Reason};
use crate::cluster::{NodeId, PartitionId, PartitionState};
use crate::script::DependencyKind;

/// What the jobs that could not start have taken out of a pass.
#[derive(Clone, Debug)]
pub(super) struct Closings {
    closed: Vec<bool>,
    /// The nodes that are up and not withdrawn.
    pub left: NodeSet,
    pub log: Vec<(Turn, Closing)>,
}

#[derive(Clone, Debug)]
pub(super) enum Closing {
    Partition(PartitionId),
    Nodes(Vec<NodeId>),
}

impl Closings {
    pub fn new(state: &State) -> Self {
        Self { closed: vec![false; state.world.members.len()], left: state.up.clone(), log: Vec::new() }
    }

    pub fn close(&mut self, state: &State, turn: Turn, closing: Closing) {
        match &closing {
            Closing::Partition(partition) => {
                self.closed[*partition] = true;
                self.left.subtract(&state.world.members[*partition]);
            }
            Closing::Nodes(nodes) => self.left.remove_all(nodes),
        }
        self.log.push((turn, closing));
    }

    pub fn is_closed(&self, partition: PartitionId) -> bool {
        self.closed[partition]
    }

    /// Keeps later jobs from taking what a job that could not start is waiting for.
    pub fn after(&mut self, state: &State, turn: Turn, bid: &Bid, reason: &Reason) {
        let demand = &bid.demand;
        if matches!(reason, Reason::Resources | Reason::NodesTaken) {
            let named = *reason == Reason::Resources && demand.required.len() >= demand.terms.min_nodes as usize;
            self.close(
                state,
                turn,
                if named { Closing::Nodes(demand.required.clone()) } else { Closing::Partition(demand.partition) },
            );
        }
    }
}

impl State {
    /// Starts the waiting jobs in turn until each partition meets one that must wait.
    pub fn main_pass(&mut self, requeued: &mut Vec<usize>) -> Closings {
        let (mut closings, mut waiting) = (Closings::new(self), std::mem::take(&mut self.waiting));
        let mut all_closed = false;
        for visit in &mut waiting {
            while !closings.is_closed(visit.partition) && self.takes_part(visit) {
                let entry = self.slots[visit.slot].entry.clone();
                match self.main_attempt(&entry, visit, &closings.left) {
                    Ok((start, victims)) => requeued.extend(self.start(visit.slot, start, &victims)),
                    Err(reason) => {
                        closings.after(self, visit.turn, entry.bid(&self.world, visit.choice), &reason);
                        all_closed =
                            self.wanted.iter().zip(&closings.closed).all(|(wanted, closed)| !wanted || *closed);
                        break;
                    }
                }
            }
            if all_closed {
                break;
            }
        }
        self.waiting = waiting;
        closings
    }

    pub fn takes_part(&self, visit: &Visit) -> bool {
        let slot = &self.slots[visit.slot];
        if slot.waiting == 0 || slot.eligible > self.now {
            return false;
        }
        visit.cleared.get() || {
            let clear = self.sidelined(&slot.entry, visit.choice).is_none();
            visit.cleared.set(clear && slot.entry.job().array.is_none_or(|array| array.throttle.is_none()));
            clear
        }
    }

    /// Why a job takes no part in scheduling, its begin time aside.
    pub fn sidelined(&self, entry: &Entry, choice: usize) -> Option<Reason> {
        let job = entry.job();
        if let Some(reason) = &job.held {
            return Some(Reason::Held(reason.clone()));
        }
        if !job.dependency.on.is_empty()
            && let Some(reason) = self.dependency(entry)
        {
            return Some(reason);
        }
        if let Some(bar) = entry.bid(&self.world, choice).bar {
            return Some(Reason::Partition(bar));
        }
        if let PartitionState::Down | PartitionState::Inactive =
            self.world.cluster.partitions[job.partitions[choice]].state
        {
            return Some(Reason::Partition(PartitionBar::Closed));
        }
        let throttle = job.array.and_then(|array| array.throttle)?;
        (self.counter(self.array_counter(entry)) >= throttle.into()).then_some(Reason::ArrayLimit)
    }

    fn dependency(&self, entry: &Entry) -> Option<Reason> {
        let (job, dependency) = (entry.job(), &entry.job().dependency);
        let awaited = entry.awaited.get_or_init(|| {
            let concerned = |&(kind, id): &(DependencyKind, u32)| {
                let names = |other: &Entry| match kind {
                    DependencyKind::Singleton => {
                        other.user == entry.user && other.job().name == job.name && other.job().id < job.id
                    }
                    _ => other.job().id == id || other.family() == id,
                };
                (0..self.slots.len()).filter(|&slot| names(&self.slots[slot].entry)).collect()
            };
            dependency.on.iter().map(concerned).collect()
        });
        let mut open = dependency.on.iter().zip(awaited).filter(|((kind, _), slots)| {
            let mut slots = slots.iter().filter_map(|&slot| self.slots.get(slot));
            *kind == DependencyKind::Failed
                || slots.any(|s| s.waiting > 0 || (s.running > 0 && *kind != DependencyKind::Started))
        });
        let waits = if dependency.any { open.count() == awaited.len() } else { open.next().is_some() };
        waits.then_some(Reason::Dependency)
    }
}
