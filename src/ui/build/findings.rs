//! Findings, each with its fixes and a way to its line and its question. The core chose the words and the edits.

use super::Board;
use super::spotlight::{Target, belongs};
use crate::rules::{Finding, Severity};
use crate::script::{self, Script};
use crate::ui::state::app;
use crate::ui::view::{El, el, nothing};
use crate::ui::widgets::{Tone, button, link, sentence};
use crate::units::words::{self, count, thousands};

pub const MOST_SHOWN: usize = 40;

pub fn tone(severity: Severity) -> Tone {
    [Tone::Note, Tone::Warning, Tone::Error][severity as usize]
}

pub fn card(finding: &Finding, script: &Script, board: Board) -> El {
    let kind = el("div.row").add("strong", ["Note", "Warning", "Error"][finding.severity as usize]);
    el("div.finding")
        .class(finding.severity.name(), true)
        .attr("data-code", finding.code)
        .key(&finding.message)
        .child(ways(kind, finding, script, board))
        .child(sentence("p", &finding.message))
        .child(sentence("p.hint", finding.hint.as_deref().unwrap_or_default()))
        .maybe((!finding.fixes.is_empty()).then(|| fixes(finding)))
}

/// A row with a button for each fix.
pub fn fixes(finding: &Finding) -> El {
    let mut row = el("div.row");
    for fix in &finding.fixes {
        let fix = fix.clone();
        row.push(button("small", &fix.label).key(&fix.label).on_click(move || {
            app().edit_and_say(script::apply(&app().draft.peek().script, &fix.edits), &format!("Done: {}", fix.label));
        }));
    }
    row
}

/// Adds links to the finding's line and, if one asks about it, to its question.
pub fn ways(row: El, finding: &Finding, script: &Script, board: Board) -> El {
    let (at, line) = (finding.span.start, script.line_at(finding.span.start));
    let to_line = link(&format!("Line {}", thousands(line as u64 + 1))).on_click(move || board.editor.go_to(at, board));
    let field = board.form.find(&|field| belongs(field, &Target::Line(line))).map(|(_, field)| field.id);
    row.child(to_line).maybe(field.map(|id| link("Question").on_click(move || board.form.go_to(&id, board))))
}

/// Every finding in one place, the gravest first. It stands in for the margin where there is no room for one, or where
/// the margin cannot show them all.
pub fn list(board: Board) -> El {
    let report = app().report.get();
    if report.findings.is_empty() {
        return nothing();
    }
    let of = |severity| report.findings.iter().filter(move |finding| finding.severity == severity);
    let mut list = el("div.findings.stack.tight").add("h3", &tally(&report.findings));
    for finding in [Severity::Error, Severity::Warning, Severity::Note].into_iter().flat_map(of).take(MOST_SHOWN) {
        list.push(card(finding, &report.script, board));
    }
    let cut = report.findings.len() > MOST_SHOWN;
    list.class("needed", cut || board.editor.is_paged())
        .add("p.hint", if cut { "Fix these to see the rest." } else { "" })
}

/// `1 error and 2 notes`.
pub fn tally(findings: &[Finding]) -> String {
    let mut parts = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let found = findings.iter().filter(|finding| finding.severity == severity).count();
        if found > 0 {
            parts.push(count(found as u64, severity.name()));
        }
    }
    words::list(&parts, "and")
}

/// The first of the gravest.
pub fn gravest(findings: &[Finding]) -> Option<&Finding> {
    findings.iter().rev().max_by_key(|finding| finding.severity)
}
