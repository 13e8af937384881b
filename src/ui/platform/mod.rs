//! What the page needs from the browser. Knows nothing of scripts or clusters; every error is a sentence for the user.

mod files;
mod host;
pub mod storage;

pub use files::{chosen_file, copy, download, read_file};
pub use host::{keep_for_rescue, ready, site_file, site_url};

use leptos::prelude::window;

/// The value of `?name=` in the page's address.
pub fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

/// Seconds since 1970.
pub fn now() -> i64 {
    js_sys::Date::now() as i64 / 1000
}
