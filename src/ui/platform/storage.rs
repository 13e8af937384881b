//! Text kept in the browser. Keys are private to this page's path, since one origin may host several sites.

use leptos::prelude::window;
use web_sys::Storage;

const BLOCKED: &str = "This browser does not let the page store anything";
const FULL: &str = "This browser's storage is full";

fn prefix() -> String {
    let (page, _) = super::page_and_fragment();
    format!("jobsmith {} ", page.strip_suffix("index.html").unwrap_or(&page))
}

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn get(key: &str) -> Option<String> {
    local()?.get_item(&(prefix() + key)).ok()?
}

/// The error names the cause, as the first half of a sentence.
pub fn set(key: &str, text: &str) -> Result<(), &'static str> {
    local().ok_or(BLOCKED)?.set_item(&(prefix() + key), text).map_err(|_| FULL)
}

pub fn remove(key: &str) {
    if let Some(storage) = local() {
        _ = storage.remove_item(&(prefix() + key));
    }
}

/// The rest of each key that starts with `start`, and its text, in no order.
pub fn entries(start: &str) -> Vec<(String, String)> {
    let Some(storage) = local() else { return Vec::new() };
    let start = prefix() + start;
    let own = |index| {
        let key = storage.key(index).ok()??;
        Some((key.strip_prefix(&start)?.to_owned(), storage.get_item(&key).ok()??))
    };
    (0..storage.length().unwrap_or(0)).filter_map(own).collect()
}

/// What this tab alone remembers across a reload.
pub fn tab_note() -> Option<String> {
    session()?.get_item(&prefix()).ok()?
}

pub fn set_tab_note(text: &str) {
    if let Some(storage) = session() {
        _ = storage.set_item(&prefix(), text);
    }
}
