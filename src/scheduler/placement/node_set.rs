//! Sets of nodes, as bits.

use crate::cluster::NodeId;

/// Sets that are combined belong to the same cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::scheduler) struct NodeSet(Vec<u64>);

impl NodeSet {
    /// The set of `members` among `nodes` in all.
    pub fn new(nodes: usize, members: &[NodeId]) -> Self {
        let mut set = Self(vec![0; nodes.div_ceil(64)]);
        members.iter().for_each(|&node| set.insert(node));
        set
    }

    #[inline(always)]
    pub fn contains(&self, node: NodeId) -> bool {
        self.0[node / 64] >> (node % 64) & 1 == 1
    }

    pub fn insert(&mut self, node: NodeId) {
        self.0[node / 64] |= 1 << (node % 64);
    }

    pub fn remove(&mut self, node: NodeId) {
        self.0[node / 64] &= !(1 << (node % 64));
    }

    pub fn remove_all(&mut self, nodes: &[NodeId]) {
        nodes.iter().for_each(|&node| self.remove(node));
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    pub fn and(&self, other: &Self) -> Self {
        let (mut both, mut index) = (self.0.clone(), 0);
        while index < both.len() {
            both[index] &= other.0[index];
            index += 1;
        }
        Self(both)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The first member at or after `from`.
    pub fn next(&self, from: NodeId) -> Option<NodeId> {
        let (words, mut index) = (&self.0[..], from / 64);
        let mut word = *words.get(index)? & (u64::MAX << (from % 64));
        while word == 0 {
            index += 1;
            word = *words.get(index)?;
        }
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    /// In node order.
    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        let mut from = 0;
        std::iter::from_fn(move || self.next(from).inspect(|node| from = node + 1))
    }
}
