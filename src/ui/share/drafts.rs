//! Saves the draft as it changes. Each tab writes to a slot of its own, so that neither a second tab nor a link can
//! overwrite anyone's work.

use super::sharing;
use crate::store::{Draft, Source};
use crate::ui::platform::{self, storage};
use crate::ui::state::app;
use crate::ui::view::{dom, effect};
use crate::units::{digits, sort_by_key};
use gloo::timers::callback::Timeout;
use std::rc::Rc;

const KEY: &str = "draft ";
/// Past this many, the drafts that were changed longest ago are deleted.
const MOST: usize = 30;
const PAUSE_MS: u32 = 300;

/// A slot holds a line with the time of saving, then the draft.
#[derive(Clone)]
pub struct Slot {
    id: String,
    text: String,
}

impl Slot {
    pub fn saved_ms(&self) -> i64 {
        self.text.lines().next().and_then(digits).unwrap_or(0) as i64
    }

    /// `None` for one that a newer release wrote, which is left as it is.
    pub fn draft(&self) -> Option<Draft> {
        Draft::read("draft", self.text.split_once('\n')?.1).ok()
    }

    pub fn is_this_tabs(&self) -> bool {
        sharing().tab.borrow().slot.as_ref().is_some_and(|slot| slot.id == self.id)
    }

    pub fn open(&self) {
        let Some(draft) = self.draft() else { return };
        save_now();
        storage::set_tab_note(&self.id);
        platform::forget_how_opened();
        sharing().arrival.set(None);
        switch(draft, Some(self.clone()));
    }

    pub fn delete(&self) {
        storage::remove(&self.key());
        sharing().saved.set(());
    }

    fn key(&self) -> String {
        format!("{KEY}{}", self.id)
    }
}

#[derive(Default)]
pub struct Tab {
    /// As this tab last saw it. Without one, the next change makes one.
    slot: Option<Slot>,
    /// The draft as it was opened or last saved.
    settled: Option<Rc<Draft>>,
    /// Runs while a change is waiting to be saved.
    pause: Option<Timeout>,
}

/// The latest first.
pub fn slots() -> Vec<Slot> {
    let mut slots = storage::entries(KEY).into_iter().map(|(id, text)| Slot { id, text }).collect();
    sort_by_key(&mut slots, |slot: &Slot| (slot.saved_ms().saturating_neg(), 0));
    slots
}

/// This tab's slot first, then the latest.
fn nearest_first() -> Vec<Slot> {
    let own = storage::tab_note().unwrap_or_default();
    let mut slots = slots();
    sort_by_key(&mut slots, |slot| ((slot.id != own).into(), 0));
    slots
}

/// This tab's draft, else a copy of the latest; on `cluster`, if that is given.
pub fn resume(cluster: Option<&str>) -> Option<Draft> {
    nearest_first().into_iter().find_map(|slot| {
        let draft = slot.draft().filter(|draft| cluster.is_none_or(|id| draft.cluster == Source::Site(id.into())))?;
        sharing().tab.borrow_mut().slot = (storage::tab_note().as_ref() == Some(&slot.id)).then_some(slot);
        Some(draft)
    })
}

/// The draft that the user would be looking at, had they not opened a link.
pub fn nearest() -> Option<Slot> {
    nearest_first().into_iter().next()
}

/// Opens another draft. `slot` is where it came from, if it is the user's own. Save the present one first.
pub fn switch(draft: Draft, slot: Option<Slot>) {
    *sharing().tab.borrow_mut() = Tab { slot, settled: Some(Rc::new(draft.clone())), pause: None };
    app().open(draft);
}

pub fn keep_saving() {
    let tab = &sharing().tab;
    let opened = app().draft.peek();
    // If the page had to fall back on another cluster, the stored draft stays as it was.
    tab.borrow_mut().slot.take_if(|slot| slot.draft().as_ref() != Some(&opened));
    tab.borrow_mut().settled = Some(opened);
    effect(move || {
        app().draft.get();
        tab.borrow_mut().pause = Some(Timeout::new(PAUSE_MS, save_now));
    });
    // A phone may end a hidden page without notice.
    for event in ["pagehide", "visibilitychange"] {
        dom::on_window(event, Box::new(|_| save_now()));
    }
}

pub fn save_now() {
    let (state, draft) = (sharing(), app().draft.peek());
    let mut tab = state.tab.borrow_mut();
    let Some(before) = tab.settled.clone().filter(|before| *before != draft) else { return };
    let now = platform::now_ms();
    let is_still_ours = |slot: &&Slot| storage::get(&slot.key()).as_ref() == Some(&slot.text);
    let kept = tab.slot.as_ref().filter(is_still_ours).filter(|_| draft.continues(&before));
    let id = kept.map_or_else(|| format!("{now}-{}", (js_sys::Math::random() * 1e9) as u32), |slot| slot.id.clone());
    let is_new = kept.is_none();
    let slot = Slot { id, text: format!("{now}\n{}", draft.write()) };
    let result = storage::set(&slot.key(), &slot.text);
    if result.is_ok() {
        storage::set_tab_note(&slot.id);
        platform::forget_how_opened();
        (tab.slot, tab.settled) = (Some(slot), Some(draft));
        if is_new {
            slots().iter().skip(MOST).for_each(Slot::delete);
        }
    }
    state.unsaved.change(result.err().unwrap_or(""));
    state.saved.set(());
}
