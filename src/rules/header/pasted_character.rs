//! Web pages, PDFs and word processors turn hyphens into dashes, quotes into curly quotes and spaces into no-break
//! spaces. They look right, but neither sbatch nor the shell reads them that way.
//! Inside real quotes they are left alone.

use crate::rules::prelude::*;

const DASHES: &str = "‐‑‒–—―−";
const SPACES: &str = "\u{a0}\u{2002}\u{2003}\u{2009}\u{202f}\u{3000}";
const INVISIBLE: &str = "\u{ad}\u{200b}\u{200c}\u{200e}\u{2060}\u{feff}";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for line in &job.script.lines {
        let text = job.source(&line.span);
        let directive = line.kind == LineKind::Directive;
        let command = line.kind == LineKind::Command && !job.calls.is_empty() && !job.shell.in_text(line.span.start);
        let printed = text.trim_ascii_start().starts_with("echo ");
        if text.is_ascii() || !(directive || command && !printed) {
            continue;
        }
        let Some((plain, first, what)) = retyped(text, directive) else { continue };
        let span = line.span.start + first..line.span.end;
        let reader = if directive { "sbatch" } else { "the shell" };
        out.add(job.severity_at(&span), &span, &format!("This line holds {what}, which {reader} takes for a letter"))?
            .hint("It usually comes from copying out of a web page or a document")
            .fix("Use plain characters", replace(&line.span, &plain));
    }
    None
}

/// The line as it would be typed, with the place and the name of the first character that differs.
fn retyped(line: &str, directive: bool) -> Option<(String, usize, &'static str)> {
    let (mut plain, mut found, mut quote) = (String::new(), None, None);
    for (at, c) in line.char_indices() {
        let (rest, starts_word) = (&line[at + c.len_utf8()..], plain.ends_with([' ', '\t']));
        let long = || rest.bytes().take_while(u8::is_ascii_alphabetic).take(3).count() > usize::from(!directive) + 1;
        let in_range = directive && plain.ends_with(|c: char| c.is_ascii_digit());
        let in_option = || plain.bytes().rev().take(30).find(|byte| !byte.is_ascii_alphabetic()) == Some(b'-');
        let (text, what) = match c {
            '#' if quote.is_none() && starts_word => {
                plain += &line[at..];
                break;
            }
            '”' | '“' if quote == Some('"') && !rest.contains('"') => ("\"", "a curly quote"),
            _ if quote.is_some() || c.is_ascii() => ("", ""),
            '“' | '”' | '„' => ("\"", "a curly quote"),
            '‘' => ("'", "a curly quote"),
            '’' if found.is_some() || starts_word || plain.ends_with('=') => ("'", "a curly quote"),
            _ if SPACES.contains(c) => (" ", "a special space"),
            _ if INVISIBLE.contains(c) => ("", "an invisible character"),
            _ if DASHES.contains(c) && starts_word && long() => ("--", "a dash in place of hyphens"),
            _ if DASHES.contains(c) && (starts_word || in_range || in_option()) => ("-", "a dash in place of a hyphen"),
            _ => ("", ""),
        };
        if matches!(c, '"' | '\'') && quote.is_none_or(|open| open == c) {
            quote = quote.xor(Some(c));
        }
        if what.is_empty() {
            plain.push(c);
        } else {
            plain += text;
            found = found.or(Some((at, what)));
        }
    }
    let (first, what) = found?;
    Some((plain, line[..first].rfind([' ', '\t']).map_or(0, |space| space + 1), what))
}
