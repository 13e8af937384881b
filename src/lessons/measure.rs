//! The amounts that a goal can bound, such as `cpus = "4 to 8"`.

use super::attempt::Attempt;
use crate::cluster::Share;
use crate::script::{ArraySpec, Flag};
use crate::units::words::count;
use crate::units::{Mib, Minutes, digits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Count(&'static str),
    Memory,
    Time,
}

type Measure = (&'static str, Unit, fn(&Attempt) -> u64);

pub const MEASURES: &[Measure] = &[
    ("nodes", Unit::Count("node"), |it| it.run.shares.len() as u64),
    ("tasks", Unit::Count("task"), |it| sum(it, |share| share.tasks.into())),
    ("tasks_per_node", Unit::Count("task"), |it| {
        it.run.shares.iter().map(|share| share.tasks).max().unwrap_or(0).into()
    }),
    ("cpus_per_task", Unit::Count("CPU"), |it| it.job.request.cpus_per_task.unwrap_or(1).into()),
    ("cpus", Unit::Count("CPU"), |it| sum(it, |share| share.cpus.into())),
    ("gpus", Unit::Count("GPU"), |it| sum(it, |share| share.gpu_count().into())),
    ("memory", Unit::Memory, |it| sum(it, |share| share.memory.0)),
    ("gpu_memory", Unit::Memory, smallest_card),
    ("ram_disk", Unit::Memory, |it| it.cluster.site.ram_disk(&it.report.submission.options).unwrap_or_default().0),
    ("time", Unit::Time, |it| it.run.limit.0.into()),
    ("ranks", Unit::Count("rank"), |it| it.launch.ranks.into()),
    ("threads", Unit::Count("thread"), |it| it.launch.threads.into()),
    ("array_tasks", Unit::Count("array task"), |it| array(it).map_or(0, |array| array.tasks).into()),
    ("array_at_once", Unit::Count("array task"), |it| array(it).map_or(0, |it| it.throttle.unwrap_or(it.tasks)).into()),
];

fn sum(attempt: &Attempt, amount: fn(&Share) -> u64) -> u64 {
    attempt.run.shares.iter().map(amount).fold(0, u64::saturating_add)
}

fn array(attempt: &Attempt) -> Option<ArraySpec> {
    ArraySpec::parse(attempt.report.submission.options.text(Flag::Array)?)
}

fn smallest_card(attempt: &Attempt) -> u64 {
    let cards = attempt.run.shares.iter().flat_map(|share| {
        let kind = attempt.cluster.kind_of(share.node);
        kind.gpus.iter().filter(move |set| kind.gpu_mask(set.model.as_deref()) & share.gpus != 0)
    });
    cards.map(|set| set.memory.unwrap_or_default().0).min().unwrap_or(0)
}

impl Unit {
    /// Reads `8`, `4 to 8`, `at least 4` or `at most 8` as its two ends.
    pub fn range(self, text: &str) -> Result<(u64, u64), String> {
        let (low, high) = match (text.strip_prefix("at least "), text.strip_prefix("at most ")) {
            (Some(low), _) => (self.amount(low)?, u64::MAX),
            (_, Some(high)) => (0, self.amount(high)?),
            _ => {
                let (low, high) = text.split_once(" to ").unwrap_or((text, text));
                (self.amount(low)?, self.amount(high)?)
            }
        };
        if low > high { Err("Write the smaller amount first".into()) } else { Ok((low, high)) }
    }

    fn amount(self, text: &str) -> Result<u64, String> {
        match self {
            Self::Count(_) => {
                digits(text.trim()).ok_or_else(|| "Write 8, \"4 to 8\", \"at least 4\" or \"at most 8\"".into())
            }
            Self::Memory => Mib::from_typed(text).map(|memory| memory.0),
            Self::Time => Minutes::from_typed(text).map(|time| time.0.into()),
        }
    }

    pub fn show(self, amount: u64) -> String {
        match self {
            Self::Count(noun) => count(amount, noun),
            Self::Memory => Mib(amount).to_string(),
            Self::Time => Minutes(amount as u32).to_string(),
        }
    }
}
