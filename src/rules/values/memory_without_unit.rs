//! Slurm reads a bare `--mem=16` as megabytes; people nearly always mean gigabytes. The job starts and is killed.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let directive = job.first(MEMORY_FLAGS)?;
    let value = directive.value.as_deref()?;
    if let Some(size) = Mib::from_slurm(value).filter(|size| value.contains(['k', 'K']) && (1..=64).contains(&size.0)) {
        out.add(Warning, &directive.span, &format!("K is kilobytes, so this asks for only {size}"))?;
    }
    let most = if directive.flag == Flag::MemPerCpu { 64 } else { 256 };
    // Zero asks for the whole node, and round hundreds are meant as megabytes.
    let amount = digits(value).filter(|&n| (1..=most).contains(&n) && !matches!(n, 100 | 200 | 250))?;
    out.add(Warning, &directive.span, &format!("This asks for only {amount} MB, so the job will run out of memory"))?
        .hint("A number with no unit means megabytes")
        .change(&format!("Ask for {amount} GB"), job.set(directive.flag, &format!("{amount}G")))
        .fix(&format!("Keep {amount} MB"), job.set(directive.flag, &format!("{amount}M")));
    None
}
