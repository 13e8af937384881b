//! Without `--time`, a job gets the partition's default. That may stop it early or, if it is long, keep the job out of
//! gaps that it would fit. A time of zero means no limit.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let limit = job.context.run?.limit;
    let message = match job.options.text(Flag::Time) {
        Some(value) if Minutes::clock_seconds(value) == Some(0) => "A time of zero means no limit at all".into(),
        None if job.is_readable() && job.script.directive(Flag::Time).is_none() && limit != Minutes::UNLIMITED => {
            format!("With no `--time`, the job is stopped after {limit}")
        }
        _ => return None,
    };
    let offer = if limit == Minutes::UNLIMITED { Minutes(60) } else { limit };
    out.add(Note, &job.place(&[Flag::Time]), &message)?
        .hint("Ask for a little more than the job needs: shorter jobs start sooner")
        .change(&format!("Write a limit of {offer}"), job.set(Flag::Time, &offer.to_slurm()));
    None
}
