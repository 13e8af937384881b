//! Add your cluster: from Slurm's output to a profile that can be used, edited, kept and downloaded.

mod editor;
mod facts;
mod intake;
mod kept;
mod work;

pub use facts::facts;

use super::platform;
use super::state::app;
use super::view::{Derived, El, Var, dom, effect, el, live, nothing};
use super::widgets::{Icon, Tone, bullets, button, field, icon_button, input, link, notice, sentence};
use crate::capture::snapshot;
use crate::cluster::Cluster;
use crate::cluster::profile::{self, ProfileError};
use crate::units::words;
use std::sync::Arc;
use work::Work;

const RESULT: &str = "your-cluster";

const UNTOLD: [&str; 3] = [
    "The site's submit filter: options that it requires or refuses, and partitions that it picks for you.",
    "Modules, conda, containers, scratch folders and the login host.",
    "How much memory each GPU has, and which Unix groups you are in.",
];

/// The view's state.
#[derive(Clone, Copy)]
struct Desk {
    work: Var<Work>,
    text: Derived<Option<Arc<str>>>,
    read: Derived<Result<Cluster, Vec<ProfileError>>>,
    /// The user name as typed, and what is wrong with it.
    user: Var<(String, String)>,
    /// Why the text would not outlast the page; empty if it would.
    unsaved: Var<&'static str>,
}

impl Desk {
    fn show(self, work: Work) {
        self.work.set(work);
        self.user.set(Default::default());
        dom::focus(RESULT);
    }
}

pub fn page() -> El {
    let work = Var::new(Work::resume());
    let text = Derived::distinct(move || work.get().text.clone());
    let read = Derived::new(move || profile::read("profile.toml", text.get().as_deref().unwrap_or("")));
    let desk = Desk { work, text, read, user: Var::new(Default::default()), unsaved: Var::new("") };
    effect(move || desk.unsaved.change(work.get().remember().err().unwrap_or("")));
    let started = Derived::distinct(move || text.get().is_some());
    let steps = live(move || match *started.get() {
        true => el("div.stack.steps-after")
            .child(step("3. Check it", live(move || result(desk))).id(RESULT).attr("tabindex", "-1"))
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

fn result(desk: Desk) -> El {
    let (work, read) = (desk.work.get(), desk.read.get());
    let earlier = work.earlier.clone().map(|earlier| {
        let go_back = move || {
            let work = desk.work.peek();
            desk.show(Work { queue: work.queue.clone(), ..work.replaced_by(&earlier) });
        };
        link(if work.queue.is_some() {
            "Go back to the profile before, with this queue"
        } else {
            "Go back to the profile before"
        })
        .on_click(go_back)
    });
    let unsaved = Some(*desk.unsaved.get()).filter(|cause| !cause.is_empty()).map(|cause| {
        notice(Tone::Warning, sentence("p", &format!("{cause}, so download the profile before you close this page.")))
    });
    let download = icon_button("", Icon::DOWNLOAD, "Download profile").on_click(move || {
        let name = Result::as_ref(&desk.read.peek()).map(|cluster| cluster.site.name.clone()).unwrap_or_default();
        platform::download(&profile::file_name(&name), desk.text.peek().as_deref().unwrap_or(""));
    });
    let Ok(cluster) = &*read else {
        let broken = notice(Tone::Error, sentence("p", "Mend the profile's mistakes below to see the cluster."));
        return el("div.stack").child(broken).child(el("div.row").child(download).maybe(earlier)).maybe(unsaved);
    };
    let queue = work.queue.as_ref().map(|text| snapshot::read(text, cluster));
    let about_queue = match &queue {
        None => "With no captured queue, it gets practice queues.".into(),
        Some(Err(cause)) => format!("{cause}. It gets practice queues instead."),
        Some(Ok(queue)) => {
            let running = queue.jobs.iter().filter(|job| job.run.is_some()).count() as u64;
            let waiting = words::thousands(queue.jobs.len() as u64 - running);
            format!("Its queue has {} and {waiting} waiting.", words::count(running, "running job"))
        }
    };
    let has_queue = queue.is_some_and(|queue| queue.is_ok());
    let start = button("primary", "Keep and use this cluster").on_click(move || keep_and_use(desk, has_queue));
    let untold: Vec<String> = UNTOLD.iter().map(|&line| line.into()).chain(work.notes.iter().cloned()).collect();
    let untold = el("div.stack.tight").add("h3", "What Slurm's output cannot tell").child(bullets("ul", &untold));
    el("div.stack")
        .child(el("div").add("h3.cluster-name", &cluster.site.name).child(sentence("p", &about_queue)))
        .maybe(work.with_people.is_some().then(|| user_field(desk)))
        .child(el("div.row").child(start).child(download).maybe(earlier))
        .maybe(unsaved)
        .child(facts(cluster))
        .maybe(work.queue.is_some().then_some(untold))
}

fn user_field(desk: Desk) -> El {
    let (name, error) = &*desk.user.get();
    let check = move |name: String, finished: bool| {
        let (name, work) = (name.clone(), desk.work.peek().for_user(name.trim()));
        let error = work.map(|work| desk.work.set(work)).err().filter(|_| finished);
        desk.user.set((name, error.unwrap_or_default()));
    };
    let control = input(name).on("input", move |event| check(dom::value(event), false));
    let control = control.on("change", move |event| check(dom::value(event), true));
    let hint =
        "Picks your own accounts and limits. Left empty, you get every account. The profile keeps nobody's name.";
    field("cluster-user", "Your user name on the cluster (optional)", hint, error, control)
}

/// A profile that cannot be kept is still used.
fn keep_and_use(desk: Desk, has_queue: bool) {
    let (mut work, read) = (Work::clone(&desk.work.peek()), desk.read.peek());
    let (Ok(cluster), Some(text)) = (&*read, work.text.clone()) else { return };
    if let Err(cause) = work.keep(&cluster.site.name) {
        app().complain(&cause);
    }
    _ = work.remember();
    work::build_on(&text, work.queue.filter(|_| has_queue));
}
