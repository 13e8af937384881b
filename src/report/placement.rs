//! The placement picture as plain data.

use super::case::Case;
use super::{MemoryBar, NodePicture, Owner, Placement, Segment, names};
use crate::cluster::{Effect, MAX_SOCKETS, NodeId, NodeKind, Share};
use crate::scheduler::Outcome;
use crate::script::Sharing;
use crate::units::Mib;
use crate::units::words::{count, list};

/// More tasks than this on a node are not told apart.
const MAX_TASKS_DRAWN: u32 = 512;

/// Nodes that look the same.
struct Alike<'a> {
    share: &'a Share,
    others: Share,
    first_task: u32,
    nodes: Vec<NodeId>,
}

pub(super) fn draw(case: &Case) -> Option<Placement> {
    let (run, cluster) = (case.run?, case.cluster);
    let (mut groups, mut first_task, mut hidden) = (Vec::<Alike>::new(), 0u32, 0);
    for share in &run.shares {
        let (others, kind) = (others_on(case, share.node), cluster.nodes()[share.node].kind);
        let same = |group: &Alike| {
            let placed = Share { node: group.share.node, ..*share };
            cluster.nodes()[group.share.node].kind == kind && *group.share == placed && group.others == others
        };
        match groups.iter().position(same) {
            Some(group) => groups[group].nodes.push(share.node),
            None if groups.len() == Placement::MAX_PICTURES => hidden += 1,
            None => groups.push(Alike { share, others, first_task, nodes: vec![share.node] }),
        }
        first_task = first_task.saturating_add(share.tasks);
    }
    let (least, most) =
        run.shares.iter().fold((u32::MAX, 0), |(low, high), it| (it.tasks.min(low), it.tasks.max(high)));
    let spread = match run.shares.len() {
        1 => count(most, "task"),
        _ if least == most => format!("{} on each", count(most, "task")),
        _ => format!("{least} to {} on each", count(most, "task")),
    };
    let sentence = format!(
        "{} {} in `{}` (`{}`), with {spread}.",
        if case.starts() { "The job lands on" } else { "On an empty cluster the job would land on" },
        names::nodes_of(cluster, run),
        cluster.partitions[run.partition].name,
        names::hosts_of(cluster, run),
    );
    let nodes = groups.iter().map(|group| picture(case, group)).collect();
    Some(Placement { sentence, hypothetical: !case.starts(), nodes, hidden })
}

/// All that other jobs hold on a node once the job has started, as one share.
fn others_on(case: &Case, node: NodeId) -> Share {
    let mut sum = Share::default();
    let Some(Outcome::Starts(start)) = case.outcome else { return sum };
    for (job, share) in case.scene.shares_on(node) {
        if start.victims.iter().all(|victim| victim.job != *job) {
            (0..MAX_SOCKETS)
                .for_each(|socket| sum.cores[socket] = sum.cores[socket].saturating_add(share.cores[socket]));
            sum.memory.0 = sum.memory.0.saturating_add(share.memory.0);
            sum.gpus |= share.gpus;
        }
    }
    sum
}

fn picture(case: &Case, group: &Alike) -> NodePicture {
    let Alike { share, others, .. } = group;
    let kind = case.cluster.kind_of(share.node);
    let unused = if case.terms.sharing == Sharing::Shared { Owner::Free } else { Owner::Blocked };
    let per_task = case.job.request.gpus.iter().map(|gpus| gpus.per_task).fold(0, u32::saturating_add);
    let gpu_owner = |index: u32| match (share.gpus >> index & 1, others.gpus >> index & 1) {
        (1, _) => {
            let earlier = (share.gpus & ((1 << index) - 1)).count_ones();
            let task = earlier.checked_div(per_task).filter(|&task| task < share.tasks);
            task.map_or(Owner::Job, |task| Owner::Task(group.first_task + task))
        }
        (_, 1) => Owner::Other,
        _ => unused,
    };
    let mut parts = vec![count(share.core_count() * kind.threads, "CPU")];
    parts.extend((share.gpus != 0).then(|| count(share.gpu_count(), "GPU")));
    parts.extend((share.memory.0 > 0).then(|| share.memory.to_string()));
    let mut sentence = format!("{} with {}.", count(share.tasks, "task"), list(&parts, "and"));
    let site = &case.cluster.site;
    if let Some(disk) = site.ram_disk(case.options) {
        sentence += &format!(" The RAM disk takes up to {disk} of that.");
    }
    if share.gpus != 0 && site.effect_in(Effect::Mps, case.options).is_some() {
        sentence += " Under MPS, several processes can share a GPU.";
    }
    if others.core_count() > 0 {
        sentence += &format!(" Other jobs hold {}.", count(others.core_count() * kind.threads, "CPU"));
    }
    NodePicture {
        name: case.cluster.nodes()[share.node].name.clone(),
        count: group.nodes.len() as u32,
        hosts: names::hosts(case.cluster, &group.nodes),
        hardware: names::hardware(kind),
        threads: kind.threads,
        sockets: sockets(case, kind, group, unused),
        gpus: (0..kind.gpu_count()).map(gpu_owner).collect(),
        memory: MemoryBar { job: share.memory, others: others.memory.min(kind.memory), total: kind.memory.max(Mib(1)) },
        sentence,
    }
}

/// Other jobs come first on each socket, then the tasks in turn, then what is left.
fn sockets(case: &Case, kind: &NodeKind, group: &Alike, unused: Owner) -> Vec<Vec<Segment>> {
    let Alike { share, others, first_task, .. } = group;
    let held = share.core_count() * kind.threads;
    let tasks = if share.tasks > MAX_TASKS_DRAWN.min(held) { 0 } else { share.tasks };
    let threads_used = case.job.request.threads_per_core.unwrap_or(kind.threads).clamp(1, kind.threads);
    let even = held / tasks.max(1);
    let width = match case.terms.cpus_per_gpu {
        Some(_) if share.gpus != 0 => even,
        _ => even.min(case.terms.cpus_per_task.saturating_mul(kind.threads / threads_used)),
    };
    let mut dealt = 0;
    let mut sockets = Vec::new();
    for (socket, cores) in kind.socket_cores().into_iter().enumerate().filter(|(_, cores)| *cores > 0) {
        let mine = share.cores[socket].min(cores);
        let theirs = others.cores[socket].min(cores - mine);
        let mut segments = Vec::new();
        let mut push = |owner, cpus| segments.extend((cpus > 0).then_some(Segment { owner, cpus }));
        push(Owner::Other, u32::from(theirs) * kind.threads);
        let end = dealt + u32::from(mine) * kind.threads;
        while dealt < end {
            let task = dealt.checked_div(width).filter(|&task| task < tasks);
            let next = task.map_or(end, |task| end.min((task + 1) * width));
            push(task.map_or(Owner::Job, |task| Owner::Task(first_task.saturating_add(task))), next - dealt);
            dealt = next;
        }
        push(unused, u32::from(cores - mine - theirs) * kind.threads);
        sockets.push(segments);
    }
    sockets
}
