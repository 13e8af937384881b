//! `--exclusive` gives a job every CPU and GPU of its nodes, but only the default amount of memory. `--mem=0` asks for
//! all of it, and so keeps other jobs off the node even without `--exclusive`.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let few_cpus = |share: &crate::cluster::Share| share.cpus <= job.cluster.kind_of(share.node).cpus() / 2;
    if job.options.memory() == Some(Memory::All) && !job.exclusive && few_cpus(job.context.run?.shares.first()?) {
        out.add(
            Note,
            &job.place(MEMORY_FLAGS),
            "Zero means all of the node's memory, so the job waits for an empty node",
        )?;
    }
    let (directive, _) = job.given(Flag::Exclusive).filter(|_| job.exclusive && job.options.memory().is_none())?;
    let share = job.context.run?.shares.first()?;
    let total = job.cluster.kind_of(share.node).memory;
    if share.memory.times(10) < total.times(9) {
        out.add(
            Note,
            &directive.span,
            &format!("The job has the node to itself, but only {} of its {total}", share.memory),
        )?
        .change("Ask for all the memory", job.set(Flag::Mem, "0"));
    }
    None
}
