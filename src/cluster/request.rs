//! What a job asks for, as the controller holds it. Defaults that depend on the partition are still open.

use super::NodeId;
use crate::script::{Constraint, Gres, Memory, Sharing};
use crate::units::{Mib, Minutes};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// At least 1.
    pub min_nodes: u32,
    pub max_nodes: Option<u32>,
    /// `None` if the job has no task count.
    pub tasks: Option<u32>,
    pub tasks_per_node: Option<u32>,
    pub tasks_per_socket: Option<u32>,
    pub tasks_per_core: Option<u32>,
    /// `None` if it was not given, which is not the same as 1.
    pub cpus_per_task: Option<u32>,
    /// The least CPUs in total; the tasks may need more.
    pub min_cpus: u32,
    /// The least CPUs on each node; the tasks may need more.
    pub min_node_cpus: u32,
    pub cpus_per_gpu: Option<u32>,
    pub memory: Option<Memory>,
    /// One entry for each model asked for.
    pub gpus: Vec<GpuRequest>,
    /// `--gres-flags=enforce-binding`.
    pub bind_to_gpus: bool,
    /// Other generic resources, per node.
    pub gres: Vec<Gres>,
    pub constraint: Option<Constraint>,
    pub prefer: Option<Constraint>,
    /// In node order.
    pub required: Vec<NodeId>,
    /// In node order.
    pub excluded: Vec<NodeId>,
    pub sharing: Sharing,
    pub threads_per_core: Option<u32>,
    pub min_sockets: u32,
    pub min_cores_per_socket: u32,
    pub tmp_disk: Mib,
    pub contiguous: bool,
    pub spread: bool,
    pub use_min_nodes: bool,
    pub overcommit: bool,
    pub time: Option<Minutes>,
    pub min_time: Option<Minutes>,
    pub reservation: Option<String>,
    pub licenses: Vec<(String, u32)>,
}

/// Counts of GPUs of one model; 0 where none was given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GpuRequest {
    pub model: Option<String>,
    pub total: u32,
    pub per_node: u32,
    pub per_socket: u32,
    pub per_task: u32,
}
