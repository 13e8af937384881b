//! Options that are accepted but do not do what their name suggests. `--cores=8` is short for `--cores-per-socket`,
//! which only picks nodes. `--tasks` is short for `--tasks-per-node`. GPUs given in two ways do not add up.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for directive in job.options.flags().filter_map(|flag| job.script.directive(flag)) {
        let (span, name) = (&directive.span, job.source(&directive.span).split(['=', ' ']).next()?);
        let alone = job.node_tasks == 1 && job.options.cpus_per_task().is_none() && !job.exclusive;
        let (message, meant) = match directive.flag {
            Flag::CoresPerSocket if alone => {
                ("This only picks a kind of node: the job gets one CPU", Flag::CpusPerTask)
            }
            Flag::NtasksPerNode if listed("--task --tasks", name) && job.nodes > 1 => {
                ("This is short for `--tasks-per-node`", Flag::Ntasks)
            }
            Flag::GpusPerNode if job.options.gpu_count(Flag::Gres) > 0 => {
                let same = job.options.gres(Flag::Gres) == job.options.gres(Flag::GpusPerNode);
                out.add(
                    warning_if(!same),
                    span,
                    "`--gres` already gives the GPUs on each node, and newer Slurm refuses both",
                )?
                .fix("Remove it", job.script.remove(directive.flag));
                continue;
            }
            _ => continue,
        };
        out.add(Warning, span, message)?
            .change(&format!("Write `{meant}`"), replace(&job.span_of(name), &meant.to_string()));
    }
    None
}
