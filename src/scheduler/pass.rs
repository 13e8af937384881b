//! The main scheduling pass, and the attempt to start one job that backfill also makes.

use super::entry::{Bid, Entry};
use super::limits::Size;
use super::placement::{NodeSet, has_nodes, place};
use super::preemption::Eviction;
use super::priority::Turn;
use super::state::{Active, State, Visit};
use super::{LimitHit, Measure, PartitionBar, Reason, Scope, Start};
use crate::cluster::{NodeId, NodeState, PartitionId, PartitionState, Reservation, Resource, Run, Share};
use crate::script::{DependencyKind, Sharing};
use crate::units::Seconds;
use std::rc::Rc;

/// A start, with the running jobs that its victims are.
pub(super) type Launch = (Start, Vec<Rc<Active>>);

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
            let named = demand.required.len() >= demand.terms.min_nodes as usize;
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
        for visit in &mut waiting {
            while !closings.is_closed(visit.partition) && self.takes_part(visit) {
                let entry = self.slots[visit.slot].entry.clone();
                match self.main_attempt(&entry, visit, &closings.left) {
                    Ok((start, victims)) => requeued.extend(self.start(visit.slot, start, &victims)),
                    Err(reason) => {
                        closings.after(self, visit.turn, entry.bid(&self.world, visit.choice), &reason);
                        break;
                    }
                }
            }
        }
        self.waiting = waiting;
        closings
    }

    pub fn takes_part(&self, visit: &Visit) -> bool {
        let slot = &self.slots[visit.slot];
        slot.waiting > 0 && slot.eligible <= self.now && self.sidelined(&slot.entry, visit.choice).is_none()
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

    /// Tries a job on the nodes that earlier jobs have left, and names the reason if it must wait.
    pub fn main_attempt(&self, entry: &Entry, visit: &mut Visit, left: &NodeSet) -> Result<Launch, Reason> {
        let bid = entry.bid(&self.world, visit.choice);
        let allowed = self.nodes_to_try(entry, bid, left)?;
        match self.promising(entry, visit).and_then(|nodes| self.launch(entry, bid, &allowed.and(nodes))) {
            Some(launch) => launch.map_err(Reason::Limit),
            None => Err(self.reason_to_wait(entry, visit, &allowed)),
        }
    }

    /// The reason that a job would be given if it did not fit now.
    pub fn obstacle(&self, entry: &Entry, visit: &mut Visit, left: &NodeSet) -> Reason {
        match self.nodes_to_try(entry, entry.bid(&self.world, visit.choice), left) {
            Ok(allowed) => self.reason_to_wait(entry, visit, &allowed),
            Err(reason) => reason,
        }
    }

    fn nodes_to_try(&self, entry: &Entry, bid: &Bid, left: &NodeSet) -> Result<NodeSet, Reason> {
        let terms = &bid.demand.terms;
        let too_few = || self.world.members[bid.demand.partition].and(left).len() < terms.min_nodes as usize;
        match self.limit_hit(entry, bid, Size::Asked(terms)) {
            Some(hit) if !matches!(hit.measure, Measure::Resource(_)) || !too_few() => Err(Reason::Limit(hit)),
            _ if too_few() => Err(Reason::NodesTaken),
            _ => self
                .not_yet(entry)
                .map_or_else(|| Ok(self.allowed(entry, bid, left, self.now, terms.time.seconds())), Err),
        }
    }

    fn reason_to_wait(&self, entry: &Entry, visit: &mut Visit, allowed: &NodeSet) -> Reason {
        let bid = entry.bid(&self.world, visit.choice);
        let count = allowed.len();
        let known = visit.fits_empty.filter(|(nodes, _)| *nodes == count).map(|(_, fits)| fits);
        let fits = known.unwrap_or_else(|| has_nodes(&self.world.cluster, &bid.demand, &self.world.idle, allowed));
        visit.fits_empty = Some((count, fits));
        if fits { Reason::Resources } else { self.unavailable(entry, bid, allowed) }
    }

    /// The reason of a job that the nodes left could not hold even if they were empty.
    fn unavailable(&self, entry: &Entry, bid: &Bid, allowed: &NodeSet) -> Reason {
        let (cluster, demand) = (&*self.world.cluster, &bid.demand);
        let nodes = &cluster.partitions[demand.partition].nodes;
        let suits = |node: &NodeId| demand.offer(cluster, *node, &self.world.idle[*node]).is_some();
        let concerned = if demand.required.is_empty() { nodes } else { &demand.required };
        let down = |node: &NodeId| self.queue.node(*node).state == NodeState::Down;
        let down: Vec<NodeId> = concerned.iter().copied().filter(down).filter(suits).collect();
        let mut reservations = self.in_the_way(entry, self.now, demand.terms.time.seconds());
        let blocks = |node: NodeId| {
            self.usage[node].exclusive_jobs > 0
                || (self.usage[node].jobs > 0 && demand.terms.sharing == Sharing::Exclusive)
        };
        if reservations.any(|reservation| {
            reservation.maintenance
                && reservation.nodes.iter().any(|&node| self.world.members[demand.partition].contains(node))
        }) {
            Reason::Maintenance
        } else if !down.is_empty() {
            Reason::NodesDown(cluster.host_list(&down))
        } else if demand.required.is_empty() && !bid.preempts && allowed.iter().any(blocks) {
            Reason::Resources
        } else {
            Reason::NodesNotAvailable
        }
    }

    /// What holds a job back besides nodes and limits: its reservation's start, or licences.
    pub fn not_yet(&self, entry: &Entry) -> Option<Reason> {
        if self.own_reservation(entry).is_some_and(|own| own.start > self.now || own.end <= self.now) {
            return Some(Reason::Reservation);
        }
        let short = |(name, count): &(String, u32)| {
            let total = self.world.cluster.config.licenses.iter().find(|(known, _)| known == name);
            total.is_some_and(|(_, total)| {
                self.counter(self.license_counter(name)) + u64::from(*count) > u64::from(*total)
            })
        };
        entry.job().request.licenses.iter().any(short).then_some(Reason::Licenses)
    }

    fn own_reservation(&self, entry: &Entry) -> Option<&Reservation> {
        let name = entry.job().request.reservation.as_ref()?;
        self.queue.reservations.iter().find(|reservation| reservation.name == *name)
    }

    /// The reservations of others that a run from `from` would meet.
    pub fn in_the_way(&self, entry: &Entry, from: Seconds, length: Seconds) -> impl Iterator<Item = &Reservation> {
        let own = entry.job().request.reservation.as_ref();
        self.queue
            .reservations
            .iter()
            .filter(move |other| other.start < from + length && other.end > from && own != Some(&other.name))
    }

    /// Of the nodes in `left`, the job's candidates that are not reserved for others.
    pub fn allowed(&self, entry: &Entry, bid: &Bid, left: &NodeSet, from: Seconds, length: Seconds) -> NodeSet {
        let mut allowed = bid.candidates.and(left);
        if let Some(own) = self.own_reservation(entry) {
            allowed = allowed.and(&NodeSet::new(self.usage.len(), &own.nodes));
        }
        self.in_the_way(entry, from, length).for_each(|reservation| allowed.remove_all(&reservation.nodes));
        allowed
    }

    /// Places a job on free resources or, failing that, by preemption. `None` if it does not fit.
    pub fn launch(&self, entry: &Entry, bid: &Bid, allowed: &NodeSet) -> Option<Result<Launch, LimitHit>> {
        let (cluster, limit) = (&*self.world.cluster, bid.demand.terms.time);
        let Eviction { victims, shares } = match place(cluster, &bid.demand, &self.usage, allowed) {
            Some(shares) => Eviction { victims: Vec::new(), shares },
            None => bid.preempts.then(|| self.evict(entry, bid, allowed))??,
        };
        if let Some(hit) = self.limit_hit(entry, bid, Size::Held(&shares)) {
            return Some(Err(hit));
        }
        let asleep = shares.iter().any(|share| self.usage[share.node].asleep);
        let boot = cluster.config.power_saving.filter(|_| asleep).map_or(0, |saving| saving.boot);
        let (verdicts, graces): (Vec<_>, Vec<_>) = victims.iter().map(|victim| self.verdict_on(victim)).unzip();
        let run = Run {
            partition: bid.demand.partition,
            start: self.now + graces.into_iter().fold(boot, i64::max),
            limit,
            shares,
        };
        Some(Ok((Start { run, victims: verdicts, backfilled: false }, victims)))
    }

    /// The first limit that stops a job, given what runs now.
    pub fn limit_hit(&self, entry: &Entry, bid: &Bid, size: Size) -> Option<LimitHit> {
        let claim = entry.claim(&self.world.cluster, bid.demand.partition, size);
        let in_order = [true, false]
            .into_iter()
            .flat_map(|first| bid.rules.iter().filter(move |rule| rule.comes_first() == first));
        in_order.filter(|rule| rule.measure != Measure::SubmittedJobs).find_map(|rule| {
            let (mut used, mut asked) = (rule.counter.map_or(0, |counter| self.counter(counter)), claim.amount(rule));
            if !rule.is_broken(used, asked)
                || (rule.scope == Scope::Minimum && matches!(size, Size::Asked(_)) && asked == 0)
            {
                return None;
            }
            if let (Measure::Resource(Resource::Nodes), Some(counter), true) =
                (&rule.measure, rule.counter, asked <= rule.limit)
            {
                (used, asked) = self.distinct_nodes(counter, size, asked);
            }
            rule.is_broken(used, asked).then(|| rule.hit(used, asked))
        })
    }

    /// A node limit counts each node once, however many jobs share it: the nodes in use, and the further ones asked.
    fn distinct_nodes(&self, counter: usize, size: Size, asked: u64) -> (u64, u64) {
        let mut in_use = NodeSet::new(self.usage.len(), &[]);
        for active in self.running.iter().filter(|active| active.charges.iter().any(|(theirs, _)| *theirs == counter)) {
            active.run.shares.iter().for_each(|share| in_use.insert(share.node));
        }
        let used = in_use.len() as u64;
        let fresh = |share: &&Share| !in_use.contains(share.node);
        (
            used,
            if let Size::Held(shares) = size {
                shares.iter().filter(fresh).count() as u64
            } else {
                asked.saturating_sub(used)
            },
        )
    }
}
