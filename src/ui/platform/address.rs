//! The page's address.

use leptos::prelude::window;
use wasm_bindgen::JsValue;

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
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&page_and_fragment().0));
    }
}
