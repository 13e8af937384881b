//! The priority of a new job, and the order of the queue.

use super::limits::{Claim, Size};
use super::world::World;
use super::{Scene, terms};
use crate::cluster::{Cluster, Job, JobId, PartitionId, PriorityWeights, Resource};
use crate::units::{Seconds, sort_by_key};
use std::cmp::Reverse;

/// Where `priority/basic` starts counting down.
const FIRST_COME: u32 = 4_294_901_759;

/// A job's turn in one partition; the lower goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    standing: Reverse<i64>,
    arrival: i64,
}

impl Turn {
    /// Jobs in a reservation go first, then by tier, priority, submit time and id.
    pub fn new(cluster: &Cluster, job: &Job, id: JobId, partition: PartitionId) -> Self {
        let shift = cluster.config.priority.as_ref().map_or(0, |weights| {
            partition_part(cluster, weights, partition) - partition_part(cluster, weights, job.partitions[0])
        });
        let tier = i64::from(cluster.partitions[partition].tier.min(0xffff));
        let reserved = i64::from(job.request.reservation.is_some());
        let standing = (reserved << 56) + (tier << 36) + i64::from(job.priority) + shift;
        Self { standing: Reverse(standing), arrival: (job.submitted.clamp(-1 << 30, 1 << 30) << 32) + i64::from(id) }
    }

    pub fn key(self) -> (i64, i64) {
        (-self.standing.0, self.arrival)
    }
}

/// The priority that Slurm gives `job` on submission to this queue.
pub fn priority(scene: &Scene, job: &Job) -> u32 {
    let (world, others) = (scene.world(), &scene.queue().jobs);
    let ranked = || others.iter().filter(|other| other.priority > 0);
    let priority = match &world.cluster.config.priority {
        None => ranked().map(|other| other.priority).min().unwrap_or(FIRST_COME).into(),
        Some(weights) => {
            // Fair share is in no capture. What the known factors leave unexplained in other jobs stands in for it.
            let waiting = || ranked().filter(|other| other.run.is_none() && weights.fair_share > 0);
            let own = waiting().any(|other| other.user == job.user);
            let sample = waiting().filter(|other| !own || other.user == job.user).take(25);
            let mut shares: Vec<i64> =
                sample.map(|other| i64::from(other.priority) - factors(world, weights, other)).collect();
            sort_by_key(&mut shares, |&share| (share, 0));
            let most = i64::from(weights.fair_share);
            factors(world, weights, job) + shares.get(shares.len() / 2).map_or(most / 2, |&share| share.clamp(0, most))
        }
    };
    priority.clamp(1, u32::MAX.into()) as u32
}

fn part(weight: u64, value: u64, highest: u64) -> i64 {
    weight.min(u32::MAX.into()).saturating_mul(value.min(highest)).checked_div(highest).unwrap_or(0) as i64
}

fn partition_part(cluster: &Cluster, weights: &PriorityWeights, partition: PartitionId) -> i64 {
    let highest = cluster.partitions.iter().map(|partition| partition.job_factor).max().unwrap_or(0);
    part(weights.partition.into(), cluster.partitions[partition].job_factor.into(), highest.into())
}

/// The weighted sum of every factor but fair share.
fn factors(world: &World, weights: &PriorityWeights, job: &Job) -> i64 {
    let (cluster, partition) = (&*world.cluster, job.partitions[0]);
    let age: Seconds = -job.submitted.max(job.eligible).min(0);
    let highest_qos = cluster.qos.iter().map(|qos| qos.priority).max().unwrap_or(0);
    let mut sum = partition_part(cluster, weights, partition)
        + part(weights.age.into(), age as u64, weights.max_age.seconds() as u64)
        + part(weights.qos.into(), job.qos.map_or(0, |qos| cluster.qos[qos].priority).into(), highest_qos.into());
    if let (Some(own), 1..) = (world.association(&job.account, &job.user, ""), weights.association) {
        let highest = cluster.associations.iter().map(|association| association.priority).max().unwrap_or(0);
        sum += part(weights.association.into(), cluster.associations[own].priority.into(), highest.into());
    }
    let terms = terms(cluster, job, partition);
    if weights.job_size > 0 {
        let (nodes, cpus) = (
            cluster.nodes().len() as u64,
            (0..cluster.nodes().len()).map(|n| u64::from(cluster.kind_of(n).cpus())).sum(),
        );
        let half = u64::from(weights.job_size) / 2;
        let size = part(half, terms.min_nodes.into(), nodes) + part(half, terms.cpus.into(), cpus);
        sum += if weights.favor_small { i64::from(weights.job_size) - size } else { size };
    }
    for (resource, weight) in &weights.tres {
        let on_node = |&node: &usize| match resource {
            Resource::Cpus | Resource::Billing => cluster.kind_of(node).cpus().into(),
            Resource::Memory => cluster.kind_of(node).memory.0,
            Resource::Nodes => 1,
            Resource::Gpus(model) => cluster.kind_of(node).gpu_mask(model.as_deref()).count_ones().into(),
        };
        let asked = Claim { cluster, job, partition, size: Size::Asked(&terms) }.total(resource);
        sum +=
            part(*weight, asked, cluster.partitions[partition].nodes.iter().map(on_node).fold(0, u64::saturating_add));
    }
    sum
}
