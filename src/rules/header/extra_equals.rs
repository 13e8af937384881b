//! A one-letter option takes no `=`. In `-t=30` or `-o=log`, the sign becomes the first character of the value.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for directive in job.script.directives.iter().filter(|it| job.source(&it.value_span).starts_with('=')) {
        let (span, value) = (&directive.span, &directive.value_span);
        let gap = if job.text[..value.start].ends_with([' ', '=']) { "" } else { " " };
        out.add(job.severity_at(span), span, &format!("The `=` becomes part of the value: `{}`", job.excerpt(value)))?
            .fix("Remove the `=`", replace(&(value.start..value.start + 1), gap));
    }
    None
}
