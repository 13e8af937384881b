//! An unquoted `#` starts a comment even in the middle of a word, so `--job-name=run#1` names the job `run`.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for (directive, _) in
        [Flag::JobName, Flag::Output, Flag::Error, Flag::Chdir].iter().filter_map(|&flag| job.given(flag))
    {
        let (start, end) = (directive.value_span.start, directive.span.end);
        let lost = job.text[end..job.line(end).end].split([' ', '\t']).next()?;
        if lost.len() > 1 && lost.starts_with('#') && !job.source(&directive.span).ends_with(['"', '\'']) {
            let whole = start..end + lost.len();
            out.add(Warning, &whole, "The `#` starts a comment, so the rest of this value is lost")?
                .fix("Quote the value", replace(&whole, &crate::script::quote::directive(job.source(&whole))));
        }
    }
    None
}
