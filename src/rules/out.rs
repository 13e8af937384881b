//! Collects findings: one error for each stretch of text, and only a few findings from each rule.

use super::{Finding, Severity};
use crate::script::Span;

/// The most findings that one rule reports.
pub const MAX_SHOWN: usize = 10;
/// The most that one rule may try to report, which bounds its work.
const MAX_TRIED: usize = 30;

/// A rule returns early with `?`, when it does not apply or has said enough.
pub type Done = Option<()>;

#[derive(Default)]
pub struct Out {
    pub findings: Vec<Finding>,
    code: &'static str,
    shown: usize,
    tried: usize,
    /// Takes the hint and fixes of a finding that is not shown.
    discarded: Option<Finding>,
}

impl Out {
    pub fn begin(&mut self, code: &'static str) {
        (self.code, self.shown, self.tried) = (code, 0, 0);
    }

    /// Reports a finding, unless an earlier error already explains that text. `None` tells the rule to stop.
    pub fn add(&mut self, severity: Severity, span: &Span, message: &str) -> Option<&mut Finding> {
        self.tried += 1;
        if self.shown == MAX_SHOWN {
            self.findings.last_mut()?.message += " (and more like it further down)";
        }
        if self.shown == MAX_SHOWN || self.tried > MAX_TRIED {
            return None;
        }
        let finding = Finding::new(self.code, severity, span.clone(), message.into());
        if self.explains(span) {
            return Some(self.discarded.insert(finding));
        }
        self.shown += 1;
        self.findings.push(finding);
        self.findings.last_mut()
    }

    pub fn explains(&self, span: &Span) -> bool {
        let overlaps = |other: &Span| other.start < span.end && span.start < other.end;
        self.findings.iter().any(|finding| finding.severity == Severity::Error && overlaps(&finding.span))
    }

    pub fn has(&self, code: &str) -> bool {
        self.findings.iter().any(|finding| finding.code == code)
    }
}

/// A warning where the evidence is strong, and otherwise a note.
pub fn warning_if(sure: bool) -> Severity {
    if sure { Severity::Warning } else { Severity::Note }
}
