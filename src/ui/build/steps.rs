//! The numbered steps.

use super::{Board, about};
use crate::script::Flag;
use crate::ui::view::{El, el};

#[derive(Clone, Copy)]
pub struct Form;

impl Form {
    pub fn new() -> Self {
        Self
    }

    pub fn field_for(self, _: &[Flag]) -> Option<String> {
        None
    }

    pub fn go_to(self, _: &str, _: Board) {}

    pub fn discard_slip(self) -> bool {
        false
    }
}

pub fn view(_: Board) -> El {
    el("div.steps").child(about::cluster())
}
