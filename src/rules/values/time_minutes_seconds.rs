//! With one colon, a time is minutes and seconds: `24:00` is 24 minutes. Values that are usual as minutes, such as
//! `30:00`, get only a note.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (directive, value) = job.given(Flag::Time)?;
    let (first, second) = value.split_once(':')?;
    let (first, second) = (digits(first)?, digits(second)?);
    let (read, meant) = (job.options.time()?, Minutes::from_slurm(&format!("{value}:00"))?);
    let usual = second == 0 && first.is_multiple_of(5) && first <= 90;
    if first + second > 0 {
        out.add(warning_if(!usual), &directive.span, &format!("The job is stopped after {read}, not {meant}"))?
            .hint("With one colon, Slurm reads minutes and seconds")
            .change(&format!("Ask for {meant}"), job.set(Flag::Time, &meant.to_slurm()))
            .fix(&format!("Keep {read}"), job.set(Flag::Time, &read.to_slurm()));
    }
    None
}
