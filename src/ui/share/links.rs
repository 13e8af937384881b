//! Makes links and opens them.

use super::{drafts, live, sharing};
use crate::store::{Draft, QueueChoice, link};
use crate::ui::platform;
use crate::ui::state::app;
use crate::ui::view::dom;
use wasm_bindgen_futures::spawn_local;

/// The user's own draft that a link has taken the place of, if they have one, or why the link could not be opened.
pub type Arrival = Result<Option<drafts::Slot>, String>;

/// The draft as others must get it to see the same result: a live queue is fixed as it is now.
pub fn frozen() -> Draft {
    let mut draft = app().copy();
    if draft.queue == QueueChoice::Live {
        draft.queue = live::frozen();
    }
    draft
}

pub async fn make() -> Result<String, String> {
    let text = frozen().write();
    if text.len() > link::MAX_BYTES {
        return Err(link::TOO_LARGE.into());
    }
    let deflated = platform::recode(text.as_bytes(), false, link::MAX_BYTES).await;
    Ok(platform::page_and_fragment().0 + &link::fragment(&deflated.ok_or("This browser is too old to make links.")?))
}

/// The draft in a fragment, if that is a sound link. The notices tell how it went.
pub async fn arrive(fragment: &str) -> Option<Draft> {
    let draft = match link::deflated(fragment)? {
        Err(cause) => Err(cause),
        Ok(deflated) => {
            let inflated = platform::recode(&deflated, true, link::MAX_BYTES).await;
            inflated.map_or_else(|| Err(link::DAMAGED.into()), |bytes| link::open(&bytes))
        }
    };
    sharing().arrival.set(Some(draft.as_ref().map(|_| drafts::nearest()).map_err(Clone::clone)));
    draft.ok()
}

/// A link that is pasted into an open tab changes only the fragment, and does not reload the page.
pub fn listen() {
    let open = async || {
        let (_, fragment) = platform::page_and_fragment();
        drafts::save_now();
        if let Some(draft) = arrive(&fragment).await {
            drafts::switch(draft, None);
        }
    };
    dom::on_window("hashchange", Box::new(move |_| spawn_local(open())));
}
