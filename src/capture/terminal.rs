//! Takes out what terminals, mail and web pages add to text that is copied from them.

use std::borrow::Cow;

/// The text without colour codes, window titles and other unseen characters, and with plain spaces and line ends.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    let is_noise = |c: char| c.is_ascii_control() && !matches!(c, '\t' | '\n' | '\r');
    let has_line_feeds = text.contains('\n');
    if has_line_feeds && !text.contains('\u{a0}') && !text.bytes().any(|byte| is_noise(byte.into())) {
        return text.into();
    }
    let (mut plain, mut chars) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '\x1b' => {
                let is_last: fn(char) -> bool = match chars.next_if(|&c| c != '\n') {
                    Some('[' | '(') => |c| c >= '@',
                    Some(']') => |c| c == '\x07' || c == '\\',
                    _ => continue,
                };
                while chars.next_if(|&c| c != '\n').is_some_and(|c| !is_last(c)) {}
            }
            '\u{a0}' => plain.push(' '),
            '\r' if !has_line_feeds => plain.push('\n'),
            _ if is_noise(c) => {}
            _ => plain.push(c),
        }
    }
    plain.into()
}
