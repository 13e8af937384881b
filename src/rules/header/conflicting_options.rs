//! sbatch refuses options that contradict each other: two ways to give memory or CPUs, an amount per GPU with no GPU,
//! or GPU counts that do not divide.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for fault in job.faults() {
        let FaultKind::Conflict(flag) = fault.kind else { continue };
        let finding = out.add(Error, &fault.span, &format!("sbatch refuses `{flag}` beside the other options"))?;
        finding.hint(fault.message.trim_end_matches('.'));
        let rivals = match flag {
            Flag::Mem | Flag::MemPerCpu | Flag::MemPerGpu => MEMORY_FLAGS,
            Flag::CpusPerGpu | Flag::CpusPerTask => &[Flag::CpusPerGpu, Flag::CpusPerTask],
            Flag::Exclusive | Flag::Oversubscribe => &[Flag::Exclusive, Flag::Oversubscribe],
            _ => GPU_FLAGS,
        };
        let given: Vec<Flag> = rivals.iter().copied().filter(|&rival| job.has(rival)).collect();
        for &kept in given.iter().filter(|_| given.len() > 1) {
            let edits = given.iter().filter(|&&other| other != kept).flat_map(|&other| job.script.remove(other));
            finding.change(&format!("Keep only `{kept}`"), edits.collect());
        }
        match flag {
            _ if given.len() > 1 => finding,
            Flag::GpusPerTask if !job.has(Flag::Ntasks) => {
                finding.change("Ask for one task", job.set(Flag::Ntasks, "1"))
            }
            _ if !job.wants_gpus => finding.change("Ask for a GPU", job.set(Flag::Gres, "gpu:1")),
            _ => finding,
        };
    }
    None
}
