//! `srun` and `mpirun` can only use what the job was given. Asking them for more tasks, nodes, CPUs, memory or GPUs
//! fails, or hangs, once the job has waited its turn.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (open_nodes, all_cpus) =
        (job.options.nodes().is_none_or(|(low, high)| low < high), job.node_cpus.saturating_mul(job.nodes));
    for call in job.calls.iter().filter(|call| call.launcher != Launcher::None && !job.exclusive) {
        let srun = call.launcher == Launcher::Srun;
        let number = |names| call.option(names).and_then(|text| job.number(text));
        let ranks = call.tasks().and_then(|text| job.number(text)).unwrap_or(0);
        let each = number("-c --cpus-per-task").filter(|_| srun);
        let room = if srun { all_cpus / each.unwrap_or(job.cpus_per_task).max(1) } else { job.tasks };
        let crowds = call.option("-O --overcommit --oversubscribe -oversubscribe").is_some()
            || call.options.contains(":OVERSUB");
        let gpus = call
            .option("--gres")
            .filter(|it| it.starts_with("gpu"))
            .or(call.option("-G --gpus --gpus-per-node --gpus-per-task"));
        let gpus = gpus.and_then(|text| job.number(text.rsplit(':').next()?)).unwrap_or(0);
        let memory =
            call.option("--mem").and_then(Mib::from_slurm).zip(job.node_memory).filter(|(asked, held)| asked > held);
        let (asked, held) = match (number("-N --nodes").filter(|_| srun), each) {
            _ if ranks > room.max(job.tasks) && !crowds => (count(ranks, "task"), count(job.tasks, "task")),
            (Some(nodes), _) if nodes > job.nodes && !(open_nodes && nodes <= job.tasks) => {
                (count(nodes, "node"), count(job.nodes, "node"))
            }
            (_, Some(each)) if each > job.node_cpus => (count(each, "CPU"), format!("{} on a node", job.node_cpus)),
            _ if gpus > job.node_gpus.saturating_mul(job.nodes) && (job.context.run.is_some() || !job.wants_gpus) => {
                (count(gpus, "GPU"), count(job.node_gpus.saturating_mul(job.nodes), "GPU"))
            }
            _ => match memory {
                Some((asked, held)) => (asked.to_string(), format!("{held} on a node")),
                None => continue,
            },
        };
        let finding = out.add(Warning, call.span(), &format!("This launch needs {asked}, but the job has {held}"))?;
        if let Some(written) = call.tasks().filter(|_| ranks > room.max(job.tasks)) {
            let each = if job.cpus_per_task == ranks && job.tasks == 1 { 1 } else { job.cpus_per_task };
            let mut edits = job.set_counts(&[(Flag::Ntasks, ranks), (Flag::NtasksPerNode, 0)]);
            edits
                .extend(job.set_counts(&[(Flag::CpusPerTask, each)]).into_iter().filter(|_| each != job.cpus_per_task));
            finding.change(&format!("Ask for {asked}"), edits);
            finding.fix(&format!("Launch {held}"), replace(&job.span_of(written), &job.tasks.to_string()));
        }
    }
    None
}
