//! Plays a queue forward, with every job running to its limit and nothing new arriving.

use super::entry::Entry;
use super::limits::Size;
use super::pass::Closings;
use super::placement::{NodeSet, place};
use super::state::State;
use super::{Scene, Stint};
use crate::cluster::{ArrayPart, Job, JobId, NodeId, NodeStatus, Queue, Run};
use crate::units::{Seconds, sort_by_key};

/// Nothing is forecast beyond this; a job without a time limit ends long after it.
const HORIZON: Seconds = 3 * 365 * 86_400;
/// Slurm's passes are not instant, so what happens within one minute is handled together.
const TICK: Seconds = 60;
/// How many nodes and jobs backfill may look at in one whole replay, spread over its job ends.
const PLANNING_CREDIT: i64 = 20_000_000;

/// Jobs that have started are swept out of a long queue once they are one in so many.
const SWEEP_SHARE: usize = 128;

#[derive(Clone, Debug)]
pub struct Simulation {
    pub(super) state: State,
    credit: i64,
}

impl State {
    /// A main pass and backfill, again for as long as they requeue jobs.
    pub(super) fn schedule(&mut self, credit: &mut i64) -> Closings {
        loop {
            let mut requeued = Vec::new();
            let closings = self.main_pass(&mut requeued);
            self.backfill(credit, false, &mut requeued);
            if self.started > self.waiting.len() / SWEEP_SHARE || self.now == 0 {
                self.sweep();
            }
            if requeued.is_empty() {
                return closings;
            }
            for slot in requeued {
                self.slots[slot].eligible = self.now + TICK;
                self.alarms.push((self.now + TICK, None));
                if self.waiting.iter().all(|visit| visit.slot != slot) {
                    self.line_up(slot);
                }
            }
        }
    }
}

impl Simulation {
    pub fn new(scene: &Scene) -> Self {
        Self { state: scene.state().clone(), credit: 0 }
    }

    pub fn now(&self) -> Seconds {
        self.state.now
    }

    pub fn job(&self, id: JobId) -> Option<&Job> {
        self.state.slots.iter().map(|slot| slot.entry.job()).find(|job| job.id == id)
    }

    /// Gives a job the next id and counts its `submitted` and `eligible` from now.
    fn entry(&self, mut job: Job) -> Entry {
        job.id = self.state.last_id.saturating_add(1);
        job.array = job.array.map(|array| ArrayPart { array: job.id, ..array });
        (job.submitted, job.eligible) = (job.submitted + self.now(), job.eligible + self.now());
        Entry::new(&self.state.world, job)
    }

    /// Puts a job in the queue and returns the id that it is given. It can start in the next [`Self::schedule`].
    pub fn enqueue(&mut self, job: Job) -> JobId {
        let slot = self.state.add(self.entry(job));
        self.state.line_up(slot);
        self.state.last_id
    }

    /// Places a job on free resources, out of turn but within every limit, as if it had started `age` ago.
    pub fn start_now(&mut self, job: Job, age: Seconds) -> bool {
        self.start_within(job, age, None)
    }

    /// As [`Self::start_now`], on some of these nodes.
    pub fn start_on(&mut self, job: Job, age: Seconds, nodes: &[NodeId]) -> bool {
        self.start_within(job, age, Some(nodes))
    }

    fn start_within(&mut self, mut job: Job, age: Seconds, nodes: Option<&[NodeId]>) -> bool {
        (job.submitted, job.eligible, job.array) = (job.submitted.min(-age), -age, None);
        let (entry, state) = (self.entry(job), &self.state);
        let left =
            nodes.map_or_else(|| state.open.clone(), |nodes| NodeSet::new(state.usage.len(), nodes).and(&state.open));
        let placed = (0..entry.job().partitions.len()).find_map(|choice| {
            let bid = entry.bid(&state.world, choice);
            let (demand, limit) = (&bid.demand, bid.demand.terms.time);
            if bid.bar.is_some() || state.limit_hit(&entry, bid, Size::Asked(&demand.terms)).is_some() {
                return None;
            }
            let allowed = state.allowed(&entry, bid, &left, state.now, limit.seconds() - age);
            let shares = place(&state.world.cluster, demand, &state.usage, &allowed)?;
            let within = state.limit_hit(&entry, bid, Size::Held(&shares)).is_none();
            within.then_some(Run { partition: demand.partition, start: state.now - age, limit, shares })
        });
        let Some(run) = placed else { return false };
        let slot = self.state.add(entry);
        self.state.start(slot, super::Start { run, victims: Vec::new(), backfilled: false }, &[]);
        true
    }

    /// Runs the scheduler now.
    pub fn schedule(&mut self) {
        let ends = (self.state.slots.len() as i64).max(1);
        self.credit = self.credit.min(0) + PLANNING_CREDIT / ends;
        self.state.schedule(&mut self.credit);
    }

    /// The next moment at which something changes.
    fn next_event(&self) -> Option<Seconds> {
        let state = &self.state;
        let end = state.running.last().map(|active| active.end.max(state.now + 1));
        let alarms = state.alarms.iter().map(|(moment, _)| *moment).filter(|_| !state.waiting.is_empty());
        let next = alarms.chain(end).min()?;
        (next <= HORIZON).then(|| (next + TICK - 1) / TICK * TICK)
    }

    /// Moves to the next event and schedules. False if nothing more will happen.
    pub fn step(&mut self) -> bool {
        self.next_event().map(|moment| self.move_to(moment)).is_some()
    }

    pub fn advance_to(&mut self, moment: Seconds) {
        while self.now() < moment {
            self.move_to(self.next_event().map_or(moment, |next| next.min(moment)));
        }
    }

    fn move_to(&mut self, moment: Seconds) {
        let state = &mut self.state;
        while let Some(active) = state.running.pop_if(|active| active.end <= moment) {
            let end = active.end.max(state.now);
            state.release(active, end, None);
        }
        for (_, exposed) in state.alarms.extract_if(.., |(time, _)| *time <= moment) {
            let nodes = exposed.iter().flat_map(|active| &active.run.shares).map(|share| share.node);
            state.freed.extend(nodes.filter(|&node| state.up.contains(node)));
        }
        state.now = moment;
        state.switch_off_idle_nodes();
        self.schedule();
    }

    /// Every run so far, ended or not.
    pub fn stints(&self) -> Vec<Stint> {
        let ended = self.state.ended.iter().map(|(active, end, by)| active.stint(*end, *by));
        ended.chain(self.state.running.iter().rev().map(|active| active.stint(active.end, None))).collect()
    }

    /// The queue as it now stands, with its times counted from now.
    pub fn into_queue(self) -> Queue {
        let State { queue, now, slots, running, idle_since, mut last_id, .. } = self.state;
        let shifted = |job: &Job, tasks: u32, run: Option<Run>| Job {
            submitted: job.submitted - now,
            eligible: job.eligible - now,
            array: job.array.map(|array| ArrayPart { tasks, ..array }),
            run,
            ..job.clone()
        };
        let waiting = slots.iter().filter(|slot| slot.waiting > 0);
        let mut jobs: Vec<Job> = waiting.map(|slot| shifted(slot.entry.job(), slot.waiting, None)).collect();
        for active in &running {
            let mut job =
                shifted(active.entry.job(), 1, Some(Run { start: active.run.start - now, ..active.run.clone() }));
            if slots[active.slot].waiting + slots[active.slot].running > 1 {
                last_id = last_id.saturating_add(1);
                job.id = last_id;
            }
            jobs.push(job);
        }
        sort_by_key(&mut jobs, |job| (job.id.into(), 0));
        let status =
            |(node, since): (usize, &Seconds)| NodeStatus { idle_since: since.saturating_sub(now), ..queue.node(node) };
        let mut reservations = queue.reservations.clone();
        for reservation in &mut reservations {
            (reservation.start, reservation.end) = (reservation.start - now, reservation.end - now);
        }
        Queue {
            origin: queue.origin.clone(),
            jobs,
            nodes: idle_since.iter().enumerate().map(status).collect(),
            reservations,
        }
    }
}
