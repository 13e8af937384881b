//! The Lessons view, and the lesson's banner above the Build view.

use super::view::{El, el, nothing};

pub fn page() -> El {
    el("div.page").add("h1", "Lessons")
}

pub fn banner() -> El {
    nothing()
}
