//! `srun` starts a copy for each task. Copies of a program without MPI all do the same work and overwrite each other's
//! files. With `--cpus-per-task` and no task count, `srun` even fills every CPU that the job happens to hold.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let counted =
        [Flag::Ntasks, Flag::NtasksPerNode, Flag::NtasksPerGpu, Flag::GpusPerTask].iter().any(|&flag| job.has(flag));
    let (cooperates, any_threads) = (job.mentions("PROCID LOCALID mpi MPI --multi-prog"), job.threads());
    for step in job
        .steps()
        .filter(|step| step.tasks().is_none() && job.tasks > 1 && step.option("--ntasks-per-node -N --nodes").is_none())
    {
        let threads = step.threads.and_then(|text| job.number(text)).or(any_threads).unwrap_or(0);
        let serial = step.thread_option().is_some() || listed("Rscript R matlab java gzip tar stata-mp g16", step.name);
        let message = format!("`srun` starts {} copies of this program", job.tasks);
        if !counted && job.tasks > job.nodes {
            out.add(warning_if(!job.exclusive), step.span(), &message)?
                .hint("With no task count, it fills the CPUs that the job holds")
                .fix("State one task on each node", job.set_counts(&[(Flag::Ntasks, job.nodes)]));
            return None;
        }
        let sure = serial || threads == job.tasks && job.cpus_per_task == 1;
        if !cooperates && !step.spawns_workers && (sure || step.is_script() && !job.wants_gpus) {
            let cpus = job.node_tasks.saturating_mul(job.cpus_per_task);
            out.add(warning_if(sure), step.span(), &message)?
                .hint("Unless it uses MPI, they all do the same work")
                .change(&format!("Ask for 1 task of {cpus} CPUs"), job.as_one_task(cpus));
        }
    }
    None
}
