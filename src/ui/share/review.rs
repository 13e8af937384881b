//! Shows the whole of a script that holds text from a link, before it leaves the page.

use super::sharing;
use crate::store::Draft;
use crate::store::reveal::{self, Piece, pieces};
use crate::ui::state::app;
use crate::ui::view::{El, Var, dom, el, live, text};
use crate::ui::widgets::{Tone, button, dialog, notice, sentence};
use crate::units::words::count;
use std::cell::RefCell;
use web_sys::Event;

type Export = (String, Box<dyn Fn()>);

pub struct Review {
    open: Var<bool>,
    waiting: Var<Export>,
    /// What the user has already been shown.
    seen: RefCell<Vec<String>>,
}

impl Review {
    pub fn new() -> Self {
        Self { open: Var::new(false), waiting: Var::new((String::new(), Box::new(|| ()))), seen: RefCell::default() }
    }
}

/// Runs `action`, which copies or downloads `text`: at once, or after a review if a link had a hand in the text.
pub fn export(text: String, action: Box<dyn Fn()>) {
    let (review, draft) = (&sharing().review, app().draft.peek());
    if !(draft.unread || draft.draws_on_a_link()) || review.seen.borrow().contains(&text) {
        return action();
    }
    review.waiting.set((text, action));
    review.open.set(true);
}

pub fn hides_something(draft: &Draft) -> bool {
    draft.unread && reveal::hides_something(&draft.script)
}

/// Copying straight from the editor is an export too, where the editor cannot show all that would be copied.
pub fn guard_the_editor() {
    let guard = |event: &Event| {
        let (draft, review) = (app().draft.peek(), &sharing().review);
        if dom::target(event).id() == "script"
            && hides_something(&draft)
            && !review.seen.borrow().contains(&draft.script)
        {
            event.prevent_default();
            export(draft.script.clone(), Box::new(|| app().say("You can copy from the editor now.")));
        }
    };
    for name in ["copy", "cut"] {
        dom::on_window(name, Box::new(guard));
    }
}

pub fn view() -> El {
    live(|| dialog(sharing().review.open, "Read this before you run it", &content))
}

fn content() -> El {
    let waiting = sharing().review.waiting.get();
    let mut listing = el("pre.review");
    let mut hidden = 0u32;
    for piece in pieces(&waiting.0) {
        listing.push(match piece {
            Piece::Plain(plain) => text(plain),
            Piece::Hidden(name) => {
                hidden += 1;
                el("mark").text(&name)
            }
        });
    }
    let warning = (hidden > 0).then(|| {
        let found = count(hidden, "place");
        notice(Tone::Warning, sentence("p", &format!("Invisible characters or wide gaps are marked in {found}.")))
    });
    // The buttons come last, so that nobody reaches them without passing every line.
    let buttons = el("div.row")
        .child(button("primary", "I have read it, go on").on_click(approve))
        .child(button("", "Cancel").on_click(|| sharing().review.open.set(false)));
    let lead = "Some of this came by link, from somebody else. On the cluster it runs as you, with your files.";
    el("div.stack").add("p", lead).maybe(warning).child(listing).child(buttons)
}

fn approve() {
    let (review, draft) = (&sharing().review, app().draft.peek());
    let (text, action) = &*review.waiting.peek();
    review.seen.borrow_mut().push(text.clone());
    review.open.set(false);
    if draft.is_all_in(text) {
        app().draft.update(|draft| draft.unread = false);
    }
    action();
}
