//! The part of the script that the editor holds. A browser stalls on a field with megabytes in it, so a long script is
//! edited a page at a time.

use crate::script::Span;

const PAGE_LINES: usize = 400;
const PAGE_BYTES: usize = 32 << 10;

/// The page that holds the byte at `offset`, without the line end that parts it from the next.
pub fn page_at(text: &str, offset: usize) -> Span {
    let mut page = page_from(text, 0);
    while next_start(text, &page) <= offset && page.end < text.len() {
        page = page_from(text, next_start(text, &page));
    }
    page
}

pub fn next_start(text: &str, page: &Span) -> usize {
    page.end + ["\r\n", "\n"].iter().find(|end| text[page.end..].starts_with(**end)).map_or(0, |end| end.len())
}

fn page_from(text: &str, start: usize) -> Span {
    let mut most = (start + PAGE_BYTES).min(text.len());
    while !text.is_char_boundary(most) {
        most -= 1;
    }
    let (mut end, mut lines) = (most, 0);
    for (at, _) in text[start..most].match_indices('\n').take(PAGE_LINES) {
        (end, lines) = (start + text[start..start + at].strip_suffix('\r').map_or(at, str::len), lines + 1);
    }
    start..if most == text.len() && lines < PAGE_LINES { most } else { end }
}

/// Text as a field holds it.
pub fn as_shown(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A length in the units that browsers count in.
pub fn units(text: &str) -> u32 {
    text.chars().map(|c| c.len_utf16() as u32).sum()
}

/// Where the caret belongs once `old` has become `new`: where it was if all before it is the same, else after the change.
pub fn caret_after(old: &str, new: &str, caret: u32) -> u32 {
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| -> u32 {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf16() as u32).sum()
    };
    let (head, tail) = (same(&mut old.chars().zip(new.chars())), same(&mut old.chars().rev().zip(new.chars().rev())));
    if caret <= head { caret } else { (units(new) - tail).max(head) }
}
