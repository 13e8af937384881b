//! Host lists such as `c[01-04,07],gpu1`.

use super::{digits, words};

/// The most nodes that a cluster, and so a list, may have.
pub const MAX_NODES: usize = 100_000;
const MAX_NAME: usize = 255;

/// The names in a list, in its order. A list of more than [`MAX_NODES`] is refused without being expanded.
pub fn expand(list: &str) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    for pattern in split_outside(list, &[',', ' ', '\t', '\n']).filter(|pattern| !pattern.is_empty()) {
        if pattern.contains(['(', ')']) {
            return Err(format!("`{pattern}` has a parenthesis, which no node name may have"));
        }
        let (mut stems, mut rest) = (vec![String::new()], pattern);
        while let Some((prefix, inside)) = rest.split_once('[').filter(|(prefix, _)| !prefix.contains(']')) {
            let (ranges, after) = inside.split_once(']').ok_or_else(|| format!("`{pattern}` lacks a closing ]"))?;
            let ranges: Option<Vec<_>> = ranges.split(',').map(range).collect();
            let ranges = ranges.ok_or_else(|| format!("`{pattern}` needs rising ranges of numbers, as in c[01-04]"))?;
            let size = ranges.iter().fold(0u64, |sum, (low, high, _)| sum.saturating_add(high - low).saturating_add(1));
            within_limit(size.saturating_mul(stems.len() as u64).saturating_add(names.len() as u64))?;
            short_enough(stems[0].len() + prefix.len() + ranges.iter().map(|range| range.2).max().unwrap_or(0))?;
            let mut longer = Vec::new();
            for stem in &stems {
                for &(low, high, width) in &ranges {
                    longer.extend((low..=high).map(|number| format!("{stem}{prefix}{number:0width$}")));
                }
            }
            (stems, rest) = (longer, after);
        }
        if rest.contains(']') {
            return Err(format!("`{pattern}` lacks an opening ["));
        }
        short_enough(stems[0].len() + rest.len())?;
        names.extend(stems.into_iter().map(|stem| stem + rest));
        within_limit(names.len() as u64)?;
    }
    Ok(names)
}

fn range(text: &str) -> Option<(u64, u64, usize)> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (low, high) = (digits(first)?, digits(last)?);
    (low <= high).then_some((low, high, first.len()))
}

fn within_limit(count: u64) -> Result<(), String> {
    if count > MAX_NODES as u64 {
        return Err(format!("The list names more than the limit of {}", words::count(MAX_NODES as u64, "node")));
    }
    Ok(())
}

fn short_enough(length: usize) -> Result<(), String> {
    if length > MAX_NAME { Err(format!("A node name is longer than {MAX_NAME} characters")) } else { Ok(()) }
}

/// Splits at the separators that are outside brackets and parentheses.
pub fn split_outside<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0usize;
    text.split(move |c: char| {
        match c {
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&c)
    })
}

/// The list that expands to `names`, in their order, with neighbours folded into ranges.
pub fn compress<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    fold(&mut names.into_iter())
}

fn fold(names: &mut dyn Iterator<Item = &str>) -> String {
    let mut groups: Vec<(&str, Vec<(&str, &str)>)> = Vec::new();
    for name in names {
        let (stem, number) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        match groups.last_mut() {
            _ if digits(number).is_none() => groups.push((name, Vec::new())),
            Some((last, runs)) if *last == stem && !runs.is_empty() => match runs.last_mut() {
                Some((first, end)) if follows(first.len(), end, number) => *end = number,
                _ => runs.push((number, number)),
            },
            _ => groups.push((stem, vec![(number, number)])),
        }
    }
    let run = |&(first, end): &(&str, &str)| if first == end { first.into() } else { format!("{first}-{end}") };
    let patterns = groups.iter().map(|(stem, runs)| match runs[..] {
        [] => stem.to_string(),
        [(first, end)] if first == end => format!("{stem}{first}"),
        _ => format!("{stem}[{}]", runs.iter().map(run).collect::<Vec<String>>().join(",")),
    });
    patterns.collect::<Vec<_>>().join(",")
}

fn follows(width: usize, last: &str, next: &str) -> bool {
    digits(last).and_then(|last| last.checked_add(1)).is_some_and(|expected| format!("{expected:0width$}") == next)
}
