//! The Lessons view, and the lesson's banner above the Build view.

mod banner;
mod course;
mod list;

pub use banner::banner;
pub use list::page;
