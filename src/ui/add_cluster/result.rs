//! The cluster that the profile describes, and the buttons that use or download it.

use super::work::{self, Work};
use super::{Desk, facts};
use crate::cluster::profile;
use crate::ui::platform;
use crate::ui::state::app;
use crate::ui::view::{El, dom, el};
use crate::ui::widgets::{Icon, Tone, bullets, button, field, icon_button, input, link, notice, sentence};

const UNTOLD: [&str; 3] = [
    "The site's submit filter: options that it requires or refuses, and partitions that it picks for you.",
    "Modules, conda, containers, scratch folders and the login host.",
    "How much memory each GPU has, and which Unix groups you are in.",
];

pub fn result(desk: Desk) -> El {
    let (work, valid) = (desk.work.get(), desk.last_valid.get());
    let earlier = work.earlier.clone().map(|earlier| {
        let with_queue = if work.queue.is_some() { ", with this queue" } else { "" };
        link(&format!("Go back to the profile before{with_queue}")).on_click(move || {
            let work = desk.work.peek();
            desk.show(Work { queue: work.queue.clone(), ..work.replaced_by(&earlier) });
        })
    });
    let unsaved = Some(*desk.unsaved.get()).filter(|cause| !cause.is_empty()).map(|cause| {
        notice(Tone::Warning, sentence("p", &format!("{cause}, so download the profile before you close this page.")))
    });
    let actions = el("div.stack").child(buttons(desk).maybe(earlier)).maybe(unsaved);
    let Ok(cluster) = &*valid else {
        let broken = notice(Tone::Error, sentence("p", "Mend the profile's mistakes below to see the cluster."));
        return el("div.stack").child(broken).child(actions);
    };
    let about_queue =
        work.queue.as_ref().map_or("With no captured queue, it gets practice queues.", |queue| &queue.about);
    let untold: Vec<String> = UNTOLD.iter().map(|&line| line.into()).chain(work.notes.iter().cloned()).collect();
    let untold = el("div.stack.tight").add("h3", "What Slurm's output cannot tell").child(bullets("ul", &untold));
    el("div.stack")
        .child(el("div").add("h3.cluster-name", &cluster.site.name).child(sentence("p", about_queue)))
        .maybe(work.with_people.is_some().then(|| user_field(desk)))
        .child(actions)
        .child(facts(cluster))
        .maybe(work.queue.is_some().then_some(untold))
}

pub fn buttons(desk: Desk) -> El {
    let start = button("primary", "Keep and use this cluster").flag("disabled", desk.read.get().is_err());
    let download = icon_button("", Icon::DOWNLOAD, "Download profile").on_click(move || {
        let name = Result::as_ref(&desk.last_valid.peek()).map(|cluster| cluster.site.name.clone()).unwrap_or_default();
        platform::download(&profile::file_name(&name), desk.text.peek().as_deref().unwrap_or(""));
    });
    el("div.row").child(start.on_click(move || keep_and_use(desk))).child(download)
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
fn keep_and_use(desk: Desk) {
    let (mut work, read) = (Work::clone(&desk.work.peek()), desk.read.peek());
    let (Ok(cluster), Some(text)) = (&*read, work.text.clone()) else { return };
    if let Err(cause) = work.keep(&cluster.site.name) {
        app().complain(&cause);
    }
    _ = work.remember();
    work::build_on(&text, work.queue.map(|queue| queue.snapshot));
}
