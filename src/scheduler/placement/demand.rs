//! A job's needs in one partition, worked out once for each kind of node.

use super::{Holder, Offer, Usage};
use crate::cluster::{Cluster, GpuRequest, Job, NodeId, NodeKind, PartitionId};
use crate::scheduler::{Terms, terms};
use crate::script::{Constraint, Features, Memory, Sharing};
use crate::units::{Mib, Version};

#[derive(Debug)]
pub(in crate::scheduler) struct Demand {
    pub partition: PartitionId,
    pub terms: Terms,
    pub holder: Holder,
    pub tasks: Option<u32>,
    pub tasks_per_node: Option<u32>,
    /// The fewest tasks that a node must be able to hold.
    pub least_tasks: u32,
    /// The CPUs that a node is given even if its tasks need fewer.
    pub kept_cpus: u32,
    /// The `-c` that `srun` sees.
    pub step_cpus: Option<u32>,
    /// What each usable GPU needs. The default counts here even for a job that gives its memory another way.
    pub memory_per_gpu: Option<Mib>,
    /// The number of nodes that the job would like.
    pub aim: u32,
    pub max_nodes: u32,
    /// The GPUs that steer placement. A count per task has become a total too.
    pub gpu: Option<GpuRequest>,
    /// Further models, each a fixed count on every node.
    pub other_gpus: Vec<(Option<String>, u32)>,
    /// `--cpus-per-gpu` was given, which spreads tasks over all the GPUs that the nodes offered.
    pub own_cpus_per_gpu: bool,
    pub bind_to_gpus: bool,
    pub contiguous: bool,
    pub spread: bool,
    pub overcommit: bool,
    pub least_loaded: bool,
    pub required: Vec<NodeId>,
    /// If not empty, the only nodes to choose from.
    pool: Vec<NodeId>,
    excluded: Vec<NodeId>,
    /// The most CPUs that any node could offer.
    pub largest_offer: u32,
    /// By kind of node.
    pub kinds: Vec<KindFit>,
    /// Sets of kinds to try in turn: preferred features first, and each alternative of `[a|b]`.
    pub choices: Vec<Vec<bool>>,
    pub counted: Vec<(Vec<bool>, u32)>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::scheduler) struct KindFit {
    pub has_features: bool,
    pub has_hardware: bool,
    /// Whether a node has the job's CPU floor, and its memory number as written. Slurm looks no further at others.
    pub has_cpus: bool,
    pub has_memory: bool,
    pub cores: u32,
    /// The CPUs that the job can use in each core.
    pub core_cpus: u32,
    /// The CPUs in each core that memory is charged for.
    pub charged_cpus: u32,
    pub cores_per_socket: Option<u32>,
    pub gpu_mask: u64,
    /// What an idle node offers.
    pub idle: Option<Offer>,
}

impl Demand {
    pub fn new(cluster: &Cluster, job: &Job, partition: PartitionId, user: u32) -> Self {
        let (request, part, terms) = (&job.request, &cluster.partitions[partition], terms(cluster, job, partition));
        let least_tasks = match (request.tasks_per_node, request.tasks) {
            _ if request.overcommit => 1,
            (Some(each), _) => each.max(1),
            (None, Some(tasks)) if terms.max_nodes == 1 => tasks.max(1),
            _ => 1,
        };
        let mut gpus = request.gpus.clone();
        for gpu in &mut gpus {
            gpu.total = gpu.total.max(gpu.per_task.saturating_mul(request.tasks.unwrap_or(0)));
            gpu.per_node = gpu.per_node.max(gpu.per_socket.saturating_mul(request.min_sockets.max(1)));
        }
        let gpu = (!gpus.is_empty()).then(|| gpus.remove(gpus.iter().position(|gpu| gpu.total > 0).unwrap_or(0)));
        let gpu_total = gpu.as_ref().map(|gpu| gpu.total).filter(|&total| total > 0);
        let task_cap = request.tasks.filter(|_| request.tasks_per_node.is_none());
        let max_nodes =
            [task_cap, gpu_total].into_iter().flatten().fold(terms.max_nodes, u32::min).max(terms.min_nodes);
        let aims_high =
            (request.max_nodes.is_some() || request.spread) && !request.use_min_nodes && gpu_total.is_none();
        let is_pool = request.required.len() > request.max_nodes.unwrap_or(u32::MAX) as usize;
        let (pool, required) =
            if is_pool { (request.required.clone(), Vec::new()) } else { (Vec::new(), request.required.clone()) };
        let task_floor = request.tasks_per_node.unwrap_or(1).saturating_mul(terms.cpus_per_task);
        let inherits = !(Version(22, 5)..Version(23, 11)).contains(&cluster.config.version);
        let mut demand = Self {
            partition,
            holder: Holder { user, sharing: terms.sharing, capped: part.max_cpus_per_node.is_some() },
            tasks: request.tasks,
            tasks_per_node: request.tasks_per_node,
            least_tasks,
            kept_cpus: if request.min_node_cpus > task_floor && request.tasks.is_none() {
                request.min_node_cpus
            } else {
                0
            },
            step_cpus: request.cpus_per_task.filter(|_| inherits).map(|_| terms.cpus_per_task),
            memory_per_gpu: match terms.memory {
                Memory::PerGpu(each) => Some(each),
                _ => part.default_memory_per_gpu.or(cluster.config.default_memory_per_gpu),
            },
            aim: if aims_high && max_nodes < u32::MAX { max_nodes } else { terms.min_nodes },
            max_nodes,
            gpu,
            other_gpus: gpus
                .into_iter()
                .map(|g| (g.model, g.per_node.max(g.total.div_ceil(terms.min_nodes))))
                .collect(),
            own_cpus_per_gpu: request.cpus_per_gpu.is_some() && cluster.config.version >= Version(23, 11),
            bind_to_gpus: request.bind_to_gpus && terms.sharing != Sharing::Exclusive,
            contiguous: request.contiguous,
            spread: request.spread,
            overcommit: request.overcommit,
            least_loaded: part.least_loaded || cluster.config.least_loaded,
            required,
            pool,
            excluded: request.excluded.clone(),
            largest_offer: 0,
            kinds: Vec::new(),
            choices: Vec::new(),
            counted: Vec::new(),
            terms,
        };
        demand.fit_features(cluster, job);
        demand.kinds =
            cluster.kinds.iter().enumerate().map(|(id, kind)| demand.fit_kind(cluster, job, id, kind)).collect();
        demand.largest_offer = demand.kinds.iter().filter_map(|fit| Some(fit.idle?.cpus)).max().unwrap_or(0);
        demand
    }

    fn fit_features(&mut self, cluster: &Cluster, job: &Job) {
        let having = |each: &Features, also: &Features| -> Vec<bool> {
            cluster.kinds.iter().map(|kind| each.matches(&kind.features) && also.matches(&kind.features)).collect()
        };
        let (none, anything) = (Constraint::default(), [Features::default()]);
        let constraint = job.request.constraint.as_ref().unwrap_or(&none);
        for constraint in job.request.prefer.iter().chain([constraint]) {
            let alike = if constraint.alike.is_empty() { &anything[..] } else { &constraint.alike };
            self.choices.extend(alike.iter().map(|features| having(&constraint.each, features)));
        }
        self.counted =
            constraint.counted.iter().map(|(features, count)| (having(features, features), *count)).collect();
    }

    fn fit_kind(&self, cluster: &Cluster, job: &Job, id: usize, kind: &NodeKind) -> KindFit {
        let request = &job.request;
        let has_gres = request.gres.iter().all(|wanted| {
            let same = kind
                .gres
                .iter()
                .filter(|g| g.name == wanted.name && (wanted.model.is_none() || g.model == wanted.model));
            same.fold(0u64, |sum, gres| sum.saturating_add(gres.count)) >= wanted.count
        });
        let for_tasks = |tasks: u32| tasks.saturating_mul(self.terms.cpus_per_task);
        let caps = [request.threads_per_core, request.tasks_per_core.map(for_tasks)];
        let core_cpus = caps.into_iter().flatten().fold(kind.threads, u32::min).max(1);
        let mut fit = KindFit {
            has_features: self.choices.iter().any(|kinds| kinds[id]),
            has_hardware: has_gres
                && kind.sockets >= request.min_sockets
                && kind.cores_per_socket >= request.min_cores_per_socket
                && kind.threads >= request.threads_per_core.unwrap_or(0)
                && kind.tmp_disk >= request.tmp_disk,
            has_cpus: kind.cpus() >= self.terms.node_cpus,
            has_memory: !matches!(self.terms.memory, Memory::PerNode(memory) | Memory::PerCpu(memory) if memory > kind.memory),
            cores: kind.cores(),
            core_cpus,
            charged_cpus: request.threads_per_core.unwrap_or(u32::MAX).clamp(1, kind.threads),
            cores_per_socket: request.tasks_per_socket.map(|tasks| for_tasks(tasks).div_ceil(core_cpus)),
            gpu_mask: self.gpu.as_ref().map_or(0, |gpu| kind.gpu_mask(gpu.model.as_deref())),
            idle: None,
        };
        if fit.has_features && fit.has_hardware {
            fit.idle = self.measure(cluster, kind, &fit, &Usage::default());
        }
        fit
    }

    /// Whether the job's own node lists rule a node out.
    pub fn avoids(&self, node: NodeId) -> bool {
        (!self.excluded.is_empty() && self.excluded.binary_search(&node).is_ok())
            || (!self.pool.is_empty() && self.pool.binary_search(&node).is_err())
    }

    /// How many CPUs' worth of memory a job that uses `cpus` on a node is charged.
    pub fn charged(&self, cluster: &Cluster, fit: &KindFit, cpus: u32) -> u32 {
        match cluster.config.counts_threads && fit.core_cpus == fit.charged_cpus {
            true => cpus,
            false => cpus.div_ceil(fit.core_cpus).saturating_mul(fit.charged_cpus),
        }
    }

    pub fn gpu_total(&self) -> u32 {
        self.gpu.as_ref().map_or(0, |gpu| gpu.total)
    }

    /// The fewest of the steering GPUs that a node must have.
    pub fn least_gpus(&self) -> u32 {
        self.gpu.as_ref().map_or(0, |gpu| {
            let alone = if self.max_nodes == 1 { gpu.total } else { 1 };
            gpu.per_node.max(gpu.per_task.saturating_mul(self.least_tasks)).max(alone)
        })
    }

    /// The fewest CPUs that a node must have.
    pub fn least_cpus(&self) -> u32 {
        let for_tasks = self.least_tasks.saturating_mul(self.terms.cpus_per_task);
        self.terms.node_cpus.max(for_tasks).max(self.cpus_for_gpus(self.least_gpus()))
    }

    pub fn cpus_for_gpus(&self, gpus: u32) -> u32 {
        self.terms.cpus_per_gpu.map_or(0, |cpus| cpus.saturating_mul(gpus))
    }
}
