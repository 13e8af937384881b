//! Who may preempt whom, and which running jobs make way.

use super::Victim;
use super::entry::{Bid, Entry};
use super::placement::{NodeSet, Usage};
use super::state::{Active, State};
use super::trial::Trial;
use crate::cluster::{Cluster, Job, NodeId, PartitionId, PreemptMode, PreemptType, QosId, Share};
use crate::units::{Seconds, sort_by_key};
use std::rc::Rc;

const ROUNDS: usize = 3;

/// How a job can be preempted.
#[derive(Clone, Debug, PartialEq)]
pub struct Exposure {
    /// The partitions that share nodes with it and whose jobs may preempt it.
    pub partitions: Vec<PartitionId>,
    /// The QOS whose jobs may preempt it.
    pub qos: Vec<QosId>,
    /// How long it is safe after it starts.
    pub after: Seconds,
    pub grace: Seconds,
    /// Never `Off`, and `Cancel` if it cannot be requeued.
    pub fate: PreemptMode,
}

pub fn exposure(cluster: &Cluster, job: &Job, partition: PartitionId) -> Option<Exposure> {
    let after = exempt_time(cluster, job, partition)?;
    let ours = &cluster.partitions[partition].nodes;
    let overlaps =
        |other: &PartitionId| cluster.partitions[*other].nodes.iter().any(|node| ours.binary_search(node).is_ok());
    let beaten_by = |by| outranks(cluster, by, (partition, job.qos));
    let partitions: Vec<_> =
        (0..cluster.partitions.len()).filter(|&by| beaten_by((by, None))).filter(overlaps).collect();
    let qos: Vec<_> = (0..cluster.qos.len()).filter(|&by| beaten_by((partition, Some(by)))).collect();
    let (grace, fate) = (grace(cluster, job, partition), fate(cluster, job, partition));
    (!partitions.is_empty() || !qos.is_empty()).then_some(Exposure { partitions, qos, after, grace, fate })
}

type Standing = (PartitionId, Option<QosId>);

fn outranks(cluster: &Cluster, (partition, qos): Standing, (their_partition, their_qos): Standing) -> bool {
    let theirs = &cluster.partitions[their_partition];
    match (cluster.config.preempt_type, qos, their_qos, &theirs.preempted_by) {
        (PreemptType::Partition, _, _, Some(by)) => by.contains(&partition),
        (PreemptType::Partition, ..) => cluster.partitions[partition].tier > theirs.tier,
        (PreemptType::Qos, Some(ours), Some(theirs), _) => {
            cluster.qos[ours].preempts.contains(&cluster.qos[theirs].name)
        }
        _ => false,
    }
}

pub(super) fn has_prey(cluster: &Cluster, job: &Job, partition: PartitionId) -> bool {
    let beats =
        |theirs: Standing| outranks(cluster, (partition, job.qos), theirs) && mode(cluster, theirs) != PreemptMode::Off;
    (0..cluster.partitions.len()).any(|theirs| beats((theirs, None)))
        || (0..cluster.qos.len()).any(|qos| beats((partition, Some(qos))))
}

fn mode(cluster: &Cluster, (partition, qos): Standing) -> PreemptMode {
    let own = match cluster.config.preempt_type {
        PreemptType::None => Some(PreemptMode::Off),
        PreemptType::Partition => cluster.partitions[partition].preempt_mode,
        PreemptType::Qos => qos.and_then(|qos| cluster.qos[qos].preempt_mode),
    };
    own.unwrap_or(cluster.config.preempt_mode)
}

fn fate(cluster: &Cluster, job: &Job, partition: PartitionId) -> PreemptMode {
    match mode(cluster, (partition, job.qos)) {
        PreemptMode::Requeue if !job.requeue => PreemptMode::Cancel,
        mode => mode,
    }
}

fn grace(cluster: &Cluster, job: &Job, partition: PartitionId) -> Seconds {
    match (cluster.config.preempt_type, job.qos) {
        (PreemptType::Qos, Some(qos)) => cluster.qos[qos].grace,
        _ => cluster.partitions[partition].grace,
    }
}

/// How long a job is safe after it starts; `None` if nothing ever preempts its kind.
pub(super) fn exempt_time(cluster: &Cluster, job: &Job, partition: PartitionId) -> Option<Seconds> {
    let of_qos = [cluster.partitions[partition].qos, job.qos]
        .into_iter()
        .flatten()
        .find_map(|qos| cluster.qos[qos].preempt_exempt);
    (mode(cluster, (partition, job.qos)) != PreemptMode::Off).then(|| of_qos.unwrap_or(cluster.config.preempt_exempt))
}

/// The jobs to preempt, and the job's shares once they are gone.
pub(super) struct Eviction {
    pub victims: Vec<Rc<Active>>,
    pub shares: Vec<Share>,
}

impl State {
    pub fn may_preempt(&self, entry: &Entry, bid: &Bid, active: &Active) -> bool {
        let theirs = (active.run.partition, active.entry.job().qos);
        active.exposed.is_some_and(|from| from <= self.now)
            && outranks(&self.world.cluster, (bid.demand.partition, entry.job().qos), theirs)
    }

    /// A node's usage once every job that this one may preempt is gone.
    pub fn usage_without_prey(&self, entry: &Entry, bid: &Bid, node: NodeId) -> Usage {
        let mut usage = self.usage[node];
        for active in self.prey[node].iter().filter(|active| self.may_preempt(entry, bid, active)) {
            let shares = &active.run.shares;
            if let Some(share) = shares.get(shares.partition_point(|share| share.node < node)) {
                usage.remove(share, active.holder);
            }
        }
        usage
    }

    /// Slurm's heuristic, which need not find the fewest victims.
    pub fn evict(&self, entry: &Entry, bid: &Bid, allowed: &NodeSet) -> Option<Eviction> {
        let cluster = &*self.world.cluster;
        let members = &self.world.members[bid.demand.partition];
        let in_the_way = |active: &&Rc<Active>| {
            self.may_preempt(entry, bid, active) && active.run.shares.iter().any(|share| members.contains(share.node))
        };
        let mut order: Vec<&Rc<Active>> = self.running.iter().filter(in_the_way).collect();
        sort_by_key(&mut order, |active| {
            let job = active.entry.job();
            let standing = match (cluster.config.preempt_type, job.qos) {
                (PreemptType::Qos, Some(qos)) => cluster.qos[qos].priority,
                _ => cluster.partitions[active.run.partition].tier,
            };
            ((i64::from(standing) << 24) + active.run.shares.len() as i64, job.id.into())
        });
        let mut victims = Vec::new();
        for _ in 0..ROUNDS.min(order.len()) {
            let mut trial = Trial::new(self, &bid.demand, allowed, allowed);
            let (tipping, shares) = order.iter().enumerate().find_map(|(index, active)| {
                trial.remove(active).then(|| trial.place())?.map(|shares| (index, shares))
            })?;
            let touched = |active: &Active| {
                let chosen = |theirs: &&Share| shares.binary_search_by_key(&theirs.node, |share| share.node).is_ok();
                active.run.shares.iter().filter(chosen).count() as i64
            };
            victims =
                order[..=tipping].iter().filter(|active| touched(active) > 0).map(|&active| active.clone()).collect();
            let mut earlier: Vec<_> = order.drain(..tipping).collect();
            sort_by_key(&mut earlier, |active| (-touched(active), 0));
            order.splice(1..1, earlier);
        }
        let mut trial = Trial::new(self, &bid.demand, allowed, allowed);
        for victim in &victims {
            trial.remove(victim);
        }
        Some(Eviction { shares: trial.place()?, victims })
    }

    /// What becomes of a preempted job, and how long it takes to leave.
    pub fn verdict_on(&self, active: &Active) -> (Victim, Seconds) {
        let (cluster, job, partition) = (&*self.world.cluster, active.entry.job(), active.run.partition);
        (Victim { job: job.id, fate: fate(cluster, job, partition) }, grace(cluster, job, partition))
    }
}
