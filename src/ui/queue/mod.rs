//! The queue: when the job starts, how to start sooner, and what it costs.

use super::state::app;
use super::view::{El, el, live, nothing};
use super::widgets::prose;

pub fn provide() {}

pub fn headline() -> El {
    live(|| prose(el("span"), &app().report.get().verdict.headline))
}

pub fn offers() -> El {
    nothing()
}

pub fn queue_pane() -> El {
    nothing()
}

pub fn run_pane() -> El {
    nothing()
}
