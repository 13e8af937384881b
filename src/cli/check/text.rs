//! A report for people: findings as a compiler shows them, then the verdict and what follows from it.

use super::Checked;
use super::screen::Screen;
use crate::report::{EndingKind, Report, SCHEDULER_CODES, Status};
use crate::rules::{Finding, Severity};
use crate::script;
use crate::suggest::Offer;
use crate::units::words::{count, list};
use clap::builder::styling::{AnsiColor, Style};

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const BLUE: Style = AnsiColor::Blue.on_default().bold();

/// Where the text beside a label starts.
const COLUMN: usize = 14;
/// How much of a long line is shown on each side of a finding's start.
const CONTEXT: usize = 80;
const MAX_FINDINGS: usize = 100;
const MAX_CHANGED_LINES: usize = 6;

pub fn report(checked: &Checked) -> String {
    let Checked { loaded, report, prospect, ending, remedy, .. } = checked;
    let (verdict, mut screen) = (&report.verdict, Screen::new());
    report.findings.iter().take(MAX_FINDINGS).for_each(|it| finding(&mut screen, checked, it));

    let style = [GREEN, BLUE, RED, RED][verdict.status as usize];
    screen.paragraph(0, style, prospect.headline.as_ref().unwrap_or(&verdict.headline));
    section(&mut screen, "Request", std::slice::from_ref(&report.summary));
    section(&mut screen, "Why", &verdict.why);
    quote(&mut screen, "Slurm says", verdict.slurm.as_deref().unwrap_or(""));
    let misfits: Vec<String> = report.misfits.iter().map(|it| format!("{}: {}", it.nodes, it.lack)).collect();
    section(&mut screen, "Nodes", &misfits);
    section(&mut screen, "Forecast", &prospect.notes);
    let title = if verdict.status == Status::Waits { "Start sooner" } else { "Make it fit" };
    offers(&mut screen, title, report, &prospect.offers);
    section(&mut screen, "Placement", &placement(report));
    section(&mut screen, "Defaults", &report.defaults.iter().map(|note| note.text.clone()).collect::<Vec<_>>());
    section(&mut screen, "Preemption", &[&report.preemption, prospect.preemption.as_slice()].concat());
    if let Some(cost) = report.cost.as_ref().filter(|_| verdict.status.will_run()) {
        let figures: Vec<String> = cost.figures.iter().map(|(amount, unit)| format!("{amount} {unit}")).collect();
        section(&mut screen, "Cost", &[&[figures.join(", ")], &cost.notes[..]].concat());
    }
    if let Some(ending) = ending {
        label(&mut screen, "Ending");
        screen.paragraph(COLUMN, if ending.kind == EndingKind::Completed { GREEN } else { RED }, &ending.headline);
        section(&mut screen, "", &ending.why);
        quote(&mut screen, "", &ending.slurm);
        offers(&mut screen, "Remedy", report, remedy.as_slice());
    }
    let basis = [&prospect.basis].into_iter().chain(&loaded.age).chain(&report.assumptions);
    let notes = loaded.notes.iter().filter(|note| !report.assumptions.contains(note));
    styled_section(&mut screen, "Assumed", FAINT, &basis.chain(notes).cloned().collect::<Vec<_>>());
    screen.end_line();
    screen.put(BOLD, &tally(&report.findings)).end_line();
    screen.text
}

/// Slurm's own lines are not wrapped, so that they can be searched for.
fn quote(screen: &mut Screen, mut title: &str, text: &str) {
    for line in text.lines() {
        label(screen, std::mem::take(&mut title));
        screen.put(PLAIN, line).end_line();
    }
}

fn label(screen: &mut Screen, title: &str) {
    screen.put(BOLD, &format!("{title:>width$}", width = COLUMN - 2)).put(PLAIN, "  ");
}

fn section(screen: &mut Screen, title: &str, paragraphs: &[String]) {
    styled_section(screen, title, PLAIN, paragraphs);
}

fn styled_section(screen: &mut Screen, mut title: &str, style: Style, paragraphs: &[String]) {
    for paragraph in paragraphs.iter().filter(|paragraph| !paragraph.is_empty()) {
        label(screen, std::mem::take(&mut title));
        screen.paragraph(COLUMN, style, paragraph);
    }
}

fn placement(report: &Report) -> Vec<String> {
    let Some(placement) = &report.placement else { return Vec::new() };
    let mut lines = vec![placement.sentence.clone()];
    lines.extend(placement.nodes.iter().map(|node| format!("{} ({}): {}", node.hosts, node.hardware, node.sentence)));
    lines.extend((placement.hidden > 0).then(|| format!("And {}.", count(placement.hidden, "other node"))));
    lines
}

fn offers(screen: &mut Screen, mut title: &str, report: &Report, offers: &[Offer]) {
    for offer in offers {
        label(screen, std::mem::take(&mut title));
        screen.paragraph(COLUMN, BOLD, &format!("{}. {}.", offer.label, offer.gain));
        section(screen, "", &[format!("{} {}", offer.price, offer.elsewhere).trim().into()]);
        changed_lines(screen, &" ".repeat(COLUMN + 2), &report.script.text, &offer.script);
    }
}

/// The lines that only one of the texts has.
fn changed_lines(screen: &mut Screen, indent: &str, old: &str, new: &str) {
    for (sign, colour, text, other) in [('-', AnsiColor::Red, old, new), ('+', AnsiColor::Green, new, old)] {
        let kept: std::collections::HashSet<&str> = other.lines().collect();
        for line in text.lines().filter(|line| !kept.contains(line) && !line.is_empty()).take(MAX_CHANGED_LINES) {
            let line: String = line.trim_start_matches('\u{feff}').chars().take(2 * CONTEXT).collect();
            screen.put(PLAIN, indent).put(colour.on_default(), &format!("{sign} {line}")).end_line();
        }
    }
}

fn finding(screen: &mut Screen, checked: &Checked, finding: &Finding) {
    let (script, style) = (&checked.report.script, [BLUE, YELLOW, RED][finding.severity as usize]);
    let title = format!("{}[{}]", finding.severity.name(), finding.code);
    screen.put(style, &title).put(BOLD, &format!(": {}", finding.message)).end_line();

    let number = script.line_at(finding.span.start) + 1;
    let line = script.lines.get(number - 1).map_or(0..0, |line| line.span.clone());
    let part = |from: usize, to: usize| script.text.get(from..to).unwrap_or("");
    let (start, end) = (finding.span.start.clamp(line.start, line.end), finding.span.end.clamp(line.start, line.end));
    let (column, gutter) = (part(line.start, start).chars().count(), " ".repeat(number.to_string().len()));
    let place = format!("{}:{number}:{}", checked.path.display(), column + 1);
    screen.put(BLUE, &format!("{gutter}--> ")).put(PLAIN, &place).end_line();
    if !line.is_empty() {
        let skipped = column.saturating_sub(CONTEXT);
        let shown: String = part(line.start, line.end).chars().skip(skipped).take(2 * CONTEXT).collect();
        let marks = "^".repeat(part(start, end).chars().count().clamp(1, CONTEXT));
        screen.put(BLUE, &format!("{number} | ")).put(PLAIN, &shown).end_line();
        screen.put(BLUE, &format!("{gutter} | {}", " ".repeat(column - skipped))).put(style, &marks).end_line();
    }
    let note = |screen: &mut Screen, text: &str| {
        screen.put(BLUE, &format!("{gutter} = ")).paragraph(gutter.len() + 3, PLAIN, text);
    };
    // The verdict below says the same as the scheduler's own findings.
    let is_repeat =
        |hint: &String| SCHEDULER_CODES.contains(&finding.code) && checked.report.verdict.why.contains(hint);
    finding.hint.iter().filter(|hint| !is_repeat(hint)).for_each(|hint| note(screen, hint));
    for fix in &finding.fixes {
        note(screen, &format!("fix: {}", fix.label));
        changed_lines(screen, &format!("{gutter}   "), &script.text, &script::apply(&script.text, &fix.edits));
    }
    screen.end_line();
}

fn tally(findings: &[Finding]) -> String {
    let of = |severity: Severity| {
        let found = findings.iter().filter(|finding| finding.severity == severity).count();
        (found > 0).then(|| count(found as u64, severity.name()))
    };
    let counts: Vec<String> = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(of).collect();
    match findings.len() {
        0 => "No findings.".into(),
        1..=MAX_FINDINGS => format!("{}.", list(&counts, "and")),
        _ => format!("{}; the first {MAX_FINDINGS} are shown.", list(&counts, "and")),
    }
}
