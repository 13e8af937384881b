//! The options of a script as typed values, with the checks that sbatch makes before it asks the controller.

mod conflict;
mod moment;
mod value;

use super::{Fault, FaultKind, Flag, Gres, Script};
use crate::units::{Mib, Minutes, Seconds, Version};
use value::{gres_list, node_range, positive};

/// Memory as asked for. Zero, in either option, is [`Memory::All`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    PerNode(Mib),
    PerCpu(Mib),
    PerGpu(Mib),
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    #[default]
    Shared,
    /// Only with the same user's jobs.
    User,
    Exclusive,
}

/// The valid options that count, after repeats. Values that only the controller reads stay text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    given: Vec<(Flag, String)>,
    /// The site chose the partitions, so those that do not suit the job are dropped instead of refusing it.
    pub routed: bool,
}

/// Where the real time is not known, it is taken to be noon on 1 January 2026.
const ASSUMED_CLOCK: i64 = 1_767_268_800;

impl Options {
    /// The valid options, and a fault for each value or pair that sbatch refuses.
    pub fn read(script: &Script, version: Version) -> (Self, Vec<Fault>) {
        let (mut options, mut faults) = (Self::default(), Vec::new());
        for directive in &script.directives {
            if let Err(message) = options.set(directive.flag, directive.value.as_deref().unwrap_or("")) {
                faults.push(Fault { kind: FaultKind::BadValue(directive.flag), span: directive.span.clone(), message });
            }
        }
        if let Some((flag, message)) = options.conflict(version) {
            let span = script.directive(flag).map_or(0..0, |directive| directive.span.clone());
            faults.push(Fault { kind: FaultKind::Conflict(flag), span, message });
        }
        (options, faults)
    }

    /// Sets an option (a switch takes `""`), or gives sbatch's message for a bad value.
    pub fn set(&mut self, flag: Flag, value: &str) -> Result<(), String> {
        value::check(flag, value)?;
        self.unset(flag);
        match flag {
            Flag::Requeue => self.unset(Flag::NoRequeue),
            Flag::NoRequeue => self.unset(Flag::Requeue),
            _ => {}
        }
        self.given.push((flag, value.into()));
        Ok(())
    }

    pub fn unset(&mut self, flag: Flag) {
        self.given.retain(|(other, _)| *other != flag);
    }

    pub fn flags(&self) -> impl Iterator<Item = Flag> {
        self.given.iter().map(|(flag, _)| *flag)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.text(flag).is_some()
    }

    pub fn text(&self, flag: Flag) -> Option<&str> {
        self.given.iter().find(|(other, _)| *other == flag).map(|(_, value)| value.as_str())
    }

    /// The value of an option that is a positive count.
    pub fn count(&self, flag: Flag) -> Option<u32> {
        positive(self.text(flag)?)
    }

    /// The low and high end of `--nodes`.
    pub fn nodes(&self) -> Option<(u32, u32)> {
        node_range(self.text(Flag::Nodes)?).ok()
    }

    pub fn cpus_per_task(&self) -> Option<u32> {
        let tres = || self.gres(Flag::TresPerTask).into_iter().find(|tres| tres.name == "cpu");
        self.count(Flag::CpusPerTask).or_else(|| u32::try_from(tres()?.count).ok())
    }

    pub fn time(&self) -> Option<Minutes> {
        Minutes::from_slurm(self.text(Flag::Time)?)
    }

    /// How long `--begin` holds the job back. `clock` is the cluster's wall clock, in seconds since 1970.
    pub fn begin(&self, clock: Option<i64>) -> Option<Seconds> {
        self.until(Flag::Begin, clock)
    }

    /// How long it is until `--deadline`.
    pub fn deadline(&self, clock: Option<i64>) -> Option<Seconds> {
        self.until(Flag::Deadline, clock)
    }

    fn until(&self, flag: Flag, clock: Option<i64>) -> Option<Seconds> {
        let now = clock.unwrap_or(ASSUMED_CLOCK);
        Some((moment::parse(self.text(flag)?, now)? - now).max(0))
    }

    pub fn memory(&self) -> Option<Memory> {
        let amount = |flag| value::memory(self.text(flag)?);
        let memory = amount(Flag::Mem)
            .map(Memory::PerNode)
            .or_else(|| amount(Flag::MemPerCpu).map(Memory::PerCpu))
            .or_else(|| amount(Flag::MemPerGpu).filter(|mib| mib.0 > 0).map(Memory::PerGpu))?;
        Some(if matches!(memory, Memory::PerNode(Mib(0)) | Memory::PerCpu(Mib(0))) { Memory::All } else { memory })
    }

    pub fn sharing(&self) -> Sharing {
        match self.text(Flag::Exclusive).map(str::to_ascii_lowercase).as_deref() {
            None | Some("mcs" | "oversubscribe" | "topo") => Sharing::Shared,
            Some("user") => Sharing::User,
            Some(_) => Sharing::Exclusive,
        }
    }

    /// The entries of `--gres`, `--tres-per-task` or a GPU option, without those that ask for none.
    pub fn gres(&self, flag: Flag) -> Vec<Gres> {
        let mut entries = self.text(flag).and_then(|text| gres_list(flag, text)).unwrap_or_default();
        entries.retain(|entry| entry.count > 0);
        entries
    }

    /// The GPUs that one option asks for. `--gres` counts as per node, and `--tres-per-task` as per task.
    pub fn gpus(&self, flag: Flag) -> Vec<Gres> {
        let of = |flag| Some(self.gres(flag).into_iter().filter(Gres::is_gpu).collect::<Vec<_>>());
        let some = |gpus: &Vec<Gres>| !gpus.is_empty();
        match flag {
            Flag::GpusPerNode => of(Flag::Gres).filter(some).or_else(|| of(flag)),
            Flag::GpusPerTask => of(flag).filter(some).or_else(|| of(Flag::TresPerTask)),
            _ => of(flag),
        }
        .unwrap_or_default()
    }

    /// The number of GPUs in [`Self::gpus`], of all models.
    pub fn gpu_count(&self, flag: Flag) -> u32 {
        self.gpus(flag).iter().fold(0, |sum, gpus| sum.saturating_add(u32::try_from(gpus.count).unwrap_or(u32::MAX)))
    }

    pub fn wants_gpus(&self) -> bool {
        [Flag::Gpus, Flag::GpusPerNode, Flag::GpusPerTask, Flag::GpusPerSocket].iter().any(|&f| self.gpu_count(f) > 0)
    }
}
