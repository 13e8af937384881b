//! sbatch looks only at the `#!`. If the rest of that line is not a full path with at most one argument, the job waits
//! its turn and then fails at once.

use crate::rules::prelude::*;

use crate::rules::facts::interpreter;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let span = &job.script.lines.first().filter(|line| line.kind == LineKind::Shebang)?.span;
    let line = job.source(span)[2..].split('\r').next()?;
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    let (path, name) = (*words.first().unwrap_or(&""), interpreter(job.script));
    let typo = closest(path, ["/bin/bash", "/usr/bin/env"]).is_some()
        && (path.starts_with("/user")
            || path.contains("/bas") != path.ends_with("/bash")
            || listed("bsah bahs Bash", name));
    let cause = match words[..] {
        _ if !path.starts_with('/') || path.ends_with('/') || typo => "is not the full path of a program",
        [_, "-S", ..] => return None,
        [_, _, _, ..] => "may hold only one word after the program",
        [_, second] if second.starts_with('#') => "cannot hold a comment",
        _ => return None,
    };
    let finding = out.add(Error, span, &format!("The job fails as it starts: the `#!` line {cause}"))?;
    let mended = match line.find('#') {
        Some(at) => format!("#!{}\n{}", line[..at].trim_end(), &line[at..]),
        None if name.starts_with("python") => format!("#!/usr/bin/env {name}"),
        None if words.contains(&"-l") => "#!/bin/bash -l".into(),
        None => "#!/bin/bash".into(),
    };
    finding.fix("Mend the first line", replace(&(span.start..job.span_of(line).end), &mended));
    None
}
