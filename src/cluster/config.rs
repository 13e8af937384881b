//! The cluster-wide settings of `slurm.conf` that bear on a job. The defaults are Slurm's.

use crate::script::Memory;
use crate::units::{Minutes, Seconds, Version};

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub version: Version,
    /// `CR_CPU` rather than `CR_Core`: a job still blocks whole cores, but is charged only the threads it asked for.
    pub counts_threads: bool,
    /// Memory is a consumable resource (`CR_*_Memory`).
    pub tracks_memory: bool,
    /// `select/linear`: every job gets whole nodes.
    pub whole_nodes: bool,
    /// `CR_LLN`.
    pub least_loaded: bool,
    /// `None` gives a job all of a node's memory.
    pub default_memory: Option<Memory>,
    /// `MaxMemPerCPU` or `MaxMemPerNode`.
    pub max_memory: Option<Memory>,
    pub default_cpus_per_gpu: Option<u32>,
    pub default_memory_per_gpu: Option<crate::units::Mib>,
    pub enforce_partition_limits: Enforce,
    /// `AccountingStorageEnforce` has `associations`.
    pub enforce_associations: bool,
    /// `AccountingStorageEnforce` has `limits`.
    pub enforce_limits: bool,
    pub preempt_type: PreemptType,
    pub preempt_mode: PreemptMode,
    pub preempt_exempt: Seconds,
    /// `JobRequeue`: what a job does without `--requeue` or `--no-requeue`.
    pub requeue: bool,
    /// `None` is `priority/basic`: first come, first served.
    pub priority: Option<PriorityWeights>,
    pub backfill: bool,
    pub backfill_window: Minutes,
    pub backfill_resolution: Seconds,
    /// `bf_max_job_test`.
    pub backfill_depth: u32,
    /// `MaxArraySize`: one more than the highest index.
    pub max_array_size: u32,
    /// `GresTypes`, beyond those that nodes have.
    pub gres_types: Vec<String>,
    pub licenses: Vec<(String, u32)>,
    pub power_saving: Option<PowerSaving>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: Version::default(),
            counts_threads: false,
            tracks_memory: true,
            whole_nodes: false,
            least_loaded: false,
            default_memory: None,
            max_memory: None,
            default_cpus_per_gpu: None,
            default_memory_per_gpu: None,
            enforce_partition_limits: Enforce::No,
            enforce_associations: false,
            enforce_limits: true,
            preempt_type: PreemptType::None,
            preempt_mode: PreemptMode::Off,
            preempt_exempt: 0,
            requeue: true,
            priority: None,
            backfill: true,
            backfill_window: Minutes(1440),
            backfill_resolution: 60,
            backfill_depth: 500,
            max_array_size: 1001,
            gres_types: Vec::new(),
            licenses: Vec::new(),
            power_saving: None,
        }
    }
}

/// `EnforcePartLimits`: which of a job's partitions must allow it at submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enforce {
    No,
    Any,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PreemptType {
    None,
    Partition,
    Qos,
}

/// What happens to a job that is preempted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PreemptMode {
    Off,
    Cancel,
    /// Requeued if the job allows it, else cancelled.
    Requeue,
    Suspend,
}

/// `PriorityWeight*` of the multifactor plugin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PriorityWeights {
    pub age: u32,
    pub max_age: Minutes,
    pub association: u32,
    pub fair_share: u32,
    pub job_size: u32,
    pub favor_small: bool,
    pub partition: u32,
    pub qos: u32,
    pub tres: super::Tres,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PowerSaving {
    /// A node is switched off after this long without a job.
    pub idle: Seconds,
    pub boot: Seconds,
}
