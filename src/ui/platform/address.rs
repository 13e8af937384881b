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
        _ = history.replace_state_with_url(&history_mark().into(), "", Some(&page_and_fragment().0));
    }
}

/// The number on the present entry of the browser's history; 0 if it has none.
pub fn history_mark() -> u32 {
    window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_f64()).unwrap_or(0.0) as u32
}

/// Adds an entry to the browser's history, at the same address, unless the present one has this number.
pub fn mark_history(mark: u32) {
    if mark != history_mark() {
        _ = window().history().and_then(|history| history.push_state(&mark.into(), ""));
    }
}
