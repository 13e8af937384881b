//! Why an accepted job does not start now.

use super::case::Case;
use super::limits::{self, Obstacle};
use super::room::{self, Bottleneck};
use super::{Misfit, misfit, names};
use crate::scheduler::{NodeFit, Reason, Shortfall, Wait};
use crate::script::Flag;
use crate::units::Mib;
use crate::units::words::{count, thousands};

/// The cause that Slurm's reason stands for.
pub(super) fn explain(case: &Case, wait: &Wait, misfits: &mut Vec<Misfit>) -> Obstacle {
    let value = |flag| case.options.text(flag).unwrap_or("");
    let (why, flags): (String, &[Flag]) = match &wait.reason {
        Reason::Partition(bar) => return limits::bar(case, *bar),
        Reason::Limit(hit) => {
            let obstacle = limits::limit(hit);
            return Obstacle { why: obstacle.why + &elsewhere(case, wait), ..obstacle };
        }
        Reason::Held(_) => ("The job is held until you run `scontrol release` on it.".into(), &[Flag::Hold]),
        Reason::Dependency => (format!("The job waits for `{}`.", value(Flag::Dependency)), &[Flag::Dependency]),
        Reason::DependencyNeverSatisfied => {
            (format!("`{}` cannot come true.", value(Flag::Dependency)), &[Flag::Dependency])
        }
        Reason::BeginTime => (format!("The job may not start before `{}`.", value(Flag::Begin)), &[Flag::Begin]),
        Reason::ArrayLimit => ("As many array tasks run as `%` allows.".into(), &[Flag::Array]),
        Reason::Licenses => (format!("Other jobs hold the licences `{}`.", value(Flag::Licenses)), &[Flag::Licenses]),
        Reason::Reservation => {
            (format!("The reservation `{}` is not running now.", value(Flag::Reservation)), &[Flag::Reservation])
        }
        _ if case.run.is_none() => return misfit::explain(case, misfits),
        _ => (no_room(case, wait), &[Flag::Nodelist, Flag::Constraint, Flag::Partition]),
    };
    Obstacle { why, flags }
}

/// Slurm gives the reason of one partition, though the job may start in another.
fn elsewhere(case: &Case, wait: &Wait) -> String {
    let others = case.job.partitions.iter().filter(|&&id| id != wait.partition);
    let others = names::quoted(&mut others.map(|&id| case.cluster.partitions[id].name.as_str()), "or");
    match others.is_empty() || wait.never {
        true => String::new(),
        false => format!(" It cannot start now in {others} either, and goes wherever it first can."),
    }
}

/// The jobs that go first, if the job waits for nodes.
pub(super) fn ahead(wait: &Wait) -> Option<String> {
    let jobs = names::subject(wait.ahead.len(), "waiting job", "is", "are");
    (!wait.ahead.is_empty() && !wait.never).then(|| format!("{jobs} ahead of it ({}).", names::jobs(&wait.ahead)))
}

fn no_room(case: &Case, wait: &Wait) -> String {
    let mut fits = room::fits(case, case.scene, &[wait.partition]);
    fits.retain(|fit| suits(case, fit));
    let needed = room::needed(case, &fits);
    let place = if case.job.partitions.len() > 1 { format!(" in `{}`", case.partition.name) } else { String::new() };
    let of_all = |some: usize| match (some, fits.len()) {
        (_, 1) => format!("The one node{place} that suits the job"),
        (2, 2) => format!("Both nodes{place} that suit the job"),
        (_, all) if some == all => format!("All {}{place} that suit the job", count(all as u64, "node")),
        (_, all) => format!("{} of the {}{place} that suit the job", thousands(some as u64), count(all as u64, "node")),
    };
    let Some(Bottleneck { reached, passed, nearest, .. }) = room::bottleneck(&fits, needed) else {
        return match room::short_total(case, &fits) {
            Some((nodes, have, need)) => {
                format!("The job needs {need}, but can get only {have} now, from {}.", count(nodes as u64, "node"))
            }
            None if wait.ahead.is_empty() => "What is free now does not add up to this layout.".into(),
            None => "There is room now, but the jobs ahead have first claim on it.".into(),
        };
    };
    let stopped = reached - passed;
    let (nodes, one) = (of_all(stopped), stopped == 1);
    let (is, has, its) = if one { ("is", "has", "its") } else { ("are", "have", "their") };
    let limit = case.terms.time;
    let mut why = match (nearest, room::amounts(nearest)) {
        (Shortfall::Cpus { .. } | Shortfall::Memory { .. }, Some((need, have))) if case.gpus() > 0 => {
            let what = if matches!(nearest, Shortfall::Memory { .. }) { "memory is" } else { "CPUs are" };
            format!(
                "{nodes} {has} enough free GPUs, but {its} {what} spoken for: the job needs {need}, and the most left \
                 is {have}. Slurm counts what jobs asked for, not what they use."
            )
        }
        (Shortfall::Gpus { have: 0, .. }, _) => format!("{nodes} {has} every GPU in use."),
        (Shortfall::Cpus { have: 0, .. }, _) => format!("{nodes} {has} every CPU in use."),
        (Shortfall::Memory { have: Mib(0), .. }, _) => format!("{nodes} {has} free CPUs, but no memory left."),
        (Shortfall::Memory { .. }, Some((need, have))) => {
            format!("{nodes} {has} free CPUs, but at most {have} of memory left; the job needs {need} on a node.")
        }
        (_, Some((need, have))) => format!("{nodes} {has} at most {have} free; the job needs {need} on a node."),
        (Shortfall::NotShared, _) => format!("{nodes} {is} in use, and cannot be shared with this job."),
        (Shortfall::Reserved { from, maintenance }, _) => {
            let purpose = if *maintenance { "maintenance" } else { "others" };
            let soon = format!(" {}, before the job's {limit} would be up", names::when(*from));
            format!("{nodes} {is} reserved for {purpose}{}.", if *from > 0 { &soon } else { "" })
        }
        (Shortfall::Promised { job, from }, _) => format!(
            "{nodes} {has} room now, but {is} promised to jobs that are ahead. The longest gap ends {} with job {job}, \
             before this job's {limit} would be up.",
            names::when(*from)
        ),
        _ => format!("{nodes} {is} down or drained."),
    };
    if passed > 0 {
        if reached < fits.len() {
            why += &format!(
                " {} unavailable for other reasons.",
                names::subject(fits.len() - reached, "more node", "is", "are")
            );
        }
        why += &format!(" That leaves {passed} of the {needed} that it needs.");
    }
    why
}

/// Whether the node could take a part of the job if it were empty.
fn suits(case: &Case, fit: &NodeFit) -> bool {
    let kind = case.cluster.kind_of(fit.node);
    fit.shortfalls.iter().all(|shortfall| match shortfall {
        Shortfall::Excluded | Shortfall::Features | Shortfall::Hardware => false,
        Shortfall::Cpus { need, .. } => *need <= kind.cpus(),
        Shortfall::Memory { need, .. } => *need <= kind.memory,
        Shortfall::Gpus { model, need, .. } => *need <= kind.gpu_mask(model.as_deref()).count_ones(),
        _ => true,
    })
}
