//! The verdict, which stays in view: what the cluster will do with the script, why, and what would help.

use super::{Board, Pane, findings};
use crate::cluster::Origin;
use crate::report::{Report, Status};
use crate::rules::Severity;
use crate::ui::queue;
use crate::ui::state::app;
use crate::ui::view::{Derived, El, Var, component, dom, effect, el, live};
use crate::ui::widgets::{Icon, bare_button, bullets, icon, link, prose, sentence};
use crate::units::words::count;
use gloo::timers::callback::Timeout;
use std::cell::Cell;

/// The verdict is read out once typing has paused for this long.
const SETTLE_MS: u32 = 1200;

pub fn card(board: Board) -> El {
    let (spoken, assumptions) = (announcement(), Var::new(false));
    live(move || {
        let report = app().report.get();
        let status = report.verdict.status;
        let picture = [Icon::CHECK, Icon::CLOCK, Icon::WARNING, Icon::CLOSE][status as usize];
        let words = el("div")
            .child(el("h2").id("verdict").child(component(queue::headline)))
            .child(sentence("p.summary", &report.summary));
        let head = el("div.verdict-head").child(el("span.seal").child(icon(picture))).child(words).child(marks(
            &report,
            board,
            assumptions,
        ));
        el("section.card.verdict")
            .id("verdict-card")
            .class(status.name(), true)
            .label("Verdict")
            .child(head)
            .child(details(&report, board, *assumptions.get()))
            .child(live(move || el("p.unseen").id("announcement").attr("role", "status").text(&spoken.get())))
    })
}

/// What a screen reader hears: the verdict and the number of problems, only when they have changed and then settled.
fn announcement() -> Var<String> {
    let latest = Derived::distinct(|| {
        let report = app().report.get();
        format!("{}. {}", report.verdict.headline.replace('`', ""), findings::tally(&report.findings))
    });
    let (spoken, timer) = (Var::new(String::clone(&latest.peek())), Cell::new(None));
    let typed = Var::new(());
    dom::on_window("input", Box::new(move |_| typed.set(())));
    effect(move || {
        let (words, _) = (latest.get(), typed.get());
        timer.set(Some(Timeout::new(SETTLE_MS, move || spoken.change(String::clone(&words)))));
    });
    spoken
}

/// How many problems the script has, and what the verdict rests on.
fn marks(report: &Report, board: Board, assumptions: Var<bool>) -> El {
    let tally = findings::gravest(&report.findings).map(|gravest| {
        let (tone, at) = (findings::tone(gravest.severity), gravest.span.start);
        let tally = bare_button("button.badge").class(tone.class(), true).attr("title", "Show in the script");
        tally
            .child(tone.icon())
            .text(&findings::tally(&report.findings))
            .on_click(move || board.editor.go_to(at, board))
    });
    let queue = match &app().scene.get().queue().origin {
        Origin::Empty => "an empty cluster".into(),
        Origin::Practice { load, .. } => format!("a {} practice queue", load.name()),
        Origin::Captured { .. } if app().draft.get().lesson.is_some() => "the lesson's queue".into(),
        Origin::Captured { .. } => format!("the real queue {}", crate::ui::share::live::age()),
    };
    let show_queue = move || {
        board.pane.set(Pane::Preview);
        _ = dom::by_id("preview-1").map(|tab| tab.click());
        dom::focus("preview-1");
    };
    let assumed = (!report.assumptions.is_empty()).then(|| {
        let (label, shown) = (count(report.assumptions.len() as u64, "assumed fact"), *assumptions.get());
        el("span")
            .text(", with ")
            .child(link(&label).state("aria-expanded", shown).on_click(move || assumptions.set(!shown)))
    });
    el("div.marks")
        .child(el("p.hint").text("Simulated on ").child(link(&queue).on_click(show_queue)).maybe(assumed))
        .maybe(tally)
}

fn details(report: &Report, board: Board, with_assumptions: bool) -> El {
    let assumed = with_assumptions.then(|| bullets("ul.assumed", &report.assumptions));
    let verdict = &report.verdict;
    // A refusal says its cause above, so its finding adds only the fixes. Any other error must be spelt out.
    let error =
        findings::gravest(&report.findings).filter(|finding| finding.severity == Severity::Error).map(|error| {
            let unsaid = matches!(verdict.status, Status::Starts | Status::Waits);
            let message = unsaid.then(|| prose(el("p").add("strong", "But the script has an error: "), &error.message));
            el("div.stack.tight").maybe(message).child(findings::ways(
                findings::fixes(error),
                error,
                &report.script,
                board,
            ))
        });
    let slurm = verdict.slurm.as_ref().map(|words| el("span.slurm").text(" Slurm says ").add("samp", words));
    let explained = !verdict.why.is_empty() || slurm.is_some();
    let why = explained.then(|| prose(el("p.why"), &verdict.why.join(" ")).maybe(slurm));
    el("div.verdict-details").maybe(why).maybe(error).child(component(queue::offers)).maybe(assumed)
}
