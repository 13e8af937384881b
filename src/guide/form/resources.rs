//! Memory and time.

use super::Form;
use crate::cluster::MemoryStyle;
use crate::guide::Control::*;
use crate::guide::Part;
use crate::guide::sheet::memory_of;
use crate::script::Flag;
use crate::units::words::thousands;
use crate::units::{Mib, Minutes};

/// The exact amount, as a person would type it.
pub(super) fn typed(amount: Mib) -> String {
    match amount.0 {
        0 => "all".into(),
        mib if mib % 1024 == 0 => format!("{} GB", mib / 1024),
        mib => format!("{mib} MB"),
    }
}

impl Form<'_> {
    pub(super) fn resources(&mut self) {
        let (sheet, size, free) = (self.sheet, self.size, self.free.memory);
        let (memory, time) = (memory_of(&sheet.options), sheet.options.time());
        let flag = memory.map_or(sheet.memory_flag(), |(flag, _)| flag);
        let (unit, each, holders) = match flag {
            Flag::MemPerCpu => ("cpu", "for each CPU", size.tasks.saturating_mul(size.cpus)),
            Flag::MemPerGpu => ("gpu", "for each GPU", size.nodes.saturating_mul(size.gpus)),
            _ => ("node", "on each node", size.nodes),
        };
        let summary =
            [memory.map(|(_, amount)| format!("{} {each}", typed(amount))), time.map(|time| time.to_string())];
        self.step("resources", "Memory and time", false, summary.into_iter().flatten().collect::<Vec<_>>().join(", "));

        let peak = match flag {
            Flag::MemPerCpu => "The job's peak of main memory divided by its CPUs, such as `2 GB`",
            _ => "Main memory at its peak, such as `16 GB`",
        };
        let hint = format!("{peak}. A job that uses more is killed.");
        let field = self.option("memory", Text, flag, &format!("How much memory {each}?"), &hint);
        if let Some((_, amount)) = memory {
            let nodes_known = flag != Flag::Mem || size.tasks == 1 || sheet.options.has(Flag::Nodes);
            field.value(&typed(amount)).echo = match amount.0 {
                0 => "All the memory of each node".into(),
                mib if nodes_known => format!("{} MB {each}, {} in all", thousands(mib), amount.times(holders)),
                mib => format!("{} MB {each}, however many Slurm chooses", thousands(mib)),
            };
        }
        field.empty_means("The cluster's default").lights(Part::Memory).derived(free);
        let field = self.ask("memory-per", Choice, "Count memory by", "Memory for each CPU or GPU grows with the job.");
        field.offer("node", "Node", "").offer("cpu", "CPU", "").value(unit).lights(Part::Memory);
        field.rare(sheet.site.style.memory != MemoryStyle::Auto);
        if size.gpus > 0 {
            field.offer("gpu", "GPU", "");
        }

        let hint = "Such as `90 min`, `2d` or `1:30:00`. The job is stopped at this limit, so add a margin.";
        let field = self.option("time", Text, Flag::Time, "How long might it run?", hint);
        field.empty_means("The partition's default").offer("10 min", "10 min", "A short trial");
        field.offer("1 h", "1 h", "").offer("8 h", "8 h", "").offer("1 day", "1 day", "");
        if let Some(time) = time {
            let words = if time == Minutes::UNLIMITED { "No limit".into() } else { format!("Stopped after {time}") };
            field.value(&time.to_string()).echo(&words);
        }
        let hint = "Start with these and run a short trial. Then `seff JOBID`, or `sacct -j JOBID -o Elapsed,MaxRSS`, \
                    shows what it used. Add about a quarter.";
        self.ask("trial", Note, "Not sure of either?", hint);
        self.partition_and_qos();
    }
}
