//! Time limits and moments, as Slurm spells them and as people type them.

use super::{decimal, digits, number_and_rest};
use std::fmt;

/// A duration, or a moment counted from the queue's "now".
pub type Seconds = i64;

/// A time limit. Slurm keeps whole minutes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Minutes(pub u32);

const DAY: u64 = 86_400;

impl Minutes {
    pub const UNLIMITED: Self = Self(u32::MAX);

    /// Reads `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`. Zero and `infinite` mean no limit.
    pub fn from_slurm(text: &str) -> Option<Self> {
        if text == "-1" || text.eq_ignore_ascii_case("infinite") || text.eq_ignore_ascii_case("unlimited") {
            return Some(Self::UNLIMITED);
        }
        match Self::clock_seconds(text)? {
            0 => Some(Self::UNLIMITED),
            seconds => Self::covering(seconds),
        }
    }

    /// The seconds in one of Slurm's clock spellings, with zero left as zero.
    pub fn clock_seconds(text: &str) -> Option<u64> {
        let field = |part: &str| if part.is_empty() { Some(0) } else { digits(part) };
        let (days, clock) = text.split_once('-').map_or((None, text), |(days, clock)| (Some(days), clock));
        let units: &[u64] = match (days, clock.split(':').count()) {
            _ if !text.starts_with(|c: char| c.is_ascii_digit()) => return None,
            (_, 4..) => return None,
            (None, 1 | 2) => &[60, 1],
            _ => &[3600, 60, 1],
        };
        let start = days.map_or(Some(0), field)?.checked_mul(DAY)?;
        clock
            .split(':')
            .zip(units)
            .try_fold(start, |sum, (part, &unit)| sum.checked_add(field(part)?.checked_mul(unit)?))
    }

    /// Reads `90 min`, `2d`, `1 h 30 min`, `1.5 hours` or a Slurm spelling. The error says what to type instead.
    pub fn from_typed(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        match text.split_once(':') {
            Some((first, second)) if digits(first).is_some() && digits(second).is_some() => Err(format!(
                "Slurm reads {text} as minutes and seconds. Type {first} h {second} min or {first} min {second} s"
            )),
            _ if Self::clock_seconds(&text) == Some(0) => Err("Enter a time longer than zero, or “unlimited”".into()),
            _ => Self::from_slurm(&text)
                .or_else(|| Self::covering(spelled_seconds(&text).filter(|&seconds| seconds > 0)?))
                .ok_or_else(|| "Enter a time, such as 90 min, 4 h, 2 days or 1:30:00".into()),
        }
    }

    fn covering(seconds: u64) -> Option<Self> {
        u32::try_from(seconds.div_ceil(60)).ok().map(Self)
    }

    /// For a directive: `01:30:00` or `2-00:00:00`.
    pub fn to_slurm(self) -> String {
        let (days, hours, minutes) = (self.0 / 1440, self.0 / 60 % 24, self.0 % 60);
        match days {
            _ if self == Self::UNLIMITED => "UNLIMITED".into(),
            0 => format!("{hours:02}:{minutes:02}:00"),
            _ => format!("{days}-{hours:02}:{minutes:02}:00"),
        }
    }

    pub fn seconds(self) -> Seconds {
        Seconds::from(self.0) * 60
    }
}

fn spelled_seconds(mut text: &str) -> Option<u64> {
    let (mut sum, mut last_unit) = (0u64, 0);
    while !text.is_empty() {
        let (number, rest) = number_and_rest(text);
        let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
        let unit = match name {
            _ if number.is_empty() => return None,
            "s" | "sec" | "secs" | "second" | "seconds" => 1,
            "m" | "min" | "mins" | "minute" | "minutes" => 60,
            "" if last_unit == 3600 => 60,
            "h" | "hr" | "hrs" | "hour" | "hours" => 3600,
            "d" | "day" | "days" => DAY,
            "w" | "week" | "weeks" => 7 * DAY,
            _ => return None,
        };
        (sum, last_unit) = (sum.checked_add(decimal(number, unit)?)?, unit);
        text = rest.trim_start();
    }
    Some(sum)
}

/// Exact, in words: `1 h 30 min`, `2 days`, `unlimited`.
impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::UNLIMITED {
            return f.write_str("unlimited");
        }
        let days = self.0 / 1440;
        let parts = [(days, if days == 1 { "day" } else { "days" }), (self.0 / 60 % 24, "h"), (self.0 % 60, "min")];
        let words: Vec<String> =
            parts.iter().filter(|part| part.0 > 0).map(|(n, unit)| format!("{n} {unit}")).collect();
        f.write_str(&if words.is_empty() { "0 min".into() } else { words.join(" ") })
    }
}

/// A wait, rounded to what matters at its size: `150 s`, `40 min`, `3 h 10 min`, `2 days 5 h`.
pub fn duration_in_words(seconds: Seconds) -> String {
    let step = match seconds {
        ..180 if seconds % 60 != 0 => return format!("{seconds} s"),
        ..7200 => 1,
        7200..43_200 => 10,
        _ => 60,
    };
    let minutes = (seconds.max(0) / 60 + step / 2) / step * step;
    u32::try_from(minutes).map_or(Minutes::UNLIMITED, Minutes).to_string()
}
