//! The open lesson, above the builder: its task, its goals as they stand, hints, and the explanation.

use super::course::{Entry, site_lessons, start};
use super::list::mistakes;
use crate::lessons::Mark;
use crate::store::{Draft, Source};
use crate::ui::share::shelf;
use crate::ui::state::{View, app, first_queue};
use crate::ui::view::{Derived, El, Var, component, dom, effect, el, live, nothing};
use crate::ui::widgets::{Icon, Tone, badge, bullets, button, icon, notice, prose, sentence};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

pub fn banner() -> El {
    let (source, loaded) = (Derived::distinct(|| app().draft.get().lesson.clone()), Var::new(None));
    effect(move || {
        loaded.set(None);
        let Some(wanted) = Option::clone(&source.get()) else { return };
        spawn_local(async move {
            let entry = Entry::load(wanted.clone()).await;
            if app().draft.peek().lesson == Some(wanted) {
                loaded.set(Some(entry));
            }
        });
    });
    live(move || match Option::clone(&loaded.get()) {
        None => nothing(),
        Some(Err(cause)) => el("section.lesson").label("Lesson").child(mistakes(&cause)).child(leave()),
        Some(Ok(entry)) => {
            let key = entry.text.clone();
            component(move || lesson(entry)).key(&key)
        }
    })
}

fn lesson(entry: Rc<Entry>) -> El {
    let (hints, shared) = (Var::new(0), entry.clone());
    let stage = Derived::new(move || shared.draft(&app().cluster()).ok());
    let on_stage =
        Derived::distinct(move || Option::as_ref(&stage.get()).is_some_and(|it| is_like(it, &app().draft.get())));
    let shared = entry.clone();
    let marks =
        Derived::distinct(move || on_stage.get().then(|| shared.lesson.marks(&app().report.get(), &app().scene.get())));
    let solved =
        Derived::distinct(move || Option::as_ref(&marks.get()).is_some_and(|marks| marks.iter().all(|mark| mark.met)));
    let key = entry.key();
    effect(move || {
        if *solved.get() {
            shelf::mark_solved(&key);
            // On a phone the banner has often scrolled out of view.
            if app().message.peek().is_none() {
                app().say("Lesson solved.");
            }
        }
    });
    live(move || {
        let (lesson, solved, shown) = (&entry.lesson, *solved.get(), *hints.get());
        let act = |look, label, action: fn(&Rc<Entry>)| {
            let entry = entry.clone();
            button(look, label).on_click(move || action(&entry))
        };
        let origin =
            matches!(entry.source, Source::Linked(_)).then(|| badge(Tone::Warning, "From a link, not from this site"));
        let title = el("div.row")
            .child(badge(if solved { Tone::Good } else { Tone::Note }, if solved { "Solved" } else { "Lesson" }));
        let mut words = el("div.stack.tight").child(title.add("h2", &lesson.title).maybe(origin));
        let mut actions = el("div.row");
        if solved {
            words.push(sentence("p", &lesson.explanation));
            actions.push(act("small primary", "Next lesson", next));
        } else {
            words.push(sentence("p", &lesson.task));
            words.push(
                el("div")
                    .attr("aria-live", "polite")
                    .child(bullets("ol.hints", &lesson.hints[..shown.min(lesson.hints.len())])),
            );
            let more = button("small", if shown == 0 { "Show a hint" } else { "Another hint" });
            let more = more.attr_if("aria-disabled", "true", shown >= lesson.hints.len());
            actions =
                actions.maybe((!lesson.hints.is_empty()).then(|| more.on_click(move || hints.set(*hints.peek() + 1))));
        }
        let actions =
            actions.child(act("small quiet", "Restart the lesson", |entry| start(entry, false))).child(leave());
        let goals = match &*marks.get() {
            Some(marks) => goals(marks),
            None => {
                let words = el("div.stack.tight")
                    .add("p", "The goals count only on the lesson's own cluster, queue and groups.");
                notice(Tone::Warning, words.child(act("small", "Go back to them", |entry| start(entry, true))))
            }
        };
        el("section.lesson").class("solved", solved).label("Lesson").child(words.child(actions)).child(goals)
    })
}

/// Whether two drafts put a script into the same situation. Passing through a link changes only where a text is from.
fn is_like(stage: &Draft, draft: &Draft) -> bool {
    let cluster =
        stage.cluster == draft.cluster || stage.cluster.text().is_some_and(|text| draft.cluster.text() == Some(text));
    cluster
        && stage.lesson == draft.lesson
        && stage.queue == draft.queue
        && stage.seed == draft.seed
        && stage.user == draft.user
}

fn goals(marks: &[Mark]) -> El {
    let mut list = el("ul.plain.goals");
    for mark in marks {
        let sign =
            el("span.tick").child(icon(Icon::CHECK)).add("span.unseen", if mark.met { "Met: " } else { "Not yet: " });
        let now = (!mark.met && !mark.now.is_empty()).then(|| prose(el("span.hint"), &format!(" Now: {}", mark.now)));
        list.push(el("li").class("met", mark.met).child(sign).child(prose(el("span"), &mark.text).maybe(now)));
    }
    let count = format!("{} of {} goals met", marks.iter().filter(|mark| mark.met).count(), marks.len());
    el("div.stack.tight").child(el("p.hint").attr("role", "status").text(&count)).child(list)
}

fn leave() -> El {
    button("small quiet", "Leave the lesson").on_click(|| {
        app().change(|draft| (draft.lesson, draft.queue) = (None, first_queue(&app().index, &draft.cluster)));
        dom::focus("main");
    })
}

/// Starts the site's next lesson, or shows the list if there is none.
fn next(entry: &Rc<Entry>) {
    let source = entry.source.clone();
    spawn_local(async move {
        let lessons = site_lessons().await;
        match lessons.iter().flatten().skip_while(|entry| entry.source != source).nth(1) {
            Some(entry) => start(entry, false),
            None => app().view.set(View::Lessons),
        }
    });
}
