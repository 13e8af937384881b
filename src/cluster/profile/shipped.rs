//! The profiles that are built into the command line.

use super::Index;
use crate::cluster::Cluster;

// `INDEX`, and `PROFILES` as pairs of id and text.
include!(concat!(env!("OUT_DIR"), "/profiles.rs"));

/// The order of the shipped profiles, and the default.
pub fn index() -> Index {
    Index::read("index.toml", INDEX).unwrap_or_default()
}

pub fn text(id: &str) -> Option<&'static str> {
    PROFILES.iter().find(|(known, _)| *known == id).map(|(_, text)| *text)
}

pub fn cluster(id: &str) -> Option<Cluster> {
    super::read(id, text(id)?).ok()
}
