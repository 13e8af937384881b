//! Lights up a question, its script lines and its part of the picture together. All three are known by their options.

use crate::script::Flag;
use crate::ui::view::{El, Var};
use std::rc::Rc;

/// The pointer leads, and the light returns to the keyboard's focus when it leaves.
#[derive(Clone, Copy)]
pub struct Spotlight {
    pub pointed: Var<Vec<Flag>>,
    pub focused: Var<Vec<Flag>>,
}

impl Spotlight {
    pub fn new() -> Self {
        Self { pointed: Var::new(Vec::new()), focused: Var::new(Vec::new()) }
    }

    pub fn flags(self) -> Rc<Vec<Flag>> {
        Some(self.pointed.get()).filter(|flags| !flags.is_empty()).unwrap_or_else(|| self.focused.get())
    }

    pub fn is_on(self, flags: &[Flag]) -> bool {
        self.flags().iter().any(|flag| flags.contains(flag))
    }

    /// Makes an element light up with these options, and light them up when it is pointed at or holds the focus.
    pub fn link(self, element: El, flags: &[Flag]) -> El {
        let aim = |light: Var<Vec<Flag>>, flags: &[Flag]| {
            let flags = flags.to_vec();
            move |_: &_| light.change(flags.clone())
        };
        element
            .class("lit", self.is_on(flags))
            .on("mouseenter", aim(self.pointed, flags))
            .on("mouseleave", aim(self.pointed, &[]))
            .on("focusin", aim(self.focused, flags))
            .on("focusout", aim(self.focused, &[]))
    }
}
