//! Sharing and keeping: links, drafts, the user's own profiles and lessons, offline copies, and the site's live queue.

mod dialog;
mod drafts;
mod links;
pub mod live;
mod notices;
mod review;
pub mod shelf;

pub use dialog::button;
pub use notices::notices;
pub use review::export;

use super::platform;
use super::view::Var;
use crate::store::{Bundle, Draft};
use std::cell::{OnceCell, RefCell};
use wasm_bindgen::UnwrapThrowExt;

struct Sharing {
    /// What this copy of the offline file brought with it.
    bundle: Bundle,
    tab: RefCell<drafts::Tab>,
    /// The lessons solved since the page was opened.
    solved: RefCell<Vec<String>>,
    /// Set when a shelf or the progress changes, for the lists to follow.
    stored: Var<()>,
    /// Likewise for the drafts.
    saved: Var<()>,
    /// Why the draft is not being saved; empty while it is.
    unsaved: Var<&'static str>,
    /// How the last link went, until the user dismisses it.
    arrival: Var<Option<links::Arrival>>,
    review: review::Review,
}

thread_local! {
    static SHARING: OnceCell<&'static Sharing> = const { OnceCell::new() };
}

#[inline(never)]
fn sharing() -> &'static Sharing {
    SHARING.with(|sharing| *sharing.get().unwrap_throw())
}

/// The draft to open on: a link's, else the user's own, else an offline copy's. Call it once, before all else here.
pub async fn opening() -> Option<Draft> {
    let mut bundle = Bundle::default();
    if platform::is_packed(Bundle::FILE) {
        bundle = platform::site_file(Bundle::FILE).await.and_then(|text| Bundle::read(&text)).unwrap_or_default();
    }
    let state = Sharing {
        bundle,
        tab: RefCell::default(),
        solved: RefCell::default(),
        stored: Var::new(()),
        saved: Var::new(()),
        unsaved: Var::new(""),
        arrival: Var::new(None),
        review: review::Review::new(),
    };
    SHARING.with(|sharing| _ = sharing.set(Box::leak(Box::new(state))));

    let draft = links::arrive(&platform::page_and_fragment().1).await.or_else(own_draft)?;
    platform::keep_for_rescue(&draft.script);
    Some(draft)
}

fn own_draft() -> Option<Draft> {
    if platform::query("fresh").is_some() {
        return None;
    }
    let cluster = platform::query("cluster");
    let packed = || Draft::read(Bundle::FILE, &sharing().bundle.draft).ok().filter(|_| cluster.is_none());
    drafts::resume(cluster.as_deref()).or_else(packed)
}

/// `just now`, `5 min ago`.
fn ago(moment: i64) -> String {
    const HOUR: i64 = 3600;
    let age = platform::now().saturating_sub(moment);
    let step = [24 * HOUR, HOUR, 60].into_iter().find(|&step| age >= step);
    step.map_or_else(|| "just now".into(), |step| format!("{} ago", crate::units::duration_in_words(age / step * step)))
}
