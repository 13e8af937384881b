//! One node, partition, job or table row, as named values.

use super::values;
use crate::units::{Mib, Minutes, Seconds, digits};

/// In block output these begin a line and hold free text to its end.
const FREE_TEXT: &str =
    "OS Reason Comment AdminComment SystemComment Extra Command SubmitLine WorkDir StdErr StdIn StdOut";

#[derive(Clone, Default)]
pub(super) struct Record<'a> {
    /// The first of a name counts.
    pub fields: Vec<(&'a str, &'a str)>,
    /// Names ignore case, as in `slurm.conf`.
    pub any_case: bool,
}

impl<'a> Record<'a> {
    /// Reads the `Key=value` words of `scontrol`, on one line or in a block.
    pub fn shown(text: &'a str) -> Self {
        let mut fields = Vec::with_capacity(96);
        for line in text.split('\n') {
            let mut rest = line.trim_ascii_start();
            let mut first = true;
            while !rest.is_empty() {
                let (key, mut value, mut after) = split_word(rest);
                match key {
                    "" if first => break,
                    "" => {}
                    "JobName" => {
                        let name = &rest[key.len() + 1..];
                        (value, after) = name.split_at(name.find(" UserId=").unwrap_or(name.len()));
                        fields.push((key, value.trim_ascii()));
                    }
                    _ if first && after.len() > 1 && is_free_text(key) => break,
                    _ => fields.push((key, value)),
                }
                (rest, first) = (after.trim_ascii_start(), false);
            }
        }
        Self { fields, any_case: false }
    }

    /// `None` if the field is missing, or holds one of Slurm's spellings of nothing.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let named = |name: &str| name == key || (self.any_case && name.eq_ignore_ascii_case(key));
        let (_, value) = self.fields.iter().find(|(name, _)| name.len() == key.len() && named(name))?;
        (!matches!(*value, "" | "(null)" | "N/A" | "n/a" | "n/s" | "None" | "NONE" | "Unknown")).then_some(value)
    }

    /// Empty where [`Self::get`] gives nothing.
    pub fn text(&self, key: &str) -> &'a str {
        self.get(key).unwrap_or("")
    }

    /// The value that names the record.
    pub fn name(&self) -> &'a str {
        self.fields.first().map_or("", |field| field.1)
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        values::count(self.get(key)?)
    }

    /// A number, with zero for none.
    pub fn amount(&self, key: &str) -> u32 {
        self.number(key).unwrap_or(0)
    }

    pub fn positive(&self, key: &str) -> Option<u32> {
        self.number(key).filter(|&number| number > 0)
    }

    pub fn memory(&self, key: &str) -> Option<Mib> {
        values::memory(self.get(key)?)
    }

    pub fn minutes(&self, key: &str) -> Option<Minutes> {
        Minutes::from_slurm(self.get(key)?)
    }

    /// A time limit; `None` if it is unlimited.
    pub fn limit(&self, key: &str) -> Option<Minutes> {
        self.minutes(key).filter(|&limit| limit != Minutes::UNLIMITED)
    }

    /// A duration that is written like a time limit.
    pub fn duration(&self, key: &str) -> Option<Seconds> {
        u32::try_from(Minutes::clock_seconds(self.get(key)?)?).ok().map(Seconds::from)
    }

    /// `300` or `300 sec`.
    pub fn seconds(&self, key: &str) -> Option<Seconds> {
        u32::try_from(digits(self.get(key)?.split(' ').next()?)?).ok().map(Seconds::from)
    }

    pub fn yes(&self, key: &str) -> bool {
        ["yes", "1", "true"].iter().any(|word| self.text(key).eq_ignore_ascii_case(word))
    }

    pub fn list(&self, key: &str) -> Vec<String> {
        self.text(key).split(',').filter(|item| !item.is_empty()).map(Into::into).collect()
    }

    /// Whether a field mentions a lower-case word, in either case.
    pub fn mentions(&self, key: &str, word: &str) -> bool {
        self.text(key).to_ascii_lowercase().contains(word)
    }
}

fn is_free_text(key: &str) -> bool {
    matches!(key.as_bytes(), [b'O', b'S'] | [b'A' | b'C' | b'E' | b'S' | b'W', ..] | [b'R', b'e', b'a', b's', ..])
        && FREE_TEXT.split(' ').any(|free| free == key)
}

/// The key and value of the first word, and what follows it. The key is empty if the word has no `=`.
pub(super) fn split_word(text: &str) -> (&str, &str, &str) {
    let (bytes, mut end, mut equals) = (text.as_bytes(), 0, 0);
    while end < bytes.len() && !bytes[end].is_ascii_whitespace() {
        if equals == 0 && bytes[end] == b'=' {
            equals = end;
        }
        end += 1;
    }
    (&text[..equals], &text[if equals == 0 { 0 } else { equals + 1 }..end], &text[end..])
}
