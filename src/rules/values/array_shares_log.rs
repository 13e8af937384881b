//! Unless a log's name holds `%a` or `%j`, every task of an array writes to the same file and overwrites the others.

use crate::rules::prelude::*;

use crate::rules::log_name::{has_pattern, with_suffix};

pub fn check(job: &Facts, out: &mut Out) -> Done {
    job.array()?;
    for (directive, name) in LOG_FLAGS.iter().filter_map(|&flag| job.given(flag)) {
        if !has_pattern(name, "ajJ") && !name.starts_with("/dev/") {
            let mended = with_suffix(name, if has_pattern(name, "A") { "_%a" } else { "-%A_%a" });
            out.add(
                warning_if(!job.appends_logs()),
                &directive.span,
                "Every task of the array writes to this one file",
            )?
            .fix("Give each task its own", job.set(directive.flag, &mended));
        }
    }
    None
}
