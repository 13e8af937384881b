//! What the profile says of itself: who runs the cluster, where the facts come from, and which are assumed.

use crate::store::Source;
use crate::ui::state::app;
use crate::ui::view::{El, el};
use crate::ui::widgets::{Tone, fold, notice, prose, sentence};

pub fn cluster() -> El {
    let venue = app().venue.get();
    let site = &venue.cluster.site;
    let linked = matches!(venue.source, Source::Linked(_)).then(|| {
        notice(Tone::Warning, sentence("p", "This profile came by link. It is somebody else's, not this site's."))
    });
    let invented = if site.illustrative { "The hardware here is illustrative, not a list of real nodes." } else { "" };

    let mut sources = el("ul");
    for source in &site.sources {
        let title =
            if source.url.is_empty() { el("span") } else { el("a").attr("href", &source.url).attr("target", "_blank") };
        sources.push(el("li").child(title.text(&source.title)));
    }
    let assumed = site.assumptions.iter().fold(el("ul"), |list, fact| list.child(prose(el("li"), &fact.text)));
    let advice = site.advice_on(None).fold(el("ul"), |list, advice| list.child(prose(el("li"), advice)));
    let mut facts = el("div.stack.tight.hint").add("p", &site.operator);
    facts = facts.add("p", &if site.date.is_empty() { String::new() } else { format!("Facts as of {}.", site.date) });
    for (title, list, wanted) in [
        ("Sources", sources, !site.sources.is_empty()),
        ("Assumed, not stated by the site", assumed, !site.assumptions.is_empty()),
        ("The site's advice", advice, site.advice_on(None).next().is_some()),
    ] {
        facts = facts.maybe(wanted.then(|| el("div").add("h3", title).child(list)));
    }
    el("div.about.stack.tight")
        .maybe(linked)
        .child(prose(el("p").add("strong", &format!("{}. ", site.name)), &site.about))
        .add("p.hint.illustrative", invented)
        .child(fold("Sources, date and assumptions", facts))
}
