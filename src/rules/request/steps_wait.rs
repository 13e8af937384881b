//! Unless told otherwise, a step takes all of the job's tasks, CPUs, memory and GPUs on its nodes. Steps started with
//! `&` then run one after another. Each needs `--exact`, a task count, and its share of the memory and the GPUs.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let waits_for_nothing = job.calls.last().is_some_and(|call| call.name == "wait")
        && !job.calls.iter().any(|call| call.command.background);
    let partial = || job.steps().filter(|step| job.launched(step).is_some_and(|tasks| tasks < job.tasks));
    if let Some(step) =
        partial().next().filter(|step| waits_for_nothing && (step.command.in_loop || partial().nth(1).is_some()))
    {
        out.add(Warning, step.span(), "These steps run one after another: none ends in `&`")?;
    }
    let steps = || job.steps().filter(|step| step.command.background && step.option("--overlap").is_none());
    let first = steps()
        .next()
        .filter(|first| (first.command.in_loop || steps().nth(1).is_some()) && !job.assigns("SLURM_OVERLAP"))?;
    let (tasks, gpu_flag) = (job.launched(first)?, job.first(GPU_FLAGS).map(|it| it.flag).filter(|_| job.wants_gpus));
    let sized = first.option("-c --cpus-per-task").is_some();
    let placed = first.option("-N --nodes").and_then(|text| job.number(text)).is_some_and(|nodes| nodes < job.nodes);
    if job.nodes > 1 && tasks < job.tasks && tasks >= job.node_tasks
        || placed && first.tasks().is_none()
        || first.option("-w --nodelist -r --relative").is_some()
    {
        return None;
    }
    let inherits =
        job.has(Flag::CpusPerTask) && !(Version(22, 5)..Version(23, 11)).contains(&job.cluster.config.version);
    let default = job
        .context
        .run
        .and_then(|run| job.cluster.partitions[run.partition].default_memory)
        .or(job.cluster.config.default_memory);
    let all_tasks = tasks >= job.tasks && !sized;
    let all_cpus = !sized && !inherits && first.option("--exact --exclusive").is_none();
    let all_memory = matches!(job.options.memory().or(default), Some(Memory::PerNode(_)))
        && first.option("--mem --mem-per-cpu --mem-per-gpu").is_none();
    let all_gpus = gpu_flag.filter(|_| {
        !job.has(Flag::GpusPerTask) && first.option("--gres -G --gpus --gpus-per-node --gpus-per-task").is_none()
    });
    let wants = [(all_tasks, "tasks"), (all_cpus, "CPUs"), (all_memory, "memory"), (all_gpus.is_some(), "GPUs")];
    let taken: Vec<String> = wants.iter().filter(|it| it.0).map(|it| it.1.into()).collect();
    if taken.is_empty() || job.tasks == 1 && job.exclusive && !all_cpus {
        return None;
    }
    let message = format!(
        "These steps run one after another: each takes all the job's {}",
        crate::units::words::list(&taken, "and")
    );
    let finding = out.add(Warning, first.span(), &message)?;
    if all_tasks && (job.tasks == 1 || first.tasks().is_some()) {
        finding.hint("Ask for enough tasks for all the steps that run at once");
        return None;
    }
    let at_once = (job.node_tasks / if all_tasks { 1 } else { tasks.max(1) }).max(1);
    let mut options =
        format!("{}{}", if all_cpus { " --exact" } else { "" }, if all_tasks { " --ntasks=1" } else { "" });
    if let Some(flag) = all_gpus {
        options +=
            &format!(" {flag}={}{}", if flag == Flag::Gres { "gpu:" } else { "" }, (job.node_gpus / at_once).max(1));
    }
    if all_memory {
        options += &format!(" --mem={}", Mib((job.node_memory?.0 / u64::from(at_once)).max(1)).to_slurm());
    }
    finding.fix(
        "Give each step its share",
        steps().map(|step| Edit::insert(step.options_start, options.as_str())).collect(),
    );
    None
}
