//! In Slurm 22.05 and 23.02, `srun` does not inherit `--cpus-per-task` from the script, so all the threads of a task
//! may share one CPU. Passing it on is right in every version.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let affected = (Version(22, 5)..Version(23, 11)).contains(&job.cluster.config.version);
    if affected && job.cpus_per_task > 1 && !job.assigns("SRUN_CPUS_PER_TASK") {
        for step in job.steps().filter(|step| step.option("-c --cpus-per-task").is_none()) {
            out.add(Warning, step.span(), "On this cluster's Slurm, `srun` does not inherit `--cpus-per-task`")?
                .fix("Pass it on", insert(step.options_start, " --cpus-per-task=\"$SLURM_CPUS_PER_TASK\""));
        }
    }
    None
}
