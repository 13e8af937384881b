//! sbatch does not read the commands, so a quote, block or here-document that is never closed shows only when the job
//! has waited its turn.

use crate::rules::prelude::*;

use crate::rules::facts::interpreter;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let slip = job.shell.slips.first().filter(|_| listed("bash sh dash", interpreter(job.script)))?;
    let text = job.excerpt(&slip.span);
    let message = match slip.missing.as_str() {
        "" => format!("The shell stops at this `{text}`, which it does not expect"),
        missing => {
            format!("This `{text}` is never closed by `{missing}`, so the rest of the script does not run as written")
        }
    };
    out.add(Warning, &slip.span, &message)?;
    None
}
