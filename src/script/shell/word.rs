//! Reads one shell word: its quotes, escapes and expansions.

use super::reader::{MAX_DEPTH, Reader};
use super::{Variable, Word, name_length};
use std::mem::replace;

impl Reader<'_> {
    pub fn word(&mut self) -> Word {
        let (start, mut word) = (self.at, Word::default());
        while let Some(byte) = self.peek(0) {
            let from = self.at;
            match byte {
                b'<' | b'>' if self.peek(1) == Some(b'(') => self.expansion(&mut word),
                // An array, or an extended pattern such as `!(*.log)`.
                b'(' if from > start && self.text[..from].ends_with(['=', '!', '@', '*', '+', '?']) => {
                    self.at += 1;
                    self.enclosed(from, b')', false);
                    word.text += &self.text[from..self.at];
                }
                b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>' => break,
                b'`' if self.in_backquotes => break,
                _ => self.piece(&mut word, false),
            }
        }
        Word { span: start..self.at, ..word }
    }

    /// Reads one character, escape, quoted string or expansion.
    pub fn piece(&mut self, word: &mut Word, quoted: bool) {
        match (self.peek(0), self.peek(1)) {
            (Some(b'\\'), _) if self.eat("\\\n") || self.eat("\\\r\n") => {}
            (Some(b'\\'), Some(next)) => {
                self.at += usize::from(!quoted || b"$`\"\\".contains(&next));
                self.character(word);
            }
            (Some(b'\'' | b'"'), _) | (Some(b'$'), Some(b'\'')) if !quoted => self.quotation(word),
            (Some(b'$' | b'`'), _) => self.expansion(word),
            _ => self.character(word),
        }
    }

    fn character(&mut self, word: &mut Word) {
        if let Some(character) = self.text[self.at..].chars().next() {
            word.text.push(character);
            self.at += character.len_utf8();
        }
    }

    fn quotation(&mut self, word: &mut Word) {
        let (start, escapes) = (self.at, self.eat("$"));
        let mark = if self.peek(0) == Some(b'"') { "\"" } else { "'" };
        self.at += 1;
        while !self.eat(mark) {
            match self.peek(0) {
                None => return self.slip(start..start + 1, mark),
                Some(_) if mark == "\"" => self.piece(word, true),
                Some(byte) => {
                    self.at += usize::from(escapes && byte == b'\\');
                    self.character(word);
                }
            }
        }
        if self.text[start..self.at].contains('\n') {
            let texts = &mut self.shell.texts;
            texts.truncate(texts.partition_point(|text| text.start < start));
            if texts.last().is_none_or(|text| text.end <= start) {
                texts.push(start..self.at);
            }
        }
    }

    fn expansion(&mut self, word: &mut Word) {
        let start = self.at;
        if self.depth == MAX_DEPTH {
            return self.give_up();
        }
        self.depth += 1;
        if self.eat("$((") {
            self.at -= 1;
            self.enclosed(start, b')', true);
        } else if self.eat("$(") || self.eat("<(") || self.eat(">(") || self.eat("`") {
            let backquoted = self.at == start + 1;
            let outer = replace(&mut self.in_backquotes, backquoted);
            if !self.commands(if backquoted { b'`' } else { b')' }) {
                self.slip(start..start + 1, if backquoted { "`" } else { ")" });
            }
            self.in_backquotes = outer;
        } else if self.eat("${") {
            let _ = self.eat("#") || self.eat("!");
            let index = self.shell.variables.len();
            self.variable(start);
            let rest = &self.text[self.at..];
            let guarded = rest.strip_prefix(':').unwrap_or(rest).starts_with(['-', '=', '+', '?']);
            let named = self.shell.variables.len() > index;
            self.enclosed(start, b'}', false);
            if named {
                (self.shell.variables[index].span.end, self.shell.variables[index].guarded) = (self.at, guarded);
            }
        } else {
            self.at += 1;
            self.variable(start);
        }
        self.depth -= 1;
        word.dynamic |= self.at > start + 1;
        word.text += &self.text[start..self.at];
    }

    fn variable(&mut self, start: usize) {
        let rest = &self.text[self.at..];
        let special = rest.starts_with(|c: char| c.is_ascii_digit() || "?@*#$!".contains(c));
        let name = &rest[..if special { 1 } else { name_length(rest) }];
        self.at += name.len();
        if !name.is_empty() {
            self.shell.variables.push(Variable { name: name.into(), span: start..self.at, guarded: false });
        }
    }

    /// Passes what lies before the `)` or `}` that closes what opened at `start`. In arithmetic, names are variables.
    pub fn enclosed(&mut self, start: usize, closer: u8, arithmetic: bool) {
        let mut open = 1usize;
        while let Some(byte) = self.peek(0) {
            match byte {
                b'#' if closer == b')' && !arithmetic && self.text[..self.at].ends_with([' ', '\t', '\n', '(']) => {
                    self.at = self.line_end();
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' if arithmetic => self.variable(self.at),
                // Inside double quotes, the apostrophe in `${name:-it's}` stands for itself.
                b'\'' if closer == b'}' && self.text[..self.at].ends_with(|c: char| c.is_ascii_alphabetic()) => {
                    self.at += 1
                }
                _ => self.piece(&mut Word::default(), false),
            }
            open = open + usize::from(byte == b'(' && closer == b')') - usize::from(byte == closer);
            if open == 0 {
                return;
            }
        }
        self.slip(start..start + 1, if closer == b')' { ")" } else { "}" });
    }
}
