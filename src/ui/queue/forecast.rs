//! The forecast in the verdict card: the wait, and the changes that would help.

use super::shared;
use super::task::{Task, progress};
use crate::report::{Report, Status};
use crate::suggest::{Offer, Outlook, Prospect};
use crate::ui::state::app;
use crate::ui::view::{El, Var, dom, effect, el, live};
use crate::ui::widgets::{bare_button, link, prose, sentence};
use std::rc::Rc;

/// The last forecast. It stays on show, dimmed, for the moment that the next one takes, so the card does not jump.
#[derive(Clone)]
pub struct Latest {
    report: Rc<Report>,
    pub prospect: Prospect,
    stage: Stage,
    task: Task,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Slow(u32),
    Cancelled,
    Done,
}

pub fn follow_report() -> Var<Latest> {
    let (report, task) = (app().report.peek(), Task::default());
    let latest = Var::new(Latest { report, prospect: Prospect::default(), stage: Stage::Slow(0), task });
    effect(move || begin(latest, app().report.get()));
    latest
}

fn begin(latest: Var<Latest>, report: Rc<Report>) {
    let mut outlook = None;
    latest.peek().task.start(Box::new(move |slow| {
        let outlook = outlook.get_or_insert_with(|| {
            Outlook::new(&report, &app().scene.peek(), &app().user.peek(), &app().venue.peek().scenes)
        });
        let done = outlook.step();
        if done || slow {
            let stage = if done { Stage::Done } else { Stage::Slow(outlook.progress().max(1)) };
            let (report, prospect) = (report.clone(), outlook.prospect().clone());
            latest.set(Latest { report, prospect, stage, task: latest.peek().task.clone() });
        }
        done
    }));
}

/// The forecast to show, if it is of the same sort of verdict, and whether it is of the present report.
fn shown() -> (Option<Rc<Latest>>, bool) {
    let (latest, report) = (shared().forecast.get(), app().report.get());
    let fresh = Rc::ptr_eq(&latest.report, &report);
    ((latest.report.verdict.status == report.verdict.status).then_some(latest), fresh)
}

pub fn headline() -> El {
    live(|| {
        let ((latest, fresh), report) = (shown(), app().report.get());
        let busy = !fresh || latest.as_ref().is_some_and(|latest| matches!(latest.stage, Stage::Slow(_)));
        let forecast = latest.as_ref().and_then(|latest| latest.prospect.headline.as_ref());
        let headline = el("span").id("forecast").attr("tabindex", "-1").state("aria-busy", busy);
        prose(headline.class("stale", !fresh && forecast.is_some()), forecast.unwrap_or(&report.verdict.headline))
    })
}

pub fn offers() -> El {
    live(|| {
        let (latest, fresh) = shown();
        let mut view = el("div.outlook").class("stale", !fresh);
        let Some(latest) = latest else { return view };
        let Latest { prospect, report, stage, .. } = &*latest;
        view.push(sentence("p", &prospect.notes.join(" ")));
        view = view.maybe((!prospect.offers.is_empty()).then(|| {
            let title = if report.verdict.status == Status::Waits { "Start sooner" } else { "Make it fit" };
            let buttons =
                prospect.offers.iter().map(|it| offer(it, report, "forecast")).fold(el("div.offers"), El::child);
            el("div").attr("role", "group").label(title).add("h3", title).child(buttons).class("offer-row", true)
        }));
        let state = shared().forecast;
        view.maybe(match stage {
            Stage::Slow(percent @ 1..) => Some(progress(
                "Playing the queue forward",
                *percent,
                Box::new(move || {
                    state.peek().task.stop();
                    state.update(|latest| latest.stage = Stage::Cancelled);
                    dom::focus("forecast");
                }),
            )),
            Stage::Cancelled => {
                let again = link("Forecast again").on_click(move || {
                    state.update(|latest| latest.stage = Stage::Slow(1));
                    begin(state, app().report.peek());
                    dom::focus("forecast");
                });
                Some(el("p.hint").text("The forecast was cancelled. ").child(again))
            }
            _ => None,
        })
    })
}

/// A button that makes the change. One made for an earlier script does nothing, since it would undo the typing.
pub fn offer(offer: &Offer, made_for: &Rc<Report>, then_focus: &'static str) -> El {
    let (made_for, fresh) = (made_for.clone(), Rc::ptr_eq(made_for, &app().report.get()));
    let (script, done) = (offer.script.clone(), format!("Done: {}.", offer.label));
    let button = bare_button("button.offer").attr_if("aria-disabled", "true", !fresh);
    let head = el("span.offer-head").child(sentence("strong", &offer.label)).text(" ").add("span.gain", &offer.gain);
    let price = format!("{} {}", offer.price, offer.elsewhere);
    button.child(head).text(" ").child(sentence("span.price", price.trim())).on_click(move || {
        if Rc::ptr_eq(&made_for, &app().report.peek()) {
            app().edit_and_say(script.clone(), &done);
            dom::focus(then_focus);
        }
    })
}
