//! `--mem-per-cpu` is multiplied by the CPUs on a node. A large value on a job with many CPUs was often meant as the
//! total. Where the cluster caps memory per CPU, Slurm adds CPUs to cover the memory, and counts them against you.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (run, memory) = (job.context.run?, job.options.memory()?);
    let cap = job.cluster.partitions[run.partition].max_memory.or(job.cluster.config.max_memory);
    let (span, asked) = (job.place(MEMORY_FLAGS), job.node_tasks.saturating_mul(job.cpus_per_task));
    if let Some(Memory::PerCpu(cap)) = cap
        && job.node_memory? > cap.times(asked)
        && job.node_cpus > asked.saturating_add(1)
        && !job.exclusive
    {
        out.add(Note, &span, &format!("To cover this memory, Slurm gives the job {} CPUs on a node", job.node_cpus))?
            .hint(&format!("This partition allows {cap} for each CPU"));
    } else if let Memory::PerCpu(each) = memory
        && each >= Mib(16 << 10)
        && asked >= 4
    {
        let edits = replace(&span, &format!("--mem={}", each.to_slurm()));
        out.add(Note, &span, &format!("This is for each of {asked} CPUs: {} on a node", each.times(asked)))?
            .change(&format!("Ask for {each} in all"), edits);
    }
    None
}
