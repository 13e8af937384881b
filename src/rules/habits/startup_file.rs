//! Many a `~/.bashrc` returns at once in a shell that has no terminal, before it reaches the lines that set up conda.
//! Under `set -u`, such files and conda's own scripts often stop the job at an unset variable.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let sources = |call: &&Call| listed("source .", call.name) && call.has(".bashrc");
    let activates = |call: &&Call| call.name == "conda" && call.argument(1) == "activate";
    let first = job.calls.iter().find(|call| sources(call) || activates(call))?;
    let mut before = job.calls.iter().take_while(|call| call.span().start < first.span().start);
    if before.any(Call::forbids_unset) && !job.mentions("+u +eu") {
        out.add(Note, first.span(), "Under `set -u`, this may stop the job at a variable that it leaves unset")?
            .hint("Put `set -u` after it");
    } else if sources(&first) && job.calls.iter().any(|call| activates(&call)) && !job.mentions("conda.sh hook") {
        out.add(Note, first.span(), "In a job, `.bashrc` may return before it sets up conda")?
            .hint("`eval \"$(conda shell.bash hook)\"` works either way");
    }
    None
}
