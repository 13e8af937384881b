//! The command to run, and the ways to bring in its output: paste, drop or open.

use super::{Desk, step};
use crate::capture::{COMMAND, MAX_CAPTURE_BYTES};
use crate::store::Source;
use crate::ui::platform;
use crate::ui::state::app;
use crate::ui::view::{El, Var, dom, el, live};
use crate::ui::widgets::{command, field, file_button, link, sentence, verbatim};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, Event};

const ID: &str = "capture";

pub fn intake(desk: Desk) -> El {
    let error = Var::new(String::new());
    let take_saved = move |text: Result<String, String>, taken: i64| {
        let work = text.and_then(|text| desk.work.peek().taking(&text, taken));
        error.set(work.map(|work| desk.show(work)).err().unwrap_or_default());
    };
    let take = move |text| take_saved(text, platform::now());
    let open = move |event: &Event| {
        let Some(file) = platform::chosen_file(event) else { return };
        event.prevent_default();
        let saved = file.last_modified() as i64 / 1000;
        spawn_local(async move { take_saved(platform::read_file(file, MAX_CAPTURE_BYTES).await, saved) });
    };
    dom::on_window("dragover", Box::new(Event::prevent_default));
    dom::on_window("drop", Box::new(open));

    // The text never enters the field, which would be slow with megabytes of it.
    let paste = move |event: &Event| {
        event.prevent_default();
        let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
        take(Ok(data.and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default()));
    };
    let area = live(move || {
        let area = verbatim(el("textarea")).attr("placeholder", "Paste here, or drop the file anywhere on this page");
        let area = area.on("paste", paste).on("input", move |event| take(Ok(dom::value(event))));
        let hint = "A `slurm.conf` or a Jobsmith profile works too.";
        el("div").attr("aria-live", "polite").child(field(ID, "The text of capture.txt", hint, &error.get(), area))
    });
    let copy = live(move || {
        let venue = app().venue.get();
        let source = venue.source.clone();
        let copy = link(&format!("Start from {}'s profile", venue.cluster.site.name)).on_click(move || {
            let source = source.clone();
            spawn_local(async move { take(profile_text(&source).await) });
        });
        el("span").maybe((!matches!(venue.source, Source::Linked(_))).then_some(copy))
    });
    let open = el("span").child(file_button("", "Open a file", |_| {})).on("change", open);
    let about = "It only reads, needs no special rights, and saves its output as `capture.txt`.";
    let run = el("div.stack.tight").child(command(COMMAND)).child(sentence("p.hint", about));
    el("div.intake")
        .child(step("1. Run this on a login node", run))
        .child(step("2. Bring in the output", el("div.stack").child(area).child(el("div.row").child(open).child(copy))))
}

async fn profile_text(source: &Source) -> Result<String, String> {
    match source {
        Source::Site(id) => platform::site_file(&format!("profiles/{id}.toml")).await,
        Source::Own(text) | Source::Linked(text) => Ok(text.to_string()),
    }
}
