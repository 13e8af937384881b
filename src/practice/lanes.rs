//! Who submits to each partition, and on what terms, so that practice jobs follow the site's rules.

use super::shape::Shape;
use crate::cluster::{
    Access, Cluster, Effect, GpuRequest, Job, MemoryStyle, NodeId, PartitionId, PartitionState, QosId, Request,
    Resource, User, policy,
};
use crate::script::{Flag, Memory, Options, Sharing};
use crate::units::{Mib, Minutes, Random, sort_by_key};

const LIMITS: [u32; 10] = [30, 60, 120, 240, 480, 720, 1440, 2880, 4320, 10_080];
const GPU_NAMES: [&str; 8] = ["train", "finetune", "eval", "md-run", "sweep", "infer", "render", "fold"];
const WIDE_NAMES: [&str; 6] = ["cfd", "climate", "dft", "lattice", "n-body", "ocean"];
const SMALL_NAMES: [&str; 6] = ["align", "fit", "analysis", "bootstrap", "mesh", "convert"];

/// A way into each partition.
pub(super) struct Lanes<'a> {
    cluster: &'a Cluster,
    lanes: Vec<Lane>,
    /// By node, the partitions that start jobs there.
    homes: Vec<Vec<PartitionId>>,
    users: usize,
    fill: u32,
}

struct Lane {
    /// Only some groups or accounts may use it.
    owned: bool,
    rare: bool,
    /// Accounts to choose from; with none, any will do.
    accounts: Vec<String>,
    /// The GPUs that owners may still take, who leave a little of their share for the user.
    gpus_left: u64,
    /// The time limits that the site's rules send here, with their QOS; without and with GPUs.
    terms: [Option<Vec<Term>>; 2],
}

type Term = (Minutes, Option<QosId>);

impl<'a> Lanes<'a> {
    pub fn new(cluster: &'a Cluster, fill: u32) -> Self {
        let mut homes = vec![Vec::new(); cluster.nodes().len()];
        let mut lanes = Vec::new();
        for (id, partition) in cluster.partitions.iter().enumerate() {
            if partition.state == PartitionState::Up && !partition.requires_reservation {
                partition.nodes.iter().for_each(|&node| homes[node].push(id));
            }
            let accounts = if let Access::Only(names) = &partition.accounts { names.clone() } else { Vec::new() };
            let owned = !accounts.is_empty() || matches!(partition.groups, Access::Only(_));
            let share = partition.qos.iter().flat_map(|&qos| &cluster.qos[qos].limits.group);
            let share = share.filter(|(resource, _)| owned && *resource == Resource::Gpus(None)).map(|it| it.1).min();
            let rare = cluster.site.practice.rare.contains(&partition.name);
            let gpus_left = share.map_or(u64::MAX, |share| share.saturating_mul(fill.into()) / 100);
            lanes.push(Lane { owned, rare, accounts, gpus_left, terms: [None, None] });
        }
        Self { cluster, lanes, homes, fill, users: 8 + cluster.nodes().len().min(1000) / 3 }
    }

    pub fn alike(&self, node: NodeId, other: NodeId) -> bool {
        self.homes[node] == self.homes[other]
    }

    /// The partitions to try for a job on this node, in a random order that favours the node's owners. A rare one is
    /// mostly left out.
    pub fn draw(&self, node: NodeId, random: &mut Random) -> Vec<PartitionId> {
        let (mut left, mut order) = (self.homes[node].clone(), Vec::new());
        let weight = |id: PartitionId| self.weight(id, node);
        while !left.is_empty() && order.len() < 4 {
            let mut ticket = random.below(left.iter().map(|&id| weight(id)).sum());
            let wins = |&id: &PartitionId| ticket.checked_sub(weight(id)).map(|rest| ticket = rest).is_none();
            let id = left.remove(left.iter().position(wins).unwrap_or(0));
            order.extend((!self.lanes[id].rare || order.is_empty()).then_some(id));
        }
        order
    }

    fn weight(&self, id: PartitionId, node: NodeId) -> u64 {
        let tier = |id: PartitionId| self.cluster.partitions[id].tier;
        let is_above =
            |&other: &PartitionId| tier(other) > tier(id) && !self.lanes[other].owned && !self.lanes[other].rare;
        match self.lanes[id] {
            Lane { rare: true, .. } => 4,
            Lane { owned: true, .. } => 300,
            // The fuller the cluster, the fewer borrowers are left on nodes that anyone can claim.
            _ if self.homes[node].iter().any(is_above) => u64::from(101u32.saturating_sub(self.fill).clamp(1, 30)),
            _ => 100,
        }
    }

    pub fn keeps_users_apart(&self, lane: PartitionId) -> bool {
        self.cluster.partitions[lane].sharing == Sharing::User
    }

    /// Counts the job against its owners' share, unless that has too little left.
    pub fn take_share(&mut self, lane: PartitionId, job: &Job) -> bool {
        let gpus = job.request.gpus.iter().map(|gpus| u64::from(gpus.per_node) * u64::from(job.request.min_nodes));
        let left = &mut self.lanes[lane].gpus_left;
        left.checked_sub(gpus.sum()).map(|rest| *left = rest).is_some()
    }

    pub fn newcomer(&self, number: usize) -> String {
        user_name(self.users + number)
    }

    /// `None` if the site would not send such a job to this partition.
    pub fn job(&mut self, id: PartitionId, shape: &Shape, nodes: usize, random: &mut Random) -> Option<Job> {
        let (cluster, lane, has_gpus) = (self.cluster, &mut self.lanes[id], shape.gpus > 0);
        let terms = lane.terms[usize::from(has_gpus)].get_or_insert_with(|| terms(cluster, id, has_gpus));
        // Long jobs stay longer, so more of them are seen at any moment.
        let &(time, qos) = terms.get(random.below(terms.len() as u64).max(random.below(terms.len() as u64)) as usize)?;
        let user = random.below(self.users as u64) as usize;
        let account = lane.accounts.get(user % lane.accounts.len().max(1));
        let names: &[&str] = if has_gpus {
            &GPU_NAMES
        } else if shape.whole {
            &WIDE_NAMES
        } else {
            &SMALL_NAMES
        };
        let nodes = u32::try_from(nodes).ok()?;
        let (tasks, cpus_per_task) = if shape.whole { (shape.cpus, 1) } else { (1, shape.cpus) };
        let gpus = has_gpus.then(|| GpuRequest { per_node: shape.gpus, ..GpuRequest::default() });
        let request = Request {
            min_nodes: nodes,
            max_nodes: Some(nodes),
            tasks: Some(tasks.checked_mul(nodes)?),
            tasks_per_node: Some(tasks),
            cpus_per_task: Some(cpus_per_task),
            memory: Some(match cluster.site.style.memory {
                MemoryStyle::PerCpu => Memory::PerCpu(Mib((shape.memory.0 / u64::from(shape.cpus)).max(1))),
                _ => Memory::PerNode(shape.memory),
            }),
            gpus: gpus.into_iter().collect(),
            time: Some(time),
            ..Request::default()
        };
        Some(Job {
            name: (*random.pick(names)).into(),
            user: user_name(user),
            account: account.cloned().unwrap_or_else(|| format!("project{:02}", user / 3 + 1)),
            qos,
            partitions: vec![id],
            request,
            requeue: cluster.config.requeue || random.chance(50),
            ..Job::default()
        })
    }
}

fn user_name(number: usize) -> String {
    format!("user{:02}", number + 1)
}

/// The usual time limits with which a job can reach the partition, shortest first.
fn terms(cluster: &Cluster, id: PartitionId, has_gpus: bool) -> Vec<Term> {
    let (site, partition) = (&cluster.site, &cluster.partitions[id]);
    let longest = partition.max_time.unwrap_or(Minutes::UNLIMITED).min(site.practice.longest);
    let mut limits: Vec<Minutes> = LIMITS.map(Minutes).into_iter().filter(|&limit| limit < longest).collect();
    limits.push(longest);
    let mut usual: Vec<QosId> =
        (0..cluster.qos.len()).filter(|&it| partition.job_qos.allows(&cluster.qos[it].name)).collect();
    sort_by_key(&mut usual, |&qos| ((cluster.qos[qos].name != "normal").into(), 0));
    let usual =
        usual.first().copied().filter(|&qos| cluster.qos[qos].name == "normal" || partition.job_qos != Access::All);
    let preemptible = site.option_with(Effect::Preemption).map(|it| site.comment_with("", &it.key, Some(&it.value)));
    let term = |time: Minutes| {
        let mut options = Options::default();
        options.set(Flag::Time, &time.to_slurm()).ok()?;
        options.set(Flag::Gres, if has_gpus { "gpu:1" } else { "none" }).ok()?;
        options.set(Flag::Comment, preemptible.as_deref().unwrap_or("")).ok()?;
        policy::apply(cluster, &User::default(), &mut options);
        let routes_here = |list: &str| list.split(',').any(|name| name == partition.name);
        let qos = options.text(Flag::Qos).map_or(usual, |name| cluster.qos_named(name));
        options.text(Flag::Partition).is_none_or(routes_here).then_some((time, qos))
    };
    limits.into_iter().filter_map(term).collect()
}
