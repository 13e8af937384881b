//! The cluster at one moment: who holds what, who waits in which order, and how far limits are used up.

use super::backfill::Booking;
use super::entry::Entry;
use super::limits::{self, Size};
use super::placement::{Holder, NodeSet, Usage};
use super::priority::Turn;
use super::watch::Watch;
use super::world::World;
use super::{Measure, Start, Stint, preemption};
use crate::cluster::{JobId, NodeId, NodeState, PartitionId, PreemptMode, Queue, Run};
use crate::script::Sharing;
use crate::units::{Seconds, sort_by_key};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(super) struct State {
    pub world: Rc<World>,
    /// The queue that it began as, for node states and reservations.
    pub queue: Rc<Queue>,
    pub now: Seconds,
    pub slots: Vec<Slot>,
    /// The last to end comes first.
    pub running: Vec<Rc<Active>>,
    /// In turn.
    pub waiting: Vec<Visit>,
    pub usage: Vec<Usage>,
    /// By node, the running jobs that could ever be preempted.
    pub prey: Vec<Vec<Rc<Active>>>,
    pub up: NodeSet,
    /// The nodes that have a free core or a job that could be preempted.
    pub open: NodeSet,
    pub idle_since: Vec<Seconds>,
    counters: Vec<u64>,
    /// Every node that has gained room, in order, so that a waiting job need only look at the latest.
    pub freed: Vec<NodeId>,
    /// The moments to come, besides job ends, at which a waiting job may be able to start. Where one is the end of a
    /// running job's protection, it has that job.
    pub alarms: Vec<(Seconds, Option<Rc<Active>>)>,
    /// The partitions that jobs have queued for, and the starts since `waiting` was last swept.
    pub wanted: Vec<bool>,
    pub started: usize,
    pub ended: Vec<(Rc<Active>, Seconds, Option<JobId>)>,
    pub last_id: JobId,
}

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub entry: Rc<Entry>,
    /// How many of its tasks wait, and how many run: one in all unless it is an array.
    pub waiting: u32,
    pub running: u32,
    pub eligible: Seconds,
}

#[derive(Debug)]
pub(super) struct Active {
    pub slot: usize,
    pub entry: Rc<Entry>,
    pub run: Run,
    pub end: Seconds,
    pub holder: Holder,
    /// From when it can be preempted, if ever.
    pub exposed: Option<Seconds>,
    pub charges: Vec<(usize, u64)>,
    pub backfilled: bool,
}

/// A waiting job's place in the queue of one of its partitions.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    pub slot: usize,
    pub choice: usize,
    pub partition: PartitionId,
    pub turn: Turn,
    /// It has taken part, and nothing can sideline it again.
    pub cleared: Cell<bool>,
    pub watch: Option<Watch>,
    /// Whether it would fit the nodes left, if they were empty, the last time that these were so many.
    pub fits_empty: Option<(usize, bool)>,
    /// What backfill last promised it.
    pub bookings: Vec<Rc<Booking>>,
}

impl Visit {
    pub fn new(world: &World, entry: &Entry, slot: usize, choice: usize) -> Self {
        let (partition, turn) = (entry.job().partitions[choice], entry.turn(&world.cluster, choice));
        Self {
            slot,
            choice,
            partition,
            turn,
            cleared: Cell::new(false),
            watch: None,
            fits_empty: None,
            bookings: Vec::new(),
        }
    }
}

impl Active {
    pub fn stint(&self, end: Seconds, preempted_by: Option<JobId>) -> Stint {
        Stint { job: self.entry.job().id, run: self.run.clone(), end, preempted_by, backfilled: self.backfilled }
    }
}

impl State {
    pub fn new(world: Rc<World>, queue: Rc<Queue>) -> Self {
        let nodes = 0..world.cluster.nodes().len();
        let up: Vec<NodeId> = nodes.clone().filter(|&node| queue.node(node).state == NodeState::Up).collect();
        let up = NodeSet::new(nodes.len(), &up);
        let mut state = Self {
            now: 0,
            slots: Vec::with_capacity(queue.jobs.len()),
            running: Vec::new(),
            waiting: Vec::new(),
            usage: world.idle.clone(),
            prey: vec![Vec::new(); nodes.len()],
            open: up.clone(),
            up,
            idle_since: nodes.map(|node| queue.node(node).idle_since).collect(),
            counters: Vec::new(),
            freed: Vec::new(),
            alarms: queue
                .reservations
                .iter()
                .flat_map(|it| [it.start, it.end])
                .filter(|&time| time > 0)
                .map(|time| (time, None))
                .collect(),
            wanted: vec![false; world.members.len()],
            started: 0,
            ended: Vec::new(),
            last_id: 0,
            world: world.clone(),
            queue: queue.clone(),
        };
        for (index, job) in queue.jobs.iter().enumerate() {
            let slot = state.add(Entry::queued(&world, &queue, index));
            if let Some(run) = &job.run {
                let active = state.occupy(slot, run.clone(), false);
                state.running.push(active);
            } else {
                let entry = &state.slots[slot].entry;
                state.waiting.extend((0..job.partitions.len()).map(|choice| Visit::new(&world, entry, slot, choice)));
            }
        }
        state.running.reverse();
        sort_by_key(&mut state.running, |active| (-active.end, 0));
        sort_by_key(&mut state.waiting, |visit| visit.turn.key());
        state.switch_off_idle_nodes();
        state
    }

    /// Takes note of a job without yet giving it a place in the queue.
    pub fn add(&mut self, entry: Entry) -> usize {
        let job = entry.job();
        let waiting = job.array.filter(|_| job.run.is_none()).map_or(1, |array| array.tasks);
        self.last_id = self.last_id.max(job.id);
        if job.run.is_none() {
            job.partitions.iter().for_each(|&partition| self.wanted[partition] = true);
            self.alarms.extend((job.eligible > self.now).then_some((job.eligible, None)));
        }
        self.slots.push(Slot { waiting, running: 0, eligible: job.eligible, entry: Rc::new(entry) });
        self.slots.len() - 1
    }

    /// Drops the visits of jobs that wait no longer.
    pub fn sweep(&mut self) {
        let slots = &self.slots;
        self.waiting.retain(|visit| slots[visit.slot].waiting > 0);
        self.started = 0;
    }

    pub fn line_up(&mut self, slot: usize) {
        let entry = self.slots[slot].entry.clone();
        for choice in 0..entry.job().partitions.len() {
            let visit = Visit::new(&self.world, &entry, slot, choice);
            self.wanted[visit.partition] = true;
            self.waiting.insert(self.waiting.partition_point(|other| other.turn <= visit.turn), visit);
        }
    }

    pub fn counter(&self, counter: usize) -> u64 {
        self.counters.get(counter).copied().unwrap_or(0)
    }

    /// The counter of an array's running tasks.
    pub fn array_counter(&self, entry: &Entry) -> usize {
        *entry.array_counter.get_or_init(|| self.world.number(&format!("\narray {}", entry.family())))
    }

    pub fn license_counter(&self, name: &str) -> usize {
        self.world.number(&format!("\nlicense {name}"))
    }

    /// Starts one task of a waiting job. Its victims that are requeued are returned, to be lined up after the pass.
    pub fn start(&mut self, slot: usize, start: Start, victims: &[Rc<Active>]) -> Vec<usize> {
        let (by, mut requeued) = (self.slots[slot].entry.job().id, Vec::new());
        for (active, victim) in victims.iter().zip(&start.victims) {
            self.running.retain(|other| !Rc::ptr_eq(other, active));
            self.release(active.clone(), start.run.start, Some(by));
            if victim.fate != PreemptMode::Cancel {
                self.slots[active.slot].waiting += 1;
                requeued.push(active.slot);
            }
        }
        let active = self.occupy(slot, start.run, start.backfilled);
        self.running.insert(self.running.partition_point(|other| other.end > active.end), active);
        requeued
    }

    fn occupy(&mut self, slot: usize, run: Run, backfilled: bool) -> Rc<Active> {
        let (world, entry) = (self.world.clone(), self.slots[slot].entry.clone());
        let (cluster, job) = (&*world.cluster, entry.job());
        let partition = &cluster.partitions[run.partition];
        let claim = entry.claim(cluster, run.partition, Size::Held(&run.shares));
        let rules = limits::rules(&world, job, run.partition);
        let counted = rules.iter().filter(|rule| rule.measure != Measure::SubmittedJobs);
        let mut charges: Vec<_> = counted.filter_map(|rule| Some((rule.counter?, claim.amount(rule)))).collect();
        charges.extend(job.array.map(|_| (self.array_counter(&entry), 1)));
        charges
            .extend(job.request.licenses.iter().map(|(name, count)| (self.license_counter(name), u64::from(*count))));
        for &(counter, amount) in &charges {
            self.counters.resize(self.counters.len().max(counter + 1), 0);
            self.counters[counter] = self.counters[counter].wrapping_add(amount);
        }
        let sharing = if job.request.sharing == Sharing::Shared { partition.sharing } else { job.request.sharing };
        let holder = Holder { user: entry.user, sharing, capped: partition.max_cpus_per_node.is_some() };
        let exposed = preemption::exempt_time(cluster, job, run.partition).map(|exempt| run.start + exempt);
        let active = Rc::new(Active { slot, end: run.end(), holder, exposed, charges, backfilled, run, entry });
        for share in &active.run.shares {
            self.usage[share.node].add(share, holder);
            self.usage[share.node].asleep = false;
            self.prey[share.node].extend(exposed.map(|_| active.clone()));
            if self.prey[share.node].is_empty() && self.usage[share.node].cores >= cluster.kind_of(share.node).cores() {
                self.open.remove(share.node);
            }
        }
        if let Some(from) = exposed.filter(|&from| self.now < from && from < active.end) {
            self.alarms.push((from, Some(active.clone())));
        }
        self.started += 1;
        self.slots[slot].waiting -= 1;
        self.slots[slot].running += 1;
        active
    }

    /// Frees what a job holds, once it has left `running`.
    pub fn release(&mut self, active: Rc<Active>, end: Seconds, preempted_by: Option<JobId>) {
        for share in &active.run.shares {
            self.usage[share.node].remove(share, active.holder);
            self.prey[share.node].retain(|other| !Rc::ptr_eq(other, &active));
            self.idle_since[share.node] = end;
            if self.up.contains(share.node) {
                self.open.insert(share.node);
                self.freed.push(share.node);
            }
        }
        for &(counter, amount) in &active.charges {
            self.counters[counter] = self.counters[counter].wrapping_sub(amount);
        }
        self.slots[active.slot].running -= 1;
        self.ended.push((active, end, preempted_by));
    }

    pub fn switch_off_idle_nodes(&mut self) {
        let Some(saving) = self.world.cluster.config.power_saving else { return };
        for (usage, since) in self.usage.iter_mut().zip(&self.idle_since) {
            usage.asleep = usage.jobs == 0 && self.now.saturating_sub(*since) >= saving.idle;
        }
    }
}
