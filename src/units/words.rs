//! Numbers and lists in English, and the nearest spelling of a mistyped word.

/// `1 node`, `1,200 nodes`. The noun takes a plain s.
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    counted(number.into(), noun)
}

fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `16,384`.
pub fn thousands(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

/// A quotient to one decimal, or none where it would be zero or the number is large: `1.5`, `16`, `356`.
pub fn ratio(number: u64, unit: u64) -> String {
    let unit = unit.max(1);
    let tenths = number.saturating_mul(10).saturating_add(unit / 2) / unit;
    if tenths.is_multiple_of(10) || tenths >= 1000 {
        thousands(number.saturating_add(unit / 2) / unit)
    } else {
        format!("{}.{}", tenths / 10, tenths % 10)
    }
}

/// `a`, `a or b`, `a, b or c`, with `joint` as the last joining word.
pub fn list(items: &[String], joint: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {joint} {last}", rest.join(", ")),
    }
}

/// The candidate that `word` most likely misspells, if any is near enough.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(word, &mut candidates.into_iter())
}

fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let (word, allowed) = (word.to_ascii_lowercase(), word.len().div_ceil(3));
    candidates
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
