//! The script runs once, on the first node. Only a launcher such as `srun` or `mpirun` starts anything on the others.
//! Several names in `--nodelist`, or more GPUs than one node has, also make a job of several nodes.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let call = job.work().last().filter(|_| job.nodes > 1 && !job.may_launch() && !out.has("tasks-for-threads"))?;
    let span = job.place(&[Flag::Nodes, Flag::Nodelist, Flag::Gpus, Flag::Ntasks]);
    let message = format!("The program runs on the first node only, while {} idle", count(job.nodes - 1, "other node"));
    let mut layout = vec![(Flag::Nodes, 1)];
    layout.extend(job.has(Flag::Ntasks).then_some((Flag::Ntasks, job.node_tasks)));
    out.add(warning_if(!job.work().any(Call::is_shell_script)), &span, &message.replace("node idle", "node idles"))?
        .hint("A program must be written for several nodes, with MPI or the like, and started by a launcher")
        .change("Ask for one node", job.set_counts(&layout))
        .change("Start it with `srun`", insert(call.span().start, "srun "));
    None
}
