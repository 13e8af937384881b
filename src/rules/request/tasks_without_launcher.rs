//! `--ntasks` only sets CPUs aside. Without `srun` or `mpirun` the program starts once. On one node it may still use
//! those CPUs by itself, so that case is a note unless the program looks like an MPI program.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let reported = out.has("tasks-for-threads") || out.has("nodes-without-launcher");
    let call = job.work().last().filter(|_| job.tasks > 1 && !reported && !job.may_launch())?;
    let together = job.has(Flag::NtasksPerNode) || job.has(Flag::Nodes) || job.exclusive;
    let mpi = job.mentions("mpi MPI vasp_ pw.x") && job.threads().is_none() && !job.mentions("compil");
    let side_by_side = job.work().any(|call| call.command.background);
    let sure = mpi && !side_by_side || !together && job.has(Flag::Ntasks);
    if side_by_side && together || !job.has(Flag::Ntasks) && !job.has(Flag::NtasksPerNode) {
        return None;
    }
    let (span, cpus) = (job.place(&[Flag::Ntasks, Flag::NtasksPerNode]), job.tasks.saturating_mul(job.cpus_per_task));
    let message =
        format!("The job asks for {} tasks, but nothing starts them: the script runs once, on one node", job.tasks);
    out.add(warning_if(sure && !job.work().any(Call::is_shell_script)), &span, &message)?
        .hint("An MPI program needs a launcher; any other wants one task with several CPUs")
        .change(&format!("Ask for 1 task of {cpus} CPUs"), job.as_one_task(cpus))
        .change("Start it with `srun`", insert(call.span().start, "srun "));
    None
}
