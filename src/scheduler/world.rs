//! A cluster with the indexes that scheduling needs, shared by every state of it.

use super::placement::{NodeSet, Usage};
use crate::cluster::{Association, Cluster};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Debug)]
pub(super) struct World {
    pub cluster: Rc<Cluster>,
    /// The nodes of each partition, and of each kind.
    pub members: Vec<NodeSet>,
    pub kinds: Vec<NodeSet>,
    /// The usage of an empty cluster.
    pub idle: Vec<Usage>,
    associations: HashMap<String, usize>,
    numbers: RefCell<HashMap<String, usize>>,
}

impl World {
    pub fn new(cluster: Rc<Cluster>) -> Self {
        let nodes = cluster.nodes().len();
        let members = cluster.partitions.iter().map(|partition| NodeSet::new(nodes, &partition.nodes)).collect();
        let mut kinds = vec![NodeSet::new(nodes, &[]); cluster.kinds.len()];
        cluster.nodes().iter().enumerate().for_each(|(id, node)| kinds[node.kind].insert(id));
        let mut associations = HashMap::new();
        for (index, Association { account, user, partition, .. }) in cluster.associations.iter().enumerate() {
            associations.insert(key(account, user.as_deref().unwrap_or(""), partition.as_deref().unwrap_or("")), index);
        }
        Self { cluster, members, kinds, idle: vec![Usage::default(); nodes], associations, numbers: RefCell::default() }
    }

    /// A small number that stands for a name, such as a user or a counter.
    pub fn number(&self, name: &str) -> usize {
        let mut numbers = self.numbers.borrow_mut();
        numbers.get(name).copied().unwrap_or_else(|| {
            let number = numbers.len();
            numbers.insert(name.into(), number);
            number
        })
    }

    /// The index of a user's association, or with an empty `user` of the account itself.
    pub fn association(&self, account: &str, user: &str, partition: &str) -> Option<usize> {
        if self.associations.is_empty() {
            return None;
        }
        [partition, ""].iter().find_map(|partition| self.associations.get(&key(account, user, partition)).copied())
    }
}

fn key(account: &str, user: &str, partition: &str) -> String {
    [&account.to_ascii_lowercase(), user, partition].join("\n")
}
