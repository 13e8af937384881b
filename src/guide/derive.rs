//! Works out the nodes, the partition and starting amounts from the other answers, and tries them on the scheduler.
//!
//! A value counts as derived while it is not pinned and is what would be derived, so one that was pasted or edited
//! by hand is never overwritten.

use super::sheet::{MEMORY_FLAGS, Sheet, Size, memory_of};
use super::{Kind, gpus};
use crate::cluster::policy::Action;
use crate::cluster::{Access, Ask, MemoryStyle, NodeKind, Partition, PreemptMode, PreemptType, Program};
use crate::scheduler::{Outcome, outcome, submit};
use crate::script::{Constraint, Flag, Memory, Options, Script, Sharing, Support, quote};
use crate::units::{Mib, sort_by_key};

const GB: u64 = 1024;
const CPUS_PER_GPU: u32 = 4;
/// How many kinds of node are tried in each partition, and how many requests in all.
const KINDS_TRIED: usize = 6;
const REQUESTS_TRIED: usize = 24;

/// What the guide may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Free {
    pub partition: bool,
    pub nodes: bool,
    pub cpus: bool,
    /// The GPUs on a node follow its tasks.
    pub gpus: bool,
    pub memory: bool,
}

fn put(options: &mut Options, flag: Flag, value: Option<String>) {
    if value.is_none_or(|value| options.set(flag, &value).is_err()) {
        options.unset(flag);
    }
}

/// The fewest nodes that share the tasks evenly. Where that would take too many, the fewest that hold them.
fn even_nodes(tasks: u32, room: u32, always_even: bool) -> u32 {
    let least = tasks.div_ceil(room.max(1));
    let most = if always_even { least.saturating_mul(room) } else { least.saturating_mul(2) };
    (least..=most.min(least.saturating_add(1000))).find(|&nodes| tasks.is_multiple_of(nodes)).unwrap_or(least)
}

impl Sheet<'_> {
    pub fn free(&self) -> Free {
        let kind = self.kind();
        let mut free = Free {
            partition: !self.is_pinned("partition") && !self.site_picks_partition(),
            nodes: !self.is_pinned("nodes") && kind != Kind::PyTorch,
            cpus: !self.is_pinned("cpus") && kind.needs_gpus() && self.options.has(Flag::CpusPerTask),
            gpus: self.has_gpu_per_task(),
            memory: !self.is_pinned("memory") && self.options.memory().is_some(),
        };
        while free != Free::default() {
            let (plan, before) = (self.plan(free), free);
            let same = |flag| plan.text(flag) == self.options.text(flag);
            free.cpus &= same(Flag::CpusPerTask);
            free.gpus &= same(Flag::Gres);
            free.memory &= plan.memory() == self.options.memory();
            // Each of these depends on those before it, so it is judged only once they are settled.
            free.partition &= free != before || same(Flag::Partition);
            free.nodes &= free != before || (same(Flag::Nodes) && same(Flag::NtasksPerNode));
            if free == before {
                break;
            }
        }
        free
    }

    /// Writes what is derived.
    pub fn settle(&mut self, free: Free) {
        let plan = self.plan(free);
        let flags = [Flag::Partition, Flag::Nodes, Flag::Ntasks, Flag::NtasksPerNode, Flag::CpusPerTask, Flag::Gres];
        let memory = if plan.memory() == self.options.memory() { &[][..] } else { &MEMORY_FLAGS };
        for &flag in flags.iter().chain(memory) {
            if plan.text(flag) != self.options.text(flag) {
                self.put(flag, plan.text(flag));
            }
        }
    }

    pub fn site_picks_partition(&self) -> bool {
        let routes = || self.site.rules.iter().any(|rule| matches!(rule.action, Action::Route(_)));
        self.site.style.partition == Ask::Never || (self.site.style.partition == Ask::Auto && routes())
    }

    /// Whether these options would start on the empty cluster, whatever they wait for first.
    pub fn fits(&self, options: &Options) -> bool {
        use Flag::*;
        let mut text = String::from("#!/bin/sh\n#SBATCH");
        let bears = |flag: &Flag| {
            flag.support() == Support::Modelled && !matches!(flag, Dependency | Begin | Hold | Array | Reservation)
        };
        for flag in options.flags().filter(bears) {
            let value = options.text(flag).unwrap_or("");
            text.extend([" --", flag.long(), if value.is_empty() { "" } else { "=" }, &quote::directive(value)]);
        }
        let empty = self.scene.emptied();
        let submission = submit(&empty, &Script::parse(&text, self.cluster.config.version), &self.user);
        let starts = |job| !matches!(outcome(&empty, job), Outcome::Waits(wait) if wait.never);
        submission.inadmissible.is_none() && submission.job.as_ref().is_some_and(starts)
    }

    /// The first request that fits; failing that, the first that was tried.
    fn plan(&self, free: Free) -> Options {
        let named = self.options.text(Flag::Partition).and_then(|name| self.cluster.partition_named(name));
        let default = self
            .cluster
            .default_partition()
            .filter(|_| !self.site_picks_partition() && !self.options.has(Flag::Partition));
        let partitions = match free.partition {
            true => self.partitions_by_merit().into_iter().map(Some).collect(),
            false => vec![named.or(default).map(|id| &self.cluster.partitions[id])],
        };
        let mut tried: Vec<Options> = Vec::new();
        for partition in partitions {
            for node in self.suitable_nodes(partition, free).into_iter().take(KINDS_TRIED) {
                let request = self.request_on(partition, node, free);
                if tried.len() < REQUESTS_TRIED && !tried.contains(&request) {
                    if self.fits(&request) {
                        return request;
                    }
                    tried.push(request);
                }
            }
        }
        tried.into_iter().next().unwrap_or_else(|| self.options.clone())
    }

    pub fn is_preemptible(&self, partition: &Partition) -> bool {
        let config = &self.cluster.config;
        let outranked = || self.cluster.partitions.iter().any(|other| other.tier > partition.tier);
        config.preempt_type == PreemptType::Partition
            && partition.preempt_mode.unwrap_or(config.preempt_mode) != PreemptMode::Off
            && outranked()
    }

    pub fn may_use(&self, partition: &Partition) -> bool {
        self.user.groups.iter().chain([&self.user.name]).any(|group| partition.groups.allows(group))
    }

    /// The site's own choice first, then the default, then safe and general partitions before special ones.
    fn partitions_by_merit(&self) -> Vec<&Partition> {
        let (site, gpus) = (self.site, self.options.wants_gpus());
        let favourite = match self.kind() {
            Kind::Interactive if gpus => &site.interactive.gpu_partition,
            Kind::Interactive => &site.interactive.partition,
            _ if gpus == (site.example.kind == Some(Program::Gpu)) => &site.example.partition,
            _ => "",
        };
        let for_gpus =
            |partition: &Partition| partition.nodes.iter().all(|&node| !self.cluster.kind_of(node).gpus.is_empty());
        let mut partitions: Vec<&Partition> =
            self.cluster.partitions.iter().filter(|partition| self.may_use(partition)).collect();
        sort_by_key(&mut partitions, |partition| {
            let faults = [
                partition.name != favourite,
                !partition.default,
                !gpus && for_gpus(partition),
                self.is_preemptible(partition),
                site.practice.rare.contains(&partition.name),
                partition.groups != Access::All,
                partition.sharing == Sharing::Exclusive,
            ];
            let rank = faults.iter().fold(0, |rank, &fault| 2 * rank + i64::from(fault));
            (2 * rank + i64::from(gpus && !for_gpus(partition)), -(partition.nodes.len() as i64))
        });
        partitions
    }

    /// The kinds of node with the features and GPU model asked for: those with enough GPUs first, then the commonest.
    fn suitable_nodes(&self, partition: Option<&Partition>, free: Free) -> Vec<&NodeKind> {
        let mut counts = vec![0; self.cluster.kinds.len()];
        match partition {
            Some(partition) => partition.nodes.iter().for_each(|&node| counts[self.cluster.nodes()[node].kind] += 1),
            None => self.cluster.nodes().iter().for_each(|node| counts[node.kind] += 1),
        }
        let constraint = self.options.text(Flag::Constraint).and_then(Constraint::parse);
        let wanted = if free.gpus { 1 } else { Size::of(&self.options).gpus };
        let mut kinds: Vec<(&NodeKind, i64)> = self.cluster.kinds.iter().zip(counts).collect();
        kinds.retain(|&(kind, count)| {
            let featured = constraint.as_ref().is_none_or(|constraint| constraint.each.matches(&kind.features));
            count > 0 && featured && (wanted == 0 || self.gpus_on(kind) > 0)
        });
        sort_by_key(&mut kinds, |&(kind, count)| {
            (i64::from(self.gpus_on(kind) < wanted), -(count << 20) - i64::from(kind.cpus()))
        });
        kinds.into_iter().map(|(kind, _)| kind).collect()
    }

    fn gpus_on(&self, node: &NodeKind) -> u32 {
        node.gpu_mask(gpus::request(&self.options).and_then(|(_, gres)| gres.model).as_deref()).count_ones()
    }

    /// The request with its free parts cut to this kind of node.
    fn request_on(&self, partition: Option<&Partition>, node: &NodeKind, free: Free) -> Options {
        let (mut options, mut size, kind) = (self.options.clone(), Size::of(&self.options), self.kind());
        if let Some(partition) = partition.filter(|_| free.partition) {
            let written = !partition.default || self.site.style.partition == Ask::Always;
            put(&mut options, Flag::Partition, written.then(|| partition.name.clone()));
        }
        if free.cpus {
            let gpus = if kind == Kind::GpuMpi { 1 } else { size.gpus.max(1) };
            size.cpus = self.cpus_per_gpu(node).saturating_mul(gpus);
            put(&mut options, Flag::CpusPerTask, Some(size.cpus.to_string()));
        }
        let (flag, amount) = memory_of(&options).unwrap_or((self.memory_flag(), Mib(0)));
        let per_cpu = if free.memory { self.memory_per_cpu(partition, node) } else { amount };
        if free.nodes {
            let cpus = if options.text(Flag::Hint) == Some("nomultithread") { node.cores() } else { node.cpus() };
            let mut room = cpus.min(partition.and_then(|partition| partition.max_cpus_per_node).unwrap_or(cpus));
            if flag == Flag::MemPerCpu {
                room = room.min(u32::try_from(node.memory.0 / per_cpu.0.max(1)).unwrap_or(room));
            }
            let room = (room / size.cpus).min(if free.gpus { self.gpus_on(node) } else { u32::MAX });
            let one_node = self.runs_own_mps() || (kind == Kind::Steps && self.shares_gpus());
            size.nodes = if one_node { 1 } else { even_nodes(size.tasks, room, free.gpus) };
            put(&mut options, Flag::Nodes, (size.tasks > 1).then(|| size.nodes.to_string()));
            put(&mut options, Flag::NtasksPerNode, (size.nodes > 1).then(|| size.node_tasks().to_string()));
            if size.tasks > 1 {
                put(&mut options, Flag::Ntasks, Some(size.tasks.to_string()));
            }
        }
        if let Some((Flag::Gres, gres)) = gpus::request(&options).filter(|_| free.gpus) {
            size.gpus = size.node_tasks();
            let gres = gpus::spelt(&options, Flag::Gres, gres.model.as_deref(), size.gpus);
            put(&mut options, Flag::Gres, Some(gres));
        }
        if free.memory {
            let most = if node.memory.0 > GB { node.memory.0 / GB * GB } else { node.memory.0 };
            let disk = self.site.ram_disk(&options).unwrap_or_default();
            let on_node = per_cpu.times(size.node_cpus()).0.saturating_add(disk.0).min(most);
            let amount = if flag == Flag::MemPerCpu { per_cpu } else { Mib(on_node / u64::from(size.on_node(flag))) };
            put(&mut options, flag, Some(amount.to_slurm()));
        }
        options
    }

    fn cpus_per_gpu(&self, node: &NodeKind) -> u32 {
        let example = &self.site.example;
        let shown = example.cpus_per_task.zip(example.gpus).map(|(cpus, gpus)| cpus / gpus.max(1));
        let usual = self.cluster.config.default_cpus_per_gpu.or(shown).unwrap_or(CPUS_PER_GPU);
        usual.min(node.cpus() / node.gpu_count().max(1)).max(1)
    }

    /// A start that never passes `MaxMemPerCPU`, for which Slurm would silently add CPUs.
    fn memory_per_cpu(&self, partition: Option<&Partition>, node: &NodeKind) -> Mib {
        let usual = if self.options.wants_gpus() { 4 * GB } else { 2 * GB };
        let share = node.memory.0 / u64::from(node.cpus().max(1));
        let fair = if share >= usual * 3 / 4 { usual } else { usual.min(share) };
        let start = self.site.style.memory_per_cpu.unwrap_or(Mib(fair.max(1)));
        match partition.and_then(|partition| partition.max_memory).or(self.cluster.config.max_memory) {
            Some(Memory::PerCpu(most)) => start.min(most),
            _ => start,
        }
    }

    /// The memory option that suits the site and the job.
    pub fn memory_flag(&self) -> Flag {
        match self.site.style.memory {
            MemoryStyle::PerCpu => Flag::MemPerCpu,
            MemoryStyle::PerGpu if self.options.wants_gpus() => Flag::MemPerGpu,
            MemoryStyle::Auto if self.kind().is_mpi() => Flag::MemPerCpu,
            _ => Flag::Mem,
        }
    }

    /// Asks for the same memory with another option.
    pub fn convert_memory(&mut self, to: Flag) {
        if let Some((from, amount)) = memory_of(&self.options).filter(|&(from, _)| from != to) {
            let size = Size::of(&self.options);
            self.set_memory(to, Mib(amount.times(size.on_node(from)).0.div_ceil(size.on_node(to).into())));
        }
    }
}
