//! Profiles: a cluster as a TOML file that someone can write by hand.

pub mod document;

pub use document::Error as ProfileError;
