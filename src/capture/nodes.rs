//! Nodes: their hardware, their state, and the switches above them.

use super::conf::{self, Entries};
use super::occupancy::Usage;
use super::record::Record;
use super::sections::{Section, Sections};
use super::{Reader, hosts::in_node_order, values};
use crate::cluster::{GpuSet, MAX_GPUS, MAX_SOCKETS, NodeKind, NodeState, NodeStatus, Switch};
use crate::units::{Mib, Seconds, hostlist};
use std::collections::HashMap;

/// The fields that make nodes alike.
const HARDWARE: [&str; 13] = [
    "CPUTot",
    "CPUEfctv",
    "CoreSpecCount",
    "CPUSpecList",
    "Sockets",
    "CoresPerSocket",
    "ThreadsPerCore",
    "RealMemory",
    "MemSpecLimit",
    "Gres",
    "AvailableFeatures",
    "Weight",
    "TmpDisk",
];
const MAX_CORES: u32 = 65_535;
const MAX_SWITCH_LEVELS: usize = 16;
const LONG_AGO: Seconds = -(1 << 32);
const TOO_MANY: &str = "The capture has more than the limit of 100,000 nodes";

impl Reader {
    pub(super) fn nodes(&mut self, sections: &Sections) -> Result<(), String> {
        if sections.of(Section::Node).len() > 2 * hostlist::MAX_NODES {
            return Err(TOO_MANY.into());
        }
        let (mut entries, mut kinds) = (Entries::default(), HashMap::<String, usize>::new());
        let (mut lines, mut defined) = (Vec::new(), Vec::new());
        for text in sections.of(Section::Node) {
            let Some(record) = entries.read(text, "CPUTot").filter(|record| record.get("NodeName").is_some()) else {
                continue;
            };
            if record.any_case {
                let names = hostlist::expand(record.name())?;
                defined.extend(names.into_iter().map(|name| (name, lines.len())));
                lines.push((record, None));
            } else if self.cluster.node_named(record.name()).is_none() {
                let hardware = HARDWARE.map(|key| record.text(key)).join(" ") + record.text("Features");
                let kind = *kinds.entry(hardware).or_insert_with(|| self.add_kind(&record));
                self.add_node(record.name(), kind, &record);
            }
            if defined.len().max(self.cluster.nodes().len()) > hostlist::MAX_NODES {
                return Err(TOO_MANY.into());
            }
        }
        if !self.cluster.nodes().is_empty() {
            defined.iter().for_each(|(name, _)| self.note_cut_short(name));
            return Ok(());
        }
        conf::sort_naturally(&mut defined);
        for (name, line) in &defined {
            let (record, kind) = &mut lines[*line];
            let kind = *kind.get_or_insert_with(|| self.add_kind(record));
            self.add_node(name, kind, record);
        }
        if defined.is_empty() { Err("The `NodeName` lines name no nodes".into()) } else { Ok(()) }
    }

    fn note_cut_short(&mut self, name: &str) {
        if self.cluster.node_named(name).is_none() {
            self.notes.about("Nodes that `scontrol show node` does not describe in full are left out", name);
        }
    }

    fn add_node(&mut self, name: &str, kind: usize, record: &Record) {
        if self.cluster.add_node(name, kind).is_none() {
            return;
        }
        let state = record.text("State").to_ascii_uppercase();
        let any = |words: &str| words.split(' ').any(|word| state.contains(word));
        let asleep = any("POWER ~") && !any("POWERING_UP POWER_UP");
        let silent = any("NOT_RESPONDING *") && !any("POWER # ~");
        let state = if state.starts_with("DOWN") || any("FUTURE INVAL") || silent {
            NodeState::Down
        } else if any("DRAIN FAIL REBOOT") {
            NodeState::Drained
        } else {
            NodeState::Up
        };
        let last_busy = self.moment(record, "LastBusyTime").filter(|_| self.cluster.config.power_saving.is_some());
        let idle_since = if asleep { LONG_AGO } else { last_busy.unwrap_or(0).min(0) };
        self.queue.nodes.push(NodeStatus { state, idle_since });
        self.usage.push(Usage::of(record, &self.cluster.kinds[kind]));
    }

    fn add_kind(&mut self, record: &Record) -> usize {
        let mut kind = processors(record);
        let memory = record.memory("RealMemory").unwrap_or(Mib(1));
        if memory.0 <= 1 {
            self.notes.about("Nodes with no configured memory can run no job that asks for some", record.name());
        }
        kind.memory = Mib(memory.0.saturating_sub(record.amount("MemSpecLimit").into()));
        kind.tmp_disk = record.memory("TmpDisk").unwrap_or_default();
        kind.weight = record.number("Weight").unwrap_or(1);
        kind.features = ["AvailableFeatures", "Features", "Feature"].iter().flat_map(|key| record.list(key)).collect();
        for (gres, sockets) in values::devices(record.text("Gres")).into_iter().filter(|(gres, _)| gres.count > 0) {
            if !gres.is_gpu() {
                kind.gres.push(gres);
                continue;
            }
            let count = gres.count.min((MAX_GPUS - kind.gpu_count()).into()) as u32;
            if u64::from(count) < gres.count {
                self.notes.about("Only the first 64 GPUs of a node are used", record.name());
            }
            let bound = if kind.sockets as usize > MAX_SOCKETS { 0 } else { values::bits(sockets) };
            let sockets = (0..kind.sockets.min(64)).filter(|socket| bound >> socket & 1 == 1).collect();
            kind.gpus.extend((count > 0).then(|| GpuSet { model: gres.model, count, sockets, ..GpuSet::default() }));
        }
        self.cluster.kinds.push(kind);
        self.cluster.kinds.len() - 1
    }

    /// Reads `scontrol show topology`, or a `topology.conf`, where a switch may name only the switches below it.
    pub(super) fn switches(&mut self, texts: &[&str]) {
        let (mut switches, mut by_name) = (Vec::new(), HashMap::<String, usize>::new());
        let mut below = Vec::new();
        for record in texts.iter().map(|text| conf::defined(text)) {
            if *by_name.entry(record.name().into()).or_insert(switches.len()) == switches.len() {
                below.push(record.text("Switches"));
                switches.push(Switch {
                    name: record.name().into(),
                    level: 0,
                    nodes: self.nodes_in(record.get("Nodes")),
                });
            }
        }
        for level in 0..MAX_SWITCH_LEVELS as u32 {
            for (index, list) in below.iter().enumerate() {
                if switches[index].level != level {
                    continue;
                }
                let names = self.hosts.names(list, &mut self.notes);
                let children = || names.iter().filter_map(|name| by_name.get(name)).map(|&child| &switches[child]);
                if children().any(|child| child.level >= level) {
                    switches[index].level += 1;
                } else if switches[index].nodes.is_empty()
                    && self.hosts.afford(children().fold(0, |sum, child| child.nodes.len().saturating_add(sum)))
                {
                    switches[index].nodes = in_node_order(children().flat_map(|child| &child.nodes).copied().collect());
                }
            }
        }
        self.cluster.switches = switches;
    }
}

/// Sockets, cores and threads that multiply to the node's CPUs, which a site may set to its cores or to any number.
fn processors(record: &Record) -> NodeKind {
    let number = |key| record.positive(key).map(|number| number.min(MAX_CORES));
    let (mut cores, mut threads) =
        (number("CoresPerSocket").unwrap_or(1), number("ThreadsPerCore").unwrap_or(1).min(16));
    let given = number("CPUTot").or_else(|| number("CPUs")).or_else(|| number("Procs"));
    let on_boards = || Some((number("SocketsPerBoard")? * number("Boards").unwrap_or(1)).min(MAX_CORES));
    let mut sockets = number("Sockets").or_else(on_boards).unwrap_or((given.unwrap_or(1) / (cores * threads)).max(1));
    let all_cores = (sockets * cores).min(MAX_CORES);
    let cpus = given.unwrap_or(all_cores * threads);
    if cpus == sockets * cores && cpus <= MAX_CORES {
        threads = 1;
    } else if cpus != all_cores * threads || all_cores != sockets * cores {
        (sockets, cores, threads) = (1, cpus.min(MAX_CORES), 1);
    }
    let listed = values::ranges(record.text("CPUSpecList"))
        .fold(0u32, |sum, (low, high)| sum.saturating_add(high - low).saturating_add(1));
    let unusable = number("CPUEfctv").map(|usable| cpus.saturating_sub(usable).div_ceil(threads));
    let reserved = unusable.or_else(|| number("CoreSpecCount")).unwrap_or(listed.div_ceil(threads));
    let reserved_cores = reserved.min(sockets * cores - 1);
    NodeKind { sockets, cores_per_socket: cores, threads, reserved_cores, ..NodeKind::default() }
}
