//! Jobs, waiting or running, and the people who submit them.

use super::{MAX_SOCKETS, NodeId, PartitionId, QosId, Request};
use crate::script::Dependency;
use crate::units::{Mib, Minutes, Seconds};

pub type JobId = u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub name: String,
    /// Unix groups, which open partitions.
    pub groups: Vec<String>,
}

impl Default for User {
    fn default() -> Self {
        Self { name: "you".into(), groups: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Job {
    pub id: JobId,
    pub name: String,
    pub user: String,
    pub account: String,
    pub qos: Option<QosId>,
    /// Where it may run. Never empty.
    pub partitions: Vec<PartitionId>,
    pub request: Request,
    /// As of the queue's "now"; higher goes first.
    pub priority: u32,
    pub submitted: Seconds,
    /// It does not start before this.
    pub eligible: Seconds,
    pub requeue: bool,
    pub array: Option<ArrayPart>,
    pub dependency: Dependency,
    /// Slurm's reason, if the job is held or stopped by something that no other job's end will lift.
    pub held: Option<String>,
    /// `None` while it waits.
    pub run: Option<Run>,
}

/// A job's place in an array. One waiting job stands for all the tasks that have not started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayPart {
    pub array: JobId,
    /// How many tasks this job stands for.
    pub tasks: u32,
    pub throttle: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub partition: PartitionId,
    pub start: Seconds,
    pub limit: Minutes,
    /// In node order.
    pub shares: Vec<Share>,
}

impl Run {
    /// When the limit is reached; far in the future without one.
    pub fn end(&self) -> Seconds {
        self.start + self.limit.seconds()
    }
}

/// What a job holds on one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub node: NodeId,
    /// Whole cores, on each socket.
    pub cores: [u16; MAX_SOCKETS],
    /// The CPUs that limits and billing count: every thread of those cores, unless the cluster counts threads.
    pub cpus: u32,
    pub memory: Mib,
    /// The indexes of its GPUs, as bits.
    pub gpus: u64,
    /// What a plain `srun` launches here; 0 if that is not known.
    pub tasks: u32,
}

impl Share {
    pub fn core_count(&self) -> u32 {
        self.cores.iter().map(|&cores| u32::from(cores)).sum()
    }

    pub fn gpu_count(&self) -> u32 {
        self.gpus.count_ones()
    }
}
