//! A cluster's nodes, partitions and limits, as tables.

use crate::cluster::Cluster;
use crate::report::{Listing, listings};
use crate::ui::view::{El, el};
use crate::ui::widgets::prose;

pub fn facts(cluster: &Cluster) -> El {
    listings(cluster).iter().fold(el("div.stack"), |stack, listing| stack.child(table(listing)))
}

fn table(listing: &Listing) -> El {
    let head = listing.columns.iter().fold(el("tr"), |row, name| row.child(el("th").attr("scope", "col").text(name)));
    let mut body = el("tbody");
    for cells in &listing.rows {
        let cell = |index| if index == 0 { el("th").attr("scope", "row") } else { el("td") };
        body.push(cells.iter().enumerate().fold(el("tr"), |row, (index, text)| row.child(prose(cell(index), text))));
    }
    let table = el("table").add("caption", &listing.title).child(el("thead").child(head)).child(body);
    // It scrolls sideways on a phone, so the keyboard must be able to reach it.
    el("div.listing").attr("role", "group").label(&listing.title).attr("tabindex", "0").child(table)
}
