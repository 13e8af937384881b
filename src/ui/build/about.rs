//! What the profile says of its cluster and of itself: the hardware, where the facts come from, and which are assumed.

use crate::cluster::Cluster;
use crate::store::Source;
use crate::ui::add_cluster;
use crate::ui::state::app;
use crate::ui::view::{El, Var, el, live};
use crate::ui::widgets::{Tone, bullets, dialog, link, notice, prose, sentence};

pub fn cluster() -> El {
    let open = Var::new(false);
    live(move || {
        let venue = app().venue.get();
        let site = &venue.cluster.site;
        let linked = matches!(venue.source, Source::Linked(_)).then(|| {
            notice(Tone::Warning, sentence("p", "This profile came by link. It is somebody else's, not this site's."))
        });
        let invented = if site.illustrative { " The hardware here is illustrative." } else { "" };
        el("div.about.stack.tight")
            .maybe(linked)
            .child(prose(el("p").add("strong", &format!("{}. ", site.name)), &site.about).add("em", invented))
            .child(link("Nodes, limits, sources and assumptions").on_click(move || open.set(true)))
            .child(dialog(open, &format!("About {}", site.name), &|| facts(&venue.cluster)))
    })
}

fn facts(cluster: &Cluster) -> El {
    let site = &cluster.site;
    let date = if site.date.is_empty() { String::new() } else { format!("Facts as of {}.", site.date) };
    let mut facts = el("div.stack").add("p", &site.operator).add("p.hint", &date).child(add_cluster::facts(cluster));
    let lists: [(_, Vec<_>); 3] = [
        ("The site's advice", site.advice_on(None).map(String::from).collect()),
        (
            "Useful commands",
            site.commands.iter().map(|command| format!("`{}`: {}", command.name, command.about)).collect(),
        ),
        ("Assumed, not stated by the site", site.assumptions.iter().map(|fact| fact.text.clone()).collect()),
    ];
    for (title, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
        facts = facts.add("h3", title).child(bullets("ul", items));
    }
    let mut sources = el("ul.stack.tight");
    for source in &site.sources {
        let title =
            if source.url.is_empty() { el("span") } else { el("a").attr("href", &source.url).attr("target", "_blank") };
        sources.push(el("li").child(title.text(&source.title)));
    }
    if site.sources.is_empty() { facts } else { facts.add("h3", "Sources").child(sources) }
}
