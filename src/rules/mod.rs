//! Findings about a script, with their fixes: one rule per file.

mod finding;

pub use finding::{Finding, Fix, Severity};

use crate::cluster::{Run, User};
use crate::scheduler::{Scene, Submission};
use crate::script::Script;

/// What the rules look at.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub script: &'a Script,
    pub scene: &'a Scene,
    pub user: &'a User,
    pub submission: &'a Submission,
    /// Where the job lands on the empty cluster, if it can run at all.
    pub run: Option<&'a Run>,
}

/// Every finding, in the order of the script.
pub fn check(context: &Context) -> Vec<Finding> {
    let refusal = |fault: &crate::script::Fault| {
        Finding::new("bad-value", Severity::Error, fault.span.clone(), fault.message.clone())
    };
    context.submission.faults.iter().map(refusal).collect()
}

/// What a line does, in plain words; empty for a blank line. `line` is an index into [`Script::lines`].
pub fn explain(script: &Script, line: usize) -> String {
    let on_line = script.directives.iter().filter(|directive| script.line_at(directive.span.start) == line);
    on_line.map(|directive| format!("`{}`: {}. ", directive.flag, directive.flag.meaning())).collect()
}
