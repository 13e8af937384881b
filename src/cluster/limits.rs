//! QOS, associations and the limits that they set.

use super::PreemptMode;
use crate::units::{Minutes, Seconds};

/// An index into [`super::Cluster::qos`].
pub type QosId = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resource {
    Cpus,
    /// In MB.
    Memory,
    Nodes,
    Billing,
    /// Of one model, or of all.
    Gpus(Option<String>),
}

/// Amounts of trackable resources. One that is not listed is not limited.
pub type Tres = Vec<(Resource, u64)>;

/// For an association, "user" means the association itself and the per-account limits are unused.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limits {
    /// Over all running jobs together.
    pub group: Tres,
    pub per_account: Tres,
    pub per_user: Tres,
    pub per_job: Tres,
    pub per_node: Tres,
    pub minimum: Tres,
    pub max_wall: Option<Minutes>,
    pub group_jobs: Option<u32>,
    pub jobs_per_account: Option<u32>,
    pub jobs_per_user: Option<u32>,
    pub group_submit: Option<u32>,
    pub submit_per_account: Option<u32>,
    pub submit_per_user: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Qos {
    pub name: String,
    pub priority: u32,
    pub limits: Limits,
    pub deny_on_limit: bool,
    /// `OverPartQOS`: its limits hide those of the partition's QOS.
    pub over_partition: bool,
    /// `PartitionTimeLimit`: its jobs may pass the partition's `MaxTime`.
    pub over_partition_time: bool,
    /// Names of the QOS whose jobs it may preempt.
    pub preempts: Vec<String>,
    pub preempt_mode: Option<PreemptMode>,
    pub preempt_exempt: Option<Seconds>,
    pub grace: Seconds,
    /// `UsageFactor`, in thousandths.
    pub usage_factor: Option<u32>,
}

/// An account (`user` is `None`) or a user's place in one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Association {
    pub account: String,
    pub user: Option<String>,
    /// The account above this one, where it is known.
    pub parent: Option<String>,
    /// Set if it holds for one partition only.
    pub partition: Option<String>,
    pub qos: Vec<String>,
    pub default_qos: Option<String>,
    pub priority: u32,
    pub limits: Limits,
}
