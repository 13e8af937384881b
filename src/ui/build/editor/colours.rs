//! Colours a part of the script, from what the core's own readers made of it.

use crate::rules::{Finding, Severity};
use crate::script::shell::Shell;
use crate::script::{LineKind, Script, Span};
use crate::ui::view::{El, el, text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ink {
    Gap,
    Word,
    Comment,
    Keyword,
    Option,
    Value,
    Variable,
}

const CLASSES: [&str; 7] = ["", "", "comment", "keyword", "option", "value", "variable"];

/// The look of each byte in a span of the script.
pub struct Colours<'a> {
    script: &'a Script,
    shown: Span,
    bytes: Vec<(Ink, Option<Severity>)>,
}

impl<'a> Colours<'a> {
    pub fn new(script: &'a Script, shell: &Shell, findings: &[Finding], shown: Span) -> Self {
        let mut colours = Self { script, bytes: vec![(Ink::Gap, None); shown.len()], shown };
        for command in &shell.commands {
            let targets = command.redirects.iter().map(|(_, target)| target);
            for word in command.assignments.iter().chain(&command.words).chain(targets) {
                let quoted = script.text.get(word.span.clone()).is_some_and(|raw| raw.starts_with(['"', '\'']));
                colours.paint(&word.span, if quoted { Ink::Value } else { Ink::Word });
            }
            command.words.iter().take(1).for_each(|program| colours.paint(&program.span, Ink::Keyword));
        }
        shell.texts.iter().for_each(|span| colours.paint(span, Ink::Value));
        shell.variables.iter().for_each(|variable| colours.paint(&variable.span, Ink::Variable));
        for directive in &script.directives {
            colours.paint(&directive.span, Ink::Option);
            colours.paint(&directive.value_span, Ink::Value);
        }
        for line in &script.lines[script.line_at(colours.shown.start)..] {
            if line.span.start > colours.shown.end {
                break;
            }
            if line.kind == LineKind::Directive {
                colours.paint(&(line.span.start..line.span.start + "#SBATCH".len()), Ink::Keyword);
            }
            colours.paint_comment(&line.span);
        }
        for finding in findings.iter().filter(|finding| finding.severity > Severity::Note) {
            colours.part(&finding.span).iter_mut().for_each(|(_, mark)| *mark = Some(finding.severity).max(*mark));
        }
        colours
    }

    fn clip(&self, span: &Span) -> Span {
        let start = span.start.clamp(self.shown.start, self.shown.end);
        start..span.end.clamp(start, self.shown.end)
    }

    fn part(&mut self, span: &Span) -> &mut [(Ink, Option<Severity>)] {
        let span = self.clip(span);
        &mut self.bytes[span.start - self.shown.start..span.end - self.shown.start]
    }

    fn paint(&mut self, span: &Span, ink: Ink) {
        self.part(span).iter_mut().for_each(|byte| byte.0 = ink);
    }

    /// A `#` that belongs to no word starts a comment.
    fn paint_comment(&mut self, line: &Span) {
        let starts =
            |&at: &usize| self.script.text.as_bytes()[at] == b'#' && self.bytes[at - self.shown.start].0 == Ink::Gap;
        if let Some(start) = self.clip(line).find(starts) {
            self.paint(&(start..line.end), Ink::Comment);
        }
    }

    /// Adds a line's text to an element, as runs of one look.
    pub fn write(&self, mut parent: El, line: &Span) -> El {
        let line = self.clip(line);
        let look = |at: usize| self.bytes[at - self.shown.start];
        let mut start = line.start;
        for end in line.start + 1..=line.end {
            if end < line.end && (look(end) == look(start) || !self.script.text.is_char_boundary(end)) {
                continue;
            }
            // The field above shows a lone carriage return as a line end.
            let run = text(&self.script.text.get(start..end).unwrap_or_default().replace('\r', "\n"));
            let (ink, mark) = look(start);
            let span = el("span").class(CLASSES[ink as usize], true);
            parent.push(span.class(mark.map_or("", Severity::name), mark.is_some()).child(run));
            start = end;
        }
        parent
    }
}
