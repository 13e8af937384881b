//! Memory, as Slurm spells it and as people type it.

use super::{decimal, number_and_rest, words};
use std::fmt;

/// Memory in mebibytes, which Slurm calls MB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mib(pub u64);

const GIB: u64 = 1024;
const TIB: u64 = 1024 * GIB;

impl Mib {
    /// More than any node or limit has, and small enough to be summed over every node.
    pub const MOST: Self = Self(1 << 40);

    /// Reads what sbatch takes: a whole number with an optional K, M, G or T, and an optional B.
    pub fn from_slurm(text: &str) -> Option<Self> {
        let (number, unit) = number_and_rest(text);
        let plain = !number.contains('.') && number.len() + unit.len() == text.len() && !unit.contains(['i', 'I']);
        plain.then(|| Self::scaled(number, unit)).flatten()
    }

    /// Reads `16 GB`, `1.5G`, `16GiB` or `16384`. The error says what to type instead.
    pub fn from_typed(text: &str) -> Result<Self, String> {
        if text.contains(',') {
            return Err("Write the amount without a comma, such as 1.5 GB or 4000 MB".into());
        }
        let (number, unit) = number_and_rest(text.trim());
        Self::scaled(number, unit).ok_or_else(|| "Enter an amount of memory, such as 16 GB, 1.5G or 500 MB".into())
    }

    fn scaled(number: &str, unit: &str) -> Option<Self> {
        let mib = match unit.to_ascii_lowercase().as_str() {
            _ if number.is_empty() => return None,
            "k" | "kb" | "kib" => decimal(number, 1)?.div_ceil(1024),
            "" | "m" | "mb" | "mib" => decimal(number, 1)?,
            "g" | "gb" | "gib" => decimal(number, GIB)?,
            "t" | "tb" | "tib" => decimal(number, TIB)?,
            _ => return None,
        };
        i64::try_from(mib).is_ok().then_some(Self(mib))
    }

    /// The exact amount with an explicit unit, for a directive: `16G` or `3800M`.
    pub fn to_slurm(self) -> String {
        match self.0 {
            0 => "0".into(),
            mib if mib % GIB == 0 => format!("{}G", mib / GIB),
            mib => format!("{mib}M"),
        }
    }

    /// Saturates, since both numbers come from text that someone typed.
    pub fn times(self, count: u32) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }
}

/// Rounded for reading: `500 MB`, `16 GB`, `15.6 GB`, `3 TB`.
impl fmt::Display for Mib {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = match self.0 {
            ..GIB => (1, "MB"),
            mib if mib < 10 * TIB && mib % TIB != 0 => (GIB, "GB"),
            _ => (TIB, "TB"),
        };
        write!(f, "{} {name}", words::ratio(self.0, unit))
    }
}
