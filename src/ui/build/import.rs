//! Ways in for a script that the user brings, and the view's keys.

use super::{Board, Pane, editor, export};
use crate::script::MAX_SCRIPT_BYTES;
use crate::store::Draft;
use crate::ui::platform;
use crate::ui::state::app;
use crate::ui::view::dom;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, Event};

pub fn listen(board: Board) {
    dom::on_window("paste", Box::new(move |event| paste(event, board)));
    dom::on_window("keydown", Box::new(move |event| shortcut(event, board)));
    dom::on_window("dragover", Box::new(|event| _ = carries_a_file(event).then(|| event.prevent_default())));
    dom::on_window("drop", Box::new(|event| _ = carries_a_file(event).then(|| open_file(event))));
}

fn carries_a_file(event: &Event) -> bool {
    let types = dom::property(&dom::property(event, "dataTransfer"), "types");
    types.dyn_ref::<js_sys::Array>().is_some_and(|types| types.includes(&"Files".into(), 0))
}

/// Opens the file that was dropped or chosen.
pub fn open_file(event: &Event) {
    event.prevent_default();
    let Some(file) = platform::chosen_file(event) else { return };
    spawn_local(async move {
        let name = file.name();
        match platform::read_script(file, MAX_SCRIPT_BYTES).await {
            Ok(text) if text.trim_ascii().is_empty() => app().complain(&format!("{name} is empty.")),
            Ok(text) if text.contains('\0') => {
                app().complain(&format!("{name} is not a text file, so it cannot be a script."))
            }
            Ok(text) => replace(text, format!("Opened {name}.")),
            Err(cause) => app().complain(&cause),
        }
    });
}

/// The answers that the user pinned were about the old script, so they go with it.
pub fn replace(script: String, done: String) {
    let unread = app().draft.peek().draws_on_a_link();
    app().open_and_say(Draft { script, pins: Vec::new(), unread, ..app().copy() }, done);
}

fn within(event: &Event, selector: &str) -> bool {
    dom::target(event).closest(selector).is_ok_and(|found| found.is_some())
}

/// A whole script takes the place of the one on show, unless it is pasted into a question or a dialog.
fn paste(event: &Event, board: Board) {
    let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    let text = data.and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
    let in_editor = within(event, "#script");
    let has_shebang =
        text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).starts_with("#!") && text.trim_ascii().contains('\n');
    if !in_editor && within(event, "input[type=text],textarea,dialog") {
        return;
    }
    if has_shebang || (!in_editor && text.contains("#SBATCH")) {
        board.editor.commit();
        board.pane.set(Pane::Script);
        replace(text, "Replaced the script with the pasted one.".into());
    } else if in_editor && text.len() > editor::QUICK_BYTES {
        board.editor.insert(&text);
    } else {
        return;
    }
    event.prevent_default();
}

fn shortcut(event: &Event, board: Board) {
    let held = |key| dom::property(event, key).is_truthy();
    if !(held("ctrlKey") || held("metaKey")) || held("altKey") || within(event, "dialog") {
        return;
    }
    let key = dom::key(event).to_ascii_lowercase();
    if !["s", "y", "z"].contains(&key.as_str()) {
        return;
    }
    event.prevent_default();
    board.editor.commit();
    let back = key == "z" && !held("shiftKey");
    if key == "s" {
        export::download(board);
    } else if !(back && board.form.undo_entry()) {
        app().travel(back);
    }
}
