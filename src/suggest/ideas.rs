//! Changes that keep the size of a request. They can make a job fit as well as start sooner.

use super::bench::{Bench, Change};
use super::dial::with_gpus;
use crate::cluster::{Ask, Effect, NodeKind, Partition};
use crate::guide::gpu_models;
use crate::report::names::sentence;
use crate::report::{GPU_FLAGS, Status};
use crate::rules::known_names;
use crate::script::{Flag, Gres};
use crate::units::sort_by_key;
use crate::units::words::count;

/// Adds the changes of one kind. Each call is a small piece of work.
pub(super) type Idea = fn(&Bench, &mut Vec<Change>);

/// A cluster can have hundreds of partitions, most of them private.
pub(super) const MAX_MOVES: usize = 8;

pub(super) fn set(flag: Flag, value: &str) -> (Flag, Option<String>) {
    (flag, Some(value.into()))
}

pub(super) fn other_partition(bench: &Bench, changes: &mut Vec<Change>) {
    changes.extend(moves(bench, &|_| true).filter(|change| bench.admitted(&change.settings).is_some()).take(MAX_MOVES));
}

/// A move to each other partition that `suits`, unless the site chooses for the user.
pub(super) fn moves<'a>(bench: &'a Bench, suits: &'a dyn Fn(&Partition) -> bool) -> impl Iterator<Item = Change> {
    let cluster = bench.scene.cluster();
    let chosen = cluster.site.style.partition == Ask::Never || bench.report.submission.options.routed;
    let is_other = move |&id: &usize| !chosen && bench.job().is_none_or(|job| job.partitions != [id]);
    let others = (0..cluster.partitions.len()).filter(is_other).map(|id| &cluster.partitions[id]);
    others.filter(|other| suits(other) && !is_for_other_work(bench, other)).map(|other| {
        let about = if other.about.is_empty() { String::new() } else { sentence(other.about.clone()) };
        Change::new(format!("Use the partition `{}`", other.name), &about, vec![set(Flag::Partition, &other.name)])
    })
}

/// Partitions for interactive work, and those of GPU or large-memory nodes for a job that can do without them, would
/// take the job but are not meant for it.
fn is_for_other_work(bench: &Bench, partition: &Partition) -> bool {
    let (cluster, interactive) = (bench.scene.cluster(), &bench.scene.cluster().site.interactive);
    let all_nodes = |test: &dyn Fn(&NodeKind) -> bool| partition.nodes.iter().all(|&node| test(cluster.kind_of(node)));
    let present = bench.job().filter(|_| bench.report.verdict.status == Status::Waits).map(|job| job.partitions[0]);
    let enough = present.and_then(|id| cluster.partitions[id].nodes.iter().map(|&it| cluster.kind_of(it).memory).max());
    let by_hand = [&interactive.partition, &interactive.gpu_partition, &interactive.hold_partition];
    by_hand.contains(&&partition.name)
        || (!bench.options.wants_gpus() && all_nodes(&|kind| !kind.gpus.is_empty()))
        || enough.is_some_and(|enough| all_nodes(&|kind| kind.gpus.is_empty() && kind.memory > enough.times(2)))
}

pub(super) fn other_qos(bench: &Bench, changes: &mut Vec<Change>) {
    let cluster = bench.scene.cluster();
    let current = bench.job().and_then(|job| job.qos).map(|qos| cluster.qos[qos].name.as_str());
    // Without associations nothing says who may use a QOS, and that of a partition is not meant to be named.
    let is_of_partition =
        |name: &str| cluster.partitions.iter().any(|it| it.qos.is_some() && it.qos == cluster.qos_named(name));
    let mut names = known_names(&bench.scene, &bench.user, Flag::Qos);
    names.retain(|&name| Some(name) != current && !is_of_partition(name) && cluster.site.style.qos != Ask::Never);
    let change =
        |name: &str| Change::new(format!("Use the QOS `{name}`"), "Its own limits apply.", vec![set(Flag::Qos, name)]);
    changes.extend(names.into_iter().take(MAX_MOVES).map(change));
}

/// Drops a wish about the nodes.
pub(super) fn less_choosy(bench: &Bench, changes: &mut Vec<Change>) {
    let options = &bench.options;
    let typed =
        GPU_FLAGS.iter().copied().filter(|&flag| options.gres(flag).iter().any(|it| it.is_gpu() && it.model.is_some()));
    let mut any_gpu: Vec<_> = typed.map(|flag| set(flag, &with_gpus(bench, flag, &|gpus| gpus.model = None))).collect();
    let cluster = bench.scene.cluster();
    let marks_gpus = |name: &str| {
        let mut marked = cluster.kinds.iter().filter(|kind| kind.features.iter().any(|feature| feature == name));
        marked.all(|kind| !kind.gpus.is_empty())
    };
    let constraint = bench.job().and_then(|job| job.request.constraint.as_ref());
    let picks_gpus = options.wants_gpus() && constraint.is_some_and(|constraint| constraint.names().all(marks_gpus));
    any_gpu.extend(picks_gpus.then_some((Flag::Constraint, None)));
    if !any_gpu.is_empty() {
        changes.push(Change::new("Take any GPU type".into(), "The card may be slower or have less memory.", any_gpu));
    }
    for (flag, label, price) in [
        (Flag::Constraint, "Take any kind of node", "The node may lack the features that you asked for."),
        (Flag::Nodelist, "Let Slurm pick the nodes", "The job may land on other nodes than you named."),
        (Flag::Exclude, "Exclude no node", "The job may land on the nodes that you excluded."),
        (Flag::Exclusive, "Share the nodes", "Other jobs may slow this one a little."),
    ] {
        if options.has(flag) && !(picks_gpus && flag == Flag::Constraint) {
            changes.push(Change::new(label.into(), price, vec![(flag, None)]));
        }
    }
}

/// In place of the GPU model that is named, the two others that have the most memory.
pub(super) fn other_gpu(bench: &Bench, changes: &mut Vec<Change>) {
    let (options, mut models) = (&bench.options, gpu_models(bench.scene.cluster()));
    let gpus = |&flag: &Flag| Some((flag, options.gres(flag).into_iter().find(Gres::is_gpu)?));
    let Some((flag, asked)) = GPU_FLAGS.iter().find_map(gpus) else { return };
    let name = asked.model.as_deref().or(options.text(Flag::Constraint));
    let Some(at) = models.iter().position(|model| Some(model.name) == name) else { return };
    let own = models.remove(at).set.memory;
    models.retain(|model| !model.name.is_empty() && model.most >= options.gpu_count(Flag::GpusPerNode));
    sort_by_key(&mut models, |model| (-(model.set.memory.unwrap_or_default().0 as i64), 0));
    for model in models.iter().take(2) {
        let Some(memory) = model.set.memory else { continue };
        let setting = match asked.model {
            Some(_) => set(flag, &with_gpus(bench, flag, &|gpus| gpus.model.clone_from(&model.set.model))),
            None => set(Flag::Constraint, model.name),
        };
        let price = if Some(memory) < own { "Your data must fit in less memory." } else { "Its speed may differ." };
        let change = Change::new(format!("Take the {}, with {memory}", model.title()), price, vec![setting]);
        changes.push(Change { family: None, ..change });
    }
}

/// The same tasks on more nodes.
pub(super) fn other_layout(bench: &Bench, changes: &mut Vec<Change>) {
    const PRICE: &str = "Tasks on different nodes talk more slowly, and need MPI or the like.";
    let options = &bench.options;
    let (nodes, each) = (options.nodes().map(|(least, _)| least), options.count(Flag::NtasksPerNode));
    let Some(tasks) = options.count(Flag::Ntasks).or(each.and_then(|each| each.checked_mul(nodes.unwrap_or(1)))) else {
        return;
    };
    let (gpus, total) = (options.gpu_count(Flag::GpusPerNode), set(Flag::Ntasks, &tasks.to_string()));
    let mut add =
        |label, settings| changes.push(Change { family: Some(Flag::Nodes), ..Change::new(label, PRICE, settings) });
    let nodes_now = nodes.or(each.map(|each| tasks.div_ceil(each))).unwrap_or(1);
    for factor in [2, 3, 4] {
        let more = nodes_now.saturating_mul(factor);
        if (nodes.or(each).is_some() || gpus > 0) && tasks.is_multiple_of(more) && gpus.is_multiple_of(factor) {
            let mut settings =
                vec![set(Flag::Nodes, &more.to_string()), set(Flag::NtasksPerNode, &(tasks / more).to_string())];
            for flag in [Flag::Gres, Flag::GpusPerNode].into_iter().filter(|&flag| options.gpu_count(flag) > 0) {
                settings.push(set(flag, &with_gpus(bench, flag, &|gpus| gpus.count /= u64::from(factor))));
            }
            add(format!("Spread over {} of {}", count(more, "node"), count(tasks / more, "task")), settings);
        }
    }
    if tasks > 1 && gpus == 0 && nodes.or(each).is_some() {
        add("Let Slurm spread the tasks".into(), vec![total, (Flag::Nodes, None), (Flag::NtasksPerNode, None)]);
    }
}

/// Turns on the site's option for borrowed nodes, with its option for requeueing.
pub(super) fn allow_preemption(bench: &Bench, changes: &mut Vec<Change>) {
    let site = &bench.scene.cluster().site;
    if site.effect_in(Effect::Preemption, &bench.options).is_none() && site.option_with(Effect::Preemption).is_some() {
        let mut comment = bench.options.text(Flag::Comment).unwrap_or("").to_owned();
        for option in [Effect::Preemption, Effect::Requeue].into_iter().filter_map(|effect| site.option_with(effect)) {
            comment = site.comment_with(&comment, &option.key, Some(&option.value));
        }
        let change = Change::new("Allow preemption".into(), "", vec![set(Flag::Comment, &comment)]);
        changes.push(Change { may_warn: true, ..change });
    }
}
