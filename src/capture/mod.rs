//! Reads what `scontrol` and `sacctmgr` print, or a `slurm.conf`, into a cluster and its queue. Schedules nothing.

mod accounting;
mod conf;
mod jobs;
mod nodes;
mod notes;
mod occupancy;
mod partitions;
mod record;
mod request;
mod sections;
mod settings;
mod values;

use crate::cluster::{Cluster, NodeId, Origin, Queue};
use crate::units::{Seconds, hostlist, sort_by_key};
use notes::Notes;
use record::Record;
use sections::{Section, Sections};

/// Run on a login node, this saves everything that [`read`] can use.
pub const COMMAND: &str = "(for what in config partition node job reservation topology licenses; \
    do scontrol -d show $what; done; for what in qos 'assoc tree' user; do sacctmgr -P show $what; done) > capture.txt";

pub const MAX_CAPTURE_BYTES: usize = 256 << 20;

/// How many node names all host lists together may hold, beyond one for each byte of the capture.
const NAME_ALLOWANCE: usize = 2_000_000;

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
    let sections = Sections::split(text)?;
    let mut reader = Reader { clock: sections.clock(), names_left: NAME_ALLOWANCE + text.len(), ..Reader::default() };
    reader.queue.origin = Origin::Captured { clock: reader.clock };
    reader.settings(&sections);
    reader.nodes(&sections)?;
    reader.accounting(&sections);
    reader.partitions(&sections);
    reader.switches(sections.of(Section::Switch));
    reader.reservations(sections.of(Section::Reservation));
    reader.jobs(sections.of(Section::Job));
    reader.fill_with_placeholders();
    reader.put_default_accounts_first(&sections);
    sections.note_strays(&mut reader.notes);
    if reader.names_left == 0 {
        return Err("The capture's host lists together name more nodes than any cluster's do".into());
    }
    Ok(Capture { cluster: reader.cluster, queue: reader.queue, notes: reader.notes.into_sentences() })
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
    names_left: usize,
}

impl Reader {
    /// The known nodes of a host list, in node order.
    fn nodes_in(&mut self, list: Option<&str>) -> Vec<NodeId> {
        let (Some(list), 1..) = (list, self.names_left) else { return Vec::new() };
        let names = hostlist::expand(list).unwrap_or_else(|_| {
            self.notes.about("Host lists that could not be read are taken as empty", list);
            Vec::new()
        });
        self.names_left = self.names_left.saturating_sub(names.len());
        let mut nodes = Vec::new();
        for name in &names {
            match self.cluster.node_named(name) {
                Some(node) => nodes.push(node),
                None => self.notes.about("Nodes that are named but not described are left out", name),
            }
        }
        in_node_order(nodes)
    }

    /// A time stamp, as seconds from the moment of the capture.
    fn moment(&self, record: &Record, key: &str) -> Option<Seconds> {
        Some(values::timestamp(record.get(key)?)? - self.clock?)
    }
}

fn in_node_order(mut nodes: Vec<NodeId>) -> Vec<NodeId> {
    if !nodes.is_sorted() {
        sort_by_key(&mut nodes, |&node| (node as i64, 0));
    }
    nodes.dedup();
    nodes
}
