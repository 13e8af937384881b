//! The profile's text, beside its mistakes.

use super::Desk;
use crate::cluster::profile::ProfileError;
use crate::ui::view::{El, dom, el, live};
use crate::ui::widgets::{Tone, bullets, field, link, notice, prose, sentence, verbatim};
use crate::units::words;
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;

const ID: &str = "profile-text";

const IDEAS: [&str; 4] = [
    "A rule: `[[rule]]`, then `require = \"--account\"`",
    "Modules: `[software]`, then `mpi = [\"gcc\", \"openmpi\"]`",
    "Where things are: `[paths]`, then `login = \"login.example.edu\"` and `scratch = \"/scratch/$USER\"`",
    "A GPU's memory: `memory = \"80G\"` inside `gpu = { … }`",
];

pub fn editor(desk: Desk) -> El {
    let text = live(move || {
        let area = verbatim(el("textarea")).attr("wrap", "off").value(desk.text.get().as_deref().unwrap_or(""));
        let area = area.on("input", move |event| {
            let text = Some(dom::value(event).into());
            desk.work.update(|work| (work.text, work.with_people) = (text, None));
        });
        field(ID, "Profile", "It is checked as you type, and an unknown key brings up the known ones.", "", area)
    });
    let panes = el("div.profile-editor").child(text).child(live(move || verdict(desk)));
    el("div.stack").child(panes).child(live(move || super::result::buttons(desk)))
}

fn verdict(desk: Desk) -> El {
    let read = desk.read.get();
    let errors = Result::as_ref(&read).err().map_or(&[][..], Vec::as_slice);
    let state = match errors.len() as u64 {
        0 => notice(Tone::Good, sentence("p", "The profile has no mistakes.")),
        count => notice(Tone::Error, sentence("p", &format!("The profile has {}.", words::count(count, "mistake")))),
    };
    let list = errors.iter().fold(el("ul.plain.stack"), |list, error| list.child(mistake(desk, error)));
    let ideas = el("div.stack.tight").add("h3", "Worth adding").child(bullets("ul.hint", &IDEAS.map(String::from)));
    el("div.stack").child(el("div").attr("role", "status").child(state)).child(if errors.is_empty() {
        ideas
    } else {
        list
    })
}

fn mistake(desk: Desk, error: &ProfileError) -> El {
    let line = error.line;
    let place = if error.key.is_empty() { format!("Line {line}") } else { format!("Line {line}, `{}`", error.key) };
    el("li").child(link(&place).on_click(move || select_line(desk, line))).child(prose(el("p"), &error.message))
}

fn select_line(desk: Desk, number: usize) {
    let Some(area) = dom::by_id(ID) else { return };
    let area: HtmlTextAreaElement = area.unchecked_into();
    let text = desk.text.peek();
    // A text area counts in UTF-16, and a line end as one.
    let lengths = text.as_deref().unwrap_or("").lines().map(|line| line.encode_utf16().count() as u32);
    let (start, end) = lengths.clone().take(number).fold((0, 0), |(_, next), length| (next, next + length + 1));
    _ = area.set_selection_range(start, end.saturating_sub(1));
    _ = area.focus();
    let above = i64::from(area.scroll_height()) * number as i64 / lengths.count().max(1) as i64;
    area.set_scroll_top(above as i32 - area.client_height() / 2);
}
