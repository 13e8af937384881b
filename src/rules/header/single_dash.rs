//! A long option needs two hyphens. With one, sbatch reads its first letter as the option and the rest as the value:
//! `-output=log` writes to a file called `utput=log`.

use crate::rules::prelude::*;

use crate::script::directive_words;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for line in job.script.lines.iter().filter(|line| line.kind == LineKind::Directive) {
        for word in directive_words(job.text, line.span.start + "#SBATCH".len()..line.span.end) {
            let name = word.text.strip_prefix('-').and_then(|rest| rest.split('=').next());
            let Some(flag) = name.and_then(Flag::named).filter(|_| job.source(&word.span).starts_with('-')) else {
                continue;
            };
            let span = job.with_loose_words(&word.span);
            let message = format!("With one hyphen, sbatch reads this as the option `{}`", &word.text[..2]);
            out.add(job.severity_at(&span), &span, &message)?.fix(&format!("Write `{flag}`"), insert(span.start, "-"));
        }
    }
    None
}
