//! Quantities and their spellings: memory, time, versions, host lists and counts in words. Imports nothing else.

pub mod hostlist;
mod memory;
mod random;
mod time;
mod version;
pub mod words;

pub use memory::Mib;
pub use random::Random;
pub use time::{Minutes, Seconds, duration_in_words};
pub use version::Version;

/// Reads a run of ASCII digits. Unlike `str::parse`, it takes no sign.
pub fn digits(text: &str) -> Option<u64> {
    text.bytes().all(|b| b.is_ascii_digit()).then(|| text.parse().ok()).flatten()
}

/// Reads `12` or `1.5` as so many `unit`s, rounded up, without floating point.
pub fn decimal(text: &str, unit: u64) -> Option<u64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let whole = if whole.is_empty() { 0 } else { digits(whole)? };
    let scale = 10u64.checked_pow(u32::try_from(fraction.len()).ok()?)?;
    whole.checked_mul(unit)?.checked_add(digits(fraction)?.checked_mul(unit)?.div_ceil(scale))
}

/// Splits `16 GB` into `16` and `GB`.
fn number_and_rest(text: &str) -> (&str, &str) {
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    (number, rest.trim_start())
}

/// Sorts by a key, keeping the order of equals. Every caller shares one copy of the sorting code, which keeps the
/// page small.
pub fn sort_by_key<T>(items: &mut Vec<T>, key: impl Fn(&T) -> (i64, i64)) {
    let order = sorted_order(items.iter().map(key).zip(0..).collect());
    let mut slots: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.iter().filter_map(|&(_, index)| slots[index].take()));
}

#[inline(never)]
fn sorted_order(mut keys: Vec<((i64, i64), usize)>) -> Vec<((i64, i64), usize)> {
    keys.sort_unstable();
    keys
}
