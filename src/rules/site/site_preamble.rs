//! At some sites the `module` command exists in a job only after a file has been sourced. The profile names that line.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let line =
        job.cluster.site.software.preamble.iter().find(|line| line.starts_with("source ") || line.starts_with(". "))?;
    let call = job.calls.iter().find(|call| call.name == "module")?;
    if !job.mentions(line.split(' ').nth(1)?) && !job.is_login_shell() {
        out.add(
            Warning,
            call.span(),
            &format!("On {}, `module` may not be found without `{line}`", job.cluster.site.name),
        )?
        .fix("Add that line", job.run_before(call.span().start, line));
    }
    None
}
