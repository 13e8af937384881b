//! The snapshot of the real queue that a site's cron job keeps beside the page.

use super::ago;
use crate::capture::snapshot;
use crate::cluster::profile::Index;
use crate::cluster::{Cluster, Load, Queue};
use crate::store::QueueChoice;
use crate::ui::platform;
use crate::ui::state::{Venue, app};
use gloo::timers::callback::Interval;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

/// An older snapshot says little about the queue now.
const STALE_SECONDS: i64 = 3600;
const REFRESH_MS: u32 = 120_000;

thread_local! {
    /// The last sound snapshot of each cluster, by id.
    static FETCHED: RefCell<Vec<(String, String)>> = const { RefCell::new(Vec::new()) };
}

/// The error says why a practice queue is shown instead.
pub async fn queue(index: &Index, id: &str, cluster: &Cluster) -> Result<Queue, String> {
    let Some((_, path)) = index.snapshots.iter().find(|(name, _)| name == id) else {
        return Err(instead("This site has no live queue for this cluster."));
    };
    // Neither the browser nor a proxy may answer from its cache.
    let fetched = platform::site_file(&format!("{path}?{}", platform::now())).await;
    let text = fetched.map_err(|_| instead(&format!("The live queue ({path}) could not be loaded.")))?;
    let queue = snapshot::read(&text, cluster);
    let queue = queue.map_err(|cause| instead(&format!("The live queue could not be read ({cause}).")))?;
    let taken = snapshot::taken(&text).ok_or_else(|| instead("The live queue does not say when it was taken."))?;
    if platform::now().saturating_sub(taken) > STALE_SECONDS {
        return Err(instead(&format!("The live queue is stale: it was taken {}.", ago(taken))));
    }
    FETCHED.with_borrow_mut(|fetched| {
        fetched.retain(|(known, _)| known != id);
        fetched.push((id.into(), text));
    });
    Ok(queue)
}

fn instead(cause: &str) -> String {
    format!("{cause} This is a typical practice queue instead.")
}

/// The text of the real queue that the page shows, if it shows one.
fn shown() -> Option<String> {
    let venue = app().venue.get();
    match &venue.real.as_ref()?.0 {
        QueueChoice::Snapshot(text) => Some(text.as_ref().into()),
        _ => FETCHED.with_borrow(|all| Some(all.iter().find(|(id, _)| *id == venue.cluster.site.id)?.1.clone())),
    }
}

/// `taken 5 min ago`, of the real queue that the page shows. Empty if that is not known.
pub fn age() -> String {
    shown().and_then(|text| snapshot::taken(&text)).map(|taken| format!("taken {}", ago(taken))).unwrap_or_default()
}

/// The queue that [`QueueChoice::Live`] now stands for.
pub(super) fn frozen() -> QueueChoice {
    shown().map_or(QueueChoice::Practice(Load::Typical), |text| QueueChoice::Snapshot(text.into()))
}

/// Keeps the live queue, and so its age, up to date in a page that stays open.
pub(super) fn keep_fresh() {
    let refresh = async || {
        let (draft, before) = (app().draft.peek(), app().venue.peek());
        if draft.queue != QueueChoice::Live {
            return;
        }
        let without_queue = Rc::new(Venue { real: None, ..Venue::clone(&before) });
        if let Ok(venue) = Venue::load(&draft, &app().index, Some(without_queue)).await
            && Rc::ptr_eq(&before, &app().venue.peek())
        {
            app().venue.set(venue);
        }
    };
    Interval::new(REFRESH_MS, move || spawn_local(refresh())).forget();
}
