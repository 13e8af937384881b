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
