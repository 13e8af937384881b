//! A backslash continues a command only as the very last character of its line. After a space, a comment or a missing
//! backslash, the program runs without the remaining options.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let mut previous: Option<&Call> = None;
    for call in job.calls.iter().filter(|call| !call.command.substituted) {
        let Some(before) = previous.replace(call) else { continue };
        let (end, start) = (before.span().end, call.span().start);
        let Some(gap) = job.text.get(end..start).filter(|gap| gap.contains('\n')) else { continue };
        let spaced = job.text[..end].ends_with("\\ ") || job.text[..end].ends_with("\\\t");
        if !spaced && !job.text[start..].starts_with('-') {
            continue;
        }
        let span =
            if spaced { end - 2..end } else { call.words.first().map_or(start..start, |word| word.span.clone()) };
        let finding =
            out.add(Warning, &span, "The command is cut in two here, so the program misses its remaining options")?;
        finding.hint("A `\\` must end each line of the command, with no space or comment after it");
        if gap.trim_matches([' ', '\t', '\r', '\n', '\\']).is_empty() {
            let from = job.text[..end].trim_end_matches([' ', '\t', '\\']).len();
            finding.fix("Join the lines", replace(&(from..job.line(start).start), " \\\n"));
        }
    }
    None
}
