//! A cluster with a queue, prepared once so that each new job is quick to judge.

use super::backfill::{Booking, Plan};
use super::pass::Closings;
use super::state::State;
use super::world::World;
use super::{Measure, limits};
use crate::cluster::{Cluster, Job, JobId, NodeId, Queue, Share};
use std::cell::OnceCell;
use std::rc::Rc;

/// How many nodes and jobs backfill may look at to plan the queue as it stands.
const PLANNING_CREDIT: i64 = 2_000_000;

/// Cheap to clone. Two scenes are equal if one is a clone of the other.
#[derive(Clone, Debug)]
pub struct Scene(Rc<Prepared>);

#[derive(Debug)]
struct Prepared {
    state: State,
    closings: Closings,
    plan: OnceCell<Plan>,
    /// By counter, the jobs that count against a limit on submitted jobs.
    submitted: OnceCell<Vec<u64>>,
    emptied: OnceCell<Scene>,
    shares: OnceCell<Vec<Vec<(JobId, Share)>>>,
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Scene {
    /// Waiting jobs that the next pass would start are taken as started.
    pub fn new(cluster: Rc<Cluster>, queue: Queue) -> Self {
        Self::in_world(Rc::new(World::new(cluster)), queue)
    }

    fn in_world(world: Rc<World>, queue: Queue) -> Self {
        let mut state = State::new(world, Rc::new(queue));
        let closings = state.schedule(&mut PLANNING_CREDIT.clone());
        Self(Rc::new(Prepared {
            state,
            closings,
            plan: OnceCell::new(),
            submitted: OnceCell::new(),
            emptied: OnceCell::new(),
            shares: OnceCell::new(),
        }))
    }

    pub fn cluster(&self) -> &Rc<Cluster> {
        &self.world().cluster
    }

    pub fn queue(&self) -> &Queue {
        &self.0.state.queue
    }

    pub fn job(&self, id: JobId) -> Option<&Job> {
        self.queue().jobs.iter().find(|job| job.id == id)
    }

    /// What the running jobs hold on a node.
    pub fn shares_on(&self, node: NodeId) -> &[(JobId, Share)] {
        let by_node = self.0.shares.get_or_init(|| {
            let mut by_node = vec![Vec::new(); self.cluster().nodes().len()];
            for active in &self.0.state.running {
                active.run.shares.iter().for_each(|share| by_node[share.node].push((active.entry.job().id, *share)));
            }
            by_node
        });
        &by_node[node]
    }

    /// The same cluster with no jobs or reservations, and every node up.
    pub fn emptied(&self) -> Self {
        self.0.emptied.get_or_init(|| Self::in_world(self.0.state.world.clone(), Queue::default())).clone()
    }

    pub(super) fn world(&self) -> &World {
        &self.0.state.world
    }

    pub(super) fn state(&self) -> &State {
        &self.0.state
    }

    pub(super) fn closings(&self) -> &Closings {
        &self.0.closings
    }

    pub(super) fn submitted(&self, counter: usize) -> u64 {
        let counts = self.0.submitted.get_or_init(|| {
            let mut counts = Vec::new();
            for job in &self.queue().jobs {
                let partition = job.run.as_ref().map_or(job.partitions[0], |run| run.partition);
                let rules = limits::rules(self.world(), job, partition);
                for counter in
                    rules.iter().filter(|rule| rule.measure == Measure::SubmittedJobs).filter_map(|rule| rule.counter)
                {
                    counts.resize(counts.len().max(counter + 1), 0);
                    counts[counter] += u64::from(job.array.map_or(1, |array| array.tasks));
                }
            }
            counts
        });
        counts.get(counter).copied().unwrap_or(0)
    }

    /// What backfill promises the waiting jobs, in turn: the start times and nodes that `squeue --start` shows.
    pub fn plan(&self) -> &[Rc<Booking>] {
        self.0.plan.get_or_init(|| self.0.state.clone().backfill(&mut PLANNING_CREDIT.clone(), true, &mut Vec::new()))
    }
}
