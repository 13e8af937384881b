//! Text that a template left for its reader to fill in, such as `<account>`, `{{ time }}`, `YOUR_PROJECT` or
//! `/path/to/data`. The stand-ins that Jobsmith itself writes are named too, but never as errors.

use crate::rules::prelude::*;

const MARKS: &str =
    "your_ your- yourname youremail youraccount yourproject changeme change_me replace_me xxxx path/to/";
const HINT: &str = "Put your own value in its place";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let own = crate::guide::placeholders(job.script, job.cluster);
    for (span, advice) in &own {
        let message = format!("`{}` is only an example", job.excerpt(span));
        out.add(warning_if(span.start < job.script.body_start), span, &message)?.hint(advice);
    }
    let is_own = |span: &Span| own.iter().take(30).any(|(other, _)| other.start < span.end && span.start < other.end);
    let mut report = |span: Span, severity: &dyn Fn(&Span) -> Severity| {
        if !is_own(&span) {
            let message = format!("`{}` is a placeholder from a template", job.excerpt(&span));
            out.add(severity(&span), &span, &message)?.hint(HINT);
        }
        Some(())
    };
    for directive in &job.script.directives {
        let value = directive.value.as_deref().unwrap_or("");
        let list = matches!(directive.flag, Flag::Array | Flag::Constraint | Flag::Prefer);
        let bracketed =
            value.contains('<') || value.replace("${", "").contains('{') && !list || value.starts_with('[') && !list;
        let fenced =
            value.len() > 4 && ["__", "@"].iter().any(|fence| value.starts_with(fence) && value.ends_with(fence));
        let free_text = matches!(directive.flag, Flag::Comment | Flag::Wrap | Flag::Extra);
        if !free_text && (bracketed || fenced || is_marked(value) || listed("... ??? TODO XXX xxx", value)) {
            report(job.with_loose_words(&directive.value_span), &|span| job.severity_at(span))?;
        } else if directive.flag == Flag::MailUser && value.contains("@example.") {
            report(directive.value_span.clone(), &|_| Note)?;
        }
    }
    for call in &job.calls {
        let command = call.command;
        let angled = command.redirects.windows(2).find_map(|pair| {
            let (open, close) = (pair[0].1.span.start, job.text[..pair[1].1.span.start].trim_ascii_end().len());
            let tight = job.text[..open].ends_with('<') && !job.text[..close].ends_with(" >");
            let redirects = pair[1].1.span.start == close && pair[0].1.text.contains('.') && !pair[1].1.text.is_empty();
            (pair[0].0 == "<" && pair[1].0 == ">" && tight && !redirects).then_some(open - 1..close)
        });
        let mut words =
            command.assignments.iter().chain(&command.words).filter(|_| !listed("echo printf mktemp", call.name));
        if let Some(span) = angled {
            report(span.start..command.span.end, &|_| Error)?;
        } else if let Some(word) = words.find(|word| !word.dynamic && is_marked(&word.text) || call.name == "...") {
            report(word.span.clone(), &|_| Warning)?;
        }
    }
    None
}

fn is_marked(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    MARKS
        .split(' ')
        .any(|mark| lower.contains(mark) && (mark != "xxxx" || !lower.contains(".xxxx") && !lower.contains("tmp")))
}
