//! Jobsmith reads 5,000 words of directives, and commands of 100,000 words and operators nested 16 deep. It says so
//! when a script has more.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if let Some(span) = &job.script.unread {
        out.add(Warning, span, "There are too many options to check, so the verdict leaves out those from here on")?;
    }
    let first = job.script.lines.get(job.script.line_at(job.script.body_start)).filter(|_| job.shell.cut_short)?;
    out.add(Note, &first.span, "The commands are too many or too deeply nested to check")?;
    None
}
