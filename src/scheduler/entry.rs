//! A job as the scheduler holds it, with what has been worked out about it.

use super::admission::limit_bar;
use super::limits::{self, Claim, Rule, Size};
use super::placement::{Demand, NodeSet};
use super::priority::Turn;
use super::world::World;
use super::{PartitionBar, preemption};
use crate::cluster::{Cluster, Job, JobId, PartitionId, Queue};
use crate::units::Seconds;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Debug)]
pub(super) struct Entry {
    /// The job is one of these, which spares a large queue a copy of each.
    queue: Rc<Queue>,
    index: usize,
    pub user: u32,
    /// One for each of the job's partitions, made when first needed.
    bids: Vec<OnceCell<Bid>>,
    /// For each condition of its dependency, the slots of the jobs concerned.
    pub awaited: OnceCell<Vec<Vec<usize>>>,
    pub array_counter: OnceCell<usize>,
}

/// A job's claim on one of its partitions.
#[derive(Debug)]
pub(super) struct Bid {
    pub demand: Demand,
    /// The partition's nodes that have the features, and are large enough on their face.
    pub candidates: NodeSet,
    pub rules: Vec<Rule>,
    pub bar: Option<PartitionBar>,
    /// Whether there is any kind of job that it could preempt.
    pub preempts: bool,
}

impl Entry {
    pub fn queued(world: &World, queue: &Rc<Queue>, index: usize) -> Self {
        let job = &queue.jobs[index];
        let bids = job.partitions.iter().map(|_| OnceCell::new()).collect();
        Self {
            queue: queue.clone(),
            index,
            user: world.number(&job.user) as u32,
            bids,
            awaited: OnceCell::new(),
            array_counter: OnceCell::new(),
        }
    }

    pub fn new(world: &World, job: Job) -> Self {
        Self::queued(world, &Rc::new(Queue { jobs: vec![job], ..Queue::default() }), 0)
    }

    pub fn job(&self) -> &Job {
        &self.queue.jobs[self.index]
    }

    /// The bid for the job's `choice`th partition.
    pub fn bid(&self, world: &World, choice: usize) -> &Bid {
        self.bids[choice].get_or_init(|| {
            let (cluster, job) = (&*world.cluster, self.job());
            let partition = job.partitions[choice];
            let demand = Demand::new(cluster, job, partition, self.user);
            let bar = limit_bar(cluster, job, partition, &demand.terms);
            let mut candidates = world.members[partition].clone();
            for (fit, nodes) in demand.kinds.iter().zip(&world.kinds) {
                if !(fit.has_features && fit.has_cpus && fit.has_memory) {
                    candidates.subtract(nodes);
                }
            }
            Bid {
                candidates,
                rules: limits::rules(world, job, partition),
                bar,
                preempts: preemption::has_prey(cluster, job, partition),
                demand,
            }
        })
    }

    pub fn turn(&self, cluster: &Cluster, choice: usize) -> Turn {
        let job = self.job();
        Turn::new(cluster, job, job.id, job.partitions[choice])
    }

    pub fn claim<'a>(&'a self, cluster: &'a Cluster, partition: PartitionId, size: Size<'a>) -> Claim<'a> {
        Claim { cluster, job: self.job(), partition, size }
    }

    /// The id that others use to name this job: its array's, if it is part of one.
    pub fn family(&self) -> JobId {
        self.job().array.map_or(self.job().id, |array| array.array)
    }
}

impl Bid {
    /// How long a gap backfill must find for it.
    pub fn shortest(&self, job: &Job) -> Seconds {
        job.request.min_time.map_or(self.demand.terms.time, |least| least.min(self.demand.terms.time)).seconds()
    }
}
