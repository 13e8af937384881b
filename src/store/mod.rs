//! Drafts and links, with their format versions. Reads and writes text only: the page does the storing.

mod draft;

pub use draft::{Draft, QueueChoice, Source};
