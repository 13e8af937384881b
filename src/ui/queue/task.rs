//! Long work in short slices, so that typing is never held up.

use crate::ui::view::{El, el};
use crate::ui::widgets::link;
use gloo::timers::callback::Timeout;
use js_sys::Date;
use std::cell::Cell;
use std::rc::{Rc, Weak};

const SLICE_MS: f64 = 8.0;
/// Lets the keystroke that caused the work be drawn first.
const FIRST_DELAY_MS: u32 = 20;
/// Work that takes longer shows its progress.
const PATIENCE_MS: f64 = 400.0;

/// Does a small piece of work and tells whether all is done. It is told when it should show its progress.
type Step = Box<dyn FnMut(bool) -> bool>;

/// At most one piece of work, which stops when the last clone of this goes.
#[derive(Clone, Default)]
pub struct Task(Rc<Cell<Option<Timeout>>>);

impl Task {
    /// Drops whatever was under way.
    pub fn start(&self, step: Step) {
        let (task, started) = (Rc::downgrade(&self.0), Date::now());
        self.0.set(Some(Timeout::new(FIRST_DELAY_MS, move || slice(&task, step, started))));
    }

    pub fn stop(&self) {
        self.0.set(None);
    }
}

fn slice(task: &Weak<Cell<Option<Timeout>>>, mut step: Step, started: f64) {
    let began = Date::now();
    let mut slow = began - started > PATIENCE_MS;
    while Date::now() - began < SLICE_MS {
        if step(std::mem::take(&mut slow)) {
            return;
        }
    }
    if let Some(timer) = task.upgrade() {
        let task = task.clone();
        timer.set(Some(Timeout::new(0, move || slice(&task, step, started))));
    }
}

/// A bar with a way to give up.
pub fn progress(label: &str, percent: u32, cancel: Box<dyn Fn()>) -> El {
    let bar = el("progress").attr("max", "100").number("value", percent.into()).label(label);
    el("div.row.working").add("span.hint", label).child(bar).child(link("Cancel").on_click(cancel))
}
