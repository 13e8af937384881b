//! Profiles: a cluster as a TOML file that someone can write by hand.

pub mod document;
mod form;
mod index;
mod read;
#[cfg(not(target_arch = "wasm32"))]
pub mod shipped;
mod site_keys;
mod slurm_keys;
mod values;
mod write;

pub use document::Error as ProfileError;
pub use index::Index;
pub use read::read;
pub use write::{has_people, without_people, write};

/// Stands for every node in a host list.
const ALL_NODES: &str = "ALL";

/// Whether a text is meant as a profile, valid or not, rather than as Slurm's output.
pub fn is_profile(text: &str) -> bool {
    let marks = |line: &str| {
        let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
        line.starts_with("[[nodes]]") || line.split_once('=').is_some_and(|(key, _)| key.trim_end() == "format")
    };
    text.lines().take(500).any(marks)
}

/// The cluster's name, in a small part of the time that reading the whole profile takes.
pub fn name(text: &str) -> Option<String> {
    let top = text.lines().map(str::trim_ascii_start).take_while(|line| !line.starts_with('['));
    top.filter(|line| line.starts_with("name")).find_map(|line| {
        let table = toml::de::DeTable::parse(line).ok()?;
        table.get_ref().get("name")?.get_ref().as_str().map(String::from)
    })
}

/// The file for a cluster of this name, with a stem that an index takes as an id.
pub fn file_name(cluster_name: &str) -> String {
    let words = cluster_name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    format!("{}.toml", if stem.is_empty() { "cluster" } else { &stem })
}
