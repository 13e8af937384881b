//! What a saved offline copy holds beyond the site: the draft that it opens on, and its maker's profiles and lessons.

use crate::cluster::profile::document::{self, FORMAT, Table, quote};
use std::sync::Arc;

/// The kinds of file that a user can keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Profiles,
    Lessons,
}

impl Shelf {
    pub const ALL: [Self; 2] = [Self::Profiles, Self::Lessons];

    pub fn key(self) -> &'static str {
        ["profile", "lesson"][self as usize]
    }
}

/// A kept file's name and text.
pub type Kept = (String, Arc<str>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    /// As [`super::Draft::write`] gives it.
    pub draft: String,
    /// By [`Shelf`].
    pub shelves: [Vec<Kept>; 2],
}

impl Bundle {
    /// Its path among the site's files.
    pub const FILE: &str = "bundle.toml";

    pub fn write(&self) -> String {
        let mut out = format!("format = {FORMAT}\ndraft = {}\n", quote(&self.draft));
        for shelf in Shelf::ALL {
            for (name, text) in &self.shelves[shelf as usize] {
                out += &format!("\n[[{}]]\nname = {}\ntext = {}\n", shelf.key(), quote(name), quote(text));
            }
        }
        out
    }

    pub fn read(text: &str) -> Result<Self, String> {
        let kept = |table: &Table| (table.need("name"), table.need::<String>("text").into());
        let bundle = |table: &Table| Self {
            draft: table.need("draft"),
            shelves: Shelf::ALL.map(|shelf| table.tables(shelf.key()).iter().map(kept).collect()),
        };
        document::read(Self::FILE, text, bundle).map_err(|errors| document::describe(&errors))
    }
}
