//! What a rule has to say, and the edits that mend it.

use crate::script::{Edit, Span};

/// One thing to know about a script. Text between backticks is a name, an option or a command.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The rule's stable name, such as `memory-without-unit`.
    pub code: &'static str,
    pub severity: Severity,
    pub span: Span,
    /// The consequence, in a sentence without its full stop.
    pub message: String,
    /// The cause or the remedy.
    pub hint: Option<String>,
    /// The likeliest first.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing; the job may well be right.
    Note,
    /// The job is accepted, but probably will not do what was meant.
    Warning,
    /// The job is refused, never starts or cannot work.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// Names the change, for a button.
    pub label: String,
    /// Made against the text that was checked; see [`crate::script::apply`].
    pub edits: Vec<Edit>,
    /// It takes a decision about resources, rather than spelling what the script already meant.
    pub changes_request: bool,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

impl Finding {
    pub fn new(code: &'static str, severity: Severity, span: Span, message: String) -> Self {
        Self { code, severity, span, message, hint: None, fixes: Vec::new() }
    }

    pub fn hint(&mut self, hint: &str) -> &mut Self {
        self.hint = Some(hint.into());
        self
    }

    /// Adds a fix that spells what the script already meant.
    pub fn fix(&mut self, label: &str, edits: Vec<Edit>) -> &mut Self {
        self.offer(label, edits, false)
    }

    /// Adds a fix that changes the request.
    pub fn change(&mut self, label: &str, edits: Vec<Edit>) -> &mut Self {
        self.offer(label, edits, true)
    }

    fn offer(&mut self, label: &str, edits: Vec<Edit>, changes_request: bool) -> &mut Self {
        if !edits.is_empty() {
            self.fixes.push(Fix { label: label.into(), edits, changes_request });
        }
        self
    }
}
