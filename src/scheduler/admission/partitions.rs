//! Which partitions take a job: access and the partition's own limits.

use super::{BAD_ACCOUNT, BAD_QOS, BAD_TIME, Checked, refusal};
use crate::cluster::{Cluster, Enforce, Job, Partition, PartitionId, PartitionState, User};
use crate::scheduler::{Cause, PartitionBar, Scene, Terms, ideal_run, terms};
use crate::script::Memory;

/// Everyone is also in the group of their own name.
fn is_member(partition: &Partition, user: &User) -> bool {
    partition.groups.allows(&user.name) || user.groups.iter().any(|group| partition.groups.allows(group))
}

/// Why a partition would not run this user's job, if anything stands in the way besides its nodes.
pub fn partition_bar(cluster: &Cluster, job: &Job, user: &User, partition: PartitionId) -> Option<PartitionBar> {
    let part = &cluster.partitions[partition];
    if matches!(part.state, PartitionState::Drain | PartitionState::Inactive) {
        Some(PartitionBar::Closed)
    } else if !is_member(part, user) {
        Some(PartitionBar::Group)
    } else if part.requires_reservation && job.request.reservation.is_none() {
        Some(PartitionBar::NeedsReservation)
    } else {
        limit_bar(cluster, job, partition, &terms(cluster, job, partition))
    }
}

/// The partition's limits, which leave a job waiting for ever if `EnforcePartLimits` lets it in.
pub(in crate::scheduler) fn limit_bar(
    cluster: &Cluster,
    job: &Job,
    partition: PartitionId,
    terms: &Terms,
) -> Option<PartitionBar> {
    let (part, request, qos) = (&cluster.partitions[partition], &job.request, job.qos.map(|qos| &cluster.qos[qos]));
    let most_nodes = request.max_nodes.unwrap_or(request.min_nodes);
    let as_written = request.tasks.unwrap_or(1).saturating_mul(request.cpus_per_task.unwrap_or(1));
    let (wanted, mut cpus) = (if terms.cpus_raised { as_written } else { terms.cpus }, 0u32);
    let enough_cpus = |&node: &usize| {
        cpus = cpus.saturating_add(cluster.kind_of(node).cpus().min(part.max_cpus_per_node.unwrap_or(u32::MAX)));
        cpus >= wanted
    };
    let node_memory = match terms.memory {
        Memory::PerNode(memory) => memory,
        Memory::PerCpu(each) => each.times(terms.node_cpus),
        Memory::All => part.nodes.first().map_or_else(Default::default, |&node| cluster.kind_of(node).memory),
        Memory::PerGpu(_) => Default::default(),
    };
    let too_long = part.max_time.is_some_and(|most| request.min_time.unwrap_or(terms.time) > most);
    let enforced = cluster.config.enforce_partition_limits != Enforce::No;
    let most_nodes_asked = request.max_nodes.or(request.tasks).unwrap_or(u32::MAX);
    let bar = if !part.nodes.iter().any(enough_cpus) {
        PartitionBar::Cpus
    } else if terms.min_nodes as usize > part.nodes.len()
        || part.max_nodes.is_some_and(|most| most_nodes > most)
        || (request.min_nodes < part.min_nodes && (enforced || most_nodes_asked < part.min_nodes))
    {
        PartitionBar::Nodes
    } else if request.required.iter().any(|node| part.nodes.binary_search(node).is_err()) {
        PartitionBar::RequiredNodes
    } else if too_long && !qos.is_some_and(|qos| qos.over_partition_time) {
        PartitionBar::Time
    } else if qos.is_some_and(|qos| !part.job_qos.allows(&qos.name)) {
        PartitionBar::Qos
    } else if !part.accounts.allows(&job.account) {
        PartitionBar::Account
    } else if matches!(part.max_memory.or(cluster.config.max_memory), Some(Memory::PerNode(most)) if node_memory > most)
    {
        PartitionBar::Memory
    } else {
        return None;
    };
    Some(bar)
}

/// Also drops the partitions that the job has no use for, if others remain.
pub(super) fn check_partitions(scene: &Scene, routed: bool, user: &User, job: &mut Job) -> Checked {
    let cluster = &**scene.cluster();
    let enforce = if routed { Enforce::Any } else { cluster.config.enforce_partition_limits };
    let refuses = |bar: &PartitionBar| {
        enforce != Enforce::No
            || matches!(bar, PartitionBar::Closed | PartitionBar::Group | PartitionBar::NeedsReservation)
    };
    let (mut open, mut barred) = (Vec::new(), Vec::new());
    for &partition in &job.partitions {
        match partition_bar(cluster, job, user, partition).filter(refuses) {
            Some(bar) => barred.push((partition, bar)),
            None => open.push(partition),
        }
    }
    if routed {
        // The site's own list holds partitions that were never the user's; their refusal would explain nothing.
        let reachable = |&(partition, _): &(PartitionId, PartitionBar)| {
            let part = &cluster.partitions[partition];
            part.accounts.allows(&job.account) && is_member(part, user)
        };
        if barred.iter().any(reachable) {
            barred.retain(reachable);
            job.partitions
                .retain(|partition| open.contains(partition) || barred.iter().any(|(other, _)| other == partition));
        }
        let fitting: Vec<_> = open
            .iter()
            .copied()
            .filter(|&partition| ideal_run(scene, &Job { partitions: vec![partition], ..job.clone() }).is_some())
            .collect();
        if !fitting.is_empty() {
            open = fitting;
        }
    }
    let Some(&(partition, bar)) = barred.first().filter(|_| open.is_empty() || enforce == Enforce::All) else {
        job.partitions = open;
        return Ok(());
    };
    let message = match bar {
        PartitionBar::Closed => "Required partition not available (inactive or drain)",
        PartitionBar::Group => "User's group not permitted to use this partition",
        PartitionBar::Account => BAD_ACCOUNT,
        PartitionBar::Qos => BAD_QOS,
        PartitionBar::Cpus => "More processors requested than permitted",
        PartitionBar::Nodes => "Node count specification invalid",
        PartitionBar::RequiredNodes => "Requested nodes not in this partition",
        PartitionBar::Time => BAD_TIME,
        PartitionBar::Memory => "Memory required by task is not available",
        PartitionBar::NeedsReservation => "Access/permission denied",
    };
    Err(refusal(message, Cause::Partition(partition, bar)).into())
}
