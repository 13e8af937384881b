//! What running jobs hold on each node. No node is ever given out beyond what it has.

use super::record::Record;
use super::{Reader, values};
use crate::cluster::{Job, MAX_SOCKETS, NodeId, NodeKind, Request, Run, Share};
use crate::script::Memory;
use crate::units::{Mib, Minutes};

/// How long a job that is known only from its node is taken to go on.
const PLACEHOLDER_TIME: Minutes = Minutes(12 * 60);

/// One node's account of itself, less the jobs read so far.
pub(super) struct Usage {
    /// What no job holds yet.
    free: Share,
    /// What the node says is in use, and no job explains yet.
    cores: u32,
    memory: u64,
    gpus: u32,
    /// The GPUs that it says are in use, where it shows their indexes.
    gpu_indexes: u64,
    /// The step between cores in `CPU_IDs`, even where the site counts a core as one CPU.
    threads: u32,
    completing: bool,
}

impl Usage {
    pub fn of(node: &Record, kind: &NodeKind) -> Self {
        let used = values::devices(node.text("GresUsed"));
        let used = || used.iter().filter(|(gres, _)| gres.is_gpu());
        let listed = used().fold(0u64, |sum, (gres, _)| sum.saturating_add(gres.count));
        let counted = values::item(node.text("AllocTRES"), "gres/gpu").and_then(values::count);
        Self {
            free: Share {
                cores: kind.socket_cores(),
                memory: kind.memory,
                gpus: kind.gpu_mask(None),
                ..Share::default()
            },
            cores: node.amount("CPUAlloc").div_ceil(kind.threads),
            memory: node.memory("AllocMem").unwrap_or_default().0,
            gpus: counted.unwrap_or(listed.min(64) as u32),
            gpu_indexes: used().fold(0, |bits, (_, indexes)| bits | values::bits(indexes)),
            threads: node.positive("ThreadsPerCore").unwrap_or(1),
            completing: node.text("State").contains("COMPLETING"),
        }
    }

    /// Gives out as much of a share as is free.
    pub fn grant(&mut self, mut share: Share, kind: &NodeKind) -> Share {
        // The system's cores need not be where the model has them, so a job's cores may have to move to another socket.
        if share.cores.iter().zip(&self.free.cores).any(|(cores, free)| cores > free) {
            share.cores = self.pick_cores(share.core_count());
        }
        for (cores, free) in share.cores.iter().zip(&mut self.free.cores) {
            *free -= *cores;
        }
        share.cpus = share.core_count() * kind.threads;
        share.memory = share.memory.min(self.free.memory);
        share.gpus &= self.free.gpus;
        self.free.memory.0 -= share.memory.0;
        self.free.gpus &= !share.gpus;
        self.cores = self.cores.saturating_sub(share.core_count());
        self.memory = self.memory.saturating_sub(share.memory.0);
        self.gpus = self.gpus.saturating_sub(share.gpu_count());
        share
    }

    /// So many free cores, from the first socket on.
    fn pick_cores(&self, mut count: u32) -> [u16; MAX_SOCKETS] {
        self.free.cores.map(|free| {
            let cores = count.min(free.into());
            count -= cores;
            cores as u16
        })
    }

    /// So many free GPUs out of `among`, first those that the node says are in use.
    fn pick_gpus(&self, count: u32, among: u64) -> u64 {
        let mut picked = 0u64;
        for pool in [self.gpu_indexes, u64::MAX] {
            let mut left = pool & among & self.free.gpus & !picked;
            while left != 0 && picked.count_ones() < count {
                picked |= 1 << left.trailing_zeros();
                left &= left - 1;
            }
        }
        picked
    }
}

impl Reader {
    pub(super) fn shares(&mut self, job: &Record, request: &Request) -> Vec<Share> {
        let mut shares = Vec::new();
        for (at, field) in job.fields.iter().enumerate() {
            if let ("Nodes", list) = *field {
                let line = Record { fields: job.fields[at..].iter().take(4).copied().collect(), any_case: false };
                for node in self.nodes_in(Some(list)) {
                    shares.push(self.detailed_share(node, &line, request));
                }
            }
        }
        if shares.is_empty() {
            self.notes.add("Jobs are shown without -d, so each is taken to be spread evenly over its nodes");
            let nodes = self.nodes_in(job.get("NodeList"));
            shares.extend(nodes.iter().map(|&node| self.even_share(node, nodes.len() as u32, job, request)));
        }
        if !shares.is_sorted_by_key(|share| share.node) {
            crate::units::sort_by_key(&mut shares, |share| (share.node as i64, 0));
        }
        if self.cluster.config.counts_threads {
            self.uncount_spare_threads(&mut shares, job.amount("NumCPUs"), request);
        }
        shares
    }

    fn detailed_share(&mut self, node: NodeId, line: &Record, request: &Request) -> Share {
        let (kind, usage) = (self.cluster.kind_of(node), &mut self.usage[node]);
        let mut share = Share { node, memory: line.memory("Mem").unwrap_or_default(), ..Share::default() };
        let width = if kind.sockets as usize > MAX_SOCKETS { u16::MAX.into() } else { kind.cores_per_socket };
        let mut next = 0;
        for (low, high) in values::ranges(line.text("CPU_IDs")) {
            let (low, end) = ((low / usage.threads).max(next), (high / usage.threads).saturating_add(1));
            for (socket, cores) in (0..).zip(&mut share.cores) {
                *cores += end.min((socket + 1) * width).saturating_sub(low.max(socket * width)) as u16;
            }
            next = next.max(end);
        }
        let devices = values::devices(line.get("GRES").or_else(|| line.get("GRES_IDX")).unwrap_or(""));
        for (gres, indexes) in devices.iter().filter(|(gres, _)| gres.is_gpu()) {
            let model = gres.model.as_deref().filter(|&model| kind.gpu_mask(Some(model)) != 0);
            let (shown, among) = (values::bits(indexes), kind.gpu_mask(model));
            // A node may list its models in another order than that of their indexes; the model is what matters.
            let count = if shown == 0 { gres.count.min(64) as u32 } else { shown.count_ones() };
            let agrees = shown != 0 && shown & among & usage.free.gpus == shown;
            share.gpus |= if agrees { shown } else { usage.pick_gpus(count, among & !share.gpus) };
        }
        if !self.cluster.config.tracks_memory {
            share.memory = Mib(0);
        } else if request.memory == Some(Memory::All) {
            share.memory = kind.memory;
        }
        usage.grant(share, kind)
    }

    fn even_share(&mut self, node: NodeId, nodes: u32, job: &Record, request: &Request) -> Share {
        let (kind, usage) = (self.cluster.kind_of(node), &mut self.usage[node]);
        let held = job.get("AllocTRES").or_else(|| job.get("TRES")).unwrap_or("");
        let memory = values::item(held, "mem").and_then(values::memory).unwrap_or_default();
        let asked = request.gpus.first();
        let gpus = values::item(held, "gres/gpu").and_then(values::count).map(|gpus| gpus.div_ceil(nodes));
        let gpus = gpus.or(asked.map(|gpus| gpus.per_node.max(gpus.total.div_ceil(nodes)).max(gpus.per_task)));
        let share = Share {
            node,
            cores: usage.pick_cores(job.amount("NumCPUs").div_ceil(nodes).div_ceil(kind.threads).min(usage.cores)),
            memory: Mib((memory.0 / u64::from(nodes)).min(usage.memory)),
            gpus: usage.pick_gpus(gpus.unwrap_or(0), kind.gpu_mask(asked.and_then(|gpus| gpus.model.as_deref()))),
            ..Share::default()
        };
        usage.grant(share, kind)
    }

    /// Where threads are counted, `CPU_IDs` shows whole cores, and `NumCPUs` only the threads that were asked for.
    fn uncount_spare_threads(&self, shares: &mut [Share], counted: u32, request: &Request) {
        let mut spare = shares.iter().fold(0u32, |sum, share| sum.saturating_add(share.cpus)).saturating_sub(counted);
        for share in shares {
            let paid = match request.memory {
                Some(Memory::PerCpu(Mib(each @ 1..))) => (share.memory.0 / each).min(share.cpus.into()) as u32,
                _ => 0,
            };
            let less = spare.min(self.cluster.kind_of(share.node).threads - 1).min(share.cpus - paid);
            (share.cpus, spare) = (share.cpus - less, spare - less);
        }
    }

    /// Adds a job for whatever a node says is in use and no listed job holds.
    pub(super) fn fill_with_placeholders(&mut self) {
        let mut homes = vec![None::<usize>; self.usage.len()];
        for (id, partition) in self.cluster.partitions.iter().enumerate() {
            for &node in &partition.nodes {
                if homes[node].is_none_or(|home| self.cluster.partitions[home].tier < partition.tier) {
                    homes[node] = Some(id);
                }
            }
        }
        let mut id = self.queue.jobs.last().map_or(0, |job| job.id);
        for (node, (usage, home)) in self.usage.iter_mut().zip(homes).enumerate() {
            let Some(partition) = home.filter(|_| !usage.completing) else { continue };
            let (cores, gpus) = (usage.pick_cores(usage.cores), usage.pick_gpus(usage.gpus, u64::MAX));
            let memory = Mib(if self.cluster.config.tracks_memory { usage.memory } else { 0 });
            let share =
                usage.grant(Share { node, cores, memory, gpus, ..Share::default() }, self.cluster.kind_of(node));
            if share.cpus == 0 && share.memory.0 == 0 {
                continue;
            }
            self.notes.about(
                "Where nodes are in use by jobs that are not shown, those are taken to run for another 12 hours or the \
                 partition's limit",
                &self.cluster.nodes()[node].name,
            );
            let limit =
                self.cluster.partitions[partition].max_time.map_or(PLACEHOLDER_TIME, |most| most.min(PLACEHOLDER_TIME));
            id += 1;
            self.queue.jobs.push(Job {
                id,
                name: "not shown".into(),
                user: "others".into(),
                account: "others".into(),
                partitions: vec![partition],
                request: Request { min_nodes: 1, min_cpus: share.cpus, time: Some(limit), ..Request::default() },
                run: Some(Run { partition, start: 0, limit, shares: vec![share] }),
                ..Job::default()
            });
        }
    }
}
