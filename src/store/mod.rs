//! Drafts and links, with their format versions. Reads and writes text only: the page does the storing.

mod bundle;
mod draft;
mod format;
pub mod link;
pub mod reveal;

pub use bundle::{Bundle, Kept, Shelf};
pub use draft::{Draft, QueueChoice, Source};
