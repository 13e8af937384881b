//! Finds the draft to open on, loads its cluster and draws the page.

use crate::cluster::profile::Index;
use crate::store::{Draft, Source};
use crate::ui::state::{App, Venue, app, example, first_queue, read_index};
use crate::ui::view::{dom, mount};
use crate::ui::{platform, share};
use leptos::prelude::document;

pub fn start() {
    wasm_bindgen_futures::spawn_local(async {
        if let (Err(cause), Some(status)) = (open().await, dom::by_id("opening-status")) {
            status.set_text_content(Some(&cause));
        }
    });
}

/// Opens the first cluster that loads: the draft's own, then the site's default, then its others.
async fn open() -> Result<(), String> {
    let index = read_index().await?;
    let wanted = share::opening().await;
    let mut draft =
        wanted.unwrap_or_else(|| fresh(&index, platform::query("cluster").as_ref().unwrap_or(&index.default)));
    let mut others = std::iter::once(&index.default).chain(&index.clusters);
    let mut problem = String::new();
    let venue = loop {
        match Venue::load(&draft, &index, None).await {
            Ok(venue) => break venue,
            Err(cause) if problem.is_empty() => problem = cause,
            Err(_) => {}
        }
        let Draft { cluster, queue, .. } = fresh(&index, others.next().ok_or_else(|| problem.clone())?);
        (draft.cluster, draft.queue) = (cluster, queue);
    };
    if draft.script.is_empty() {
        draft.script = example(&venue, &draft.user);
    }
    if !problem.is_empty() {
        problem = format!("{problem} Showing {} instead.", venue.cluster.site.name);
    }
    let body = document().body().ok_or("The page has no body.")?;
    mount(
        &body,
        Box::new(move || {
            App::start(index, draft, venue);
            if !problem.is_empty() {
                app().complain(&problem);
            }
            super::frame()
        }),
    );
    platform::ready();
    Ok(())
}

fn fresh(index: &Index, id: &str) -> Draft {
    let cluster = Source::Site(id.into());
    Draft { queue: first_queue(index, &cluster), ..Draft::new(cluster) }
}
