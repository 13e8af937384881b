//! The page's address.

use leptos::prelude::window;

/// The value of `?name=`.
pub fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

/// The address without its query, and its fragment with the `#`.
pub fn page_and_fragment() -> (String, String) {
    let address = window().location().href().unwrap_or_default();
    let from = |marks: &[u8]| address.bytes().position(|byte| marks.contains(&byte)).unwrap_or(address.len());
    (address[..from(b"?#")].into(), address[from(b"#")..].into())
}

/// Drops the query and the fragment, so that a reload does not act on them again.
pub fn forget_how_opened() {
    if let Ok(history) = window().history() {
        _ = history.replace_state_with_url(&history.state().unwrap_or_default(), "", Some(&page_and_fragment().0));
    }
}

/// The number on the present entry of the browser's history. An entry that came from outside the page has none.
pub fn history_mark() -> Option<u32> {
    Some(window().history().and_then(|history| history.state()).ok()?.as_f64()? as u32)
}

/// Adds an entry to the browser's history, unless the present one has this number. One without counts as 0.
pub fn mark_history(mark: u32) {
    let present = history_mark().unwrap_or(0);
    if let (true, Ok(history)) = (mark != present, window().history()) {
        _ = history.replace_state(&present.into(), "").and_then(|()| history.push_state(&mark.into(), ""));
    }
}
