//! The attempt to start one waiting job now, and the reason that it is given if it cannot.

use super::entry::{Bid, Entry};
use super::limits::Size;
use super::placement::{NodeSet, has_nodes, place};
use super::preemption::Eviction;
use super::state::{Active, State, Visit};
use super::{LimitHit, Measure, Reason, Scope, Start};
use crate::cluster::{NodeId, NodeState, PreemptType, Reservation, Resource, Run, Share};
use crate::script::Sharing;
use crate::units::Seconds;
use std::rc::Rc;

/// A start, with the running jobs that its victims are.
pub(super) type Launch = (Start, Vec<Rc<Active>>);

impl State {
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
            Err(Reason::NodesTaken) => {
                let bid = entry.bid(&self.world, visit.choice);
                self.unavailable(entry, bid, &self.allowed(entry, bid, left, self.now, bid.demand.terms.time.seconds()))
            }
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
        let named = !demand.required.is_empty();
        let down: Vec<NodeId> = concerned.iter().copied().filter(down).filter(|node| named || suits(node)).collect();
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
        } else if demand.required.is_empty()
            && cluster.config.preempt_type == PreemptType::None
            && allowed.iter().any(blocks)
        {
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
