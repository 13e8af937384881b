//! The commands of a script's body, as far as they can be known without running them. The reading is forgiving and
//! takes linear time: what it cannot follow is listed in [`Shell::slips`], and never stops it.

mod reader;
mod word;

use super::{Script, Span};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shell {
    /// Simple commands in the order in which they run: one inside `$(…)` comes before the command around it.
    pub commands: Vec<Command>,
    /// The variables that the script's own shell expands, in order of position.
    pub variables: Vec<Variable>,
    /// Here-documents and quoted strings of several lines, whose lines are text rather than commands. In order.
    pub texts: Vec<Span>,
    pub functions: Vec<String>,
    pub slips: Vec<Slip>,
    /// The commands are too many or too deeply nested, so the rest is unread and nothing can be said to be unclosed.
    pub cut_short: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    pub span: Span,
    /// The `NAME=value` words in front of it.
    pub assignments: Vec<Word>,
    /// The program and its arguments. The head of a loop is `for`, the name, `in` and the list.
    pub words: Vec<Word>,
    /// Each operator, such as `2>` or `<<`, with its target.
    pub redirects: Vec<(String, Word)>,
    /// It, or a block around it, ends in `&`.
    pub background: bool,
    /// Its output goes to the next command.
    pub piped: bool,
    /// It may not run: it is in an `if`, a `case` or a function, or follows `&&` or `||`.
    pub conditional: bool,
    pub in_loop: bool,
    pub in_function: bool,
    /// Inside `$(…)`, `<(…)` or backquotes.
    pub substituted: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// With quotes and backslashes removed, and expansions left as written.
    pub text: String,
    pub span: Span,
    /// It holds an expansion, so its value is not known.
    pub dynamic: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    /// Written like `${NAME:-default}`, which is safe if it is unset.
    pub guarded: bool,
}

/// Something that the shell would call a syntax error.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    /// What opens and is never closed, or closes what was never opened.
    pub span: Span,
    /// The closing text that is missing; empty if the span itself is too much.
    pub missing: String,
}

impl Shell {
    pub fn read(script: &Script) -> Self {
        reader::read(&script.text, script.body_start)
    }

    /// Whether a byte lies in one of [`Self::texts`].
    pub fn in_text(&self, offset: usize) -> bool {
        let after = self.texts.partition_point(|text| text.start <= offset);
        self.texts[..after].last().is_some_and(|text| offset < text.end)
    }

    pub fn variables_in(&self, span: &Span) -> &[Variable] {
        let from = |offset| self.variables.partition_point(|variable| variable.span.start < offset);
        &self.variables[from(span.start)..from(span.end)]
    }
}

impl Command {
    /// The program without its folder; empty for a bare assignment.
    pub fn name(&self) -> &str {
        self.words.first().map_or("", Word::file_name)
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }
}

impl Word {
    pub fn file_name(&self) -> &str {
        self.text.rsplit('/').next().unwrap_or("")
    }

    /// The two sides of `NAME=value`, `NAME+=value` or `NAME[index]=value`.
    pub fn assignment(&self) -> Option<(&str, &str)> {
        let (name, rest) = self.text.split_at(name_length(&self.text));
        let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
        let value = rest.strip_prefix('=').or_else(|| rest.strip_prefix("+="))?;
        name.starts_with(|c: char| !c.is_ascii_digit()).then_some((name, value))
    }
}

/// How much of the start of a text can be a variable's name.
pub fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
