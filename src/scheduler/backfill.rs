//! Backfill: promises nodes to waiting jobs in turn, and starts any job that breaks no earlier promise.

use super::LimitHit;
use super::attempt::Launch;
use super::entry::{Bid, Entry};
use super::limits::Size;
use super::placement::NodeSet;
use super::priority::Turn;
use super::state::{State, Visit};
use super::trial::Trial;
use crate::cluster::{JobId, NodeId, Origin, Share};
use crate::units::{Minutes, Seconds};
use std::rc::Rc;

/// `bf_max_job_array_resv`.
const ARRAY_BOOKINGS: u32 = 20;
/// Job ends within this span of the first are tried together; it doubles after each failure.
const FIRST_BATCH: Seconds = 30;

/// Whole nodes promised to a waiting job.
#[derive(Debug)]
pub struct Booking {
    pub job: JobId,
    pub(super) turn: Turn,
    pub start: Seconds,
    pub end: Seconds,
    pub nodes: Vec<NodeId>,
}

pub(super) type Plan = Vec<Rc<Booking>>;

impl Booking {
    pub(super) fn meets(&self, from: Seconds, length: Seconds) -> bool {
        self.start < from + length && self.end > from
    }
}

impl State {
    /// One pass of backfill. Planning is paid for out of `credit`, in nodes and jobs looked at; once that is spent, a
    /// job keeps what it was last promised. Unless `whole`, planning stops at the last job that might start now.
    pub fn backfill(&mut self, credit: &mut i64, whole: bool, requeued: &mut Vec<usize>) -> Plan {
        let (mut plan, mut waiting) = (Plan::new(), std::mem::take(&mut self.waiting));
        let config = &self.world.cluster.config;
        let mut depth = if config.backfill { config.backfill_depth } else { 0 };
        let mut unplanned: Vec<&mut Visit> = Vec::new();
        for visit in &mut waiting {
            if depth == 0 {
                break;
            } else if !self.takes_part(visit) {
                continue;
            }
            depth -= 1;
            let entry = self.slots[visit.slot].entry.clone();
            while self.promising(&entry, visit).is_some()
                && !self.was_passed_over(visit)
                && self.takes_part(visit)
                && self.within_limits(&entry, visit)
            {
                unplanned.drain(..).for_each(|earlier| self.plan(earlier, &mut plan, credit));
                let Some(Ok((start, victims))) = self.backfill_attempt(&entry, visit, &plan) else { break };
                requeued.extend(self.start(visit.slot, start, &victims));
            }
            unplanned.push(visit);
        }
        if whole {
            unplanned.into_iter().for_each(|visit| self.plan(visit, &mut plan, credit));
        }
        self.waiting = waiting;
        plan
    }

    /// Slurm's own backfill has seen a captured job and left it waiting, which outweighs what the model would do.
    fn was_passed_over(&self, visit: &Visit) -> bool {
        let captured = matches!(self.queue.origin, Origin::Captured { clock: Some(_) });
        captured && self.now == 0 && visit.slot < self.queue.jobs.len()
    }

    fn within_limits(&self, entry: &Entry, visit: &Visit) -> bool {
        let bid = entry.bid(&self.world, visit.choice);
        self.not_yet(entry).is_none() && self.limit_hit(entry, bid, Size::Asked(&bid.demand.terms)).is_none()
    }

    /// Tries a job now, on the nodes that are promised to nobody before it would end.
    pub fn backfill_attempt(
        &self,
        entry: &Entry,
        visit: &mut Visit,
        plan: &[Rc<Booking>],
    ) -> Option<Result<Launch, LimitHit>> {
        let bid = entry.bid(&self.world, visit.choice);
        let (shortest, longest) = (bid.shortest(entry.job()), bid.demand.terms.time);
        let allowed = self.unbooked(entry, bid, plan, self.now).and(self.promising(entry, visit)?);
        Some(self.launch(entry, bid, &allowed)?.map(|(mut start, victims)| {
            if shortest < longest.seconds() {
                let booked = plan
                    .iter()
                    .filter(|booking| holds_any(&booking.nodes, &start.run.shares))
                    .map(|booking| booking.start);
                let reserved = self.in_the_way(entry, self.now, longest.seconds());
                let reserved =
                    reserved.filter(|other| holds_any(&other.nodes, &start.run.shares)).map(|other| other.start);
                let gap = booked.chain(reserved).map(|from| from - self.now).fold(longest.seconds(), i64::min);
                start.run.limit = Minutes((gap.max(shortest) / 60) as u32);
            }
            start.backfilled = true;
            (start, victims)
        }))
    }

    fn unbooked(&self, entry: &Entry, bid: &Bid, plan: &[Rc<Booking>], from: Seconds) -> NodeSet {
        let length = bid.shortest(entry.job());
        let mut allowed = self.allowed(entry, bid, &self.up, from, length);
        for booking in plan.iter().filter(|booking| booking.meets(from, length)) {
            allowed.remove_all(&booking.nodes);
        }
        allowed
    }

    /// Adds a job's promise to the plan.
    fn plan(&self, visit: &mut Visit, plan: &mut Plan, credit: &mut i64) {
        let (entry, tasks) = (&self.slots[visit.slot].entry, self.slots[visit.slot].waiting);
        if tasks == 0 {
            return;
        }
        if *credit <= 0 {
            return plan.extend(visit.bookings.iter().cloned());
        }
        visit.bookings.clear();
        if self.within_limits(entry, visit) {
            for _ in 0..tasks.min(ARRAY_BOOKINGS) {
                let Some(booking) = self.book(entry, visit, plan, credit).map(Rc::new) else { break };
                visit.bookings.push(booking.clone());
                plan.push(booking);
            }
        }
    }

    /// The earliest promise that collides with no earlier one.
    fn book(&self, entry: &Entry, visit: &Visit, plan: &[Rc<Booking>], credit: &mut i64) -> Option<Booking> {
        let (bid, config) = (entry.bid(&self.world, visit.choice), &self.world.cluster.config);
        let (length, resolution) = (bid.shortest(entry.job()), config.backfill_resolution.max(1));
        let (members, horizon) = (&self.world.members[visit.partition], self.now + config.backfill_window.seconds());
        let mut from = self.now;
        while from <= horizon {
            let booked = plan
                .iter()
                .filter(|booking| booking.nodes.iter().any(|&node| members.contains(node)))
                .map(|booking| booking.end);
            let next =
                booked.chain(self.queue.reservations.iter().map(|other| other.end)).filter(|&end| end > from).min();
            let allowed = self.unbooked(entry, bid, plan, from);
            let Some((start, shares)) = self.earliest(entry, bid, &allowed, from, next.unwrap_or(horizon), credit)
            else {
                from = next?;
                continue;
            };
            let start = start.max(from);
            let booked = plan.iter().filter(|booking| booking.meets(start, length)).map(|booking| &booking.nodes);
            if booked
                .chain(self.in_the_way(entry, start, length).map(|other| &other.nodes))
                .any(|nodes| holds_any(nodes, &shares))
            {
                from = start;
                continue;
            }
            // If such a job seems to fit now, Slurm has promised its nodes to a job ahead.
            let misjudged = start <= self.now && !plan.is_empty() && self.was_passed_over(visit);
            if start > horizon || misjudged || self.limit_hit(entry, bid, Size::Held(&shares)).is_some() {
                return None;
            }
            return Some(Booking {
                job: entry.job().id,
                turn: visit.turn,
                start: (start - 1).div_euclid(resolution) * resolution,
                end: ((start + length).div_euclid(resolution) + 1) * resolution,
                nodes: shares.iter().map(|share| share.node).collect(),
            });
        }
        None
    }

    /// When running jobs alone leave room, from `from` on and by `latest`. Slurm tries their ends in batches, so it
    /// often answers late.
    fn earliest(
        &self,
        entry: &Entry,
        bid: &Bid,
        allowed: &NodeSet,
        from: Seconds,
        latest: Seconds,
        credit: &mut i64,
    ) -> Option<(Seconds, Vec<Share>)> {
        let mut trial = Trial::new(self, &bid.demand, allowed, &self.open);
        let is_prey = |active: &&Rc<_>| bid.preempts && self.may_preempt(entry, bid, active);
        let (later, over) = self.running.split_at(self.running.partition_point(|active| active.end > from));
        over.iter().for_each(|active| _ = trial.remove(active));
        let mut found = trial.place().map(|shares| (self.now, shares));
        if bid.preempts && found.is_none() {
            later.iter().filter(is_prey).for_each(|active| _ = trial.remove(active));
            found = trial.place().map(|shares| (self.now, shares));
        }
        let mut ends = later.iter().rev().filter(|active| !is_prey(active)).peekable();
        let (mut first, mut span) = (None, FIRST_BATCH);
        while found.is_none()
            && let Some(active) = ends.next().filter(|active| active.end <= latest)
        {
            if !trial.remove(active) {
                continue;
            }
            let first = *first.get_or_insert(active.end);
            let next = ends.peek().map(|next| next.end);
            if next.is_none_or(|next| next > first + span) {
                found = trial.place().map(|shares| (active.end, shares));
                while next.is_some_and(|next| next > first + span) {
                    span *= 2;
                }
            } else if ends.clone().all(|later| !later.run.shares.iter().any(|share| allowed.contains(share.node))) {
                found = trial.place().map(|shares| (active.end, shares));
            }
        }
        *credit -= trial.work as i64;
        found
    }
}

fn holds_any(nodes: &[NodeId], shares: &[Share]) -> bool {
    shares.iter().any(|share| nodes.binary_search(&share.node).is_ok())
}
