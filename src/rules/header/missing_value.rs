//! All directives form one command line. An option that lacks its value takes the next option for it, so that one is
//! lost as well; the last one is refused.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for fault in job.faults() {
        if let FaultKind::MissingValue(flag) = fault.kind {
            let whole = Directive { flag, value: None, span: fault.span.clone(), value_span: fault.span.clone() };
            out.add(Error, &fault.span, &format!("sbatch refuses `{flag}` without a value"))?
                .change("Remove it", vec![job.script.remove_directive(&whole)]);
        }
    }
    for directive in &job.script.directives {
        let (value, name) =
            (job.source(&directive.value_span), job.source(&directive.span).split_ascii_whitespace().next()?);
        let apart = name.len() < directive.span.len() && directive.span.start + name.len() < directive.value_span.start;
        if apart && value.starts_with('-') && !value.ends_with("-1") && directive.flag != Flag::Nice {
            let (span, own) = (job.with_loose_words(&directive.span), job.span_of(name));
            let message = format!("`{name}` has no value, so it swallows `{}`", job.excerpt(&directive.value_span));
            out.add(job.severity_at(&span), &span, &message)?
                .change("Remove it", vec![job.script.remove_directive(&Directive { span: own, ..directive.clone() })]);
        }
    }
    None
}
