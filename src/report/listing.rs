//! A cluster in tables: its nodes, partitions and QOS, in plain words.

use super::limits::amount;
use super::names;
use crate::cluster::{Access, Cluster, Job, Limits, NodeId, NodeKind, PartitionId, PartitionState, Qos};
use crate::scheduler::{Measure, exposure};
use crate::script::{Memory, Sharing};
use crate::units::{Minutes, words};

const MOST_ROWS: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    /// `12 nodes`.
    pub title: String,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

/// The QOS that only serve a partition are shown with it.
pub fn listings(cluster: &Cluster) -> Vec<Listing> {
    let mut by_kind = vec![Vec::new(); cluster.kinds.len()];
    cluster.nodes().iter().enumerate().for_each(|(id, node)| by_kind[node.kind].push(id));
    let kinds = cluster.kinds.iter().zip(&by_kind).filter(|(_, nodes)| !nodes.is_empty());
    let of_jobs = |&(id, _): &(usize, &Qos)| cluster.partitions.iter().all(|partition| partition.qos != Some(id));
    let qos = cluster.qos.iter().enumerate().filter(of_jobs);
    let mut listings = vec![
        listing(
            words::count(cluster.nodes().len() as u64, "node"),
            &["Names", "Count", "Each has", "Features"],
            &mut kinds.map(|(kind, nodes)| node_row(cluster, kind, nodes)),
        ),
        listing(
            words::count(cluster.partitions.len() as u64, "partition"),
            &["Name", "Nodes", "Longest job", "Defaults", "Terms"],
            &mut (0..cluster.partitions.len()).map(|id| partition_row(cluster, id)),
        ),
        listing(
            "Limits by QOS".into(),
            &["Name", "Limits"],
            &mut qos.map(|(_, qos)| vec![format!("`{}`", qos.name), or_none(&limits(&qos.limits), " ")]),
        ),
    ];
    listings.retain(|listing| !listing.rows.is_empty());
    listings
}

fn listing(title: String, columns: &'static [&str], rows: &mut dyn Iterator<Item = Vec<String>>) -> Listing {
    let shown = rows.take(MOST_ROWS).collect();
    let title = if rows.next().is_some() { format!("{title} (the first {MOST_ROWS} rows)") } else { title };
    Listing { title, columns, rows: shown }
}

fn or_none(parts: &[String], joint: &str) -> String {
    if parts.is_empty() { "none".into() } else { parts.join(joint) }
}

fn node_row(cluster: &Cluster, kind: &NodeKind, nodes: &[NodeId]) -> Vec<String> {
    let gpu_memory = kind.gpus.last().and_then(|gpus| gpus.memory).map(|memory| format!(" with {memory}"));
    let hardware = names::hardware(kind) + &gpu_memory.unwrap_or_default();
    vec![names::hosts(cluster, nodes), words::thousands(nodes.len() as u64), hardware, or_none(&kind.features, ", ")]
}

fn partition_row(cluster: &Cluster, id: PartitionId) -> Vec<String> {
    let partition = &cluster.partitions[id];
    let longest = partition.max_time.unwrap_or(Minutes::UNLIMITED);
    let memory = match partition.default_memory.or(cluster.config.default_memory) {
        Some(Memory::PerCpu(each)) => format!("{each} per CPU"),
        Some(Memory::PerNode(each)) => format!("{each} per node"),
        Some(Memory::PerGpu(each)) => format!("{each} per GPU"),
        Some(Memory::All) | None => "all memory".into(),
    };
    let mut terms = Vec::new();
    terms.extend((!partition.about.is_empty()).then(|| names::sentence(partition.about.clone())));
    for (noun, access) in [("group", &partition.groups), ("account", &partition.accounts), ("QOS", &partition.job_qos)]
    {
        if let Access::Only(allowed) = access {
            terms.push(format!("Only for {noun} {}.", names::quoted(&mut allowed.iter().map(String::as_str), "or")));
        }
    }
    for (holds, words) in [
        (partition.state != PartitionState::Up, "Closed for now."),
        (partition.sharing == Sharing::Exclusive, "Whole nodes only."),
        (partition.sharing == Sharing::User, "One user on a node."),
        (exposure(cluster, &Job::default(), id).is_some(), "Jobs can be preempted."),
    ] {
        terms.extend(holds.then(|| words.into()));
    }
    terms.extend(partition.max_nodes.map(|most| format!("Each job: up to {}.", words::count(most, "node"))));
    terms.extend(partition.qos.iter().flat_map(|&qos| limits(&cluster.qos[qos].limits)));
    vec![
        format!("`{}`{}", partition.name, if partition.default { " (default)" } else { "" }),
        words::thousands(partition.nodes.len() as u64),
        longest.to_string(),
        format!("{}, {memory}", partition.default_time.unwrap_or(longest)),
        or_none(&terms, " "),
    ]
}

/// `Each user: up to 4 CPUs and 1 running job.`
fn limits(limits: &Limits) -> Vec<String> {
    let mut sentences = Vec::new();
    for (scope, resources, running, queued, minutes) in [
        ("Each job: up to", &limits.per_job, None, None, limits.max_wall.map(|time| time.0)),
        ("Each node: up to", &limits.per_node, None, None, None),
        ("Each user: up to", &limits.per_user, limits.jobs_per_user, limits.submit_per_user, None),
        ("Each account: up to", &limits.per_account, limits.jobs_per_account, limits.submit_per_account, None),
        ("All jobs together: up to", &limits.group, limits.group_jobs, limits.group_submit, None),
        ("Each job: at least", &limits.minimum, None, None, None),
    ] {
        let mut parts: Vec<String> =
            resources.iter().map(|(resource, most)| amount(&Measure::Resource(resource.clone()), *most)).collect();
        for (measure, most) in
            [(Measure::RunningJobs, running), (Measure::SubmittedJobs, queued), (Measure::Minutes, minutes)]
        {
            parts.extend(most.map(|most| amount(&measure, most.into())));
        }
        sentences.extend((!parts.is_empty()).then(|| format!("{scope} {}.", words::list(&parts, "and"))));
    }
    sentences
}
