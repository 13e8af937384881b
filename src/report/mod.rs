//! `analyze`: the scheduler's facts about a script, put into sentences and pictures. It never replays the queue, so it
//! is quick enough for every keystroke.

mod model;

pub use model::*;
