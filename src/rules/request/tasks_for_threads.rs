//! A task is a process, and tasks may land on different nodes. A threaded program is one process, and can use only the
//! CPUs of the node that it starts on. It wants `--ntasks=1` and `--cpus-per-task`.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let threads = job.threads().filter(|&threads| threads > job.cpus_per_task && job.tasks > 1 && !job.may_launch())?;
    let together = job.has(Flag::NtasksPerNode) && job.nodes == 1 || job.options.nodes() == Some((1, 1));
    let message = if together {
        format!("The program is one process with {threads} threads, not {} tasks", job.tasks)
    } else {
        format!("The {} tasks may land on several nodes, and the program's threads can use only the first", job.tasks)
    };
    let cpus = threads.min(job.tasks.saturating_mul(job.cpus_per_task));
    out.add(warning_if(!together), &job.place(&[Flag::Ntasks, Flag::NtasksPerNode, Flag::Nodes]), &message)?
        .hint("Threads are `--cpus-per-task`; tasks are for MPI")
        .change(&format!("Ask for 1 task of {cpus} CPUs"), job.as_one_task(cpus));
    None
}
