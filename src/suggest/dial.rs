//! The amounts in a request that can be turned down, and the search for how far.

use super::bench::{Bench, Change, Settings};
use crate::report::GPU_FLAGS;
use crate::scheduler;
use crate::script::{ArraySpec, Flag, Gres, Memory};
use crate::units::words::count;
use crate::units::{Mib, Minutes, digits};

/// One amount, in minutes, MB or plain numbers. It may be a default that the script does not state.
#[derive(Clone, Copy)]
pub(super) struct Dial {
    pub flag: Flag,
    pub value: u64,
}

/// Those that matter most to the program come first.
pub(super) fn dials(bench: &Bench) -> Vec<Dial> {
    let (options, cluster) = (&bench.options, bench.scene.cluster());
    let mut dials = Vec::new();
    let mut add = |flag, value: Option<u64>| dials.extend(value.filter(|&n| n > 1).map(|value| Dial { flag, value }));
    for &flag in GPU_FLAGS {
        add(flag, options.gres(flag).iter().find(|gres| gres.is_gpu()).map(|gpus| gpus.count));
    }
    add(Flag::Nodes, options.nodes().map(|(_, most)| most.into()));
    for flag in [Flag::Ntasks, Flag::NtasksPerNode, Flag::CpusPerTask, Flag::CpusPerGpu, Flag::Mincpus] {
        add(flag, options.count(flag).map(u64::from));
    }
    let terms = bench.job().map(|job| scheduler::terms(cluster, job, job.partitions[0]));
    match options.memory().or(terms.as_ref().map(|terms| terms.memory)) {
        Some(Memory::PerNode(each)) => add(Flag::Mem, Some(each.0)),
        Some(Memory::PerCpu(each)) => add(Flag::MemPerCpu, Some(each.0)),
        Some(Memory::PerGpu(each)) => add(Flag::MemPerGpu, Some(each.0)),
        Some(Memory::All) if options.has(Flag::MemPerCpu) => {}
        Some(Memory::All) | None => add(Flag::Mem, cluster.kinds.iter().map(|kind| kind.memory.0).max()),
    }
    add(Flag::Time, options.time().or(terms.map(|terms| terms.time)).map(|time| time.0.min(365 * 1440).into()));
    add(Flag::Array, options.text(Flag::Array).and_then(ArraySpec::parse).map(|array| array.last.into()));
    dials
}

/// A GPU option's value, with a change made to each entry for GPUs.
pub(super) fn with_gpus(bench: &Bench, flag: Flag, change: &dyn Fn(&mut Gres)) -> String {
    let spell = |mut gres: Gres| {
        if gres.is_gpu() {
            change(&mut gres);
        }
        let name = Some(gres.name).filter(|_| flag == Flag::Gres);
        [name, gres.model, Some(gres.count.to_string())].into_iter().flatten().collect::<Vec<_>>().join(":")
    };
    bench.options.gres(flag).into_iter().map(spell).collect::<Vec<_>>().join(",")
}

impl Dial {
    pub fn is_memory(self) -> bool {
        matches!(self.flag, Flag::Mem | Flag::MemPerCpu | Flag::MemPerGpu)
    }

    /// Fewer nodes or tasks on each take the total of tasks with them, where that is their product.
    pub fn at(self, bench: &Bench, amount: u64) -> Settings {
        let value = match self.flag {
            Flag::Time => Minutes(amount as u32).to_slurm(),
            Flag::Array => {
                let array = bench.options.text(Flag::Array).unwrap_or("");
                let throttle = array.find('%').map_or("", |at| &array[at..]);
                format!("{}-{amount}{throttle}", ArraySpec::parse(array).map_or(0, |array| array.first))
            }
            _ if self.is_memory() => Mib(amount).to_slurm(),
            flag if GPU_FLAGS.contains(&flag) => with_gpus(bench, flag, &|gpus| gpus.count = amount),
            _ => amount.to_string(),
        };
        let mut settings = vec![(self.flag, Some(value))];
        let per_node = bench.options.count(Flag::NtasksPerNode).zip(bench.options.nodes());
        let product = per_node.map(|(each, (_, nodes))| u64::from(each) * u64::from(nodes));
        let tasks = bench.options.count(Flag::Ntasks).map(u64::from).filter(|&tasks| Some(tasks) == product);
        if let (Flag::Nodes | Flag::NtasksPerNode, Some(tasks)) = (self.flag, tasks) {
            settings.push((Flag::Ntasks, Some((tasks / self.value * amount).to_string())));
        }
        settings
    }

    /// `16 GB per node`, to follow "Ask for".
    pub fn words(self, amount: u64) -> String {
        let (noun, each) = match self.flag {
            Flag::Time => return Minutes(amount as u32).to_string(),
            Flag::Array => return format!("array indexes up to {amount}"),
            Flag::Mem => return format!("{} per node", Mib(amount)),
            Flag::MemPerCpu => return format!("{} per CPU", Mib(amount)),
            Flag::MemPerGpu => return format!("{} per GPU", Mib(amount)),
            Flag::Nodes => ("node", ""),
            Flag::Ntasks => ("task", ""),
            Flag::NtasksPerNode => ("task", " per node"),
            Flag::CpusPerTask => ("CPU", " per task"),
            Flag::CpusPerGpu => ("CPU", " per GPU"),
            Flag::Mincpus => ("CPU", " per node"),
            Flag::Gpus => ("GPU", ""),
            Flag::GpusPerTask => ("GPU", " per task"),
            _ => ("GPU", " per node"),
        };
        count(amount, noun) + each
    }

    pub fn change(self, bench: &Bench, amount: u64) -> Change {
        let price = match self.flag {
            Flag::Time => "The job is stopped at that limit, finished or not.",
            Flag::Array => "The other indexes need a second job.",
            _ if self.is_memory() => "The job is killed if it uses more.",
            _ => "The program has less to work with, so it may run longer.",
        };
        let settings = self.at(bench, amount);
        let tasks = settings.get(1).and_then(|(_, tasks)| digits(tasks.as_deref()?));
        let in_all = tasks.map_or(String::new(), |tasks| format!(", with {} in all", count(tasks, "task")));
        Change::new(format!("Ask for {}{in_all}", self.words(amount)), price, settings)
    }

    /// The size of a step that people would write, near this amount.
    pub fn step(self, amount: u64) -> u64 {
        match amount {
            240.. if self.flag == Flag::Time => 60,
            60.. if self.flag == Flag::Time => 15,
            5.. if self.flag == Flag::Time => 5,
            8192.. if self.is_memory() => 1024,
            100.. if self.is_memory() => 100,
            _ => 1,
        }
    }

    /// The largest amount below the present one, and not below `least`, that `works` beside the `base` settings.
    pub fn largest(self, bench: &Bench, base: &Settings, least: u64, works: &dyn Fn(&Settings) -> bool) -> Option<u64> {
        let works = |amount| works(&[&base[..], &self.at(bench, amount)].concat());
        let (mut low, mut high) = (self.value.min(u32::MAX.into()), self.value);
        loop {
            if low <= least {
                return None;
            }
            low = (low / 4).max(least);
            if works(low) {
                break;
            }
            high = low;
        }
        loop {
            let step = self.step(low);
            let middle = (low.midpoint(high) / step).max(low / step + 1) * step;
            match middle {
                _ if middle >= high => return Some(low),
                _ if works(middle) => low = middle,
                _ => high = middle,
            }
        }
    }
}
