//! Reads a script as sbatch does, keeping the place of everything. It goes on past faults, so that a half-typed
//! script still gets a report.

use super::{Argument, Flag, Span};
use crate::units::Version;

const MARK: &str = "#SBATCH";
/// The most characters of a line that a message repeats.
const MAX_QUOTED: usize = 200;
/// The most words of directives that are read, and the most options that they give.
const MAX_WORDS: usize = 5000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub text: String,
    pub lines: Vec<Line>,
    /// The options that sbatch reads, in order, repeats included.
    pub directives: Vec<Directive>,
    /// What sbatch would stop at, in the order in which it meets them.
    pub faults: Vec<Fault>,
    /// Where the first command starts; the text's length if there is none.
    pub body_start: usize,
    /// The first word of the directives that was not read, because there are too many.
    pub unread: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Without the line end.
    pub span: Span,
    pub kind: LineKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Shebang,
    Blank,
    Comment,
    Directive,
    /// An `#SBATCH` line after the first command, which sbatch never reads.
    LateDirective,
    Command,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    /// The canonical option, whatever its spelling.
    pub flag: Flag,
    /// With quotes removed.
    pub value: Option<String>,
    /// The option with its value.
    pub span: Span,
    /// The value as written; empty, at the option's end, if there is none.
    pub value_span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    /// What sbatch prints.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Empty,
    ByteOrderMark,
    NoShebang,
    NulCharacter,
    DosLineEnds,
    UnmatchedQuote,
    UnknownOption,
    AmbiguousOption,
    MissingValue(Flag),
    UnwantedValue(Flag),
    StrayWord,
    BadValue(Flag),
    /// Options that cannot go together; the flag is the one to look at.
    Conflict(Flag),
}

/// A word of a directive line.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// With quotes and backslashes removed.
    pub text: String,
    pub span: Span,
    pub unmatched_quote: bool,
}

impl Script {
    pub fn parse(text: &str, version: Version) -> Self {
        let mut script = Self { text: text.into(), body_start: text.len(), ..Self::default() };
        script.check_file();
        let mut start = if text.starts_with('\u{feff}') { 3 } else { 0 };
        let mut words = Vec::new();
        for raw in text[start..].split_inclusive('\n') {
            let line = raw.trim_end_matches(['\n', '\r']);
            let (span, in_header) = (start..start + line.len(), start < script.body_start);
            let kind = match line.trim_ascii_start() {
                "" => LineKind::Blank,
                _ if script.lines.is_empty() && line.starts_with("#!") => LineKind::Shebang,
                _ if line.starts_with(MARK) && in_header => LineKind::Directive,
                _ if line.starts_with(MARK) => LineKind::LateDirective,
                rest if rest.starts_with('#') => LineKind::Comment,
                _ => LineKind::Command,
            };
            match kind {
                // An empty word, such as "", ends its line.
                LineKind::Directive if words.len() <= MAX_WORDS => words.extend(
                    directive_words(text, start + MARK.len()..span.end)
                        .into_iter()
                        .take_while(|word| !word.text.is_empty() || word.unmatched_quote),
                ),
                LineKind::Command if in_header => script.body_start = start,
                _ => {}
            }
            script.lines.push(Line { span, kind });
            start += raw.len();
        }
        script.unread = words.get(MAX_WORDS).map(|word| word.span.clone());
        words.truncate(MAX_WORDS);
        script.read_options(&words, version);
        script
    }

    /// The occurrence of an option that counts: the last.
    pub fn directive(&self, flag: Flag) -> Option<&Directive> {
        self.directives.iter().rfind(|directive| directive.flag == flag)
    }

    pub fn value(&self, flag: Flag) -> Option<&str> {
        self.directive(flag)?.value.as_deref()
    }

    /// The index in `lines` of the line that holds a byte.
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.span.start <= offset).saturating_sub(1)
    }

    /// Everything from the first command on.
    pub fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    fn fault(&mut self, kind: FaultKind, span: Span, message: String) {
        self.faults.push(Fault { kind, span, message });
    }

    fn check_file(&mut self) {
        const NO_SCRIPT: &str = "This does not look like a batch script.";
        if self.text.is_empty() {
            self.fault(FaultKind::Empty, 0..0, "Batch script is empty!".into());
        } else if self.text.trim_ascii().is_empty() {
            self.fault(FaultKind::Empty, 0..0, "Batch script contains only whitespace!".into());
        } else {
            if self.text.starts_with('\u{feff}') {
                self.fault(FaultKind::ByteOrderMark, 0..3, NO_SCRIPT.into());
            }
            if !self.text.trim_start_matches('\u{feff}').starts_with("#!") {
                self.fault(FaultKind::NoShebang, 0..0, NO_SCRIPT.into());
            }
        }
        if let Some(at) = self.text.find('\0') {
            self.fault(FaultKind::NulCharacter, at..at + 1, "The Slurm controller does not allow scripts that".into());
        }
        if let Some(at) = self.text.find("\r\n") {
            self.fault(FaultKind::DosLineEnds, at..at + 1, r"Batch script contains DOS line breaks (\r\n)".into());
        }
    }

    /// All words of all lines form one command line, read by GNU conventions.
    fn read_options(&mut self, words: &[Word], version: Version) {
        for (index, word) in words.iter().enumerate() {
            let written = &self.text[word.span.clone()];
            let (kind, complaint, mark) = match written.chars().find(|c| matches!(c, '"' | '\'')) {
                Some(quote) if word.unmatched_quote => (FaultKind::UnmatchedQuote, "Unmatched", quote),
                _ if written.starts_with(':') => (FaultKind::StrayWord, "Unexpected", ':'),
                _ => continue,
            };
            // sbatch quotes the line from the end of the word before.
            let line = &self.lines[self.line_at(word.span.start)].span;
            let before = words[..index].last().map(|before| before.span.end).filter(|&end| end > line.start);
            let rest: String =
                self.text[before.unwrap_or(word.span.start)..line.end].chars().take(MAX_QUOTED).collect();
            self.fault(kind, word.span.clone(), format!("{complaint} `{mark}` in [{rest}]"));
        }
        let (mut rest, mut strays) = (words.iter(), Vec::new());
        while let Some(word) = rest.next() {
            match word.text.as_bytes() {
                b"--" => strays.extend(rest.by_ref()),
                [b'-', b'-', ..] => self.long_option(word, &mut rest, version),
                [b'-', _, ..] => self.short_options(word, &mut rest),
                // The options after this describe other parts of the job, of which only the first is read.
                b"hetjob" | b"packjob" => {
                    self.push(Flag::Hetjob, None, word.span.start, word.span.end..word.span.end);
                    break;
                }
                _ => strays.push(word),
            }
        }
        for word in strays.into_iter().filter(|word| !word.text.starts_with(':')) {
            let message = format!("Invalid directive found in batch script: {}", word.text);
            self.fault(FaultKind::StrayWord, word.span.clone(), message);
        }
    }

    fn long_option(&mut self, word: &Word, rest: &mut std::slice::Iter<Word>, version: Version) {
        let (name, value) = word.text[2..].split_once('=').map_or((&word.text[2..], None), |(n, v)| (n, Some(v)));
        let known = |flag: &&Flag| flag.long().starts_with(name) && flag.since() <= version && **flag != Flag::Hetjob;
        let matches: Vec<Flag> = Flag::ALL.iter().filter(known).copied().collect();
        let (text, span) = (&word.text, word.span.clone());
        let flag = match (matches.iter().find(|flag| flag.long() == name), &matches[..]) {
            (Some(flag), _) | (None, [flag]) => *flag,
            (None, []) => return self.fault(FaultKind::UnknownOption, span, format!("unrecognized option '{text}'")),
            (None, several) => {
                let names: String = several.iter().map(|flag| format!(" '{flag}'")).collect();
                let message = format!("option '{text}' is ambiguous; possibilities:{names}");
                return self.fault(FaultKind::AmbiguousOption, span, message);
            }
        };
        match (flag.argument(), value) {
            (Argument::No, Some(_)) => {
                self.fault(FaultKind::UnwantedValue(flag), span, format!("option '{flag}' doesn't allow an argument"));
            }
            (_, Some(value)) => {
                let start = self.text[span.clone()].find('=').map_or(span.end, |at| span.start + at + 1);
                self.push(flag, Some(value), span.start, start..span.end);
            }
            (Argument::Required, None) => match rest.next() {
                Some(next) => self.push(flag, Some(&next.text), span.start, next.span.clone()),
                None => {
                    self.fault(FaultKind::MissingValue(flag), span, format!("option '{flag}' requires an argument"))
                }
            },
            (_, None) => self.push(flag, None, span.start, span.end..span.end),
        }
    }

    fn short_options(&mut self, word: &Word, rest: &mut std::slice::Iter<Word>) {
        let span = word.span.clone();
        for (at, letter) in word.text.char_indices().skip(1) {
            let Some(&flag) = Flag::ALL.iter().find(|flag| flag.short() == Some(letter)) else {
                return self.fault(FaultKind::UnknownOption, span, format!("invalid option -- '{letter}'"));
            };
            match (flag.argument(), &word.text[at + 1..]) {
                (Argument::No, _) | (Argument::Optional, "") => self.push(flag, None, span.start, span.end..span.end),
                (_, "") => {
                    let Some(next) = rest.next() else {
                        let message = format!("option requires an argument -- '{letter}'");
                        return self.fault(FaultKind::MissingValue(flag), span, message);
                    };
                    return self.push(flag, Some(&next.text), span.start, next.span.clone());
                }
                (_, value) => {
                    let start = self.text[span.clone()].find(letter).map_or(span.end, |at| span.start + at + 1);
                    return self.push(flag, Some(value), span.start, start..span.end);
                }
            }
        }
    }

    fn push(&mut self, flag: Flag, value: Option<&str>, start: usize, value_span: Span) {
        if self.directives.len() == MAX_WORDS {
            self.unread.get_or_insert(start..value_span.end);
            return;
        }
        let (flag, value) = (flag.canonical(), value.map(String::from));
        self.directives.push(Directive { flag, value, span: start..value_span.end, value_span });
    }
}

/// Splits part of a line as sbatch does: quotes group, a backslash protects, and a bare `#` ends the line.
pub fn directive_words(text: &str, part: Span) -> Vec<Word> {
    let mut words = Vec::new();
    let mut chars = text[part.clone()].char_indices().map(|(at, c)| (part.start + at, c)).peekable();
    loop {
        while chars.next_if(|(_, c)| c.is_ascii_whitespace()).is_some() {}
        let Some(&(start, _)) = chars.peek().filter(|(_, c)| *c != '#' && words.len() <= MAX_WORDS) else {
            return words;
        };
        let (mut word, mut quote) = (String::new(), None);
        while let Some((_, c)) = chars.next_if(|(_, c)| quote.is_some() || !(c.is_ascii_whitespace() || *c == '#')) {
            match c {
                '\\' => word.extend(chars.next().map(|(_, c)| c)),
                '"' | '\'' if quote.is_none() => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                _ => word.push(c),
            }
        }
        let end = chars.peek().map_or(part.end, |(at, _)| *at);
        words.push(Word { text: word, span: start..end, unmatched_quote: quote.is_some() });
    }
}
