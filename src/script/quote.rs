//! Writes any text so that sbatch, or the shell, reads it back unchanged.

/// Refuses what no directive can hold. The error names the cause.
pub fn one_line(text: &str) -> Result<&str, String> {
    match text.chars().find(|c| c.is_control()) {
        Some('\n' | '\r') => Err("This must fit on one line: remove the line break".into()),
        Some('\t') => Err("Remove the tab character".into()),
        Some(c) => Err(format!("Remove the invisible control character (U+{:04X})", u32::from(c))),
        None => Ok(text),
    }
}

/// A directive's value. Control characters, which [`one_line`] refuses, become spaces, so the line always holds.
pub fn directive(value: &str) -> String {
    if value.chars().all(|c| plain(c) || "[]".contains(c)) {
        return value.into();
    }
    let mut quoted = String::from('"');
    for c in value.chars() {
        if matches!(c, '"' | '\\') {
            quoted.push('\\');
        }
        quoted.push(if c.is_control() { ' ' } else { c });
    }
    quoted + "\""
}

/// One shell word, with nothing in it expanded.
pub fn shell(word: &str) -> String {
    if !word.is_empty() && word.chars().all(plain) { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// One shell word of two parts: variables are expanded in `live`, and nothing is in `literal`.
pub fn expanding(live: &str, literal: &str) -> String {
    if live.chars().chain(literal.chars()).all(plain) {
        return [live, literal].concat();
    }
    let mut quoted = format!("\"{live}");
    for c in literal.chars() {
        if matches!(c, '"' | '\\' | '$' | '`') {
            quoted.push('\\');
        }
        quoted.push(c);
    }
    quoted + "\""
}

fn plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "%+,-./:=@_".contains(c)
}
