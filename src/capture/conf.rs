//! The lines of `slurm.conf`: comments, continuations, quotes, `DEFAULT` entries and the order that nodes take.

use super::record::Record;
use crate::units::{hostlist::split_outside, sort_by_key};

/// The most values that `DEFAULT` lines can set, which is more than there are keys.
const MAX_DEFAULTS: usize = 64;

/// Reads one kind of record, whether `scontrol` showed it or `slurm.conf` defines it.
#[derive(Default)]
pub(super) struct Entries<'a> {
    defaults: Vec<(&'a str, &'a str)>,
}

impl<'a> Entries<'a> {
    /// `None` for a `DEFAULT` line. Only `scontrol` prints the key `mark`.
    pub fn read(&mut self, text: &'a str, mark: &str) -> Option<Record<'a>> {
        let shown = Record::shown(text);
        if shown.get(mark).is_some() {
            return Some(shown);
        }
        let mut record = defined(text);
        record.fields.extend(&self.defaults);
        if record.name().eq_ignore_ascii_case("DEFAULT") {
            self.defaults = record.fields.into_iter().skip(1).take(MAX_DEFAULTS).collect();
            return None;
        }
        Some(record)
    }
}

/// The values of the first line, with the lines that a backslash joins to it.
pub(super) fn defined(text: &str) -> Record<'_> {
    let mut fields = Vec::new();
    for line in text.lines().filter(|line| !line.trim_ascii().is_empty()) {
        let line = line.split('#').next().unwrap_or("").trim_ascii();
        for word in split_outside(line.trim_end_matches('\\'), &[' ', '\t']) {
            fields.extend(word.split_once('=').map(|(key, value)| (key, value.trim_matches('"'))));
        }
        if !line.ends_with('\\') {
            break;
        }
    }
    Record { fields, any_case: true }
}

/// Sorts by name as the controller does, with numbers by their value: `c2` before `c10`.
pub(super) fn sort_naturally(nodes: &mut Vec<(String, usize)>) {
    let mut keyed: Vec<(Vec<u8>, (String, usize))> = nodes.drain(..).map(|node| (natural_key(&node.0), node)).collect();
    let longest = keyed.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
    let part = |key: &[u8], at: usize| (at..at + 7).fold(0, |sum, at| sum << 8 | i64::from(*key.get(at).unwrap_or(&0)));
    for at in (0..longest).step_by(14).rev() {
        sort_by_key(&mut keyed, |(key, _)| (part(key, at), part(key, at + 7)));
    }
    nodes.extend(keyed.into_iter().map(|(_, node)| node));
}

/// The name with each number preceded by its length, so that bytes compare as numbers do.
fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend([b'0', if run[0] == b'0' { 0 } else { run.len() as u8 }]);
        }
        key.extend(run);
    }
    key
}
