//! The index of a hosted site: its clusters, and who hosts it.

use super::document::{self, Table};
use super::{ProfileError, site_keys};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Index {
    /// Ids, in the order of the menu. Each has its profile in `ID.toml`, beside the index.
    pub clusters: Vec<String>,
    /// One of `clusters`.
    pub default: String,
    /// The host's name; may be empty, as may the next two.
    pub name: String,
    /// A path from the site's root.
    pub logo: String,
    /// A web or mail address, or a path from the site's root.
    pub help: String,
    /// For a cluster's id, the path of its live queue from the site's root.
    pub snapshots: Vec<(String, String)>,
}

impl Index {
    pub fn read(file_name: &str, text: &str) -> Result<Self, Vec<ProfileError>> {
        document::read(file_name, text, Self::from_table)
    }

    fn from_table(table: &Table) -> Self {
        let clusters: Vec<String> = table.need("clusters");
        let ids: Vec<&str> = clusters.iter().map(String::as_str).collect();
        let is_id = |id: &&str| !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if ids.is_empty() || !ids.iter().all(is_id) {
            let message = "List the profiles' file names without `.toml`, in letters, digits, - and _: [\"lab\"]";
            table.error("clusters", message.into());
        }
        let default = table.get("default").or(clusters.first().cloned()).unwrap_or_default();
        if !ids.is_empty() && !clusters.contains(&default) {
            table.error("default", format!("`{default}` is not in `clusters`. {}", document::suggest(&default, &ids)));
        }
        let help: String = table.get("help").unwrap_or_default();
        if !(site_keys::is_web_address(&help) || help.starts_with("mailto:") || is_local(&help)) {
            table.error("help", "Write an address that starts with https:// or mailto:, or a path on this site".into());
        }
        let live = table.table("snapshots");
        let snapshots = ids.iter().map(|&id| (id.into(), local_path(&live, id)));
        Self {
            snapshots: snapshots.filter(|(_, path)| !path.is_empty()).collect(),
            name: table.get("name").unwrap_or_default(),
            logo: local_path(table, "logo"),
            clusters,
            default,
            help,
        }
    }
}

/// The page asks nothing of any other origin.
fn is_local(path: &str) -> bool {
    !path.starts_with(['/', ' ']) && !path.contains(|c: char| c == ':' || c == '\\' || c.is_control())
}

fn local_path(table: &Table, key: &str) -> String {
    let path: String = table.get(key).unwrap_or_default();
    if !is_local(&path) {
        table.error(key, "Write a path from the site's own folder, such as \"files/name.ext\"".into());
    }
    path
}
