//! Divides a job's tasks, cores, GPUs and memory among the nodes picked for it.

use super::offer::{free_cores, gpus_near};
use super::{Demand, Offer, Usage};
use crate::cluster::{Cluster, MAX_SOCKETS, NodeKind, Share};
use crate::script::{Memory, Sharing};
use crate::units::{Mib, Version};

pub(super) fn divide(cluster: &Cluster, demand: &Demand, usage: &[Usage], picks: &[Offer]) -> Option<Vec<Share>> {
    let tasks = allocate_tasks(cluster, demand, picks)?;
    let (mut shares, mut gpus_left) = (Vec::with_capacity(picks.len()), demand.gpu_total());
    for (index, (pick, &tasks)) in picks.iter().zip(&tasks).enumerate() {
        let later = (picks.len() - 1 - index) as u32;
        let gpus = match &demand.gpu {
            Some(gpu) if gpu.per_node > 0 => gpu.per_node,
            Some(gpu) if gpu.per_task > 0 => tasks.saturating_mul(gpu.per_task),
            Some(_) => pick.gpus.min(gpus_left.saturating_sub(later)).max(1),
            None => 0,
        };
        gpus_left = gpus_left.saturating_sub(gpus);
        shares.push(share(cluster, demand, &usage[pick.node], pick, tasks, gpus)?);
    }
    if demand.terms.memory == Memory::All && cluster.config.version < Version(22, 5) {
        let smallest = shares.iter().map(|share| share.memory).min()?;
        shares.iter_mut().for_each(|share| share.memory = smallest);
    }
    launch_tasks(cluster, demand, &mut shares);
    Some(shares)
}

/// The most tasks that so many CPUs and GPUs can hold on one node.
fn room(demand: &Demand, cpus: u32, each: u32, gpus: u32) -> u32 {
    let by_gpus = demand.gpu.as_ref().and_then(|gpu| gpus.checked_div(gpu.per_task));
    [demand.tasks_per_node, by_gpus].into_iter().flatten().fold(cpus / each, u32::min)
}

/// Deals `total` in rounds, in node order, from `counts` up to `rooms`. Returns how many found no room.
fn deal(counts: &mut [u32], rooms: &[u32], total: u32, step: &dyn Fn(usize) -> u32) -> u32 {
    let mut left = total.saturating_sub(counts.iter().sum());
    loop {
        let per_round: u32 = (0..counts.len()).filter(|&index| counts[index] < rooms[index]).map(step).sum();
        let Some(rounds) = left.checked_div(per_round).filter(|_| left > 0) else { return left };
        for (index, (count, &room)) in counts.iter_mut().zip(rooms).enumerate() {
            let step = step(index);
            let more = (step.saturating_mul(rounds.max(1)) - *count % step).min(room.saturating_sub(*count)).min(left);
            (*count, left) = (*count + more, left - more);
        }
    }
}

fn allocate_tasks(cluster: &Cluster, demand: &Demand, picks: &[Offer]) -> Option<Vec<u32>> {
    let (each, nodes) = (demand.terms.cpus_per_task, picks.len() as u32);
    // Slurm accepts these two kinds of job, and then never finds room for a second task on a node.
    let single = (demand.overcommit && each > 1) || (!demand.counted.is_empty() && demand.tasks_per_node.is_none());
    if single && demand.tasks.is_some_and(|tasks| tasks > nodes) {
        return None;
    }
    let total = match (demand.tasks, demand.tasks_per_node) {
        _ if demand.overcommit => nodes,
        (Some(tasks), Some(per_node)) if tasks == per_node.saturating_mul(demand.terms.min_nodes) => per_node * nodes,
        (Some(tasks), _) => tasks,
        (None, _) => demand.terms.cpus / each,
    };
    let gpus = |pick: &Offer| if demand.own_cpus_per_gpu { pick.offered_gpus } else { pick.gpus };
    let rooms: Vec<u32> = picks.iter().map(|pick| room(demand, pick.cpus, each, gpus(pick)).max(1)).collect();
    let core = |index: usize| (demand.kinds[cluster.nodes()[picks[index].node].kind].core_cpus / each).max(1);
    let mut counts = vec![1; picks.len()];
    (deal(&mut counts, &rooms, total, &core) == 0 || demand.tasks.is_none()).then_some(counts)
}

fn share(cluster: &Cluster, demand: &Demand, usage: &Usage, pick: &Offer, tasks: u32, gpus: u32) -> Option<Share> {
    let (kind, fit, terms) =
        (cluster.kind_of(pick.node), &demand.kinds[cluster.nodes()[pick.node].kind], &demand.terms);
    let exclusive = terms.sharing == Sharing::Exclusive;
    let mut free = free_cores(kind, usage);
    let paid_gpus = if cluster.config.version < Version(23, 11) { gpus } else { gpus.max(pick.offered_gpus) };
    let mut cpus = (tasks * terms.cpus_per_task).max(demand.cpus_for_gpus(paid_gpus)).max(demand.kept_cpus);
    let mut share = Share { node: pick.node, ..Share::default() };
    if exclusive {
        (cpus, share.cores, share.gpus) = (fit.cores * fit.core_cpus, free, kind.gpu_mask(None));
    } else {
        let mut free_gpus = fit.gpu_mask & !usage.gpus;
        if demand.bind_to_gpus && gpus > 0 {
            let (cores, near) = demand.bound_sockets(kind, free.map(u32::from), free_gpus);
            (free, free_gpus) = (cores.map(|cores| cores as u16), near);
            cpus = cpus.max(bound_cpus(demand, &cores, fit.core_cpus));
        }
        share.gpus = pick_gpus(kind, &free, free_gpus, gpus)?;
        for (model, count) in &demand.other_gpus {
            share.gpus |= pick_gpus(kind, &free, kind.gpu_mask(model.as_deref()) & !usage.gpus & !share.gpus, *count)?;
        }
        if let Some(most) = fit.cores_per_socket {
            free = free.map(|cores| u32::from(cores).min(most) as u16);
        }
        let task_cores = terms.cpus_per_task.div_ceil(fit.core_cpus);
        share.cores = pick_cores(kind, free, share.gpus, cpus.div_ceil(fit.core_cpus), task_cores)?;
    }
    let by_thread = cluster.config.counts_threads && fit.core_cpus == kind.threads;
    share.cpus = if by_thread { cpus } else { share.core_count() * kind.threads };
    share.memory = match terms.memory {
        Memory::PerNode(memory) => memory,
        Memory::PerCpu(each) => each.times(demand.charged(cluster, fit, cpus)),
        Memory::PerGpu(each) => each.times(share.gpu_count()),
        Memory::All => kind.memory,
    };
    let free_memory = Mib(kind.memory.0.saturating_sub(usage.memory));
    (share.memory <= free_memory || !cluster.config.tracks_memory).then_some(share)
}

/// Enforced binding takes the GPUs' sockets whole, or just a core of each if the node's tasks or CPUs are fixed.
fn bound_cpus(demand: &Demand, cores: &[u32], core_cpus: u32) -> u32 {
    let one_node = demand.tasks.is_some() && demand.max_nodes == 1;
    let fixed = one_node || demand.tasks_per_node.is_some() || demand.terms.cpus_per_gpu.is_some();
    let sockets = cores.iter().filter(|&&cores| cores > 0).count() as u32;
    if fixed { sockets.saturating_sub(1) * core_cpus + 1 } else { cores.iter().sum::<u32>() * core_cpus }
}

/// The lowest free GPUs, those beside a free core first.
fn pick_gpus(kind: &NodeKind, free_cores: &[u16], free: u64, count: u32) -> Option<u64> {
    let mut picked = 0u64;
    if count > 0 {
        let open = free_cores.iter().enumerate().filter(|(_, cores)| **cores > 0);
        for mut from in [open.fold(0, |near, (socket, _)| near | gpus_near(kind, socket)) & free, free] {
            while picked.count_ones() < count && from != 0 {
                picked |= from & from.wrapping_neg();
                from &= from - 1;
            }
        }
    }
    (picked.count_ones() == count).then_some(picked)
}

/// Tasks take sockets in turn, those beside the job's GPUs first.
fn pick_cores(
    kind: &NodeKind,
    free: [u16; MAX_SOCKETS],
    gpus: u64,
    cores: u32,
    step: u32,
) -> Option<[u16; MAX_SOCKETS]> {
    let (mut picked, free) = ([0; MAX_SOCKETS], free.map(u32::from));
    let sockets = (kind.sockets as usize).min(MAX_SOCKETS);
    if gpus != 0 {
        let near = (0..sockets).map(|socket| if gpus_near(kind, socket) & gpus == 0 { 0 } else { free[socket] });
        deal(&mut picked[..sockets], &near.collect::<Vec<_>>(), cores, &|_| step);
    }
    (deal(&mut picked[..sockets], &free, cores, &|_| step) == 0).then(|| picked.map(|cores| cores as u16))
}

/// A plain `srun` lays tasks out afresh over what was allocated.
fn launch_tasks(cluster: &Cluster, demand: &Demand, shares: &mut [Share]) {
    let room_on = |share: &Share| {
        let usable = share.core_count() * demand.kinds[cluster.nodes()[share.node].kind].core_cpus;
        room(demand, usable.min(share.cpus), demand.step_cpus.unwrap_or(1), share.gpu_count()).max(1)
    };
    let mut rooms: Vec<u32> = shares.iter().map(room_on).collect();
    let nodes = shares.len() as u32;
    let total = match (demand.tasks, demand.tasks_per_node, demand.step_cpus) {
        (Some(tasks), Some(each), _) if tasks == each.saturating_mul(demand.terms.min_nodes) => {
            each.saturating_mul(nodes)
        }
        (Some(tasks), ..) => tasks,
        (None, _, Some(_)) => rooms.iter().sum(),
        (None, _, None) => nodes,
    };
    let mut counts = vec![0; shares.len()];
    if demand.overcommit {
        rooms.fill(total.div_ceil(nodes));
        counts.fill(total / nodes);
    }
    deal(&mut counts, &rooms, total, &|_| 1);
    for (share, tasks) in shares.iter_mut().zip(counts) {
        share.tasks = tasks;
    }
}
