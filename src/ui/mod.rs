//! The page: a Leptos shell on the core. It shows what the core says and reports what the user does.

mod add_cluster;
mod build;
mod lessons;
pub mod platform;
mod queue;
pub mod share;
mod shell;
pub mod state;
pub mod view;
pub mod widgets;

pub use shell::start;
