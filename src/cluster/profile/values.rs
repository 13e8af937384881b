//! How a profile spells amounts, times, limits and choices.

use super::document::{Item, Value, quote, suggest};
use crate::cluster::policy::Setting;
use crate::cluster::{
    Ask, Effect, Enforce, GpuStyle, Launcher, MemoryStyle, PartitionState, PreemptMode, PreemptType, Program, Resource,
    Tres,
};
use crate::script::{Argument, Flag, Gres, Memory, Options, Sharing};
use crate::units::{Mib, Minutes, Seconds, Version, decimal, digits};

/// Far above any real duration, and low enough to be added to any moment.
const MAX_SECONDS: u64 = 1 << 40;

/// A value that is one string in the file.
pub(super) trait Spelled: Sized {
    fn parse(text: &str) -> Result<Self, String>;

    fn spell(&self) -> String;
}

/// Makes a [`Value`] of each type.
macro_rules! spelled {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn read(&mut self, item: Item) -> Result<(), String> {
                <$type as Spelled>::parse(item.text()?.trim()).map(|value| *self = value)
            }

            fn write(&self) -> String {
                quote(&self.spell())
            }
        }
    )*};
}

spelled!(Mib, Minutes, Seconds, Version, Tres);

/// An optional key of a type that has no default.
pub(super) struct Optional<'a, T>(pub &'a mut Option<T>);

impl<T: Spelled> Value for Optional<'_, T> {
    fn read(&mut self, item: Item) -> Result<(), String> {
        T::parse(item.text()?.trim()).map(|value| *self.0 = Some(value))
    }

    fn write(&self) -> String {
        self.0.as_ref().map(|value| quote(&value.spell())).unwrap_or_default()
    }
}

/// A list of a type that has no default.
pub(super) struct Listed<'a, T>(pub &'a mut Vec<T>);

impl<T: Spelled> Value for Listed<'_, T> {
    fn read(&mut self, item: Item) -> Result<(), String> {
        self.0.clear();
        for item in item.list()? {
            self.0.push(T::parse(item.text()?.trim())?);
        }
        Ok(())
    }

    fn write(&self) -> String {
        self.0.iter().map(T::spell).collect::<Vec<_>>().write()
    }
}

impl Spelled for Mib {
    fn parse(text: &str) -> Result<Self, String> {
        Some(Self::from_typed(text)?).filter(|mib| *mib <= Self::MOST).ok_or_else(|| "Write less memory".into())
    }

    fn spell(&self) -> String {
        self.to_slurm()
    }
}

impl Spelled for Minutes {
    fn parse(text: &str) -> Result<Self, String> {
        Self::from_typed(text)
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

impl Spelled for Seconds {
    fn parse(text: &str) -> Result<Self, String> {
        match (digits(text), text.strip_suffix('s').and_then(|number| digits(number.trim_end()))) {
            (Some(0), _) => Ok(0),
            (Some(_), _) => Err(format!("Add the unit, as in \"{text} s\" or \"{text} min\"")),
            (_, Some(seconds)) if seconds <= MAX_SECONDS => Ok(seconds as Self),
            _ => Minutes::from_typed(text).map(Minutes::seconds),
        }
    }

    fn spell(&self) -> String {
        format!("{self} s")
    }
}

impl Spelled for Version {
    fn parse(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| "Write a Slurm release, such as \"24.11\"".into())
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

impl Spelled for Memory {
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        match text.split_once(" per ") {
            Some((amount, "node")) => Mib::parse(amount).map(Self::PerNode),
            Some((amount, "cpu")) => Mib::parse(amount).map(Self::PerCpu),
            Some((amount, "gpu")) => Mib::parse(amount).map(Self::PerGpu),
            None if text == "all" => Ok(Self::All),
            _ => Err("Say what the amount is for, as in \"4G per cpu\" or \"16G per node\", or write \"all\"".into()),
        }
    }

    fn spell(&self) -> String {
        match self {
            Self::PerNode(mib) => mib.to_slurm() + " per node",
            Self::PerCpu(mib) => mib.to_slurm() + " per cpu",
            Self::PerGpu(mib) => mib.to_slurm() + " per gpu",
            Self::All => "all".into(),
        }
    }
}

impl Spelled for Gres {
    fn parse(text: &str) -> Result<Self, String> {
        let gres = Self::parse(text).ok_or("Write each as \"name:count\" or \"name:type:count\"")?;
        if gres.is_gpu() { Err("Write GPUs as `gpu = { model = \"a100\", count = 4 }`".into()) } else { Ok(gres) }
    }

    fn spell(&self) -> String {
        format!("{}{}:{}", self.name, after_colon(self.model.as_deref()), self.count)
    }
}

fn after_colon(model: Option<&str>) -> String {
    model.map(|model| format!(":{model}")).unwrap_or_default()
}

/// A licence and how many there are.
impl Spelled for (String, u32) {
    fn parse(text: &str) -> Result<Self, String> {
        let parts =
            text.rsplit_once(':').and_then(|(name, count)| Some((name.into(), digits(count)?.try_into().ok()?)));
        parts.ok_or_else(|| "Write each as \"name:count\"".into())
    }

    fn spell(&self) -> String {
        format!("{}:{}", self.0, self.1)
    }
}

impl Spelled for Flag {
    fn parse(text: &str) -> Result<Self, String> {
        let name = text.trim_start_matches('-');
        Self::named(name).map(Self::canonical).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|flag| flag.long()).collect();
            format!("sbatch has no option `--{name}`. {}", suggest(name, &names))
        })
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

/// `--mem` or `--mem=0`. A switch has the empty value.
impl Spelled for Setting {
    fn parse(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        let flag = Flag::parse(name)?;
        let value = value.or((flag.argument() == Argument::No).then_some(""));
        value.map_or(Ok(()), |value| Options::default().set(flag, value))?;
        Ok(Self { flag, value: value.map(String::from) })
    }

    fn spell(&self) -> String {
        match &self.value {
            Some(value) if self.flag.argument() != Argument::No => format!("{}={value}", self.flag),
            _ => self.flag.to_string(),
        }
    }
}

const RESOURCES: [(&str, Resource); 5] = [
    ("cpu", Resource::Cpus),
    ("mem", Resource::Memory),
    ("node", Resource::Nodes),
    ("billing", Resource::Billing),
    ("gpu", Resource::Gpus(None)),
];

/// Reads `cpu=64,mem=1T,gpu:a100=2`, where sacctmgr's `gres/` may come before `gpu`.
fn parse_resources(text: &str, amount: fn(&Resource, &str) -> Option<u64>) -> Result<Tres, String> {
    let mut amounts = Tres::new();
    for pair in text.split(',').map(str::trim).filter(|pair| !pair.is_empty()) {
        let (name, number) = pair.split_once('=').ok_or("Write amounts as in \"cpu=64,mem=256G,gpu=4\"")?;
        let name = name.trim().trim_start_matches("gres/");
        let plain = RESOURCES.into_iter().find(|known| known.0.eq_ignore_ascii_case(name)).map(|known| known.1);
        let resource = plain.or_else(|| Some(Resource::Gpus(Some(name.strip_prefix("gpu:")?.into()))));
        let unknown = || format!("`{name}` is not a resource. {}", suggest(name, &RESOURCES.map(|known| known.0)));
        let resource = resource.ok_or_else(unknown)?;
        let amount = amount(&resource, number.trim()).filter(|&amount| amount <= Mib::MOST.0);
        amounts.push((resource, amount.ok_or_else(|| format!("`{pair}` has no valid amount. Write a number"))?));
    }
    Ok(amounts)
}

fn spell_resources(amounts: &Tres, amount: fn(&Resource, u64) -> String) -> String {
    let pair = |(resource, number): &(Resource, u64)| {
        let name = RESOURCES.iter().find(|known| known.1 == *resource).map_or("gpu", |known| known.0);
        let model = if let Resource::Gpus(model) = resource { model.as_deref() } else { None };
        format!("{name}{}={}", after_colon(model), amount(resource, *number))
    };
    amounts.iter().map(pair).collect::<Vec<_>>().join(",")
}

impl Spelled for Tres {
    fn parse(text: &str) -> Result<Self, String> {
        parse_resources(text, |resource, text| match resource {
            Resource::Memory => Mib::from_typed(text).ok().map(|mib| mib.0),
            _ => digits(text),
        })
    }

    fn spell(&self) -> String {
        spell_resources(
            self,
            |resource, n| if *resource == Resource::Memory { Mib(n).to_slurm() } else { n.to_string() },
        )
    }
}

fn from_thousandths(number: u64) -> String {
    format!("{}.{:03}", number / 1000, number % 1000).trim_end_matches('0').trim_end_matches('.').into()
}

/// Weights with decimals, kept in thousandths.
pub(super) struct Weights<'a>(pub &'a mut Tres);

impl Value for Weights<'_> {
    fn read(&mut self, item: Item) -> Result<(), String> {
        parse_resources(item.text()?, |_, text| decimal(text, 1000)).map(|weights| *self.0 = weights)
    }

    fn write(&self) -> String {
        quote(&spell_resources(self.0, |_, weight| from_thousandths(weight)))
    }
}

/// Whole weights, of which the one for memory is no amount of memory.
pub(super) struct WholeWeights<'a>(pub &'a mut Tres);

impl Value for WholeWeights<'_> {
    fn read(&mut self, item: Item) -> Result<(), String> {
        parse_resources(item.text()?, |_, text| digits(text)).map(|weights| *self.0 = weights)
    }

    fn write(&self) -> String {
        quote(&spell_resources(self.0, |_, weight| weight.to_string()))
    }
}

/// A number with decimals, kept in thousandths.
pub(super) struct Factor<'a>(pub &'a mut Option<u32>);

impl Value for Factor<'_> {
    fn read(&mut self, item: Item) -> Result<(), String> {
        let factor = decimal(item.text()?, 1000).and_then(|factor| factor.try_into().ok());
        *self.0 = Some(factor.ok_or("Write a number, such as 0.5")?);
        Ok(())
    }

    fn write(&self) -> String {
        self.0.map(|factor| from_thousandths(factor.into())).unwrap_or_default()
    }
}

fn choose(word: &str, names: &str) -> Result<usize, String> {
    super::document::choose(word, &names.split(' ').collect::<Vec<_>>())
}

fn chosen(index: usize, names: &str) -> String {
    names.split(' ').nth(index).unwrap_or("").into()
}

/// Each list of variants is in the order of the type's definition.
macro_rules! choices {
    ($($type:ident $names:literal [$($variant:ident)*];)*) => {$(
        impl Spelled for $type {
            fn parse(text: &str) -> Result<Self, String> {
                choose(text, $names).map(|index| [$(Self::$variant),*][index])
            }

            fn spell(&self) -> String {
                chosen(*self as usize, $names)
            }
        }

        spelled!($type);
    )*};
}

choices! {
    Ask "auto never optional always" [Auto Never Optional Always];
    Effect "none preemption requeue mps ram_disk" [None Preemption Requeue Mps RamDisk];
    Enforce "no any all" [No Any All];
    GpuStyle "gres constraint" [Gres Constraint];
    Launcher "srun mpirun" [Srun Mpirun];
    MemoryStyle "auto per_node per_cpu per_gpu" [Auto PerNode PerCpu PerGpu];
    PartitionState "up down drain inactive" [Up Down Drain Inactive];
    PreemptMode "off cancel requeue suspend" [Off Cancel Requeue Suspend];
    PreemptType "none partition qos" [None Partition Qos];
    Program "serial threads mpi hybrid gpu" [Serial Threads Mpi Hybrid Gpu];
    Sharing "shared user exclusive" [Shared User Exclusive];
}
