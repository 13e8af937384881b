//! The list of lessons: the site's, and a trainer's own.

use super::course::{Entry, site_lessons, start};
use crate::lessons::MAX_BYTES;
use crate::store::Source;
use crate::ui::platform;
use crate::ui::share::shelf::{self, Shelf};
use crate::ui::state::app;
use crate::ui::view::{El, Var, el, live, nothing};
use crate::ui::widgets::{Tone, badge, button, file_button, link, notice, sentence};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::Event;

type Listed = Result<Rc<Entry>, String>;

thread_local! {
    /// Why the last file was not opened, while the list is shown.
    static PROBLEM: Cell<Option<Var<String>>> = const { Cell::new(None) };
}

pub fn page() -> El {
    let (lessons, problem) = (Var::new(Vec::new()), Var::new(String::new()));
    PROBLEM.set(Some(problem));
    spawn_local(async move { lessons.set(site_lessons().await) });
    live(move || {
        let lessons = lessons.get();
        let solved = lessons.iter().flatten().filter(|entry| shelf::is_solved(&entry.key())).count();
        let progress =
            (!lessons.is_empty()).then(|| badge(Tone::Note, &format!("{solved} of {} solved", lessons.len())));
        let lead = "Each lesson hands you a script with something wrong. Mend it in the builder, and its goals are \
            ticked off as you type. You need no account, and nothing is submitted.";
        let head = el("div.stack.tight").child(el("div.row").add("h1", "Lessons").maybe(progress)).add("p.lead", lead);
        let example = lessons.iter().flatten().next().cloned();
        el("div.page").child(head).child(cards(&lessons)).child(own(&problem.get(), example))
    })
}

fn own(problem: &str, example: Option<Rc<Entry>>) -> El {
    let read = |(name, text): (String, std::sync::Arc<str>)| {
        Entry::read(Source::Own(text.clone()), &name, String::from(&*text))
    };
    let lessons: Vec<Listed> = shelf::list(Shelf::Lessons).into_iter().map(read).collect();
    let about = "A lesson is one short text file. Open yours here, and it is kept in this browser. To hand it \
        out, pass on the file, or start the lesson and press Share for a link or an offline copy.";
    let example = example.map(|entry| link("Download an example to edit").on_click(move || entry.download()));
    el("section.stack")
        .add("h2", "Your own lessons")
        .add("p.hint", about)
        .child(el("div.row").child(file_button("", "Open a lesson", open)).maybe(example))
        .child(el("div").attr("role", "alert").maybe((!problem.is_empty()).then(|| mistakes(problem))))
        .child(cards(&lessons))
}

fn open(event: &Event) {
    let (Some(file), Some(problem)) = (platform::chosen_file(event), PROBLEM.get()) else { return };
    let keep = async move || {
        let name = file.name();
        let text = platform::read_file(file.clone(), MAX_BYTES).await?;
        let entry = Entry::read(Source::Own(text.as_str().into()), &name, text)?;
        entry.prepare().await?;
        // Without storage the lesson cannot be listed, but it can still be done.
        shelf::keep(Shelf::Lessons, &entry.lesson.title, &entry.text).inspect_err(|_| start(&entry, false))?;
        app().say(&format!("Added “{}”.", entry.lesson.title));
        Ok(())
    };
    spawn_local(async move { problem.set(keep().await.err().unwrap_or_default()) });
}

pub fn mistakes(lines: &str) -> El {
    notice(Tone::Error, lines.lines().fold(el("div"), |all, line| all.child(sentence("p", line))))
}

fn cards(lessons: &[Listed]) -> El {
    if lessons.is_empty() {
        return nothing();
    }
    let item = |listed: &Listed| listed.as_ref().map_or_else(|cause| el("li").child(mistakes(cause)), card);
    lessons.iter().map(item).fold(el("ol.plain.columns.lessons"), El::child)
}

fn card(entry: &Rc<Entry>) -> El {
    let (lesson, solved) = (&entry.lesson, shelf::is_solved(&entry.key()));
    let resume = app().draft.get().lesson.as_ref() == Some(&entry.source);
    let action = |look, verb: &str, act: fn(&Rc<Entry>)| {
        let entry = entry.clone();
        button(look, verb).label(&format!("{verb}: {}", lesson.title)).on_click(move || act(&entry))
    };
    let mut actions = el("div.row").child(match resume {
        true => action("small primary", "Go on", |entry| start(entry, true)),
        false => action("small", if solved { "Do it again" } else { "Start" }, |entry| start(entry, false)),
    });
    if entry.source.text().is_some() {
        actions.push(action("small quiet", "Download", |entry| entry.download()));
        actions.push(action("small quiet", "Remove", |entry| shelf::forget(Shelf::Lessons, &entry.lesson.title)));
    }
    let title = el(if entry.source.text().is_some() { "h3" } else { "h2" }).text(&lesson.title);
    let actions = actions.maybe(solved.then(|| badge(Tone::Good, "Solved")));
    el("li.card").class("solved", solved).child(title).child(sentence("p.hint", &lesson.about)).child(actions)
}
