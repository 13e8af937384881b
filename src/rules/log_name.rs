//! The `%` patterns in the names of log files.

/// Whether a name holds `%` with one of these letters, with or without a width such as `%3a`.
pub fn has_pattern(name: &str, letters: &str) -> bool {
    let names_letter =
        |rest: &str| rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(|c| letters.contains(c));
    name.replace("%%", "").split('%').skip(1).any(names_letter)
}

/// The name with something added before its extension.
pub fn with_suffix(name: &str, suffix: &str) -> String {
    let (stem, extension) =
        name.split_at(name.rfind('.').filter(|&at| at > 0 && !name[at..].contains('/')).unwrap_or(name.len()));
    format!("{stem}{suffix}{extension}")
}
