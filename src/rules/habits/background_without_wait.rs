//! A job ends with its script, and Slurm then kills whatever still runs. Work started with `&` needs a `wait` after
//! it. A helper in the background, with the real work in the foreground, does not.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let started = job.calls.iter().rposition(|call| call.works && call.command.background)?;
    let (call, after) = (&job.calls[started], &job.calls[started + 1..]);
    let waits = |it: &Call| it.name == "wait" && (!it.command.background || it.command.in_function);
    let holds = |it: &Call| {
        !it.command.background
            && (it.works || it.name == "tail" || it.name == "sleep" && (it.command.in_loop || it.argument(1).len() > 2))
    };
    if job.calls.iter().any(|it| waits(it) && it.command.in_function) || after.iter().any(waits) {
        return None;
    }
    // Equals that were started together all need waiting for, even if the last runs in the foreground.
    let sibling = |it: &&Call| {
        it.works && it.name == call.name && it.argument(1) == call.argument(1)
            || it.launcher == Launcher::Srun && call.launcher == Launcher::Srun && it.name == call.name
    };
    if after.iter().filter(|it| holds(it)).any(|it| !sibling(&it)) {
        return None;
    }
    let leaves = after.iter().find(|it| it.name == "exit" && !it.command.conditional);
    let end = if job.text.ends_with('\n') { "wait\n" } else { "\nwait\n" };
    let edits = leaves.map_or_else(|| insert(job.text.len(), end), |exit| job.run_before(exit.span().start, "wait"));
    out.add(Warning, call.span(), "The script ends while this still runs in the background, and Slurm then kills it")?
        .fix("Add `wait`", edits);
    None
}
