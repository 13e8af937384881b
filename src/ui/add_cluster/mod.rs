//! The Add your cluster view.

use super::view::{El, el};

pub fn page() -> El {
    el("div.page").add("h1", "Add your cluster")
}
