//! The first two bytes of a script must be `#!`. A blank line, a comment or a space before them is enough for a refusal.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    job.fault(FaultKind::NoShebang)?;
    let start = job.script.lines.first()?.span.start;
    let mut lines = job.script.lines.iter().take(50).map(|line| (&line.span, job.source(&line.span).trim()));
    let edits = match lines.find(|(_, text)| is_meant_as_shebang(text)) {
        Some((span, text)) => {
            let program = text.trim_start_matches(['#', '!', ' ']);
            let old = span.start..job.script.line_end(job.script.line_at(span.start));
            vec![Edit::insert(start, format!("#!{program}\n")), Edit::delete(old)]
        }
        None => insert(start, "#!/bin/bash\n"),
    };
    out.add(Error, &(start..start), "sbatch refuses a script that does not start with `#!`")?
        .hint("Nothing may come before it, not even a space or a blank line")
        .fix("Start with the `#!` line", edits);
    None
}

fn is_meant_as_shebang(line: &str) -> bool {
    let path = line.trim_start_matches(['#', '!', ' ']);
    path.len() < line.len() && (path.starts_with("/bin/") || path.starts_with("/usr/"))
}
