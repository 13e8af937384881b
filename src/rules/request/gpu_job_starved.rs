//! Asking for a GPU brings no extra CPUs or memory on most clusters. A training script on the defaults loads its data
//! slowly, or runs out of memory.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let span = &job.first(GPU_FLAGS).filter(|_| job.node_gpus > 0 && !job.exclusive)?.span;
    job.work().find(|call| call.name.starts_with("python") || call.spawns_workers)?;
    let memory =
        job.node_memory.filter(|&memory| job.options.memory().is_none() && memory < Mib(3072).times(job.node_gpus));
    let cpus = job.node_cpus < job.node_gpus || job.node_cpus == 1 && job.options.cpus_per_task().is_none();
    if cpus || memory.is_some() {
        let (gpus, each) = (count(job.node_gpus, "GPU"), job.node_gpus.div_ceil(job.node_tasks.max(1)));
        let mut edits = if cpus { job.set_counts(&[(Flag::CpusPerTask, each.saturating_mul(2))]) } else { Vec::new() };
        edits.extend(memory.iter().flat_map(|_| job.set(Flag::Mem, &Mib(8 << 10).times(job.node_gpus).to_slurm())));
        out.add(Note, span, &format!("Only {} and {} feed {gpus}", count(job.node_cpus, "CPU"), job.node_memory?))?
            .change("Ask for more", edits);
    }
    None
}
