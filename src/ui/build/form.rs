//! The form's state: the guide's steps, and what has been typed into them that the script does not hold.

use super::editor::QUICK_BYTES;
use super::{Board, Pane};
use crate::guide::{self, Field, Step};
use crate::store::Draft;
use crate::ui::state::app;
use crate::ui::view::{Derived, Var, dom};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Form {
    pub steps: Derived<Vec<Step>>,
    entries: Var<Vec<Rc<Entry>>>,
    /// The step that was last answered, which must not fold away under the user's hands.
    pub active: Var<&'static str>,
    /// The steps that show their rare options.
    pub expanded: Var<Vec<&'static str>>,
}

/// Text in a field, as typed.
pub struct Entry {
    id: String,
    pub text: String,
    /// Why the text was refused, once the user has finished it; else empty.
    pub error: String,
    finished: bool,
    /// Each keystroke is applied to the draft from before the first, so half-typed values leave no trace.
    before: Rc<Draft>,
    after: Rc<Draft>,
    /// The field's value in `after`. If the script comes to say something else, that takes the text's place.
    value: String,
}

impl Form {
    pub fn new() -> Self {
        let steps = Derived::new(|| app().guided(&app().draft.get(), guide::form));
        Self { steps, entries: Var::new(Vec::new()), active: Var::new(""), expanded: Var::new(Vec::new()) }
    }

    /// The first field that suits, with its step's id.
    pub fn find(self, suits: &dyn Fn(&Field) -> bool) -> Option<(&'static str, Field)> {
        self.steps.get().iter().find_map(|step| Some((step.id, step.fields.iter().find(|field| suits(field))?.clone())))
    }

    pub fn entry(self, field: &Field) -> Option<Rc<Entry>> {
        self.entries.get().iter().find(|entry| entry.id == field.id && entry.value == field.value).cloned()
    }

    /// The first field whose text was refused, and so is not in the script.
    pub fn refused(self) -> Option<Field> {
        self.find(&|field| self.entry(field).is_some_and(|entry| !entry.error.is_empty())).map(|(_, field)| field)
    }

    /// Takes a keystroke's text or, if `finished`, a whole answer.
    pub fn answer(self, id: &str, text: String, finished: bool) {
        let now = app().draft.peek();
        let typing = self.typing().filter(|entry| entry.id == id && *entry.after == *now);
        let before = typing.map_or_else(|| now.clone(), |entry| entry.before.clone());
        let mut error = String::new();
        if finished || now.script.len() <= QUICK_BYTES {
            match app().guided(&before, |context| guide::answer(context, id, &text)) {
                Ok(change) => _ = app().typed(Draft::clone(&now).changed_by(change), id),
                Err(cause) if finished => {
                    app().typed(Draft::clone(&before), id);
                    error = cause;
                }
                Err(_) => {}
            }
        }
        let (step, field) = self.find(&|field| field.id == id).unwrap_or_default();
        self.active.change(step);
        self.forget(id);
        if finished {
            app().finish_typing();
        }
        if !finished || !error.is_empty() {
            let after = app().draft.peek();
            let entry = Entry { id: id.into(), text, error, finished, before, after, value: field.value };
            self.entries.update(|entries| entries.push(Rc::new(entry)));
        }
    }

    fn typing(self) -> Option<Rc<Entry>> {
        self.entries.peek().last().filter(|entry| !entry.finished).cloned()
    }

    /// The user has left the field that they were typing in, or pressed Enter.
    pub fn finish(self) {
        let Some(entry) = self.typing() else { return };
        if self.find(&|field| field.id == entry.id && field.value == entry.value).is_some() {
            self.answer(&entry.id, entry.text.clone(), true);
        } else {
            self.forget(&entry.id);
        }
    }

    fn forget(self, id: &str) {
        self.entries.update(|entries| entries.retain(|entry| entry.id != id));
    }

    /// Undoes the last typing if it left the draft as it was, and tells whether it did.
    pub fn undo_entry(self) -> bool {
        let Some(entry) = self.entries.peek().last().cloned().filter(|entry| entry.after == app().draft.peek()) else {
            return false;
        };
        self.forget(&entry.id);
        entry.before == entry.after
    }

    /// Shows a question and moves the focus to it.
    pub fn go_to(self, id: &str, board: Board) {
        let Some((step, field)) = self.find(&|field| field.id == id) else { return };
        board.pane.set(Pane::Steps);
        self.active.set(step);
        if field.more {
            self.expanded.update(|expanded| expanded.push(step));
        }
        dom::focus_within(format!("[data-question=\"{id}\"]"));
    }
}
