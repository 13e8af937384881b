//! `--mem` and `--gres` count on each node. With tasks but no node count, Slurm may use any number of nodes, so the
//! job's memory and GPUs change from run to run.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let fixed = job.has(Flag::Nodes) || job.has(Flag::NtasksPerNode) || job.has(Flag::Nodelist) || job.exclusive;
    if fixed || job.tasks < 2 || !job.has(Flag::Ntasks) {
        return None;
    }
    let gpus = job.first(&[Flag::Gres, Flag::GpusPerNode]).filter(|_| job.wants_gpus);
    let directive = gpus.or(job.first(&[Flag::Mem]).filter(|_| job.options.memory() != Some(Memory::All)))?;
    out.add(Note, &directive.span, &format!("`{}` counts on each node, and the number of nodes is open", directive.flag))?
        .change(&format!("Ask for {}", count(job.nodes, "node")), job.set_counts(&[(Flag::Nodes, job.nodes)]));
    None
}
