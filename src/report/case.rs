//! The facts about one job that every part of a report draws on.

use crate::cluster::{Cluster, Job, Partition, Run, Share};
use crate::scheduler::{self, Cause, Outcome, Scene, Submission, Terms};
use crate::script::Options;

pub(super) struct Case<'a> {
    pub scene: &'a Scene,
    pub cluster: &'a Cluster,
    pub options: &'a Options,
    pub job: &'a Job,
    /// `None` if the controller does not admit the job.
    pub outcome: Option<&'a Outcome>,
    /// Where it starts now or, failing that, on an empty cluster.
    pub run: Option<&'a Run>,
    /// The partition that the verdict is about.
    pub partition: &'a Partition,
    pub terms: Terms,
}

impl<'a> Case<'a> {
    pub fn new(
        scene: &'a Scene,
        submission: &'a Submission,
        outcome: Option<&'a Outcome>,
        ideal: Option<&'a Run>,
    ) -> Option<Self> {
        let (cluster, job): (&Cluster, _) = (scene.cluster(), submission.job.as_ref()?);
        let (run, partition_id) = match (outcome, submission.inadmissible.as_ref().map(|refusal| &refusal.cause)) {
            (Some(Outcome::Starts(start)), _) => (Some(&start.run), start.run.partition),
            (Some(Outcome::Waits(wait)), _) => (ideal, wait.partition),
            (_, Some(Cause::Partition(partition, _))) => (None, *partition),
            _ => (None, *job.partitions.first()?),
        };
        let (partition, terms) = (&cluster.partitions[partition_id], scheduler::terms(cluster, job, partition_id));
        let options = &submission.options;
        Some(Self { scene, cluster, options, job, outcome, run, partition, terms })
    }

    pub fn starts(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Starts(_)))
    }

    /// The nodes that it gets, or else the fewest that it takes.
    pub fn nodes(&self) -> u32 {
        self.run.map_or(self.terms.min_nodes, |run| run.shares.len() as u32)
    }

    pub fn tasks(&self) -> u32 {
        let request = &self.job.request;
        request.tasks.unwrap_or(self.nodes().saturating_mul(request.tasks_per_node.unwrap_or(1)))
    }

    /// The GPUs asked for, in all.
    pub fn gpus(&self) -> u64 {
        let (nodes, tasks) = (u64::from(self.nodes()), u64::from(self.tasks()));
        self.job.request.gpus.iter().fold(0, |sum: u64, gpus| {
            let on_nodes = nodes * u64::from(gpus.per_node.max(gpus.per_socket));
            sum.saturating_add(on_nodes.max(tasks * u64::from(gpus.per_task)).max(gpus.total.into()))
        })
    }

    /// The CPUs asked for, in all, before any rounding to cores or nodes.
    pub fn cpus(&self) -> u64 {
        let for_tasks = u64::from(self.tasks()) * u64::from(self.terms.cpus_per_task);
        let for_gpus = self.gpus().saturating_mul(self.terms.cpus_per_gpu.unwrap_or(0).into());
        for_tasks.max(for_gpus).max(self.terms.cpus.into())
    }

    /// A sum over the nodes that it gets.
    pub fn held(&self, amount: &dyn Fn(&Share) -> u64) -> Option<u64> {
        self.run.map(|run| run.shares.iter().map(amount).fold(0, u64::saturating_add))
    }
}
