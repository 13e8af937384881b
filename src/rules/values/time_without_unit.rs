//! A bare number is minutes. Values that are usual as hours, such as `--time=24`, are reported.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (directive, value) =
        job.given(Flag::Time).filter(|(_, value)| listed("1 2 3 4 6 8 12 24 36 48 72 96 168", value))?;
    let read = Minutes::from_slurm(value)?;
    let meant = Minutes(read.0 * 60);
    out.add(warning_if(read.0 > 3), &directive.span, &format!("The job is stopped after {read}"))?
        .hint("A number with no colon means minutes")
        .change(&format!("Ask for {meant}"), job.set(Flag::Time, &meant.to_slurm()))
        .fix(&format!("Keep {read}"), job.set(Flag::Time, &read.to_slurm()));
    None
}
