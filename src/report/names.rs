//! What to call nodes, jobs and moments in a sentence.

use crate::cluster::{Cluster, GpuSet, JobId, NodeId, NodeKind, PartitionId, PreemptMode, Run};
use crate::scheduler::Exposure;
use crate::units::{Seconds, duration_in_words, words};

/// A job with no limit ends after this, which is as good as never.
pub const FAR_FUTURE: Seconds = 100 * 365 * 86_400;

/// `L40S`.
pub fn gpu_model(gpus: &GpuSet) -> &str {
    if gpus.label.is_empty() { gpus.model.as_deref().unwrap_or("GPU") } else { &gpus.label }
}

/// What goes before "node": the site's own word, else the GPU model, else the size.
pub fn kind(kind: &NodeKind) -> String {
    match kind.gpus.first() {
        _ if !kind.label.is_empty() => kind.label.clone(),
        Some(gpus) => gpu_model(gpus).into(),
        None => format!("{}-core", kind.cores()),
    }
}

/// `10 L40S nodes`, or `10 × 32-core nodes`, from what [`kind`] calls them.
pub fn nodes_called(nodes: usize, name: &str) -> String {
    let joint = if name.starts_with(|c: char| c.is_ascii_digit()) { "× " } else { "" };
    words::count(nodes as u64, &format!("{joint}{name} node"))
}

/// `128 cores, 500 GB, 4 × L40S`.
pub fn hardware(kind: &NodeKind) -> String {
    let mut text = format!("{}, {}", words::count(kind.cores(), "core"), kind.memory);
    kind.gpus.iter().for_each(|gpus| text += &format!(", {} × {}", gpus.count, gpu_model(gpus)));
    text
}

/// `2 L40S nodes`, or `5 nodes` if they differ.
pub fn nodes_of(cluster: &Cluster, run: &Run) -> String {
    let mut kinds: Vec<usize> = run.shares.iter().map(|share| cluster.nodes()[share.node].kind).collect();
    kinds.dedup();
    let first = kinds.first().map(|&id| &cluster.kinds[id]).filter(|it| !it.label.is_empty() || !it.gpus.is_empty());
    let name = first.map(kind).filter(|name| kinds.iter().all(|&id| kind(&cluster.kinds[id]) == *name));
    name.map_or_else(|| words::count(run.shares.len() as u64, "node"), |name| nodes_called(run.shares.len(), &name))
}

/// A host list that is short enough for a sentence.
pub fn hosts(cluster: &Cluster, nodes: &[NodeId]) -> String {
    const LONGEST: usize = 48;
    match cluster.host_list(nodes) {
        list if list.len() <= LONGEST || nodes.len() == 1 => list,
        _ => format!("{} and {} more", cluster.nodes()[nodes[0]].name, words::thousands(nodes.len() as u64 - 1)),
    }
}

pub fn hosts_of(cluster: &Cluster, run: &Run) -> String {
    hosts(cluster, &run.shares.iter().map(|share| share.node).collect::<Vec<_>>())
}

/// The first few of a list: `a, b, c and 12 more`.
pub fn some(items: &mut dyn Iterator<Item = String>, joint: &str) -> String {
    const SHOWN: usize = 5;
    let mut shown: Vec<String> = items.take(SHOWN).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", words::thousands(more as u64))),
    }
    words::list(&shown, joint)
}

/// `` `day` or `week` ``.
pub fn quoted(names: &mut dyn Iterator<Item = &str>, joint: &str) -> String {
    some(&mut names.map(|name| format!("`{name}`")), joint)
}

pub fn partitions(cluster: &Cluster, ids: &[PartitionId], joint: &str) -> String {
    quoted(&mut ids.iter().map(|&id| cluster.partitions[id].name.as_str()), joint)
}

/// `job 12`, `jobs 12 and 14`.
pub fn jobs(ids: &[JobId]) -> String {
    format!("job{} {}", if ids.len() == 1 { "" } else { "s" }, some(&mut ids.iter().map(JobId::to_string), "and"))
}

/// `now`, or `in 40 min`.
pub fn when(moment: Seconds) -> String {
    if moment <= 0 { "now".into() } else { format!("in {}", duration_in_words(moment)) }
}

/// A count with the verb that agrees with it: `1 node has`, `3 nodes have`.
pub fn subject(count: usize, noun: &str, singular: &str, plural: &str) -> String {
    format!("{} {}", words::count(count as u64, noun), if count == 1 { singular } else { plural })
}

/// Makes a sentence of a clause.
pub fn sentence(mut clause: String) -> String {
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !clause.ends_with(['.', '?', '!']) {
        clause.push('.');
    }
    clause
}

/// What becomes of a preempted job.
pub fn fate(mode: PreemptMode) -> &'static str {
    match mode {
        PreemptMode::Requeue => "requeued",
        PreemptMode::Suspend => "suspended",
        PreemptMode::Cancel | PreemptMode::Off => "cancelled",
    }
}

/// From when a job can be preempted.
pub fn exposed_from(exposure: &Exposure) -> String {
    if exposure.after > 0 {
        format!("after its first {}", duration_in_words(exposure.after))
    } else {
        "at any time".into()
    }
}
