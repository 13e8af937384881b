//! The frame around every view: starting up, the header, and passing messages.

mod header;
mod help;
mod start;

pub use start::start;

use super::state::{View, app};
use super::view::{El, component, dom, effect, el, live, nothing};
use super::widgets::{Icon, Tone, button, icon_button, sentence};
use super::{add_cluster, build, lessons, platform, queue, share};
use gloo::timers::callback::Timeout;
use std::cell::Cell;

const MESSAGE_MS: u32 = 5000;

fn frame() -> El {
    queue::provide();
    follow_history();
    let main = live(|| {
        let main = el("main").id("main").attr("tabindex", "-1");
        main.child(match *app().view.get() {
            View::Build => component(build::page),
            View::Lessons => component(lessons::page),
            View::AddCluster => component(add_cluster::page),
        })
    });
    let notices = el("section.notices").label("Notices").child(component(share::notices));
    el("div.app").child(component(header::header)).child(notices).child(main).child(component(toast))
}

/// Makes the browser's Back and Forward move between the views, and a reload stay on the same one.
fn follow_history() {
    let show_marked = || {
        let marked = header::VIEWS.get(platform::history_mark().unwrap_or(0) as usize);
        app().view.change(marked.map_or(View::Build, |(view, _)| *view));
    };
    show_marked();
    let on_travel = move |_: &_| {
        // An earlier entry may still hold the link that the page was opened with, which must not be opened again.
        if platform::history_mark().is_some() {
            platform::forget_how_opened();
        }
        show_marked();
    };
    dom::on_window("popstate", Box::new(on_travel));
    effect(|| platform::mark_history(*app().view.get() as u32));
}

/// The latest message. Good news goes by itself, unless it has a button that someone may still be reaching for.
fn toast() -> El {
    let timer = Cell::new(None);
    live(move || {
        let message = app().message.get();
        let dismiss = || app().message.set(None);
        timer.set(None);
        let shown = Option::as_ref(&message).map_or_else(nothing, |message| {
            if message.tone == Tone::Good && !message.offers_undo {
                timer.set(Some(Timeout::new(MESSAGE_MS, dismiss)));
            }
            let undo = message.offers_undo.then(|| button("small", "Undo").on_click(|| app().travel(true)));
            let close = icon_button("quiet small", Icon::CLOSE, "").label("Dismiss").on_click(dismiss);
            let toast = el("div.toast").class(message.tone.class(), true).child(message.tone.icon());
            toast.child(sentence("p", &message.text)).maybe(undo).child(close)
        });
        el("div.toasts").attr("role", "status").child(shown)
    })
}
