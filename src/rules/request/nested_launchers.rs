//! `srun` starts one copy for each task. If that copy is itself a launcher, such as `mpirun` or `torchrun`, each starts
//! a full set of processes. torchrun wants one task on each node, holding all the node's CPUs and GPUs.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for call in job.work().filter(|call| call.launcher != Launcher::None) {
        let tasks = job.launched(call)?;
        if call.is_mpi_launcher() && tasks > 1 {
            out.add(
                Warning,
                call.span(),
                &format!("This starts {tasks} copies of `{}`, each with all the ranks", call.name),
            )?
            .fix(
                &format!("Use `{}` alone", call.name),
                replace(&(call.span().start..job.span_of(call.text).start), ""),
            );
        } else if call.spawns_workers
            && tasks > job.nodes
            && call.option("--ntasks-per-node -npernode -ppn") != Some("1")
        {
            let each = tasks.div_ceil(job.nodes);
            let finding =
                out.add(Warning, call.span(), &format!("{each} launchers on a node each start their own workers"))?;
            finding.hint("Ask for one task on each node; the launcher starts a worker for each GPU");
            if call.tasks().is_none() && !job.has(Flag::GpusPerTask) {
                let cpus = if job.has(Flag::CpusPerGpu) { 0 } else { job.cpus_per_task.saturating_mul(each) };
                let total = if job.has(Flag::Ntasks) { job.nodes } else { 0 };
                let layout = [
                    (Flag::Nodes, job.nodes),
                    (Flag::Ntasks, total),
                    (Flag::NtasksPerNode, 1),
                    (Flag::CpusPerTask, cpus),
                ];
                finding.change("Ask for one task on each node", job.set_counts(&layout));
            }
        }
    }
    None
}
