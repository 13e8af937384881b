//! The request in one line, and the defaults that fill its gaps.

use super::Note;
use super::case::Case;
use crate::script::{Flag, Memory};
use crate::units::words::count;
use crate::units::{Mib, Minutes};

pub(super) fn summary(case: &Case) -> String {
    let (tasks, each) = (case.tasks(), case.terms.cpus_per_task);
    let mut parts = vec![match case.cpus() {
        cpus if tasks == 1 => count(cpus, "CPU"),
        cpus if cpus == u64::from(tasks) * u64::from(each) => {
            format!("{} × {}", count(tasks, "task"), count(each, "CPU"))
        }
        cpus => format!("{}, {}", count(tasks, "task"), count(cpus, "CPU")),
    }];
    if case.gpus() > 0 {
        parts.push(count(case.gpus(), "GPU"));
    }
    let held = case.held(&|share| share.memory.0).filter(|&total| total > 0);
    parts.push(held.map_or_else(|| memory_in_words(case.terms.memory), |total| Mib(total).to_string()));
    parts.push(match case.terms.time {
        Minutes::UNLIMITED => "no time limit".into(),
        time => format!("up to {time}"),
    });
    match case.job.array {
        Some(array) => format!("{}, each {}", count(array.tasks, "array task"), parts.join(", ")),
        None => parts.join(", "),
    }
}

pub(super) fn memory_in_words(memory: Memory) -> String {
    match memory {
        Memory::PerNode(each) => format!("{each} per node"),
        Memory::PerCpu(each) => format!("{each} per CPU"),
        Memory::PerGpu(each) => format!("{each} per GPU"),
        Memory::All => "all of a node's memory".into(),
    }
}

pub(super) fn defaults(case: &Case) -> Vec<Note> {
    let (options, terms, site) = (case.options, &case.terms, &case.cluster.site.name);
    let site = if site.is_empty() { "the cluster" } else { site };
    let lacks = |flags: &[Flag]| !flags.iter().any(|&flag| options.has(flag));
    let mut notes = Vec::new();
    let mut note = |flag, what: &str, effect: String| {
        notes.push(Note { flag, text: format!("No {what} given: {effect}.") });
    };
    if options.routed {
        let order = super::names::partitions(case.cluster, &case.job.partitions, "or");
        note(Flag::Partition, "partition", format!("{site} sends the job to {order}"));
    } else if lacks(&[Flag::Partition]) {
        note(Flag::Partition, "partition", format!("the job goes to `{}`", case.partition.name));
    }
    match terms.time {
        _ if options.has(Flag::Time) => {}
        Minutes::UNLIMITED => note(Flag::Time, "time", "the job has no limit, so it fits no gap in the queue".into()),
        time => note(Flag::Time, "time", format!("{site} stops the job after {time}")),
    }
    if options.memory().is_none() && case.cluster.config.tracks_memory {
        note(Flag::Mem, "memory", format!("the job gets {}", memory_in_words(terms.memory)));
    }
    if lacks(&[Flag::CpusPerTask, Flag::CpusPerGpu, Flag::TresPerTask]) {
        if let Some(cpus) = terms.cpus_per_gpu.filter(|_| options.wants_gpus()) {
            note(Flag::CpusPerTask, "CPU count", format!("the job gets {} per GPU", count(cpus, "CPU")));
        } else if lacks(&[Flag::Ntasks, Flag::NtasksPerNode, Flag::Exclusive]) {
            let whom = if case.tasks() == 1 { "the job" } else { "each task" };
            note(Flag::CpusPerTask, "CPU count", format!("{whom} gets {}", count(terms.cpus_per_task, "CPU")));
        }
    }
    let beside_gpus = case.held(&|share| case.cluster.kind_of(share.node).gpu_count().into()) > Some(0);
    if beside_gpus && case.held(&|share| share.gpu_count().into()) == Some(0) {
        note(Flag::Gres, "GPU count", "the job sees no GPU, although its node has some".into());
    }
    if !options.has(Flag::Output) {
        let name = if case.job.array.is_some() { "JOBID_INDEX" } else { "JOBID" };
        note(Flag::Output, "log file", format!("output goes to `slurm-{name}.out` in the folder that you submit from"));
    }
    notes
}
