//! The banners under the header: a link that was opened, storage or a live queue that fails, a newer edition.

use super::{drafts, links, live, review, sharing};
use crate::store::QueueChoice;
use crate::ui::state::app;
use crate::ui::view::{self, Derived, El, Var, dom, el, nothing};
use crate::ui::widgets::{Icon, Tone, button, icon_button, notice, sentence};
use leptos::prelude::window;

/// Also starts the saving and the listening, so mount it once, as a component.
pub fn notices() -> El {
    drafts::keep_saving();
    links::listen();
    review::guard_the_editor();
    live::keep_fresh();
    let newer = Var::new(false);
    dom::on_window("jobsmith-newer", Box::new(move |_| newer.set(true)));
    let hidden = Derived::distinct(|| review::hides_something(&app().draft.get()));
    let queue_problem = Derived::distinct(|| match app().draft.get().queue {
        QueueChoice::Practice(_) => String::new(),
        _ => app().venue.get().queue_problem.clone(),
    });
    let banners = view::live(move || {
        let unsaved = *sharing().unsaved.get();
        let warning = |shown: bool, words: &str| shown.then(|| banner(Tone::Warning, words, nothing()));
        el("div.banners")
            .attr("role", "status")
            .maybe(Option::as_ref(&sharing().arrival.get()).map(arrival))
            .maybe(warning(*hidden.get(), "This script came by link, and has invisible characters or text far out of view. Copy and Download show all of it first."))
            .maybe(warning(!unsaved.is_empty(), &format!("{unsaved}, so your work is not being saved. Download the script before you leave.")))
            .maybe(warning(!queue_problem.get().is_empty(), &queue_problem.get()))
            .maybe(newer.get().then(|| banner(Tone::Note, "This site has been updated.", reload())))
    });
    el("div").child(banners).child(review::view())
}

fn banner(tone: Tone, words: &str, actions: El) -> El {
    notice(tone, el("div.row.spread").child(sentence("p", words)).child(actions))
}

fn arrival(result: &links::Arrival) -> El {
    let dismiss = icon_button("quiet small", Icon::CLOSE, "").label("Dismiss").on_click(|| sharing().arrival.set(None));
    let own = match result {
        Ok(own) => own.clone(),
        Err(cause) => return banner(Tone::Error, cause, dismiss),
    };
    let words = format!("You opened a shared link.{}", if own.is_some() { " Your own draft is kept." } else { "" });
    let back = own.map(|slot| button("small", "Back to my draft").on_click(move || slot.open()));
    banner(Tone::Note, &words, el("div.row").maybe(back).child(dismiss))
}

/// The draft is saved as the page goes.
fn reload() -> El {
    button("small", "Reload").on_click(|| _ = window().location().reload())
}
