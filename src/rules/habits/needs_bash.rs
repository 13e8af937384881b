//! `source`, `[[` and arrays are bash. Where `/bin/sh` is another shell, as on Debian and Ubuntu, they fail.

use crate::rules::prelude::*;

use crate::rules::facts::interpreter;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let uses_bash = |call: &&Call| {
        listed("source [[ declare shopt mapfile let", call.name)
            || call.name == "set" && call.has("pipefail")
            || call.command.assignments.iter().any(|word| job.source(&word.span).contains("=("))
    };
    let call = listed("sh dash", interpreter(job.script)).then(|| job.calls.iter().find(uses_bash))??;
    out.add(Note, call.span(), "This needs bash, but the first line asks for `sh`")?
        .fix("Use bash", replace(&job.line(0), "#!/bin/bash"));
    None
}
