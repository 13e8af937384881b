//! `srun` and `mpirun` pass their standard input to the program. In a `while read` loop they swallow the remaining
//! lines, so the loop runs once.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let redirected = |call: &Call| call.command.redirects.iter().any(|it| it.0 == "<" || it.0 == "<<<");
    let reads = |call: &Call| {
        call.name == "read" && call.command.in_loop && !call.has("-u -u3 -ru") && call.command.redirects.is_empty()
    };
    let looped = job
        .calls
        .iter()
        .skip_while(|call| !reads(call))
        .take_while(|call| call.command.in_loop || call.command.substituted);
    for call in looped.filter(|call| call.launcher != Launcher::None) {
        if !redirected(call) && call.option("-i --input --stdin -stdin").is_none() {
            out.add(Warning, call.span(), "This swallows the loop's remaining input, so only the first line is done")?
                .fix("Give it no input", insert(call.span().end, " < /dev/null"));
        }
    }
    None
}
