//! The parts that every view is made of. Their looks are in `public/css/base-widgets.css`.

mod choosers;
mod icon;

pub use choosers::{segmented, select, tabs};
pub use icon::{Icon, icon};

use super::platform;
use super::state::app;
use super::view::{El, Var, dom, el, nothing, text};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, HtmlDialogElement};

/// Adds a sentence from the core to an element. Text between backticks is set as code.
pub fn prose(mut parent: El, sentence: &str) -> El {
    for (index, part) in sentence.split('`').enumerate() {
        parent.push(if index % 2 == 0 { text(part) } else { el("code").text(part) });
    }
    parent
}

/// `prose` in a new element, or nothing for an empty sentence.
pub fn sentence(selector: &'static str, sentence: &str) -> El {
    if sentence.is_empty() { nothing() } else { prose(el(selector), sentence) }
}

/// A list with an item for each sentence, or nothing for none.
pub fn bullets(selector: &'static str, sentences: &[String]) -> El {
    if sentences.is_empty() {
        return nothing();
    }
    sentences.iter().fold(el(selector), |list, item| list.child(prose(el("li"), item)))
}

/// `look` is any of `primary`, `quiet` and `small`, or empty. Add `.on_click(..)`.
pub fn button(look: &str, label: &str) -> El {
    bare_button("button.button").class(look, !look.is_empty()).child(sentence("span", label))
}

pub fn icon_button(look: &str, picture: Icon, label: &str) -> El {
    bare_button("button.button").class(look, !look.is_empty()).child(icon(picture)).add("span", label)
}

/// A button that looks like a link.
pub fn link(label: &str) -> El {
    prose(bare_button("button.link"), label)
}

pub fn bare_button(selector: &'static str) -> El {
    el(selector).attr("type", "button")
}

/// A button that asks for a file. Pass the event to [`platform::chosen_file`].
pub fn file_button(look: &str, label: &str, on_change: fn(&Event)) -> El {
    let input = el("input.unseen").attr("type", "file").on("change", on_change);
    el("label.button").class(look, !look.is_empty()).child(icon(Icon::OPEN)).add("span", label).child(input)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Note,
    Good,
    Warning,
    Error,
}

impl Tone {
    pub fn class(self) -> &'static str {
        ["note", "good", "warning", "error"][self as usize]
    }

    pub fn icon(self) -> El {
        icon([Icon::INFO, Icon::CHECK, Icon::WARNING, Icon::ERROR][self as usize])
    }
}

/// A tinted box with the tone's icon.
pub fn notice(tone: Tone, content: El) -> El {
    el("div.notice").class(tone.class(), true).child(tone.icon()).child(el("div").child(content))
}

pub fn badge(tone: Tone, label: &str) -> El {
    el("span.badge").class(tone.class(), true).text(label)
}

/// A control with its label and hint, and the error if that is not empty.
pub fn field(id: &str, label: &str, hint: &str, error: &str, control: El) -> El {
    let about = format!("{id}-about");
    let control = control.id(id).attr("aria-describedby", &about).attr_if("aria-invalid", "true", !error.is_empty());
    let notes = el("div").id(&about).child(sentence("p.field-error", error)).child(sentence("p.hint", hint));
    el("div.field").child(el("label.field-label").attr("for", id).text(label)).child(control).child(notes)
}

/// A one-line field for text that a browser should not correct.
pub fn input(value: &str) -> El {
    verbatim(el("input").attr("type", "text")).value(value)
}

pub fn verbatim(control: El) -> El {
    control.attr("autocomplete", "off").attr("autocapitalize", "off").attr("spellcheck", "false")
}

/// Content that is folded away under a summary.
pub fn fold(summary: &str, content: El) -> El {
    el("details").add("summary", summary).child(content)
}

/// Text for a terminal, with a button that copies it.
pub fn command(line: &str) -> El {
    let copied = line.to_owned();
    let button = icon_button("quiet small", Icon::COPY, "").label(&format!("Copy: {line}")).attr("title", "Copy");
    el("div.command").add("pre", line).child(button.on_click(move || copy(&copied)))
}

/// Copies text, after a review if a link had a hand in it, and says whether that worked.
pub fn copy(text: &str) {
    let copied = text.to_owned();
    let write = async |text: String| match platform::copy(&text).await {
        Ok(()) => app().say("Copied."),
        Err(cause) => app().complain(&cause),
    };
    super::share::export(text.into(), Box::new(move || spawn_local(write(copied.clone()))));
}

/// A modal dialog that shows while `open` holds; call it in a live part. Closing it returns the focus to its opener.
pub fn dialog(open: Var<bool>, title: &str, content: &dyn Fn() -> El) -> El {
    let shown = *open.get();
    let mut dialog = el("dialog").label(title).on("close", move |_| open.change(false));
    if shown {
        let close = icon_button("quiet", Icon::CLOSE, "").label("Close").on_click(move || open.set(false));
        dialog = dialog.child(el("div.dialog-head").add("h2", title).child(close)).child(content());
    }
    dialog.then(move |element| {
        let dialog: &HtmlDialogElement = element.unchecked_ref();
        match (shown, dom::property(element, "open").is_truthy()) {
            (true, false) => _ = dialog.show_modal(),
            (false, true) => dialog.close(),
            _ => {}
        }
    })
}
