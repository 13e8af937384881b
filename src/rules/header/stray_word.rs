//! Every word on a directive line must be an option or its value. A space inside a value, around `=` or after a comma
//! leaves a word over, and so does a remark without a `#`. sbatch refuses the script.

use crate::rules::prelude::*;

use crate::script::{Argument, Options, quote};

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (directives, mut done) = (&job.script.directives, 0);
    for fault in job.faults().iter().filter(|fault| fault.kind == FaultKind::StrayWord) {
        if fault.span.start < done || out.explains(&fault.span) {
            continue;
        }
        let (loose, line) = (job.with_loose_words(&fault.span), job.line(fault.span.start));
        let (words, before) = (job.source(&loose), job.text[..loose.start].trim_ascii_end());
        let next = directives.partition_point(|it| it.span.start < loose.start);
        let owner = directives[..next].last().filter(|it| it.span.end == before.len());
        let span = owner.map_or(loose.start, |it| it.span.start)..loose.end;
        done = loose.end;
        let message = format!("sbatch refuses the stray word `{}`", job.excerpt(&fault.span));
        let finding = out.add(Error, &span, &message)?;
        finding.hint("A space ends a value, and a remark needs a `#` before it");
        if before.ends_with(" --") {
            // After a bare `--` every word is stray, for this one cause.
            finding.fix("Remove the space", replace(&(before.len()..loose.start), ""));
            break;
        } else if let Some(rest) = words.strip_prefix("- ").filter(|_| owner.is_none()) {
            finding.fix("Remove the space", replace(&loose, &format!("-{}", rest.trim_ascii_start())));
        } else if let Some(flag) =
            Flag::named(words.split(['=', ' ']).next()?).filter(|_| owner.is_none() || words.contains('='))
        {
            finding.fix(&format!("Write `{flag}`"), insert(loose.start, "--"));
        } else if let Some(option) = owner.and_then(|owner| joined(owner, words)) {
            finding.fix(&format!("Write `{option}`"), replace(&span, &option));
        }
        if directives.get(next).is_some_and(|it| it.span.start < line.end) || words.len() == 1 {
            finding.fix("Remove it", replace(&(before.len()..loose.end), ""));
        } else {
            finding.fix("Make it a comment", insert(loose.start, "# "));
        }
    }
    None
}

/// The option with the loose words as part of its value, if that makes sense.
fn joined(owner: &Directive, words: &str) -> Option<String> {
    use Flag::*;
    let (flag, value) = (owner.flag, owner.value.as_deref().unwrap_or(""));
    let whole = format!("{value} {}", words.replace(['"', '\''], ""));
    let whole = whole.trim_start_matches(['=', ' ']);
    let marks = [',', '&', '|', ':', '-'];
    let value = match flag {
        _ if flag.argument() == Argument::No || words.starts_with('(') => return None,
        Mem | MemPerCpu | MemPerGpu | Tmp => Mib::from_typed(whole).ok()?.to_slurm(),
        Time | TimeMin if Minutes::from_slurm(whole).is_none() => Minutes::from_typed(whole).ok()?.to_slurm(),
        JobName | Comment | Output | Error | Input | Chdir if !value.ends_with(';') => whole.into(),
        _ if !whole.contains(' ') || value.ends_with(';') => whole.replace(' ', ""),
        _ if value.ends_with(marks) || words.starts_with(marks) => whole.replace(' ', ""),
        MailType | Partition | Nodelist | Exclude => whole.replace(' ', ","),
        Gres | Gpus | GpusPerNode => whole.replace(' ', ":"),
        _ => return None,
    };
    Options::default().set(flag, &value).ok()?;
    Some(format!("{flag}={}", quote::directive(&value)))
}
