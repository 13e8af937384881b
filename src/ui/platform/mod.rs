//! What the page needs from the browser. Knows nothing of scripts or clusters; every error is in words for the user.

mod address;
mod files;
mod host;
pub mod storage;

pub use address::{forget_how_opened, history_mark, mark_history, page_and_fragment, query};
pub use files::{chosen_file, copy, download, read_file, read_script};
pub use host::{is_packed, keep_for_rescue, offline_copy, ready, recode, site_file, site_url};

/// Seconds since 1970.
pub fn now() -> i64 {
    now_ms() / 1000
}

pub fn now_ms() -> i64 {
    js_sys::Date::now() as i64
}

/// Runs `work` as a named span, which the browser's profiler and the benchmarks can see.
pub fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    host::begin_span(name);
    let result = work();
    host::end_span(name);
    result
}
