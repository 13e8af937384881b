//! A request once a partition's defaults and caps are applied.

use super::limits;
use crate::cluster::{Cluster, Job, Partition, PartitionId, Request};
use crate::script::{Memory, Sharing};
use crate::units::{Mib, Minutes};

#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    pub time: Minutes,
    pub memory: Memory,
    pub cpus_per_task: u32,
    pub cpus_per_gpu: Option<u32>,
    /// The least CPUs in total.
    pub cpus: u32,
    /// The least CPUs on each node.
    pub node_cpus: u32,
    /// The least GPUs in total.
    pub gpus: u32,
    pub min_nodes: u32,
    /// `u32::MAX` if there is no maximum.
    pub max_nodes: u32,
    pub sharing: Sharing,
    /// `MaxMemPerCPU` added CPUs to pay for the memory.
    pub cpus_raised: bool,
}

pub fn terms(cluster: &Cluster, job: &Job, partition: PartitionId) -> Terms {
    let (config, part, request) = (&cluster.config, &cluster.partitions[partition], &job.request);
    let (max_wall, node_cap) = limits::caps(cluster, job, partition);
    let min_nodes = request.min_nodes.max(part.min_nodes).max(1);
    let for_gpus = !request.gpus.is_empty();
    let default_cpus = part.default_cpus_per_gpu.or(config.default_cpus_per_gpu);
    let per_gpu = part.default_memory_per_gpu.or(config.default_memory_per_gpu).filter(|_| for_gpus);
    let default_memory = per_gpu.map(Memory::PerGpu).or(part.default_memory).or(config.default_memory);
    let longest = [max_wall, part.max_time].into_iter().flatten().min().unwrap_or(Minutes::UNLIMITED);
    let caps = [request.max_nodes, part.max_nodes, node_cap];
    let mut terms = Terms {
        time: request.time.or(part.default_time).unwrap_or(longest),
        memory: request.memory.or(default_memory).unwrap_or(Memory::All),
        cpus_per_task: request.cpus_per_task.unwrap_or(1).max(1),
        cpus_per_gpu: request.cpus_per_gpu.or(default_cpus.filter(|_| request.cpus_per_task.is_none())),
        cpus: 0,
        node_cpus: 0,
        gpus: 0,
        min_nodes,
        max_nodes: caps.into_iter().flatten().min().unwrap_or(u32::MAX).max(min_nodes),
        sharing: match (request.sharing, part.sharing) {
            _ if config.whole_nodes => Sharing::Exclusive,
            (Sharing::Exclusive, _) | (_, Sharing::Exclusive) => Sharing::Exclusive,
            (Sharing::Shared, sharing) | (sharing, _) => sharing,
        },
        cpus_raised: false,
    };
    terms.cpus_per_gpu = terms.cpus_per_gpu.filter(|&cpus| for_gpus && cpus > 0);
    terms.count_gpus(request);
    terms.count_cpus(request);
    if let Some(Memory::PerCpu(most)) = part.max_memory.or(config.max_memory) {
        terms.pay_for_memory(cluster, part, request, most.0.max(1));
    }
    terms
}

impl Terms {
    fn tasks(&self, request: &Request) -> u32 {
        request.tasks.unwrap_or(self.min_nodes)
    }

    fn count_gpus(&mut self, request: &Request) {
        for gpu in &request.gpus {
            let on_each = gpu.per_node.max(gpu.per_socket.saturating_mul(request.min_sockets.max(1)));
            let total = gpu.total.max(gpu.per_task.saturating_mul(self.tasks(request)));
            self.gpus = self.gpus.saturating_add(total.max(on_each.saturating_mul(self.min_nodes)));
            if let (Some(cpus), 1..) = (self.cpus_per_gpu, gpu.per_task) {
                self.cpus_per_task = self.cpus_per_task.max(cpus.saturating_mul(gpu.per_task));
            }
        }
    }

    fn count_cpus(&mut self, request: &Request) {
        let (tasks, on_each) = match request.overcommit {
            true => (self.min_nodes, 1),
            false => (self.tasks(request), request.tasks_per_node.unwrap_or(1)),
        };
        self.node_cpus = on_each.saturating_mul(self.cpus_per_task).max(request.min_node_cpus);
        let for_gpus = self.cpus_per_gpu.unwrap_or(0).saturating_mul(self.gpus);
        self.cpus = tasks.saturating_mul(self.cpus_per_task).max(request.min_cpus).max(for_gpus);
        // A queued job that `pay_for_memory` once left with one node's CPUs as its total keeps that total.
        if request.tasks.is_some() && request.min_cpus > 1 && request.min_cpus == request.min_node_cpus {
            self.cpus = request.min_cpus;
        }
    }

    /// Slurm meets a request above `MaxMemPerCPU` by adding CPUs.
    fn pay_for_memory(&mut self, cluster: &Cluster, part: &Partition, request: &Request, most: u64) {
        let cpus_for = |memory: Mib| u32::try_from(memory.0.div_ceil(most)).unwrap_or(u32::MAX);
        let needed = match self.memory {
            Memory::PerCpu(memory) if memory.0 > most => {
                let factor = cpus_for(memory);
                self.cpus_per_task = self.cpus_per_task.saturating_mul(factor);
                self.memory = Memory::PerCpu(Mib(memory.0.div_ceil(factor.into())));
                self.cpus_raised = true;
                return self.count_cpus(request);
            }
            Memory::PerNode(memory) => cpus_for(memory),
            Memory::All => part.nodes.first().map_or(0, |&node| cpus_for(cluster.kind_of(node).memory)),
            Memory::PerCpu(_) | Memory::PerGpu(_) => 0,
        };
        if needed <= self.node_cpus {
            return;
        }
        self.cpus_raised = true;
        match (request.tasks_per_node, request.tasks) {
            (None, Some(tasks)) => {
                self.cpus_per_task = needed.saturating_mul(self.min_nodes).div_ceil(tasks.max(1));
                self.node_cpus = tasks.saturating_mul(self.cpus_per_task) / self.min_nodes;
                self.cpus = self.node_cpus;
            }
            (on_each, _) => {
                self.cpus_per_task = needed.div_ceil(on_each.unwrap_or(1).max(1));
                self.count_cpus(request);
            }
        }
    }
}
