//! Add your cluster: from Slurm's output to a profile that can be used, edited, kept and downloaded.

mod editor;
mod facts;
mod intake;
mod kept;
mod result;
mod work;

pub use facts::facts;

use super::view::{Derived, El, Var, dom, effect, el, live, nothing};
use crate::cluster::Cluster;
use crate::cluster::profile::{self, ProfileError};
use std::sync::Arc;
use work::Work;

const RESULT: &str = "your-cluster";

type Read = Result<Cluster, Vec<ProfileError>>;

/// The view's state.
#[derive(Clone, Copy)]
struct Desk {
    work: Var<Work>,
    text: Derived<Option<Arc<str>>>,
    read: Derived<Read>,
    /// Stays on show through a mistake, so that the page does not jump while someone types.
    last_valid: Var<Read>,
    /// The user name as typed, and what is wrong with it.
    user: Var<(String, String)>,
    /// Why the text would not outlast the page; empty if it would.
    unsaved: Var<&'static str>,
}

impl Desk {
    fn show(self, work: Work) {
        self.work.set(work);
        self.last_valid.set_shared(self.read.peek());
        self.user.set(Default::default());
        dom::focus(RESULT);
    }
}

pub fn page() -> El {
    let work = Var::new(Work::resume());
    let text = Derived::distinct(move || work.get().text.clone());
    let read = Derived::new(move || profile::read("profile.toml", text.get().as_deref().unwrap_or("")));
    let last_valid = Var::new(Err(Vec::new()));
    effect(move || _ = read.get().is_ok().then(|| last_valid.set_shared(read.peek())));
    let desk = Desk { work, text, read, last_valid, user: Var::new(Default::default()), unsaved: Var::new("") };
    effect(move || desk.unsaved.change(work.get().remember().err().unwrap_or("")));
    let started = Derived::distinct(move || text.get().is_some());
    let steps = live(move || match *started.get() {
        true => el("div.stack.steps-after")
            .child(step("3. Check it", live(move || result::result(desk))).id(RESULT).attr("tabindex", "-1"))
            .child(step("4. Add what Slurm cannot tell", editor::editor(desk))),
        false => nothing(),
    });
    let lead = "Turn Slurm's own description of your cluster into a profile, with the queue as it is now. \
                Nothing leaves this browser.";
    el("div.page.add-cluster")
        .child(el("div.stack.tight").add("h1", "Add your cluster").add("p.lead", lead))
        .child(intake::intake(desk))
        .child(steps)
        .child(live(move || kept::profiles(desk)))
}

fn step(title: &str, content: El) -> El {
    el("section.card.stack").label(title).add("h2", title).child(content)
}
