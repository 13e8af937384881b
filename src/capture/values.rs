//! The spellings of values in Slurm's output: amounts, time stamps, index ranges and resource lists.

use crate::cluster::{PreemptMode, Resource, Tres};
use crate::script::Gres;
use crate::units::{Mib, decimal, digits, hostlist::split_outside};

pub(super) fn count(text: &str) -> Option<u32> {
    u32::try_from(digits(text)?).ok()
}

/// `12`, `1.5K` or `112.50T` as so many `unit`s, where each suffix is 1024 of the one before.
fn scaled(text: &str, unit: u64) -> Option<u64> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let power = match text.as_bytes().get(number.len()) {
        None => 0,
        Some(suffix) => b"KMGTP".iter().position(|known| known.eq_ignore_ascii_case(suffix))? + 1,
    };
    decimal(Some(number).filter(|number| !number.is_empty())?, unit.checked_mul(1 << (10 * power))?)
}

/// A bare number is in MB.
pub(super) fn memory(text: &str) -> Option<Mib> {
    let mib = digits(text).or_else(|| Some(scaled(text, 1)?.div_ceil(1 << 20)))?;
    Some(Mib(mib).min(Mib::MOST))
}

/// `2027-01-02T17:01:57`, in seconds since 1970.
pub(super) fn timestamp(text: &str) -> Option<i64> {
    let mut parts = text.trim_ascii().split(['-', 'T', ':']).map(|part| u16::try_from(digits(part)?).ok());
    let (year, month, day) = (parts.next()??, u8::try_from(parts.next()??).ok()?, u8::try_from(parts.next()??).ok()?);
    let date = time::Date::from_calendar_date(year.into(), month.try_into().ok()?, day).ok()?;
    let days = i64::from(date.to_julian_day() - time::OffsetDateTime::UNIX_EPOCH.to_julian_day());
    [24, 60, 60].iter().try_fold(days, |sum, scale| Some(sum * scale + i64::from(parts.next()??)))
}

/// The day of a [`timestamp`], as `2027-01-02`.
pub(super) fn date(moment: i64) -> Option<String> {
    let (year, month, day) = time::OffsetDateTime::from_unix_timestamp(moment).ok()?.to_calendar_date();
    Some(format!("{year}-{:02}-{day:02}", u8::from(month)))
}

/// The ranges of `0-3,8`, ends included.
pub(super) fn ranges(text: &str) -> impl Iterator<Item = (u32, u32)> {
    text.split(',').filter_map(|range| {
        let (low, high) = range.split_once('-').unwrap_or((range, range));
        Some((count(low)?, count(high)?)).filter(|(low, high)| low <= high)
    })
}

/// The indexes below 64 of `0-3,8`, as bits.
pub(super) fn bits(text: &str) -> u64 {
    ranges(text).fold(0, |bits, (low, high)| bits | (u64::MAX.unbounded_shl(low) & (u64::MAX >> (63 - high.min(63)))))
}

/// The value of `name` in `a=1,b=2`.
pub(super) fn item<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    list.split(',').find_map(|item| item.split_once('=').filter(|(key, _)| key.eq_ignore_ascii_case(name))).map(|i| i.1)
}

/// The entries of `gpu:a100:4(S:0-1),tmp:844G`, each with the list inside its parentheses.
pub(super) fn devices(list: &str) -> Vec<(Gres, &str)> {
    let mut devices = Vec::new();
    for entry in split_outside(list, &[',']) {
        let (entry, inside) =
            entry.rsplit_once('(').filter(|(_, inside)| !inside.starts_with("null")).unwrap_or((entry, ""));
        let entry = entry.trim_start_matches("gres:").replace(":(null)", "").replace(":no_consume", "");
        let inside = inside.trim_end_matches(')').rsplit(':').next().unwrap_or("");
        devices.extend(Gres::parse(&entry).map(|gres| (gres, inside)));
    }
    devices
}

/// `matlab:4,ansys`.
pub(super) fn licenses(list: &str) -> Vec<(String, u32)> {
    let license = |entry: &str| {
        let (name, number) = entry.split_once([':', '*']).unwrap_or((entry, "1"));
        Some((name.into(), count(number).filter(|_| !name.is_empty())?))
    };
    list.split([',', ';']).filter_map(license).collect()
}

fn resource(name: &str) -> Option<Resource> {
    Some(match name.to_ascii_lowercase().as_str() {
        "cpu" => Resource::Cpus,
        "mem" => Resource::Memory,
        "node" => Resource::Nodes,
        "billing" => Resource::Billing,
        "gres/gpu" => Resource::Gpus(None),
        other => Resource::Gpus(Some(name[name.len() - other.strip_prefix("gres/gpu:")?.len()..].into())),
    })
}

/// Reads `cpu=4,mem=8G` with `amount`, and tells `skipped` the names that it could not read.
pub(super) fn tres(list: &str, amount: fn(&Resource, &str) -> Option<u64>, skipped: &mut dyn FnMut(&str)) -> Tres {
    let mut tres = Tres::new();
    for (name, value) in list.split(',').filter_map(|item| item.split_once('=')) {
        match resource(name).and_then(|resource| Some((amount(&resource, value)?, resource))) {
            Some((amount, resource)) => tres.push((resource, amount)),
            None => skipped(name),
        }
    }
    tres
}

pub(super) fn tres_amount(resource: &Resource, text: &str) -> Option<u64> {
    if *resource == Resource::Memory { Some(memory(text)?.0) } else { Some(scaled(text, 1)?.min(u32::MAX.into())) }
}

/// A billing weight in thousandths. Memory is weighed per MB unless a unit follows, and is kept per GB.
pub(super) fn billing_weight(resource: &Resource, text: &str) -> Option<u64> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let weight = match text[number.len()..].to_ascii_uppercase().as_str() {
        "" | "M" if *resource == Resource::Memory => decimal(number, 1000 << 10),
        "T" => Some(decimal(number, 1000)? >> 10),
        _ => decimal(number, 1000),
    };
    weight.filter(|&weight| weight <= u32::MAX.into())
}

/// `None` for `cluster`, which leaves it to the cluster's setting.
pub(super) fn preempt_mode(text: &str) -> Option<PreemptMode> {
    use PreemptMode::{Cancel, Off, Requeue, Suspend};
    let text = text.to_ascii_lowercase();
    let modes = [("cancel", Cancel), ("requeue", Requeue), ("suspend", Suspend), ("off", Off), ("gang", Off)];
    modes.iter().find(|(word, _)| text.contains(word)).map(|mode| mode.1)
}
