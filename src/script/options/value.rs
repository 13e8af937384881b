//! Which values sbatch takes for each option, and what it prints for the others.

use super::moment;
use crate::script::{Flag, Gres};
use crate::units::{Mib, Minutes, digits};

const INVALID_TRES: &str = "Invalid Trackable RESource (TRES) specification";
const MAIL_TYPES: &str = "NONE BEGIN END FAIL REQUEUE ALL INVALID_DEPEND STAGE_OUT ARRAY_TASKS TIME_LIMIT \
    TIME_LIMIT_90 TIME_LIMIT_80 TIME_LIMIT_50";
const SIGNALS: &str = "HUP INT QUIT ABRT KILL PIPE ALRM TERM USR1 USR2 CHLD URG CONT STOP TSTP TTIN TTOU XCPU";

pub(super) fn check(flag: Flag, value: &str) -> Result<(), String> {
    use Flag::*;
    // An item may have a list of its own after a colon, which runs to the end.
    let all_of = |words: &str| value.split(':').next().unwrap_or("").split(',').all(|item| one_of(words, item));
    let unless = |valid: bool, message: String| if valid { Ok(()) } else { Err(message) };
    let valid = match flag {
        Ntasks | CpusPerTask | NtasksPerNode | NtasksPerCore | NtasksPerSocket | NtasksPerGpu | CpusPerGpu
        | Mincpus | ThreadsPerCore | CoresPerSocket | SocketsPerNode | ThreadSpec => return count(flag, value, 1),
        CoreSpec | WaitAllNodes if !value.is_empty() => return count(flag, value, 0),
        Switches => return count(flag, value.split('@').next().unwrap_or(""), 1),
        Nodes => return node_range(value).map(drop),
        TresPerTask => return value.split(',').try_for_each(check_tres),
        Gres | Gpus | GpusPerNode | GpusPerSocket | GpusPerTask => {
            return unless(gres_list(flag, value).is_some(), INVALID_TRES.into());
        }
        Hint => {
            let known = all_of("compute_bound memory_bound multithread nomultithread");
            return unless(known, format!("unrecognized --hint argument \"{value}\", see --hint=help"));
        }
        GpuBind => {
            let known = all_of("verbose closest none single per_task map_gpu mask_gpu");
            return unless(known && !one_of("verbose single", value), format!("Invalid --gpu-bind argument: {value}"));
        }
        MemBind => {
            let known = all_of("q quiet v verbose no none rank local sort nosort p prefer map_mem mask_mem");
            return unless(known, format!("unrecognized --mem-bind argument \"{value}\""));
        }
        Profile => {
            return unless(all_of("none all energy task lustre network"), format!("invalid --profile={value} option"));
        }
        Uid | Gid => return Err(format!("{flag} only permitted by root user")),
        Nice => {
            let small = integer(value).is_none_or(|nice| nice.unsigned_abs() <= 2_147_483_645);
            return unless(small, "Invalid --nice value, out of range (+/- 2147483645)".into());
        }
        Time | TimeMin | DelayBoot => {
            !value.contains("::")
                && !value.contains("-:")
                && !value.ends_with(':')
                && Minutes::from_slurm(value).is_some()
        }
        Mem | MemPerCpu | MemPerGpu | Tmp => memory(value).is_some(),
        Begin | Deadline => moment::parse(value, 0).is_some(),
        Exclusive => value.is_empty() || one_of("user mcs topo exclusive oversubscribe", value),
        GresFlags => {
            value.is_empty()
                || all_of("enforce-binding disable-binding one-task-per-sharing multiple-tasks-per-sharing")
        }
        KillOnInvalidDep => one_of("yes no", value),
        NoKill => value.is_empty() || one_of("off no set", value),
        OomKillStep => value.is_empty() || one_of("0 1", value),
        OpenMode => value.starts_with(['a', 'A', 't', 'T']),
        // sbatch skips the kinds that it does not know, as long as it knows one.
        MailType => value.split(',').any(|kind| one_of(MAIL_TYPES, kind)),
        Distribution => is_distribution(value),
        Signal => is_signal(value),
        _ => true,
    };
    unless(valid, format!("Invalid {flag} specification"))
}

fn one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Reads a number as C does: after any blanks, with a sign, and stopping at the largest.
fn integer(text: &str) -> Option<i64> {
    let text = text.trim_ascii_start();
    let huge = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().or(huge.then_some(i64::MAX))
}

pub(super) fn positive(text: &str) -> Option<u32> {
    u32::try_from(integer(text)?).ok().filter(|&number| number > 0)
}

pub(super) fn memory(text: &str) -> Option<Mib> {
    let text = text.trim_ascii_start();
    Mib::from_slurm(text.strip_prefix('+').unwrap_or(text))
}

fn count(flag: Flag, text: &str, least: i64) -> Result<(), String> {
    match integer(text).filter(|&number| number >= least) {
        None => Err(format!("Invalid numeric value \"{text}\" for {flag}.")),
        Some(number) if number >= i32::MAX.into() => Err(format!("Numeric argument ({number}) too large for {flag}.")),
        Some(_) => Ok(()),
    }
}

/// The ends of `2`, `2-4`, `2-8:2` or `2,4,8`.
pub(super) fn node_range(text: &str) -> Result<(u32, u32), String> {
    let number = |part: &str| {
        let (number, unit) = part.strip_suffix(['k', 'K']).map_or((part, 1), |number| (number, 1024));
        let number = integer(number).and_then(|number| i32::try_from(number.checked_mul(unit)?).ok());
        number
            .and_then(|number| u32::try_from(number).ok())
            .ok_or_else(|| format!("\"{part}\" is not a valid node count"))
    };
    let (mut least, mut most) = (u32::MAX, 0);
    for item in text.split(',') {
        let (range, step) = item.split_once(':').unwrap_or((item, "1"));
        let (low, high) = match range.split_once('-') {
            Some(("", high)) => (1, number(high)?),
            Some((low, "")) => return Err(format!("Maximum node count -1 is less than minimum node count {low}")),
            Some((low, "0")) => (number(low)?, number(low)?),
            Some((low, high)) => (number(low)?, number(high)?),
            None => (number(range)?, number(range)?),
        };
        if high < low {
            return Err(format!("Maximum node count {high} is less than minimum node count {low}"));
        }
        (least, most) = (least.min(low), most.max(high - (high - low) % number(step)?.max(1)));
    }
    if most == 0 { Err("Node count specification invalid".into()) } else { Ok((least.max(1), most)) }
}

/// Where an entry is repeated, the last that asks for any counts.
pub(super) fn gres_list(flag: Flag, text: &str) -> Option<Vec<Gres>> {
    const MOST_ENTRIES: usize = 256;
    let prefix = if matches!(flag, Flag::Gres | Flag::TresPerTask) { "" } else { "gpu:" };
    let mut entries: Vec<Gres> = Vec::new();
    for entry in text.split(',').filter(|entry| !entry.is_empty() && !one_of("none 0", entry)) {
        let gres = Gres::parse(&format!("{prefix}{entry}")).filter(|_| entries.len() < MOST_ENTRIES)?;
        entries.retain(|known| gres.count == 0 || known.name != gres.name || known.model != gres.model);
        entries.push(gres);
    }
    Some(entries)
}

fn check_tres(entry: &str) -> Result<(), String> {
    match Gres::parse(entry) {
        Some(Gres { name, count: 0, .. }) if name == "cpu" => Err(format!("Invalid --tres-per-task={entry}")),
        Some(Gres { name, .. }) if name == "mem" => Err(format!("Invalid TRES for --tres-per-task: {name}")),
        Some(Gres { name, .. }) if name == "cpu" || entry.contains('/') => Ok(()),
        _ if entry.is_empty() => Ok(()),
        _ => Err(INVALID_TRES.into()),
    }
}

/// `block:cyclic:fcyclic,Pack`: for nodes, sockets and cores.
fn is_distribution(text: &str) -> bool {
    let (methods, packing) = text.split_once(',').unwrap_or((text, "pack"));
    let plane = methods.strip_prefix("plane=").and_then(positive).is_some();
    let known = |(level, method)| match level {
        0 => one_of("block cyclic arbitrary * pack nopack", method),
        _ => level < 3 && one_of("block cyclic fcyclic *", method),
    };
    one_of("pack nopack", packing) && (plane || methods.split(':').enumerate().all(known))
}

/// `B:USR1@60`.
fn is_signal(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    let (whom, rest) = text.split_once(':').unwrap_or(("B", &text));
    let (signal, time) = rest.split_once('@').unwrap_or((rest, ""));
    one_of("B R RB BR", whom)
        && (positive(signal).is_some() || one_of(SIGNALS, signal.strip_prefix("SIG").unwrap_or(signal)))
        && (time.is_empty() || digits(time).is_some_and(|time| time <= 0xffff))
}
