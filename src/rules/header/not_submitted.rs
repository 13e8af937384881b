//! With `--test-only`, `--help`, `--usage` or `--version` among its directives, a script is never submitted. `-V` is
//! `--version` in Slurm, whatever it means to PBS.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let directive = job.first(&[Flag::TestOnly, Flag::Help, Flag::Usage, Flag::PrintVersion])?;
    out.add(
        Warning,
        &directive.span,
        &format!("With `{}`, sbatch prints a message and submits nothing", directive.flag),
    )?
    .fix("Remove it", job.script.remove(directive.flag));
    None
}
