//! A draft as TOML: what the browser stores, a link carries and an offline copy opens on.

use super::{Draft, QueueChoice, Source};
use crate::cluster::Load;
use crate::cluster::profile::document::{self, FORMAT, Table, Value, quote};

impl Draft {
    pub fn write(&self) -> String {
        let mut text = format!("format = {FORMAT}\n");
        let mut line = |key: &str, value: String| text.extend([key, " = ", &value, "\n"]);
        line("script", quote(&self.script));
        line("cluster", write_source(&self.cluster));
        if let Some(lesson) = &self.lesson {
            line("lesson", write_source(lesson));
        }
        match &self.queue {
            QueueChoice::Practice(load) => line("queue", quote(load.name())),
            QueueChoice::Live => line("queue", quote("live")),
            QueueChoice::Snapshot(snapshot) => line("snapshot", quote(snapshot)),
        }
        line("seed", self.seed.write());
        line("user", self.user.name.write());
        line("groups", self.user.groups.write());
        line("pins", self.pins.write());
        line("unread", self.unread.write());
        text
    }

    /// `name` stands for the text in an error.
    pub fn read(name: &str, text: &str) -> Result<Self, String> {
        let draft = document::read(name, text, read_draft).map_err(|errors| document::describe(&errors))?;
        draft.ok_or_else(|| format!("{name} names no cluster"))
    }
}

fn write_source(source: &Source) -> String {
    let (key, text): (_, &str) = match source {
        Source::Site(id) => ("site", id),
        Source::Own(text) => ("own", text),
        Source::Linked(text) => ("linked", text),
    };
    format!("{{ {key} = {} }}", quote(text))
}

fn read_draft(table: &Table) -> Option<Draft> {
    let cluster = read_source(&table.table("cluster"));
    let mut draft = Draft::new(Source::Site(String::new()));
    draft.lesson = read_source(&table.table("lesson"));
    if let Some(name) = table.get::<String>("queue") {
        match Load::named(&name) {
            Some(load) => draft.queue = QueueChoice::Practice(load),
            None if name == "live" => draft.queue = QueueChoice::Live,
            None => table.error("queue", "There is no such queue".into()),
        }
    }
    if let Some(snapshot) = table.get::<String>("snapshot") {
        draft.queue = QueueChoice::Snapshot(snapshot.into());
    }
    table.fill("script", &mut draft.script);
    table.fill("seed", &mut draft.seed);
    table.fill("user", &mut draft.user.name);
    table.fill("groups", &mut draft.user.groups);
    table.fill("pins", &mut draft.pins);
    table.fill("unread", &mut draft.unread);
    draft.cluster = cluster?;
    Some(draft)
}

fn read_source(table: &Table) -> Option<Source> {
    if let Some(id) = table.get::<String>("site") {
        // The id becomes part of an address, and must not lead out of its folder.
        if id.bytes().any(|byte| b"/\\?#".contains(&byte)) {
            table.error("site", "This must be an id, not a path".into());
        }
        return Some(Source::Site(id));
    }
    let text = |key| table.get::<String>(key).map(Into::into);
    text("own").map(Source::Own).or_else(|| text("linked").map(Source::Linked))
}
