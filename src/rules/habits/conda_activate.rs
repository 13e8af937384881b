//! `conda activate` is a shell function, and a batch job's shell does not read the start-up file that defines it. The
//! job goes on with the wrong Python. `conda init` only edits that file. Some sites' modules define the function.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let call =
        job.calls.iter().find(|call| listed("conda mamba micromamba", call.name) && call.argument(1) == "activate")?;
    let before = || job.calls.iter().take_while(|other| other.span().start < call.span().start);
    let prepared = before().any(|it| listed("source .", it.name) || it.has("hook") || it.text.contains("shell."));
    let module = before().any(|it| listed("module ml spack", it.name));
    if !prepared && !job.is_login_shell() {
        let hook = if call.name == "micromamba" { "micromamba shell hook -s bash" } else { "conda shell.bash hook" };
        out.add(
            warning_if(!module),
            call.span(),
            &format!("`{} activate` fails in a job unless the shell is set up for it", call.name),
        )?
        .fix("Set it up first", job.run_before(call.span().start, &format!("eval \"$({hook})\"")));
    }
    None
}
