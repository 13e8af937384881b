//! A queue as compact text that names no user, account, job, path or command. It is read against the site's profile,
//! by the names of nodes, partitions and QOS.

mod job;
mod line;

use super::notes::Notes;
use super::occupancy::Usage;
use super::record::Record;
use super::{Hosts, MAX_CAPTURE_BYTES, terminal};
use crate::cluster::{Access, Cluster, Job, NodeId, NodeState, NodeStatus, Origin, Queue, Reservation};
use crate::script::DependencyKind;
use line::{Line, Mode};
use std::collections::HashMap;

const MARK: &str = "jobsmith-snapshot=";
const FORMAT: u32 = 1;
const END: &str = "end";

/// The first line.
#[derive(Default)]
struct Head {
    format: u32,
    clock: i64,
    taken: i64,
    nodes: Vec<NodeId>,
}

/// Whether a text is a snapshot rather than a capture or a profile.
pub fn is_snapshot(text: &str) -> bool {
    lines(text).next().is_some()
}

/// When the snapshot was taken, in seconds since 1970 in UTC.
pub fn taken(text: &str) -> Option<i64> {
    Record::shown(lines(text).next()?).seconds("taken")
}

pub fn write(cluster: &Cluster, queue: &Queue) -> String {
    write_dated(cluster, queue, 0)
}

/// Like [`write`], with a moment for [`taken`] to tell.
pub fn write_dated(cluster: &Cluster, queue: &Queue, taken: i64) -> String {
    let mut line = Line { cluster, mode: Mode::Write(String::new()) };
    let clock = if let Origin::Captured { clock: Some(clock) } = queue.origin { clock } else { 0 };
    let all: Vec<NodeId> = (0..cluster.nodes().len()).collect();
    head(&mut line, &mut Head { format: FORMAT, clock, taken, nodes: all.clone() });
    for alike in all.chunk_by(|&a, &b| queue.node(a) == queue.node(b)) {
        if queue.node(alike[0]) != NodeStatus::default() {
            status(&mut line, &mut alike.to_vec(), &mut queue.node(alike[0]));
        }
    }
    let mut known = HashMap::<String, usize>::new();
    let mut hide = |kind: char, name: &mut String| {
        let next = known.len() + 1;
        *name = format!("{kind}{}", known.entry(format!("{kind}{name}")).or_insert(next));
    };
    for mut kept in queue.reservations.iter().cloned() {
        hide('r', &mut kept.name);
        kept.users.iter_mut().for_each(|user| hide('u', user));
        kept.accounts.iter_mut().for_each(|account| hide('a', account));
        reservation(&mut line, &mut kept);
    }
    let singleton = |job: &Job| job.dependency.on.iter().any(|(kind, _)| *kind == DependencyKind::Singleton);
    let names_matter = queue.jobs.iter().any(singleton);
    for mut queued in queue.jobs.iter().cloned() {
        hide('u', &mut queued.user);
        hide('a', &mut queued.account);
        queued.request.reservation.iter_mut().for_each(|name| hide('r', name));
        if names_matter {
            hide('j', &mut queued.name)
        } else {
            queued.name.clear()
        }
        job::fields(&mut line, &mut queued);
    }
    let Mode::Write(text) = line.mode else { return String::new() };
    text + END + "\n"
}

/// Leaves out whatever is on nodes or in partitions that the profile lacks, and what does not fit its nodes.
pub fn read(text: &str, cluster: &Cluster) -> Result<Queue, String> {
    if text.len() > MAX_CAPTURE_BYTES {
        return Err("The snapshot is larger than the limit of 256 MiB".into());
    } else if !is_snapshot(text) {
        return Err("This is not a queue snapshot; `jobsmith snapshot` writes one".into());
    }
    let text = &*terminal::plain(text);
    let mut line = Line { cluster, mode: Mode::Read(Record::default(), Hosts::for_text(text), Notes::default()) };
    let mut first = Head::default();
    line.load(lines(text).next().unwrap_or(""));
    head(&mut line, &mut first);
    if first.format != FORMAT {
        return Err(format!("The snapshot has format {}, and this Jobsmith reads format {FORMAT}", first.format));
    } else if !lines(text).any(|line| line == END) {
        return Err("The snapshot is cut short: its last line is missing".into());
    } else if first.nodes.is_empty() {
        return Err("The snapshot is of another cluster: this one has none of its nodes".into());
    }
    let origin = Origin::Captured { clock: Some(first.clock).filter(|&clock| clock != 0) };
    let mut queue = Queue { origin, nodes: vec![NodeStatus::default(); cluster.nodes().len()], ..Queue::default() };
    let mut free: Vec<Usage> =
        (0..queue.nodes.len()).map(|n| Usage::of(&Record::default(), cluster.kind_of(n))).collect();
    for text in lines(text).take_while(|line| *line != END) {
        line.load(text);
        if text.starts_with("job=") {
            let mut queued = Job::default();
            job::fields(&mut line, &mut queued);
            if fit(&mut queued, cluster, &mut free) {
                queue.jobs.push(queued);
            }
        } else if text.starts_with("nodes=") {
            let (mut nodes, mut theirs) = (Vec::new(), NodeStatus::default());
            status(&mut line, &mut nodes, &mut theirs);
            nodes.into_iter().for_each(|node| queue.nodes[node] = theirs);
        } else if text.starts_with("reservation=") {
            let mut kept = Reservation::default();
            reservation(&mut line, &mut kept);
            queue.reservations.push(kept);
        }
    }
    if let Mode::Read(_, hosts, _) = line.mode {
        hosts.check()?;
    }
    Ok(queue)
}

/// Cuts a job down to what its nodes have free, and says whether anything is left.
fn fit(job: &mut Job, cluster: &Cluster, free: &mut [Usage]) -> bool {
    let Some(&partition) = job.partitions.first() else { return false };
    // Its real account was allowed in, so its stand-in must be too.
    if let Access::Only(accounts) = &cluster.partitions[partition].accounts
        && let Some(account) = accounts.first()
    {
        job.account.clone_from(account);
    }
    let Some(run) = &mut job.run else { return true };
    for share in &mut run.shares {
        let granted = free[share.node].grant(*share, cluster.kind_of(share.node));
        *share = crate::cluster::Share { cpus: share.cpus.min(granted.cpus), ..granted };
    }
    !run.shares.is_empty()
}

/// From the snapshot's first line on, which may follow a login banner. None if it is no snapshot.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    const LONGEST_BANNER: usize = 500;
    let all = text.split(['\n', '\r']).map(str::trim_ascii).filter(|line| !line.is_empty());
    let banner = all.clone().take(LONGEST_BANNER).position(|line| line.contains(MARK));
    all.skip(banner.unwrap_or(0)).take(banner.map_or(0, |_| usize::MAX)).map(|line| line.trim_start_matches('\u{feff}'))
}

fn head(line: &mut Line, head: &mut Head) {
    line.count(MARK.trim_end_matches('='), &mut head.format);
    line.number("clock", &mut head.clock);
    line.number("taken", &mut head.taken);
    line.nodes("nodes", &mut head.nodes);
    line.end();
}

fn status(line: &mut Line, nodes: &mut Vec<NodeId>, status: &mut NodeStatus) {
    const STATES: [NodeState; 3] = [NodeState::Up, NodeState::Drained, NodeState::Down];
    line.nodes("nodes", nodes);
    status.state = STATES[line.choice("state", status.state as usize, &["", "drained", "down"])];
    line.number("idle", &mut status.idle_since);
    line.end();
}

fn reservation(line: &mut Line, kept: &mut Reservation) {
    line.text("reservation", &mut kept.name);
    line.number("start", &mut kept.start);
    line.number("end", &mut kept.end);
    line.nodes("nodes", &mut kept.nodes);
    line.flag("maintenance", &mut kept.maintenance);
    line.list("users", &mut kept.users);
    line.list("accounts", &mut kept.accounts);
    line.end();
}
