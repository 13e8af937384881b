//! Slurm takes a job's state from the script's last command. After a closing `echo` or a pipe into `tee`, a failed
//! program still counts as completed, and jobs that depend on it start. A bare `wait` always succeeds.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let sets = |letter| job.calls.iter().any(|call| call.name == "set" && call.text.contains(letter));
    let stops = sets(" -e")
        || sets("errexit")
        || sets("xe")
        || sets("ue")
        || sets("Ee")
        || job.source(&job.line(0)).contains(" -e");
    if let Some(wait) =
        job.calls.last().filter(|call| call.name == "wait" && call.words.len() == 1 && !job.mentions("$!"))
    {
        out.add(Note, wait.span(), "If a command in the background fails, the job still counts as completed")?
            .hint("Keep each `$!`, and wait for those one by one");
    }
    let last = job.calls.iter().rposition(|call| call.works).filter(|_| !job.mentions("$? PIPESTATUS || trap wait"))?;
    let (call, next) = (&job.calls[last], job.calls.get(last + 1)?);
    let piped = call.command.piped && next.name == "tee" && !sets("pipefail");
    if piped || !stops && !call.command.background && !next.command.conditional && !call.command.piped {
        let first = job.calls.iter().find(|it| it.works && !it.command.in_loop && !it.command.conditional);
        let at = first.map_or(job.script.body_start, |it| job.line(it.span().start).start);
        out.add(Note, call.span(), "If this fails, the job still counts as completed")?
            .fix("Stop at the first failure", insert(at, "set -eo pipefail\n"));
    }
    None
}
