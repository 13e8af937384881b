//! The form as plain data: a shell draws it without knowing what any field means.

use crate::script::Span;

/// One topic of the form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub id: &'static str,
    pub title: &'static str,
    /// The step does not apply to this job, so it starts folded, showing only `summary`. It may still hold fields.
    pub folded: bool,
    /// The answers in a few words.
    pub summary: String,
    pub fields: Vec<Field>,
}

/// One question. Backticks in `hint` and `echo` mark code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    /// Stable and unique in the form; [`super::answer`] takes it.
    pub id: String,
    pub question: String,
    /// The Slurm option, for small type; may be empty.
    pub flag: String,
    pub hint: String,
    pub control: Control,
    /// Read from the script, and spelt as [`super::answer`] takes it.
    pub value: String,
    /// What an empty field means.
    pub placeholder: String,
    /// What there is to choose from. Beside a text or a number these are suggestions.
    pub choices: Vec<Choice>,
    /// What Slurm will get, in words; may be empty.
    pub echo: String,
    pub origin: Origin,
    /// A rare option, which sits under "More".
    pub more: bool,
    /// The parts of the script that it stands for.
    pub spans: Vec<Span>,
    pub part: Option<Part>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Control {
    /// One of `choices`, each shown with its `about`.
    Cards,
    /// One of `choices`, as a menu or a row of buttons.
    Choice,
    /// A whole number, sent as typed.
    Number,
    #[default]
    Text,
    /// Text of several lines.
    Lines,
    /// `"yes"` or `""`.
    Toggle,
    /// Any of `choices`, their values joined by commas.
    Multi,
    /// No input: only `question`, `hint` and `echo`.
    Note,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
    /// One line more; may be empty.
    pub about: String,
}

/// Who chose a field's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// It is never worked out from other answers.
    #[default]
    Asked,
    /// Worked out from other answers, and kept in step with them.
    Derived,
    /// The user overrode it. An empty answer hands it back.
    Pinned,
}

/// What a field lights up in the placement picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Nodes,
    Tasks,
    Cpus,
    Gpus,
    Memory,
}

/// What an answer leads to. Store all three.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub text: String,
    /// The little that the text cannot hold: overridden fields, and the way through "not sure".
    pub pins: Vec<String>,
    pub user: crate::cluster::User,
}

/// A script as it leaves, and what to do with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Export {
    pub file_name: String,
    /// With LF line ends and no byte-order mark.
    pub text: String,
    /// The job is a session: there is no file to submit, and `commands` are the result.
    pub interactive: bool,
    pub commands: Vec<Command>,
}

/// One thing to type in a terminal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    /// What it does, and where to type it.
    pub about: String,
    pub line: String,
}
