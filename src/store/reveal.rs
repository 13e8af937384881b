//! Shows all of somebody else's text: characters that have no shape get a name, and gaps wide enough to push text out
//! of view are closed.

use crate::units::words::count;

/// Wider than any indentation or alignment in a real script.
const WIDE_GAP: usize = 60;
const TALL_GAP: usize = 6;
const TAB_WIDTH: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Plain(&'a str),
    /// Stands for what could not be seen: `U+202E`, `200 blanks`, `80 empty lines`.
    Hidden(String),
}

/// The whole text, in order.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut plain_from, mut at) = (0, 0);
    while at < text.len() {
        let (length, name) = next(&text[at..]);
        if let Some(name) = name {
            pieces.push(Piece::Plain(&text[plain_from..at]));
            // The words on either side of the gap stay on separate lines.
            let line_end = Piece::Plain(if text[at..at + length].contains('\n') { "\n" } else { "" });
            pieces.extend([line_end.clone(), Piece::Hidden(name), line_end]);
            plain_from = at + length;
        }
        at += length;
    }
    pieces.push(Piece::Plain(&text[plain_from..]));
    pieces.retain(|piece| *piece != Piece::Plain(""));
    pieces
}

pub fn hides_something(text: &str) -> bool {
    pieces(text).iter().any(|piece| matches!(piece, Piece::Hidden(_)))
}

/// The length of the gap or character that starts `rest`, and its name if it hides anything.
fn next(rest: &str) -> (usize, Option<String>) {
    let gap = gap(rest.as_bytes());
    if gap.is_empty() {
        let first = rest.chars().next().unwrap_or_default();
        return (first.len_utf8(), is_unseen(first).then(|| format!("U+{:04X}", u32::from(first))));
    }
    let line_ends = gap.iter().filter(|&&byte| byte == b'\n').count();
    let last_line = gap.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let width: usize = last_line.iter().map(|&byte| if byte == b'\t' { TAB_WIDTH } else { 1 }).sum();
    let name = match () {
        () if line_ends > TALL_GAP => Some(count(line_ends as u64 - 1, "empty line")),
        () if width >= WIDE_GAP => Some(count(last_line.len() as u64, "blank")),
        () => None,
    };
    (gap.len(), name)
}

/// The leading blanks and line ends. A carriage return alone is neither: it lets a line overprint itself.
fn gap(bytes: &[u8]) -> &[u8] {
    let is_gap = |at: usize| matches!(bytes[at..], [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..]);
    &bytes[..(0..bytes.len()).find(|&at| !is_gap(at)).unwrap_or(bytes.len())]
}

/// Controls, unusual spaces, direction marks, fillers, and accents that can be piled over other text.
fn is_unseen(character: char) -> bool {
    const RANGES: [(u32, u32); 24] = [
        (0x0000, 0x001F),
        (0x007F, 0x00A0),
        (0x00AD, 0x00AD),
        (0x0300, 0x036F),
        (0x061C, 0x061C),
        (0x115F, 0x1160),
        (0x1680, 0x1680),
        (0x17B4, 0x17B5),
        (0x180B, 0x180F),
        (0x1AB0, 0x1AFF),
        (0x1DC0, 0x1DFF),
        (0x2000, 0x200F),
        (0x2028, 0x202F),
        (0x205F, 0x206F),
        (0x20D0, 0x20FF),
        (0x2800, 0x2800),
        (0x3000, 0x3000),
        (0x3164, 0x3164),
        (0xFE00, 0xFE0F),
        (0xFEFF, 0xFEFF),
        (0xFFA0, 0xFFA0),
        (0xFFF0, 0xFFFC),
        (0x1_D173, 0x1_D17A),
        (0xE_0000, 0xE_0FFF),
    ];
    RANGES.iter().any(|&(first, last)| (first..=last).contains(&character.into()))
}
