//! What one node can give a job.

use super::demand::KindFit;
use super::{Demand, Usage};
use crate::cluster::{Cluster, MAX_SOCKETS, NodeId, NodeKind};
use crate::script::{Memory, Sharing};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::scheduler) struct Offer {
    pub node: NodeId,
    pub cpus: u32,
    pub gpus: u32,
    /// Stays what the node offered when `gpus` is cut down to what it contributes.
    pub offered_gpus: u32,
    pub threads: u32,
    /// Lower is better: awake before asleep, then by weight, then least loaded (`LLN`), then most usable GPUs.
    pub rank: i64,
    /// Free usable CPUs and GPUs. After a failed attempt the smallest node is forgotten.
    pub size: u32,
}

const ASLEEP: i64 = 1 << 56;

impl Offer {
    /// The rank without its part for GPUs.
    pub fn weight(&self) -> i64 {
        (self.rank + 255) >> 8
    }
}

impl Demand {
    #[inline]
    pub fn offer(&self, cluster: &Cluster, node: NodeId, usage: &Usage) -> Option<Offer> {
        let kind = cluster.nodes()[node].kind;
        let fit = &self.kinds[kind];
        if fit.idle.is_none() || usage.cores >= fit.cores || self.avoids(node) {
            return None;
        }
        let offer = if usage.jobs == 0 { fit.idle } else { self.measure(cluster, &cluster.kinds[kind], fit, usage) }?;
        Some(Offer { node, rank: offer.rank + if usage.asleep { ASLEEP } else { 0 }, ..offer })
    }

    pub(super) fn measure(&self, cluster: &Cluster, kind: &NodeKind, fit: &KindFit, usage: &Usage) -> Option<Offer> {
        let (terms, mut free_gpus) = (&self.terms, fit.gpu_mask & !usage.gpus);
        if (self.gpu.is_some() && free_gpus == 0) || !usage.admits(self.holder) {
            return None;
        }
        let mut cpus = self.free_cpus(cluster, kind, fit, usage, &mut free_gpus);
        let exclusive = terms.sharing == Sharing::Exclusive;
        let capped = self.holder.capped && cpus < fit.cores * fit.core_cpus;
        if cpus < terms.node_cpus || (exclusive && capped) {
            return None;
        }
        let taken = if cluster.config.tracks_memory { usage.memory } else { 0 };
        let memory = kind.memory.0.saturating_sub(taken);
        let affordable = |each: u64| memory.checked_div(each).map_or(u32::MAX, |count| count.min(1 << 30) as u32);
        match terms.memory {
            _ if exclusive && self.cpus_for_gpus(kind.gpu_count()) > cpus => return None,
            Memory::PerNode(wanted) if wanted.0 > memory => return None,
            Memory::All if taken > 0 => return None,
            Memory::PerCpu(each) if exclusive && affordable(each.0) < self.charged(cluster, fit, cpus) => return None,
            Memory::PerGpu(each) if exclusive && affordable(each.0) < kind.gpu_count() => return None,
            Memory::PerCpu(each) if each.times(self.charged(cluster, fit, cpus)).0 > memory => {
                let step = self.charged(cluster, fit, 1);
                cpus = affordable(each.0) / step * if step == 1 { 1 } else { fit.core_cpus };
            }
            _ => {}
        }
        cpus -= cpus % terms.cpus_per_task;
        if cpus < self.least_cpus() {
            return None;
        }
        let load = if self.least_loaded { (usage.cores * 255).div_ceil(fit.cores.max(1)).min(255) } else { 0 };
        let mut offer = Offer {
            node: 0,
            cpus,
            gpus: 0,
            offered_gpus: 0,
            threads: kind.threads,
            rank: (i64::from(kind.weight) << 16) + i64::from(load << 8),
            size: cpus,
        };
        let Some(gpu) = &self.gpu else {
            if let (Some(_), false) = (self.tasks_per_node, exclusive || self.overcommit) {
                offer.cpus = terms.node_cpus;
                offer.size = terms.node_cpus;
            }
            return Some(offer);
        };
        let lacks = |(model, count): &(Option<String>, u32)| {
            (kind.gpu_mask(model.as_deref()) & !usage.gpus).count_ones() < *count
        };
        let by_memory = self.memory_per_gpu.map_or(u32::MAX, |each| affordable(each.0));
        let by_cpus = terms.cpus_per_gpu.map_or(u32::MAX, |each| cpus / each);
        let free = free_gpus.count_ones().min(by_memory).min(by_cpus);
        let usable = free.min(if gpu.per_node > 0 { gpu.per_node } else { gpu.total.max(1) });
        let spare = gpu.per_task > 0 && gpu.total < gpu.per_node;
        if spare || usable < self.least_gpus() || self.other_gpus.iter().any(lacks) {
            return None;
        }
        offer.gpus = match gpu.per_node {
            0 => usable.min(gpu.total.saturating_sub(terms.min_nodes - 1)).max(self.least_gpus()),
            _ => usable,
        };
        if gpu.per_task > 0 {
            offer.gpus = offer.gpus.min((cpus / terms.cpus_per_task).saturating_mul(gpu.per_task));
        }
        offer.offered_gpus = offer.gpus;
        offer.rank -= i64::from(if exclusive { free } else { usable });
        offer.size += free;
        offer.cpus = self.cpus_beside_gpus(cpus, offer.gpus, fit.core_cpus);
        Some(offer)
    }

    /// The CPUs of the free cores that the job may use. Under enforced binding it also narrows `gpus`.
    fn free_cpus(&self, cluster: &Cluster, kind: &NodeKind, fit: &KindFit, usage: &Usage, gpus: &mut u64) -> u32 {
        let mut cores = fit.cores.saturating_sub(usage.cores);
        if fit.cores_per_socket.is_some() || self.bind_to_gpus {
            let mut free =
                free_cores(kind, usage).map(|cores| u32::from(cores).min(fit.cores_per_socket.unwrap_or(u32::MAX)));
            if self.bind_to_gpus && self.gpu.is_some() {
                (free, *gpus) = self.bound_sockets(kind, free, *gpus);
            }
            cores = cores.min(free.iter().sum());
        }
        let cap = cluster.partitions[self.partition].max_cpus_per_node;
        (cores * fit.core_cpus).min(cap.map_or(u32::MAX, |cap| cap.saturating_sub(usage.capped_cpus)))
    }

    /// Under enforced binding: the free cores and GPUs of the fewest sockets that have the job's GPUs.
    pub(super) fn bound_sockets(
        &self,
        kind: &NodeKind,
        mut free: [u32; MAX_SOCKETS],
        gpus: u64,
    ) -> ([u32; MAX_SOCKETS], u64) {
        let wanted = self.gpu.as_ref().map_or(0, |gpu| if gpu.per_node > 0 { gpu.per_node } else { gpu.total });
        let (mut cores, mut near) = ([0; MAX_SOCKETS], 0u64);
        let bound = kind.gpus.iter().any(|set| !set.sockets.is_empty());
        while near.count_ones() < wanted || !bound {
            let open = (0..MAX_SOCKETS).filter(|&socket| free[socket] > 0 && gpus_near(kind, socket) & gpus != 0);
            let Some(socket) = open.min_by_key(|&socket| u32::MAX - free[socket]) else { break };
            cores[socket] = std::mem::take(&mut free[socket]);
            near |= gpus_near(kind, socket) & gpus;
        }
        (cores, near)
    }

    /// A GPU job is offered only the CPUs of the tasks that the node could run.
    fn cpus_beside_gpus(&self, cpus: u32, gpus: u32, core_cpus: u32) -> u32 {
        let (terms, each) = (&self.terms, self.terms.cpus_per_task);
        let one_per_node = terms.min_nodes == terms.max_nodes && self.tasks == Some(terms.min_nodes);
        let tasks = if self.tasks_per_node.is_some() || (terms.max_nodes == 1 && self.tasks.is_some()) || one_per_node {
            self.least_tasks
        } else {
            let by_gpus = self.gpu.as_ref().and_then(|gpu| gpus.checked_div(gpu.per_task));
            let by_allowance = terms.cpus_per_gpu.map(|_| self.cpus_for_gpus(gpus).div_ceil(each));
            [by_gpus, by_allowance].into_iter().flatten().fold(cpus / each, u32::min)
        };
        let for_gpus = self.cpus_for_gpus(gpus).next_multiple_of(core_cpus);
        (tasks * each).max(for_gpus).max(terms.node_cpus).min(cpus)
    }
}

pub(super) fn free_cores(kind: &NodeKind, usage: &Usage) -> [u16; MAX_SOCKETS] {
    let all = kind.socket_cores();
    std::array::from_fn(|socket| all[socket].saturating_sub(usage.sockets[socket]))
}

/// The GPUs that are bound to a socket, or to none.
pub(super) fn gpus_near(kind: &NodeKind, socket: usize) -> u64 {
    let each = kind.gpus.iter().flat_map(|set| {
        (0..set.count as usize).map(move |index| set.sockets.get(index * set.sockets.len() / set.count as usize))
    });
    let near = each.enumerate().filter(|(_, bound)| bound.is_none_or(|&bound| bound as usize == socket));
    near.fold(0, |mask, (index, _)| mask | 1u64.unbounded_shl(index as u32))
}

/// Offers added up. A job cannot be placed while they fall short, which is much quicker to tell than a placement.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::scheduler) struct Supply {
    nodes: i64,
    cpus: i64,
    gpus: i64,
}

impl Supply {
    /// Adds an offer, or with a `sign` of -1 takes it back.
    pub fn count(&mut self, demand: &Demand, offer: Option<Offer>, sign: i64) {
        let Some(offer) = offer else { return };
        let others = i64::from(demand.max_nodes - 1);
        if i64::from(offer.cpus) + others * i64::from(demand.largest_offer) >= demand.terms.cpus.into() {
            self.nodes += sign;
            self.cpus += sign * i64::from(offer.cpus);
            self.gpus += sign * i64::from(offer.gpus);
        }
    }

    pub fn might_hold(&self, demand: &Demand) -> bool {
        self.nodes >= demand.terms.min_nodes.into()
            && self.cpus >= demand.terms.cpus.into()
            && self.gpus >= demand.gpu_total().into()
    }
}
