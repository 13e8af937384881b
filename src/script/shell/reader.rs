//! Splits shell text into commands, following its operators, blocks and here-documents.

use super::{Command, Shell, Slip, Span, Word};
use std::mem::take;

/// Blocks, or expansions, nested deeper than this end the reading.
pub(super) const MAX_DEPTH: usize = 16;
/// So do more words and operators than this.
const MAX_TOKENS: usize = 100_000;

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub at: usize,
    pub shell: Shell,
    pub depth: usize,
    pub in_backquotes: bool,
    tokens: usize,
    blocks: Vec<Block>,
    /// The here-documents that start on the next line: their end marks, and whether `<<-` lets tabs precede those.
    awaited: Vec<(Word, bool)>,
}

struct Block {
    opener: Span,
    closer: &'static str,
    /// The state of the enclosing list, to return to.
    outer: List,
}

/// Where the reader is in a list of commands.
#[derive(Clone, Copy, Default)]
struct List {
    /// The first command that a `&` would send to the background.
    start: usize,
    after_and_or: bool,
    /// The next words are the pattern of a `case` branch.
    pattern: bool,
    /// The next block is the body of a function.
    function_follows: bool,
    conditional: bool,
    in_loop: bool,
    in_function: bool,
}

pub(super) fn read(text: &str, at: usize) -> Shell {
    let (shell, blocks, awaited) = Default::default();
    let mut reader = Reader { text, at, shell, depth: 0, in_backquotes: false, tokens: 0, blocks, awaited };
    reader.commands(0);
    reader.shell
}

impl Reader<'_> {
    pub fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub fn slip(&mut self, span: Span, missing: &str) {
        if !self.shell.cut_short {
            self.shell.slips.push(Slip { span, missing: missing.into() });
        }
    }

    pub fn give_up(&mut self) {
        (self.at, self.shell.cut_short) = (self.text.len(), true);
    }

    pub fn line_end(&self) -> usize {
        self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length)
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\r") || self.eat("\\\n") || self.eat("\\\r\n") {}
    }

    /// Reads commands up to the byte `end`, or to the end of the text if that is 0. Tells whether `end` was found.
    pub fn commands(&mut self, end: u8) -> bool {
        let (floor, mut command) = (self.blocks.len(), Command::default());
        let mut list = List { start: self.shell.commands.len(), ..List::default() };
        let mut continues = false;
        let found = loop {
            self.skip_blanks();
            let (start, testing) =
                (self.at, command.name() == "[[" && command.words.last().is_some_and(is_not_test_end));
            let Some(byte) = self.peek(0) else { break false };
            self.tokens += usize::from(!matches!(byte, b'\n' | b'#'));
            match byte {
                _ if self.tokens > MAX_TOKENS => self.give_up(),
                _ if byte == end && self.blocks.len() == floor && !testing => {
                    break self.eat(if end == b')' { ")" } else { "`" });
                }
                b'`' if self.in_backquotes => break false,
                b'#' => self.at = self.line_end(),
                b'\n' if command.name() == "case" && command.words.len() == 2 => self.at += 1,
                b'(' | b')' | b'<' | b'>' | b'&' | b'|' if testing => self.at += 1,
                b'(' | b'|' | b')' if list.pattern => (self.at, list.pattern) = (start + 1, byte != b')'),
                b'<' | b'>' if self.peek(1) != Some(b'(') => self.redirect(&mut command, start),
                b'&' if self.peek(1) == Some(b'>') => self.redirect(&mut command, start),
                b'\n' | b';' | b'&' | b'|' => {
                    let empty = command.span.is_empty();
                    let and_or = self.eat("&&") || self.eat("||");
                    command.piped = !and_or && (self.eat("|&") || self.eat("|"));
                    continues = and_or || command.piped || (continues && empty && byte == b'\n');
                    self.finish(&mut command, list);
                    if self.eat(";;&") || self.eat(";;") || self.eat(";&") {
                        list.pattern = self.blocks.last().is_some_and(|block| block.closer == "esac");
                    } else if self.at == start {
                        self.at += 1;
                    }
                    if byte == b'\n' {
                        self.here_documents();
                    } else if byte == b'&' && !and_or {
                        self.shell.commands[list.start..].iter_mut().for_each(|command| command.background = true);
                    }
                    list.after_and_or = continues && (and_or || list.after_and_or);
                    list.start = if continues { list.start } else { self.shell.commands.len() };
                }
                b'(' => self.parenthesis(&mut command, &mut list),
                b')' => {
                    self.at += 1;
                    self.finish(&mut command, list);
                    self.close(start..self.at, floor, &mut list);
                    continues = false;
                }
                _ => {
                    let word = self.word();
                    continues = false;
                    if matches!(self.peek(0), Some(b'<' | b'>')) && word.text.bytes().all(|byte| byte.is_ascii_digit())
                    {
                        self.redirect(&mut command, start);
                    } else if !self.keyword(&word, &mut command, floor, &mut list) {
                        extend(&mut command, &word.span);
                        let assigns = command.words.is_empty() && word.assignment().is_some();
                        if assigns { &mut command.assignments } else { &mut command.words }.push(word);
                    }
                }
            }
        };
        self.finish(&mut command, list);
        for block in self.blocks.split_off(floor) {
            self.slip(block.opener, block.closer);
        }
        found
    }

    fn finish(&mut self, command: &mut Command, list: List) {
        let mut command = take(command);
        if !command.span.is_empty() {
            (command.in_loop, command.in_function) = (list.in_loop, list.in_function);
            command.conditional = list.conditional || list.after_and_or;
            command.substituted = self.depth > 0;
            self.shell.commands.push(command);
        }
    }

    /// Arithmetic, the `()` of a function, or a subshell.
    fn parenthesis(&mut self, command: &mut Command, list: &mut List) {
        let start = self.at;
        if self.peek(1) == Some(b'(') {
            self.at += 1;
            self.enclosed(start, b')', true);
            return extend(command, &(start..self.at));
        }
        self.at += 1;
        self.skip_blanks();
        if self.eat(")") {
            self.shell.functions.extend(take(command).words.pop().map(|word| word.text));
            list.function_follows = true;
        } else if command.span.is_empty() {
            self.open(start..start + 1, ")", list);
        } else {
            self.slip(start..start + 1, "");
            self.enclosed(start, b')', false);
        }
    }

    /// Acts on a reserved word. Tells whether the word is used up.
    fn keyword(&mut self, word: &Word, command: &mut Command, floor: usize, list: &mut List) -> bool {
        let span = word.span.clone();
        match (&self.text[span.clone()], command.name(), command.words.len()) {
            ("in", "case", 2) => {
                self.finish(command, *list);
                list.pattern = true;
            }
            ("do", "for", 1) => self.finish(command, *list),
            _ if !command.span.is_empty() => return false,
            ("esac", ..) => self.close(span, floor, list),
            _ if list.pattern => {}
            ("fi" | "done" | "}", ..) => self.close(span, floor, list),
            ("then" | "elif" | "else" | "do" | "!", ..) => list.start = self.shell.commands.len(),
            ("if", ..) => self.open(span, "fi", list),
            ("while" | "until", ..) => self.open(span, "done", list),
            ("{", ..) => self.open(span, "}", list),
            (opener @ ("for" | "select" | "case"), ..) => {
                self.open(span, if opener == "case" { "esac" } else { "done" }, list);
                return false;
            }
            ("time", ..) => {
                self.skip_blanks();
                let rest = &self.text[self.at..];
                return ["(", "{", "for ", "while ", "if "].iter().any(|block| rest.starts_with(block));
            }
            ("function", ..) => {
                self.skip_blanks();
                let name = self.word().text;
                self.shell.functions.push(name);
                list.function_follows = true;
            }
            _ => return false,
        }
        true
    }

    fn open(&mut self, opener: Span, closer: &'static str, list: &mut List) {
        if self.blocks.len() == MAX_DEPTH {
            return self.give_up();
        }
        let function = take(&mut list.function_follows);
        self.blocks.push(Block { opener, closer, outer: *list });
        list.conditional |= function || take(&mut list.after_and_or) || matches!(closer, "fi" | "esac");
        list.in_loop |= closer == "done";
        list.in_function |= function;
        list.start = self.shell.commands.len();
    }

    fn close(&mut self, closer: Span, floor: usize, list: &mut List) {
        let text = &self.text[closer.clone()];
        let Some(index) = self.blocks[floor..].iter().rposition(|block| block.closer == text) else {
            return self.slip(closer, "");
        };
        let mut closed = self.blocks.split_off(floor + index).into_iter();
        *list = closed.next().map_or(*list, |block| block.outer);
        closed.for_each(|block| self.slip(block.opener, block.closer));
    }

    fn redirect(&mut self, command: &mut Command, start: usize) {
        let operators = ["<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">"];
        let operator = operators.into_iter().find(|operator| self.eat(operator));
        let written = self.text[start..self.at].into();
        self.skip_blanks();
        let target = self.word();
        if target.span.is_empty() {
            self.slip(start..self.at, "");
        } else if let Some(operator @ ("<<" | "<<-")) = operator {
            self.awaited.push((target.clone(), operator == "<<-"));
        }
        extend(command, &(start..self.at));
        command.redirects.push((written, target));
    }

    fn here_documents(&mut self) {
        for (mark, tabs) in take(&mut self.awaited) {
            let (whole, start, mut closed) = (self.text, self.at, false);
            let mut end = start;
            for line in whole[start..].split_inclusive('\n') {
                end += line.len();
                let line = line.trim_end_matches(['\n', '\r']);
                closed = mark.text == if tabs { line.trim_start_matches('\t') } else { line };
                if closed {
                    break;
                }
            }
            self.shell.texts.push(start..end);
            if mark.span.len() == mark.text.len() {
                self.text = &whole[..end];
                while self.at < end {
                    self.piece(&mut Word::default(), true);
                }
            }
            (self.text, self.at) = (whole, end);
            if !closed {
                self.slip(mark.span, &mark.text);
            }
        }
    }
}

fn is_not_test_end(word: &Word) -> bool {
    word.text != "]]"
}

fn extend(command: &mut Command, part: &Span) {
    command.span = if command.span.is_empty() { part.start } else { command.span.start }..part.end;
}
