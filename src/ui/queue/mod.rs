//! The queue: when the job starts, how to start sooner, the cluster played forward, and what the job costs.

mod chart;
mod chooser;
mod forecast;
mod map;
mod player;
mod run;
mod task;

pub use forecast::{headline, offers};
pub use player::queue_pane;
pub use run::run_pane;

use super::view::Var;
use std::cell::OnceCell;
use wasm_bindgen::UnwrapThrowExt;

/// What outlives the panes.
#[derive(Clone, Copy)]
struct Shared {
    forecast: Var<forecast::Latest>,
    /// The real run time and peak memory, as typed.
    usage: Var<[String; 2]>,
}

thread_local! {
    static SHARED: OnceCell<Shared> = const { OnceCell::new() };
}

/// Starts the forecast, which follows the report from now on.
pub fn provide() {
    let shared = Shared { forecast: forecast::follow_report(), usage: Var::new(Default::default()) };
    SHARED.with(|cell| _ = cell.set(shared));
}

fn shared() -> Shared {
    SHARED.with(|cell| *cell.get().unwrap_throw())
}
