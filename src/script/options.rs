//! The options of a script as typed values, with the checks that sbatch makes before it asks the controller.

use super::{Fault, FaultKind, Flag, Gres, Script};
use crate::units::{Mib, Minutes, Version, digits};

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

const INVALID_GRES: &str = "Invalid generic resource (gres) specification";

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
        check_value(flag, value)?;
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
        node_range(self.text(Flag::Nodes)?)
    }

    pub fn cpus_per_task(&self) -> Option<u32> {
        let tres = || self.gres(Flag::TresPerTask).into_iter().find(|tres| tres.name == "cpu");
        self.count(Flag::CpusPerTask).or_else(|| u32::try_from(tres()?.count).ok())
    }

    pub fn time(&self) -> Option<Minutes> {
        Minutes::from_slurm(self.text(Flag::Time)?)
    }

    pub fn memory(&self) -> Option<Memory> {
        let amount = |flag| Mib::from_slurm(self.text(flag)?);
        let memory = amount(Flag::Mem)
            .map(Memory::PerNode)
            .or_else(|| amount(Flag::MemPerCpu).map(Memory::PerCpu))
            .or_else(|| amount(Flag::MemPerGpu).map(Memory::PerGpu))?;
        Some(if matches!(memory, Memory::PerNode(Mib(0)) | Memory::PerCpu(Mib(0))) { Memory::All } else { memory })
    }

    pub fn sharing(&self) -> Sharing {
        match self.text(Flag::Exclusive).map(str::to_ascii_lowercase).as_deref() {
            None | Some("mcs" | "oversubscribe") => Sharing::Shared,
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

    fn conflict(&self, version: Version) -> Option<(Flag, String)> {
        let both = |first, second| self.has(first) && self.has(second);
        let memory: Vec<Flag> =
            self.flags().filter(|f| matches!(f, Flag::Mem | Flag::MemPerCpu | Flag::MemPerGpu)).collect();
        let (flag, message) = if let [_, .., last] = memory[..] {
            (last, "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.")
        } else if self.cpus_per_task().is_some() && self.has(Flag::CpusPerGpu) && version >= Version(23, 11) {
            (Flag::CpusPerGpu, "--cpus-per-task, --tres-per-task=cpu:#, and --cpus-per-gpu are mutually exclusive")
        } else if both(Flag::Exclusive, Flag::Oversubscribe) && version >= Version(23, 2) {
            (Flag::Oversubscribe, "--exclusive and --oversubscribe options are mutually exclusive")
        } else if self.has(Flag::GpusPerNode) && self.gpu_count(Flag::Gres) > 0 && version >= Version(26, 5) {
            (Flag::GpusPerNode, INVALID_GRES)
        } else {
            return self.gpu_conflict();
        };
        Some((flag, message.into()))
    }

    fn gpu_conflict(&self) -> Option<(Flag, String)> {
        if !self.wants_gpus() {
            let (flag, name, amount) = match (self.memory(), self.count(Flag::CpusPerGpu)) {
                (_, Some(cpus)) => (Flag::CpusPerGpu, "cpus", cpus.into()),
                (Some(Memory::PerGpu(mib)), _) => (Flag::MemPerGpu, "mem", mib.0),
                _ => return None,
            };
            return Some((flag, format!("Requested {name}_per_tres=gres/gpu:{amount} but did not request any GPU.")));
        }
        let [total, per_node, per_task] = [Flag::Gpus, Flag::GpusPerNode, Flag::GpusPerTask].map(|f| self.gpu_count(f));
        let (least_nodes, tasks) = (self.nodes().map_or(1, |(low, _)| low), self.count(Flag::Ntasks));
        let cause = if total > 0 && total < least_nodes.min(tasks.unwrap_or(u32::MAX)) {
            "--gpus < -N"
        } else if total > 0 && per_node > 0 && total % per_node != 0 {
            "--gpus is not multiple of --gpus-per-node"
        } else if total > 0 && per_task > 0 && total % per_task != 0 {
            "--gpus not a multiple of --gpus-per-task"
        } else if per_task > 0 && total == 0 && tasks.is_none() && !self.has(Flag::NtasksPerNode) {
            "--gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is not allowed."
        } else {
            return None;
        };
        Some((if total > 0 { Flag::Gpus } else { Flag::GpusPerTask }, format!("Failed to validate job spec, {cause}")))
    }
}

fn positive(text: &str) -> Option<u32> {
    text.trim_ascii_start().parse::<i32>().ok().filter(|&n| n > 0).map(i32::cast_unsigned)
}

fn node_range(text: &str) -> Option<(u32, u32)> {
    let mut counts = text.split(':').next()?.split(['-', ',']).map(positive);
    let low = counts.next()??;
    let high = counts.try_fold(low, |high, count| count.filter(|&count| count >= high))?;
    Some((low, high))
}

fn gres_list(flag: Flag, text: &str) -> Option<Vec<Gres>> {
    let prefix = if matches!(flag, Flag::Gres | Flag::TresPerTask) { "" } else { "gpu:" };
    let entries = text.split(',').filter(|entry| !entry.is_empty() && !entry.eq_ignore_ascii_case("none"));
    entries.map(|entry| Gres::parse(&format!("{prefix}{entry}"))).collect()
}

fn check_value(flag: Flag, value: &str) -> Result<(), String> {
    use Flag::*;
    let one_of = |words: &str, word: &str| words.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let valid = match flag {
        Ntasks | CpusPerTask | NtasksPerNode | NtasksPerCore | NtasksPerSocket | NtasksPerGpu | CpusPerGpu
        | Mincpus | ThreadsPerCore | CoresPerSocket | SocketsPerNode => {
            return positive(value).map(drop).ok_or_else(|| format!("Invalid numeric value \"{value}\" for {flag}."));
        }
        Nodes => return node_range(value).map(drop).ok_or_else(|| format!("\"{value}\" is not a valid node count")),
        Gres | Gpus | GpusPerNode | GpusPerSocket | GpusPerTask | TresPerTask => {
            let message = "Invalid Trackable RESource (TRES) specification";
            return gres_list(flag, value).map(drop).ok_or_else(|| message.into());
        }
        Time | TimeMin => Minutes::from_slurm(value).is_some(),
        Mem | MemPerCpu | MemPerGpu | Tmp => Mib::from_slurm(value).is_some(),
        Exclusive => value.is_empty() || one_of("user mcs topo exclusive oversubscribe", value),
        Hint => one_of("compute_bound memory_bound multithread nomultithread", value),
        Nice => value.is_empty() || value.parse::<i32>().is_ok(),
        MailType => value.split(',').any(|kind| {
            one_of("NONE BEGIN END FAIL REQUEUE ALL INVALID_DEPEND STAGE_OUT ARRAY_TASKS TIME_LIMIT", kind)
                || one_of("TIME_LIMIT_90 TIME_LIMIT_80 TIME_LIMIT_50", kind)
        }),
        Distribution => {
            let mut methods = value.split([':', ',']);
            methods.all(|method| {
                one_of("block cyclic fcyclic arbitrary * pack nopack", method) || method.starts_with("plane")
            })
        }
        Begin => {
            let word = value.split(['+', 'T', ' ']).next().unwrap_or("");
            let named = "now today tomorrow midnight noon elevenses fika teatime";
            one_of(named, word) || (value.starts_with(|c: char| c.is_ascii_digit()) && value.len() > 3)
        }
        Signal => {
            let (signal, time) = value.rsplit(':').next().map_or(("", "0"), |s| s.split_once('@').unwrap_or((s, "0")));
            let name = signal.strip_prefix("SIG").unwrap_or(signal);
            let known = "HUP INT QUIT ABRT KILL ALRM TERM USR1 USR2 URG CONT STOP TSTP TTIN TTOU XCPU";
            digits(time).is_some_and(|time| time <= 0xffff) && (digits(name).is_some() || one_of(known, name))
        }
        _ => true,
    };
    if valid { Ok(()) } else { Err(format!("Invalid {flag} specification")) }
}
