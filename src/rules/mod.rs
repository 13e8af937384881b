//! Findings about a script, with their fixes. Each rule has a file, whose opening comment is its entry in
//! `docs/rules.md`. A rule takes time in proportion to the script, as all of them run on every keystroke.

mod call;
mod explain;
mod facts;
mod finding;
mod habits;
mod header;
mod launch;
mod log_name;
mod names;
mod out;
mod request;
mod site;
mod values;
mod vet;

pub use explain::explain;
pub use finding::{Finding, Fix, Severity};
pub use launch::{Launch, launch};
pub use names::known_names;

use crate::cluster::{Run, User};
use crate::scheduler::{Scene, Submission};
use crate::script::{Script, shell::Shell};
use crate::units::sort_by_key;
use facts::Facts;
use out::Out;

/// What every rule's file starts from.
mod prelude {
    pub(super) use super::Severity::{self, Error, Note, Warning};
    pub(super) use super::call::{Call, Launcher, listed};
    pub(super) use super::facts::{Facts, GPU_FLAGS, LOG_FLAGS, MEMORY_FLAGS, has_variable, insert, replace};
    pub(super) use super::out::{Done, Out, warning_if};
    pub(super) use crate::script::{Directive, Edit, FaultKind, Flag, LineKind, Memory, Span};
    pub(super) use crate::units::words::{closest, count};
    pub(super) use crate::units::{Mib, Minutes, Version, digits};
}

/// A code and its check. Rules run in the order of their tables, and an error claims its text from later rules.
type Rule = (&'static str, fn(&Facts, &mut Out) -> out::Done);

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

/// Every finding, in the order of the script. A fix that would add an error is not offered.
pub fn check(context: &Context) -> Vec<Finding> {
    let mut findings = run_rules(context);
    vet::drop_harmful_fixes(context, &mut findings);
    sort_by_key(&mut findings, |finding| (finding.span.start as i64, 0));
    findings
}

/// The code of every rule.
pub fn codes() -> impl Iterator<Item = &'static str> {
    [header::RULES, site::RULES, values::RULES, habits::RULES, request::RULES].into_iter().flatten().map(|rule| rule.0)
}

fn run_rules(context: &Context) -> Vec<Finding> {
    let shell = if facts::is_shell(context.script) { Shell::read(context.script) } else { Shell::default() };
    // Half of the commands would mislead, as what they seem to lack may come later.
    let shell = if shell.cut_short { Shell { cut_short: true, ..Shell::default() } } else { shell };
    let (job, mut out) = (Facts::new(context, &shell), Out::default());
    // While an option is unreadable, the request is not the one that was meant, so it is not held against the commands.
    let request = if job.is_readable() { request::RULES } else { &[] };
    for group in [header::RULES, site::RULES, values::RULES, habits::RULES, request] {
        for (code, rule) in group {
            out.begin(code);
            rule(&job, &mut out);
        }
    }
    out.findings
}
