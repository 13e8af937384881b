//! The header: who hosts the page, the cluster, the views, undo, sharing and help.

use super::help;
use crate::store::Source;
use crate::ui::share::shelf::{self, Shelf};
use crate::ui::state::{View, app};
use crate::ui::view::{El, Var, component, dom, el, live};
use crate::ui::widgets::{Icon, bare_button, icon_button, select};
use crate::ui::{platform, share};
use wasm_bindgen_futures::spawn_local;

pub const VIEWS: [(View, &str); 3] =
    [(View::Build, "Build"), (View::Lessons, "Lessons"), (View::AddCluster, "Add your cluster")];

pub fn header() -> El {
    let index = &app().index;
    let logo = platform::site_url(if index.logo.is_empty() { "icons/icon.svg" } else { &index.logo });
    let name = el("p").add("strong", "Jobsmith").add("span", &index.name);
    let brand = el("div.brand").child(el("img").attr("src", &logo).attr("alt", "")).child(name);
    let skip = bare_button("button.button.skip").text("Skip to the content").on_click(|| dom::focus("main"));
    let tools = el("div.tools").child(component(share::button)).child(component(help::button));
    el("header.top").child(skip).child(brand).child(component(picker)).child(live(views)).child(live(undo)).child(tools)
}

fn views() -> El {
    let mut nav = el("nav.tabs").label("Views");
    for (view, name) in VIEWS {
        let tab = bare_button("button").attr_if("aria-current", "page", view == *app().view.get());
        nav.push(tab.text(name).on_click(move || app().view.change(view)));
    }
    nav
}

fn undo() -> El {
    let history = app().history.get();
    let step = |picture, name, keys, back, possible: bool| {
        let button = icon_button("quiet", picture, "").label(name).attr("title", &format!("{name} ({keys})"));
        button.state("aria-disabled", !possible).on_click(move || app().travel(back))
    };
    el("div.undo").child(step(Icon::UNDO, "Undo", "Ctrl+Z", true, !history.past.is_empty())).child(step(
        Icon::REDO,
        "Redo",
        "Ctrl+Shift+Z",
        false,
        !history.future.is_empty(),
    ))
}

/// The site's clusters, then the user's own, then the one on show if it is neither.
fn picker() -> El {
    let names = Var::new(app().index.clusters.clone());
    fetch_names(names);
    live(move || {
        let venue = app().venue.get();
        let site =
            app().index.clusters.iter().zip(names.get().to_vec()).map(|(id, name)| (Source::Site(id.clone()), name));
        let own = shelf::list(Shelf::Profiles).into_iter().map(|(name, text)| (Source::Own(text), name + " (yours)"));
        let (mut sources, mut options) = (Vec::new(), Vec::new());
        let note = match venue.source {
            Source::Site(_) => "",
            Source::Own(_) => " (yours)",
            Source::Linked(_) => " (from a link)",
        };
        let shown = (venue.source.clone(), venue.cluster.site.name.clone() + note);
        for (source, name) in site.chain(own).chain([shown.clone()]) {
            if !sources.contains(&source) {
                let value = if let Source::Site(id) = &source { id.clone() } else { format!("#{}", sources.len()) };
                options.push((value, if source == shown.0 { shown.1.clone() } else { name }));
                sources.push(source);
            }
        }
        let chosen = &options[sources.iter().position(|source| *source == shown.0).unwrap_or(0)].0;
        let menu = select(&options, chosen).id("cluster").on("change", move |event| {
            app().switch_cluster(sources[dom::number(&dom::target(event), "selectedIndex") as usize].clone());
        });
        // A cluster that fails to load brings a message, and the menu must then go back to the one on show.
        app().message.get();
        el("div.picker").child(el("label").attr("for", "cluster").text("Cluster")).child(menu)
    })
}

/// The menu starts with ids and gets each name as its profile arrives, after the page has become usable.
fn fetch_names(names: Var<Vec<String>>) {
    spawn_local(async move {
        for (at, id) in app().index.clusters.iter().enumerate() {
            let text = platform::site_file(&format!("profiles/{id}.toml")).await.unwrap_or_default();
            if let Some(name) = crate::cluster::profile::name(&text) {
                names.update(|names| names[at] = name);
            }
        }
    });
}
