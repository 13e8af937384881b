//! Slurm runs a copy of the script from its own spool folder, so `$0` and `BASH_SOURCE` do not lead to the files
//! beside it. `$SLURM_SUBMIT_DIR` is the folder in which you ran sbatch.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if job.mentions("SLURM_SUBMIT_DIR Command=") {
        return None;
    }
    let own = |variable: &&crate::script::shell::Variable| listed("0 BASH_SOURCE", &variable.name);
    let mut dirnames = job.calls.iter().filter(|call| call.name == "dirname").map(Call::span);
    let trimmed =
        || job.shell.variables.iter().filter(own).find(|it| job.source(&it.span).contains("%/")).map(|it| &it.span);
    let span = dirnames.find(|span| job.shell.variables_in(span).iter().any(|it| own(&it))).or_else(trimmed)?;
    let mended = if job.source(span).starts_with('$') { "${SLURM_SUBMIT_DIR}" } else { "echo \"$SLURM_SUBMIT_DIR\"" };
    let whole = job.text[..span.start].ends_with("$(") && job.text[span.end..].starts_with(')');
    let edits =
        if whole { replace(&(span.start - 2..span.end + 1), "${SLURM_SUBMIT_DIR}") } else { replace(span, mended) };
    out.add(Warning, span, "Slurm runs a copy of the script, so this is its spool folder and not yours")?
        .fix("Use the folder you submit from", edits);
    None
}
