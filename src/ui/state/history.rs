//! Undo and redo, as whole earlier states.

use super::Venue;
use crate::store::Draft;
use std::rc::Rc;

const MAX_STEPS: usize = 200;
/// Long scripts get fewer steps, so that the history cannot fill the memory.
const MAX_BYTES: usize = 32 << 20;

#[derive(Clone)]
pub struct Moment {
    pub draft: Rc<Draft>,
    pub venue: Rc<Venue>,
}

#[derive(Clone, Default)]
pub struct History {
    pub past: Vec<Moment>,
    pub future: Vec<Moment>,
    /// Where the last change was typed. More typing there joins the same step.
    pub typing_in: String,
}

impl History {
    pub fn record(&mut self, before: Moment, after: &Draft, typing_in: &str) {
        self.future.clear();
        if typing_in.is_empty() || typing_in != self.typing_in {
            self.past.push(before);
        }
        self.typing_in = typing_in.into();
        // Typing that ends where it began leaves nothing to undo.
        if self.past.pop_if(|start| *start.draft == *after).is_some() {
            self.typing_in.clear();
        }
        let bytes = |past: &[Moment]| past.iter().map(|moment| moment.draft.script.len()).sum::<usize>();
        while self.past.len() > MAX_STEPS || bytes(&self.past) > MAX_BYTES {
            self.past.remove(0);
        }
    }

    pub fn travel(&mut self, now: Moment, back: bool) -> Option<Moment> {
        let (from, to) = if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        let then = from.pop()?;
        to.push(now);
        self.typing_in.clear();
        Some(then)
    }
}
