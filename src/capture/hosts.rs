//! Finds the nodes of host lists, within a budget, so that a small text cannot ask for endless work.

use super::notes::Notes;
use crate::cluster::{Cluster, NodeId};
use crate::units::{hostlist, sort_by_key};

/// How many names all lists together may hold, beyond one for each byte of the text.
const ALLOWANCE: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Hosts {
    names_left: usize,
}

impl Hosts {
    pub fn for_text(text: &str) -> Self {
        Self { names_left: ALLOWANCE + text.len() }
    }

    /// Whether the budget covers so many more names.
    pub fn afford(&mut self, names: usize) -> bool {
        self.names_left = self.names_left.saturating_sub(names);
        self.names_left > 0
    }

    pub fn check(&self) -> Result<(), String> {
        if self.names_left == 0 { Err("The host lists name far more nodes than a cluster's do".into()) } else { Ok(()) }
    }

    pub fn names(&mut self, list: &str, notes: &mut Notes) -> Vec<String> {
        let names = hostlist::expand(if self.names_left == 0 { "" } else { list });
        self.afford(names.as_ref().map_or(hostlist::MAX_NODES, Vec::len));
        names.unwrap_or_else(|_| {
            notes.about("Host lists that could not be read are taken as empty", list);
            Vec::new()
        })
    }

    /// The known nodes of a list, in node order.
    pub fn find(&mut self, list: &str, cluster: &Cluster, notes: &mut Notes) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        for name in self.names(list, notes) {
            match cluster.node_named(&name) {
                Some(node) => nodes.push(node),
                None => notes.about("Nodes that are named but not described are left out", &name),
            }
        }
        in_node_order(nodes)
    }
}

pub(super) fn in_node_order(mut nodes: Vec<NodeId>) -> Vec<NodeId> {
    if !nodes.is_sorted() {
        sort_by_key(&mut nodes, |&node| (node as i64, 0));
    }
    nodes.dedup();
    nodes
}
