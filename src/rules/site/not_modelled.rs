//! Slurm accepts the option and may place or time the job differently because of it, but the preview leaves it out.

use crate::rules::prelude::*;

use crate::script::Support;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for flag in job.options.flags().filter(|flag| flag.support() == Support::NotModelled) {
        out.add(Note, &job.place(&[flag]), &format!("The preview does not take `{flag}` into account"))?
            .hint("Slurm may place or time the job differently because of it");
    }
    None
}
