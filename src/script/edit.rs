//! Changes to a script that leave every other byte alone.

use super::{Directive, Flag, LineKind, Script, Span, directive_words, quote};
use crate::units::sort_by_key;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, String::new())
    }
}

/// Applies edits that were all made against `text`. One that overlaps an earlier one is left out.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut ordered: Vec<&Edit> = edits.iter().collect();
    sort_by_key(&mut ordered, |edit| (edit.span.start as i64, edit.span.end as i64));
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for edit in ordered {
        if let Some(kept) = text.get(done..edit.span.start).filter(|_| text.is_char_boundary(edit.span.end)) {
            result.extend([kept, &edit.text]);
            done = edit.span.end;
        }
    }
    result + &text[done..]
}

/// The least and the most room that options get before their teaching comments.
const WIDTHS: [usize; 2] = [24, 32];

/// An option with its teaching comment. That of the log also explains the patterns in its name.
fn annotated(option: &str, flag: Flag, width: usize) -> String {
    let patterns = [("%x", "%x name"), ("%j", "%j job id"), ("%A", "%A job id"), ("%a", "%a index")];
    let used = patterns.iter().filter(|(pattern, _)| flag == Flag::Output && option.contains(pattern));
    let legend = used.map(|(_, meaning)| *meaning).collect::<Vec<_>>().join(", ");
    let gap = " ".repeat(width.saturating_sub(option.chars().count()));
    format!("{option}{gap} # {}{}{legend}", flag.meaning(), if legend.is_empty() { "" } else { ": " })
}

impl Script {
    /// Gives an option a value (`None` for a switch), in place if the script has it, else on a new line.
    pub fn set(&self, flag: Flag, value: Option<&str>) -> Vec<Edit> {
        let option = value.map_or_else(|| flag.to_string(), |value| format!("{flag}={}", quote::directive(value)));
        let Some(old) = self.directive(flag) else {
            return vec![self.add_line(&if self.is_annotated() {
                annotated(&option, flag, self.note_width())
            } else {
                option
            })];
        };
        let name = &self.text[old.span.start..old.value_span.start];
        match value {
            _ if old.value.as_deref() == value => Vec::new(),
            _ if self.has_note(old) && name.starts_with("--") => {
                vec![Edit::replace(
                    old.span.start..self.rest_of_line(old).end,
                    annotated(&option, flag, self.note_width()),
                )]
            }
            Some(value) if old.value.is_some() && !value.is_empty() && !name.contains(['"', '\'', '\\']) => {
                vec![Edit::replace(old.value_span.clone(), quote::directive(value))]
            }
            _ => vec![Edit::replace(old.span.clone(), option)],
        }
    }

    /// Removes every occurrence of an option, and its line if nothing else is on it.
    pub fn remove(&self, flag: Flag) -> Vec<Edit> {
        self.directives.iter().filter(|old| old.flag == flag).map(|old| self.remove_directive(old)).collect()
    }

    pub fn remove_directive(&self, directive: &Directive) -> Edit {
        let (first, last) = (self.line_at(directive.span.start), self.line_at(directive.span.end));
        let before = &self.text[self.lines[first].span.start..directive.span.start];
        let after = directive_words(&self.text, directive.span.end..self.lines[last].span.end);
        if before.trim_end() == "#SBATCH" && after.is_empty() {
            return Edit::delete(self.lines[first].span.start..self.line_end(last));
        }
        Edit::delete(directive.span.start - (before.len() - before.trim_end().len())..directive.span.end)
    }

    /// Adds `#SBATCH option` after the last directive, or after the shebang if there is none.
    pub fn add_line(&self, option: &str) -> Edit {
        let last = self.lines.iter().rposition(|line| matches!(line.kind, LineKind::Directive | LineKind::Shebang));
        let at = last.map_or(0, |line| self.line_end(line));
        let gap = if at == 0 || self.text[..at].ends_with('\n') { "" } else { "\n" };
        Edit::insert(at, format!("{gap}#SBATCH {option}\n"))
    }

    /// Whether the directives carry teaching comments, which new ones then get too.
    pub fn is_annotated(&self) -> bool {
        self.directives.iter().any(|directive| self.has_note(directive))
    }

    /// Adds the teaching comments, or removes them. The user's own comments stay.
    pub fn annotate(&self, on: bool) -> Vec<Edit> {
        let lengths =
            self.directives.iter().map(|directive| directive.span.len()).filter(|&length| length <= WIDTHS[1]);
        let width = lengths.fold(WIDTHS[0], usize::max);
        let change = |directive: &Directive| {
            let (option, rest) = (&self.text[directive.span.clone()], self.rest_of_line(directive));
            match on {
                true if self.text[rest.clone()].trim_ascii().is_empty() => {
                    Some(Edit::replace(rest, &annotated(option, directive.flag, width)[option.len()..]))
                }
                false if self.has_note(directive) => Some(Edit::delete(rest)),
                _ => None,
            }
        };
        self.directives.iter().filter_map(change).collect()
    }

    fn has_note(&self, directive: &Directive) -> bool {
        let comment = self.text[self.rest_of_line(directive)].trim_ascii_start().strip_prefix("# ");
        let rest = comment.and_then(|comment| comment.strip_prefix(directive.flag.meaning()));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": %"))
    }

    /// The room before the teaching comments that the script has, so that a new one lines up with them.
    fn note_width(&self) -> usize {
        let width = |directive: &Directive| {
            let line = &self.text[directive.span.start..self.rest_of_line(directive).end];
            Some(line[..line.rfind(" # ")?].chars().count())
        };
        let noted = self.directives.iter().filter(|directive| self.has_note(directive));
        noted.filter_map(width).fold(WIDTHS[1], usize::min).max(WIDTHS[0])
    }

    fn rest_of_line(&self, directive: &Directive) -> Span {
        directive.span.end..self.lines[self.line_at(directive.span.end)].span.end.max(directive.span.end)
    }

    /// Where the line after this one starts.
    pub fn line_end(&self, line: usize) -> usize {
        self.lines.get(line + 1).map_or(self.text.len(), |next| next.span.start)
    }
}
