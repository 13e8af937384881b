//! The commands use fewer threads or ranks than the job asks for. The rest idle, count against you and lengthen the
//! wait. `mpirun` starts a rank for each task, not for each CPU.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let alone = !job.exclusive && !job.wants_gpus && !job.work().any(|call| call.command.background);
    let mut launches = job.work().filter(|call| call.launcher != Launcher::None);
    let only = launches.next().filter(|_| launches.next().is_none());
    let (cpus, threads) = (job.cpus_per_task, job.threads());
    if let Some(call) = only.filter(|_| alone) {
        let (ranks, mpi) = (job.launched(call)?, call.launcher == Launcher::Mpi || call.name.contains("mpi"));
        if mpi && job.tasks == 1 && ranks == 1 && cpus > 1 && threads.is_none() {
            out.add(Warning, call.span(), &format!("This starts one MPI rank, while the job holds {cpus} CPUs"))?
                .hint("MPI ranks are `--ntasks`; `--cpus-per-task` is for threads")
                .change(
                    &format!("Ask for {cpus} tasks"),
                    job.set_counts(&[(Flag::Ntasks, cpus), (Flag::NtasksPerNode, 0), (Flag::CpusPerTask, 1)]),
                );
        } else if ranks < job.tasks
            && threads.is_none()
            && !call.is_mpi_launcher()
            && call.option("-c --cpus-per-task").is_none()
        {
            out.add(
                warning_if(mpi && ranks <= job.tasks / 2),
                call.span(),
                &format!("This starts {ranks} of the job's {} tasks", job.tasks),
            )?
            .fix("Start them all", replace(&job.span_of(call.tasks()?), "$SLURM_NTASKS"));
        }
    }
    // A count of one in the environment often only keeps libraries from competing with the program's own workers.
    let own_workers = job.work().any(|call| call.is_script() || call.text.contains("SLURM_CPUS"));
    let threads = threads
        .filter(|&threads| alone && threads > 0 && threads <= cpus / 2 && !job.work().any(|call| call.command.piped))?;
    if !own_workers || job.mentions("THREADS=$SLURM_NTASKS") || job.work().any(|call| call.threads.is_some()) {
        let counts_tasks = job.tasks == 1 && job.mentions("SLURM_NTASKS");
        out.add(
            warning_if(counts_tasks),
            &job.place(&[Flag::CpusPerTask]),
            &format!("The program is told to use {threads} of these {cpus} CPUs"),
        )?
        .change(&format!("Ask for {}", count(threads, "CPU")), job.set_counts(&[(Flag::CpusPerTask, threads)]));
    }
    None
}
