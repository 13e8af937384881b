//! Long work in short slices, so that typing is never held up.

use crate::ui::view::{El, el};
use crate::ui::widgets::link;
use gloo::timers::callback::Timeout;
use js_sys::Date;
use std::cell::Cell;
use std::rc::{Rc, Weak};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageChannel;

const SLICE_MS: f64 = 5.0;
/// Lets the keystroke that caused the work be drawn first.
const FIRST_DELAY_MS: u32 = 20;
/// Work that takes longer than this shows its progress, this often.
const PATIENCE_MS: f64 = 250.0;

/// Does a small piece of work and tells whether all is done. It is told when it should show its progress.
type Step = Box<dyn FnMut(bool) -> bool>;

/// At most one piece of work, which stops when the last clone of this goes.
#[derive(Clone, Default)]
pub struct Task(Rc<Cell<Rc<()>>>);

impl Task {
    /// Drops whatever was under way.
    pub fn start(&self, step: Step) {
        let wanted = Rc::new(());
        let work = Work { wanted: Rc::downgrade(&wanted), step, last_shown: Date::now() };
        self.0.set(wanted);
        Timeout::new(FIRST_DELAY_MS, move || work.slice()).forget();
    }

    pub fn stop(&self) {
        self.0.take();
    }
}

struct Work {
    wanted: Weak<()>,
    step: Step,
    last_shown: f64,
}

impl Work {
    fn slice(mut self) {
        let began = Date::now();
        let mut show = began - self.last_shown > PATIENCE_MS;
        if show {
            self.last_shown = began;
        }
        while Date::now() - began < SLICE_MS {
            if self.wanted.strong_count() == 0 || (self.step)(std::mem::take(&mut show)) {
                return;
            }
        }
        // A message lets input and drawing go first, without the 4 ms that browsers add to a chain of timers.
        let Ok(channel) = MessageChannel::new() else { return };
        let port = channel.port1();
        let resume = Closure::once_into_js(move || {
            port.close();
            self.slice();
        });
        channel.port1().set_onmessage(Some(resume.unchecked_ref()));
        _ = channel.port2().post_message(&JsValue::NULL);
    }
}

/// A bar with a way to give up.
pub fn progress(label: &str, percent: u32, cancel: Box<dyn Fn()>) -> El {
    let bar = el("progress").attr("max", "100").number("value", percent.into()).label(label);
    el("div.row.working").add("span.hint", label).child(bar).child(link("Cancel").on_click(cancel))
}
