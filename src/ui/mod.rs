//! The page: a Leptos shell on the core.

pub mod platform;
pub mod view;
