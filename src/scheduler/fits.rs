//! The facts behind an explanation: where a job would land, and what each node lacks.

use super::next_pass::{promised_before, reaches};
use super::placement::{Demand, Usage, place};
use super::priority::Turn;
use super::{NodeFit, Scene, Shortfall, entry::Entry};
use crate::cluster::{Cluster, Job, NodeId, NodeState, PartitionId, Run};
use crate::script::{Memory, Sharing};
use crate::units::{Mib, sort_by_key};

/// Where the job lands on the empty cluster, whatever limits say: in the first of its partitions that can hold it.
pub fn ideal_run(scene: &Scene, job: &Job) -> Option<Run> {
    let (world, cluster, mut partitions) = (scene.world(), scene.cluster(), job.partitions.clone());
    sort_by_key(&mut partitions, |&partition| Turn::new(cluster, job, 0, partition).key());
    partitions.into_iter().find_map(|partition| {
        let demand = Demand::new(cluster, job, partition, 0);
        let shares = place(cluster, &demand, &world.idle, &world.members[partition])?;
        Some(Run { partition, start: 0, limit: demand.terms.time, shares })
    })
}

/// Each node of a partition as it is now. Jobs that this one could preempt count as gone.
pub fn node_fits(scene: &Scene, job: &Job, partition: PartitionId) -> Vec<NodeFit> {
    let (state, cluster) = (scene.state(), &**scene.cluster());
    let entry = Entry::new(scene.world(), Job { id: u32::MAX, partitions: vec![partition], ..job.clone() });
    let (bid, turn) = (entry.bid(scene.world(), 0), entry.turn(cluster, 0));
    let length = bid.shortest(job);
    let reservations: Vec<_> = state.in_the_way(&entry, 0, length).collect();
    let mut promises = vec![None; cluster.nodes().len()];
    let mut planned = !reaches(scene, turn);
    let fit = |&node: &NodeId| {
        let usage = state.usage_without_prey(&entry, bid, node);
        let offer = bid.demand.offer(cluster, node, &usage);
        let mut shortfalls = if offer.is_some() { Vec::new() } else { lacks(cluster, &bid.demand, node, &usage) };
        match scene.queue().node(node).state {
            NodeState::Up => {}
            NodeState::Drained => shortfalls.push(Shortfall::Drained),
            NodeState::Down => shortfalls.push(Shortfall::Down),
        }
        if let Some(other) = reservations.iter().find(|other| other.nodes.binary_search(&node).is_ok()) {
            shortfalls.push(Shortfall::Reserved { from: other.start, maintenance: other.maintenance });
        }
        if shortfalls.is_empty() && !std::mem::replace(&mut planned, true) {
            for booking in promised_before(scene, turn).iter().rev().filter(|booking| booking.meets(0, length)) {
                booking.nodes.iter().for_each(|&node| promises[node] = Some((booking.job, booking.start.max(0))));
            }
        }
        if let (Some((job, from)), true) = (promises[node], shortfalls.is_empty()) {
            shortfalls.push(Shortfall::Promised { job, from });
        }
        NodeFit {
            node,
            shortfalls,
            cpus: offer.map_or(0, |offer| offer.cpus),
            gpus: offer.map_or(0, |offer| offer.gpus),
        }
    };
    cluster.partitions[partition].nodes.iter().map(fit).collect()
}

/// Why a node offers nothing.
fn lacks(cluster: &Cluster, demand: &Demand, node: NodeId, usage: &Usage) -> Vec<Shortfall> {
    let (kind, fit, terms) = (cluster.kind_of(node), &demand.kinds[cluster.nodes()[node].kind], &demand.terms);
    let exclusive = terms.sharing == Sharing::Exclusive;
    let mut lacks = Vec::new();
    if demand.avoids(node) {
        lacks.push(Shortfall::Excluded);
    }
    if !fit.has_features {
        lacks.push(Shortfall::Features);
    }
    if !usage.admits(demand.holder) {
        lacks.push(Shortfall::NotShared);
    }
    let steering = demand.gpu.iter().map(|gpu| (&gpu.model, demand.least_gpus()));
    for (model, need) in steering.chain(demand.other_gpus.iter().map(|(model, count)| (model, *count))) {
        let have = (kind.gpu_mask(model.as_deref()) & !usage.gpus).count_ones();
        if have < need {
            lacks.push(Shortfall::Gpus { model: model.clone(), need, have });
        }
    }
    let (cpus, have) = (demand.least_cpus(), fit.cores.saturating_sub(usage.cores) * fit.core_cpus);
    let have = have.min(cluster.partitions[demand.partition].max_cpus_per_node.unwrap_or(u32::MAX));
    if have < cpus {
        lacks.push(Shortfall::Cpus { need: cpus, have });
    }
    let need = match terms.memory {
        Memory::PerNode(memory) => memory,
        Memory::PerCpu(each) if exclusive => each.times(fit.cores * fit.charged_cpus),
        Memory::PerCpu(each) => each.times(demand.charged(cluster, fit, cpus)),
        Memory::PerGpu(each) => each.times(if exclusive { kind.gpu_count() } else { demand.least_gpus() }),
        Memory::All => kind.memory,
    };
    let have = Mib(kind.memory.0.saturating_sub(if cluster.config.tracks_memory { usage.memory } else { 0 }));
    if have < need {
        lacks.push(Shortfall::Memory { need, have });
    }
    if !fit.has_hardware || lacks.is_empty() {
        lacks.push(Shortfall::Hardware);
    }
    lacks
}
