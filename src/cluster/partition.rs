//! Partitions: who may queue for which nodes, on what terms.

use super::{NodeId, PreemptMode, QosId, Tres};
use crate::script::{Memory, Sharing};
use crate::units::{Mib, Minutes, Seconds};

/// An index into [`super::Cluster::partitions`].
pub type PartitionId = usize;

/// A `None` falls back to the cluster's setting, or means no limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partition {
    pub name: String,
    /// What it is for, in a few words; may be empty.
    pub about: String,
    /// In node order.
    pub nodes: Vec<NodeId>,
    pub default: bool,
    pub state: PartitionState,
    pub default_time: Option<Minutes>,
    pub max_time: Option<Minutes>,
    pub min_nodes: u32,
    pub max_nodes: Option<u32>,
    pub max_cpus_per_node: Option<u32>,
    pub default_memory: Option<Memory>,
    pub max_memory: Option<Memory>,
    pub default_cpus_per_gpu: Option<u32>,
    pub default_memory_per_gpu: Option<Mib>,
    pub sharing: Sharing,
    pub least_loaded: bool,
    pub requires_reservation: bool,
    pub tier: u32,
    /// `PriorityJobFactor`.
    pub job_factor: u32,
    pub preempt_mode: Option<PreemptMode>,
    /// The partitions whose jobs may preempt this one's, where the tiers alone do not say.
    pub preempted_by: Option<Vec<PartitionId>>,
    pub grace: Seconds,
    pub qos: Option<QosId>,
    pub groups: Access,
    pub accounts: Access,
    pub job_qos: Access,
    /// `TRESBillingWeights`, in thousandths: per CPU, per GB, per node and per GPU.
    pub billing: Tres,
    /// Bill the largest weighted resource instead of their sum (`MAX_TRES`).
    pub bills_largest: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PartitionState {
    #[default]
    Up,
    /// Takes jobs but starts none.
    Down,
    /// Starts its queued jobs but takes no more.
    Drain,
    Inactive,
}

/// An `Allow…` or `Deny…` list.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Access {
    #[default]
    All,
    Only(Vec<String>),
    Except(Vec<String>),
}

impl Access {
    pub fn allows(&self, name: &str) -> bool {
        let listed = |names: &[String]| names.iter().any(|listed| listed.eq_ignore_ascii_case(name));
        match self {
            Self::All => true,
            Self::Only(names) => listed(names),
            Self::Except(names) => !listed(names),
        }
    }
}
