//! One line of a snapshot. The same calls write a value or read it, so the two directions cannot drift apart.

use crate::capture::{Hosts, notes::Notes, record::Record};
use crate::cluster::{Cluster, NodeId};

/// Larger than any time or amount of memory, and small enough that sums cannot overflow.
const LARGEST: i64 = 1 << 44;

pub(super) struct Line<'a> {
    pub cluster: &'a Cluster,
    pub mode: Mode<'a>,
}

pub(super) enum Mode<'a> {
    Write(String),
    Read(Record<'a>, Hosts, Notes),
}

impl<'a> Line<'a> {
    pub fn load(&mut self, text: &'a str) {
        if let Mode::Read(record, ..) = &mut self.mode {
            *record = Record::shown(text);
        }
    }

    pub fn end(&mut self) {
        if let Mode::Write(text) = &mut self.mode {
            text.pop();
            text.push('\n');
        }
    }

    /// An empty text is left out, as is a zero.
    pub fn text(&mut self, key: &str, value: &mut String) {
        match &mut self.mode {
            Mode::Read(record, ..) => *value = record.text(key).into(),
            Mode::Write(_) if value.is_empty() => {}
            Mode::Write(text) => {
                text.extend([key, "="]);
                text.extend(value.chars().map(|c| if c.is_ascii_whitespace() { '_' } else { c }));
                text.push(' ');
            }
        }
    }

    pub fn maybe_text(&mut self, key: &str, value: Option<String>) -> Option<String> {
        let mut text = value.unwrap_or_default();
        self.text(key, &mut text);
        Some(text).filter(|text| !text.is_empty())
    }

    pub fn list(&mut self, key: &str, items: &mut Vec<String>) {
        match &self.mode {
            Mode::Read(record, ..) => *items = record.list(key),
            Mode::Write(_) => self.text(key, &mut items.join(",")),
        }
    }

    pub fn number(&mut self, key: &str, value: &mut i64) {
        match &self.mode {
            Mode::Read(record, ..) => *value = record.text(key).parse().unwrap_or(0).clamp(-LARGEST, LARGEST),
            Mode::Write(_) if *value == 0 => {}
            Mode::Write(_) => self.text(key, &mut value.to_string()),
        }
    }

    pub fn count(&mut self, key: &str, value: &mut u32) {
        let mut number = (*value).into();
        self.number(key, &mut number);
        *value = u32::try_from(number).unwrap_or(0);
    }

    pub fn maybe_count(&mut self, key: &str, value: Option<u32>) -> Option<u32> {
        let mut count = value.unwrap_or(0);
        self.count(key, &mut count);
        Some(count).filter(|&count| count > 0)
    }

    pub fn flag(&mut self, key: &str, value: &mut bool) {
        *value = self.maybe_count(key, Some((*value).into())).is_some();
    }

    /// An index into `words`; 0 for a word that is not there.
    pub fn choice(&mut self, key: &str, index: usize, words: &[&str]) -> usize {
        let mut word = words[index].into();
        self.text(key, &mut word);
        words.iter().position(|known| *known == word).unwrap_or(0)
    }

    pub fn nodes(&mut self, key: &str, nodes: &mut Vec<NodeId>) {
        if let Some(list) = self.maybe_text(key, Some(self.cluster.host_list(nodes))) {
            *nodes = self.nodes_in(&list);
        }
    }

    /// Nothing while writing.
    pub fn nodes_in(&mut self, list: &str) -> Vec<NodeId> {
        match &mut self.mode {
            Mode::Read(_, hosts, notes) => hosts.find(list, self.cluster, notes),
            Mode::Write(_) => Vec::new(),
        }
    }
}
