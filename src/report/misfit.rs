//! Why a job cannot fit even on an empty cluster.

use super::case::Case;
use super::limits::{GPU_FLAGS, MEMORY_FLAGS, Obstacle};
use super::room::{self, Bottleneck, Lack};
use super::{Misfit, names};
use crate::scheduler::{NodeFit, Shortfall};
use crate::script::Flag;
use crate::units::words::count;

const CPU_FLAGS: &[Flag] = &[Flag::CpusPerTask, Flag::NtasksPerNode, Flag::CpusPerGpu, Flag::Ntasks, Flag::Mincpus];
const MAX_MISFITS: usize = 12;

/// The resource that is short, with the numbers. `misfits` gets a line for each kind of node, if any is at fault.
pub(super) fn explain(case: &Case, misfits: &mut Vec<Misfit>) -> Obstacle {
    let fits = room::fits(case, &case.scene.emptied(), &case.job.partitions);
    if fits.iter().any(|fit| !fit.shortfalls.is_empty()) {
        *misfits = by_kind(case, &fits);
    }
    let needed = room::needed(case, &fits);
    let place = match case.job.request.required.len() {
        named if named > 0 && fits.len() <= named => "named by `--nodelist`".into(),
        _ if case.options.routed => "open to this job".into(),
        _ => format!("in {}", names::partitions(case.cluster, &case.job.partitions, "or")),
    };
    if let Some(bottleneck) = room::bottleneck(&fits, needed).filter(|_| fits.len() >= needed) {
        return too_few(case, &bottleneck, needed, &place);
    }
    let why = match room::short_total(case, &fits) {
        _ if fits.len() < needed => {
            format!("The job needs {}, but there {} {place}.", count(needed as u64, "node"), only(fits.len()))
        }
        Some((nodes, have, need)) => {
            format!("The job needs {need}, but can get only {have} from {} {place}.", count(nodes as u64, "node"))
        }
        None => format!("No set of nodes {place} can hold this layout of tasks, CPUs and memory."),
    };
    Obstacle { why, flags: &[Flag::Nodes, Flag::Ntasks, Flag::Gpus, Flag::NtasksPerNode] }
}

fn only(nodes: usize) -> String {
    format!("{} only {nodes}", if nodes == 1 { "is" } else { "are" })
}

fn too_few(case: &Case, bottleneck: &Bottleneck, needed: usize, place: &str) -> Obstacle {
    let &Bottleneck { reached, passed, nearest, before } = bottleneck;
    let wanted = wish(case, nearest);
    let mut why = match (before, passed) {
        (_, 1..) => {
            format!(
                "The job needs {} with {wanted} each, but there {} {place}",
                count(needed as u64, "node"),
                only(passed)
            )
        }
        (Some(before), 0) => {
            let (nodes, verb) = (count(reached as u64, "node"), if reached == 1 { "has" } else { "have" });
            let none = if reached == 1 { "but not" } else { "but none has" };
            format!("{nodes} {place} {verb} {}, {none} {wanted}", wish(case, before))
        }
        (None, 0) => format!("No node {place} has {wanted}"),
    };
    let has_some = !matches!(nearest, Shortfall::Gpus { have: 0, .. });
    if let Some((_, most)) = room::amounts(nearest).filter(|_| passed == 0 && has_some) {
        why += &format!(": the most is {most}");
    }
    let flags = match Lack::of(nearest) {
        Lack::Gpus => GPU_FLAGS,
        Lack::Cpus => CPU_FLAGS,
        Lack::Memory => MEMORY_FLAGS,
        Lack::Features => &[Flag::Constraint],
        Lack::Excluded => &[Flag::Exclude, Flag::Reservation],
        _ => &[Flag::Tmp, Flag::Gres, Flag::SocketsPerNode, Flag::CoresPerSocket, Flag::ThreadsPerCore],
    };
    Obstacle { why: why + ".", flags }
}

/// What the job wants of a node, to follow "has".
fn wish(case: &Case, shortfall: &Shortfall) -> String {
    match (shortfall, room::amounts(shortfall)) {
        (Shortfall::Memory { .. }, Some((need, _))) => need + " of memory",
        (Shortfall::Gpus { need: 1, model: None, .. }, _) => "a GPU".into(),
        (_, Some((need, _))) => need,
        (Shortfall::Features, _) => format!("`{}`", case.options.text(Flag::Constraint).unwrap_or("")),
        (Shortfall::Hardware, _) => "the sockets, threads, disk or devices asked for".into(),
        _ => "a name that the job allows".into(),
    }
}

fn by_kind(case: &Case, fits: &[NodeFit]) -> Vec<Misfit> {
    let mut alike: Vec<(usize, &[Shortfall], u64)> = Vec::new();
    for fit in fits {
        let kind = case.cluster.nodes()[fit.node].kind;
        match alike.iter_mut().rfind(|group| group.0 == kind && group.1 == fit.shortfalls) {
            Some(group) => group.2 += 1,
            None => alike.push((kind, &fit.shortfalls, 1)),
        }
    }
    let mut rows: Vec<(String, String, u64)> = Vec::new();
    for (kind, shortfalls, nodes) in alike {
        let lacks: Vec<String> = shortfalls.iter().map(|shortfall| lack(case, shortfall)).collect();
        let lack = if lacks.is_empty() { "could take a part of the job".into() } else { lacks.join("; ") };
        let name = names::kind(&case.cluster.kinds[kind]);
        match rows.iter_mut().find(|row| row.0 == name && row.1 == lack) {
            Some(row) => row.2 += nodes,
            None => rows.push((name, lack, nodes)),
        }
    }
    let others: u64 = rows.iter().skip(MAX_MISFITS).map(|row| row.2).sum();
    rows.truncate(MAX_MISFITS);
    if others > 0 {
        rows.push(("other".into(), "of further kinds".into(), others));
    }
    rows.into_iter()
        .map(|(name, lack, nodes)| Misfit { nodes: names::nodes_called(nodes as usize, &name), lack })
        .collect()
}

fn lack(case: &Case, shortfall: &Shortfall) -> String {
    match (shortfall, room::amounts(shortfall)) {
        (Shortfall::Gpus { have: 0, model: None, .. }, _) => "no GPU".into(),
        (Shortfall::Gpus { have: 0, model: Some(model), .. }, _) => format!("no `{model}` GPU"),
        (_, Some((need, have))) => format!("{have}, not {need}"),
        (Shortfall::Features | Shortfall::Hardware, _) => format!("not {}", wish(case, shortfall)),
        _ => "excluded".into(),
    }
}
