//! Reads what `scontrol` and `sacctmgr` print, or a `slurm.conf`, into a cluster and its queue. Schedules nothing.

mod accounting;
mod conf;
mod hosts;
mod jobs;
mod nodes;
mod notes;
mod occupancy;
mod partitions;
mod record;
mod request;
mod sections;
mod settings;
pub mod snapshot;
mod terminal;
mod values;

use crate::cluster::{Cluster, NodeId, Origin, Queue, Topic};
use crate::units::Seconds;
use hosts::Hosts;
use notes::Notes;
use record::Record;
use sections::{Section, Sections};

/// Run on a login node, this saves everything that [`read`] can use.
pub const COMMAND: &str = "(for what in config partition node job reservation topology licenses; \
    do scontrol -d show $what; done; sacctmgr -P show qos; sacctmgr -P show assoc tree; \
    sacctmgr -P show user) > capture.txt";

pub const MAX_CAPTURE_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    pub cluster: Cluster,
    pub queue: Queue,
    /// What was missing or not understood, each with what was assumed instead.
    pub notes: Vec<String>,
}

/// Reads the output of [`COMMAND`], or any part of it that has the nodes. The error says what to do instead.
pub fn read(text: &str) -> Result<Capture, String> {
    if text.len() > MAX_CAPTURE_BYTES {
        return Err("The capture is larger than the limit of 256 MiB".into());
    }
    if snapshot::is_snapshot(text) {
        return Err("This is a queue snapshot, which needs its cluster's profile; it is not a capture".into());
    }
    let text = &*terminal::plain(text);
    let sections = Sections::split(text)?;
    let mut reader = Reader { clock: sections.clock(), hosts: Hosts::for_text(text), ..Reader::default() };
    reader.queue.origin = Origin::Captured { clock: reader.clock };
    reader.notes.topic = Some(Topic::Scheduler);
    reader.settings(&sections);
    reader.notes.topic = Some(Topic::Hardware);
    reader.nodes(&sections)?;
    reader.notes.topic = Some(Topic::Limits);
    reader.accounting(&sections);
    reader.notes.topic = Some(Topic::Partitions);
    reader.partitions(&sections);
    reader.switches(sections.of(Section::Switch));
    reader.notes.topic = None;
    reader.reservations(sections.of(Section::Reservation));
    reader.jobs(sections.of(Section::Job));
    reader.fill_with_placeholders();
    reader.put_default_accounts_first(&sections);
    sections.note_strays(&mut reader.notes);
    reader.hosts.check()?;
    reader.describe_site(&sections);
    Ok(Capture { cluster: reader.cluster, queue: reader.queue, notes: reader.notes.sentences() })
}

/// The cluster and queue so far. Each module adds the step for its own section.
#[derive(Default)]
struct Reader {
    cluster: Cluster,
    queue: Queue,
    notes: Notes,
    clock: Option<i64>,
    /// By node id.
    usage: Vec<occupancy::Usage>,
    hosts: Hosts,
}

impl Reader {
    /// The known nodes of a host list, in node order.
    fn nodes_in(&mut self, list: Option<&str>) -> Vec<NodeId> {
        list.map(|list| self.hosts.find(list, &self.cluster, &mut self.notes)).unwrap_or_default()
    }

    /// A time stamp, as seconds from the moment of the capture.
    fn moment(&self, record: &Record, key: &str) -> Option<Seconds> {
        Some(values::timestamp(record.get(key)?)? - self.clock?)
    }
}
