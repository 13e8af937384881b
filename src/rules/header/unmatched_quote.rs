//! A quote in a directive must close on the same line. An apostrophe counts as one.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for fault in job.faults().iter().filter(|fault| fault.kind == FaultKind::UnmatchedQuote) {
        let text = job.source(&fault.span).trim_ascii_end();
        let mark = if text.matches('"').count() % 2 == 1 { "\"" } else { "'" };
        let finding = out.add(Error, &fault.span, &format!("sbatch refuses this line: its {mark} is never closed"))?;
        let at = text.rfind(mark).unwrap_or(0);
        if at + 1 < text.len() && (at == 0 || text[..at].ends_with('=')) {
            let end = text.find(" #").filter(|&end| end > at).unwrap_or(text.len());
            finding.fix("Close the quote", insert(fault.span.start + end, mark));
        } else if text[at..].starts_with(mark) {
            finding.fix("Remove it", replace(&(fault.span.start + at..fault.span.start + at + 1), ""));
        }
    }
    None
}
