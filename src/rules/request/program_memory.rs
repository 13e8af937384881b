//! A program that is allowed more memory than the job holds, such as Java with `-Xmx`, takes it and is killed.

use crate::rules::prelude::*;

use crate::rules::call::tokens;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let held = job.node_memory.filter(|_| job.cluster.config.tracks_memory)?;
    for call in job.work() {
        let Some(heap) = tokens(call.text).find_map(|token| token.strip_prefix("-Xmx")) else { continue };
        if let Some(heap) = Mib::from_slurm(heap).filter(|&size| size >= held && digits(heap).is_none()) {
            let needed = Mib(heap.0.saturating_add((heap.0 / 8).max(1024)));
            let mut edits = job.set(Flag::Mem, &needed.to_slurm());
            edits.extend([Flag::MemPerCpu, Flag::MemPerGpu].iter().flat_map(|&flag| job.script.remove(flag)));
            out.add(
                warning_if(heap > held),
                call.span(),
                &format!("Java may take more than {heap}, but the job is killed above {held}"),
            )?
            .change(&format!("Ask for {needed}"), edits);
        }
    }
    None
}
