//! The moments that `--begin` and `--deadline` take, such as `now+2hours`, `16:00` and `2030-01-20T12:34`.

use crate::units::{Seconds, digits};
use time::{Date, OffsetDateTime};

const HOUR: Seconds = 3600;
const DAY: Seconds = 24 * HOUR;
const HOURS: [(&str, Seconds); 5] = [("midnight", 0), ("elevenses", 11), ("noon", 12), ("fika", 15), ("teatime", 16)];
const UNITS: [(&str, Seconds); 6] =
    [("", 1), ("second", 1), ("minute", 60), ("hour", HOUR), ("day", DAY), ("week", 7 * DAY)];

/// Both the answer and `now` are seconds since 1970 on the cluster's wall clock.
pub(super) fn parse(text: &str, now: Seconds) -> Option<Seconds> {
    let text = text.to_ascii_lowercase();
    if let Some(offset) = text.strip_prefix("now") {
        return Some(now + relative(&offset.replace(' ', ""))?);
    } else if let Some(seconds) = text.strip_prefix("uts") {
        return number(seconds);
    }
    let today = now - now.rem_euclid(DAY);
    let (mut day, mut time, mut rest) = (None, None, text.trim_ascii());
    while !rest.is_empty() {
        let (word, after) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && !":/.-".contains(c)).unwrap_or(rest.len()));
        if let Some((name, hour)) = HOURS.iter().find(|(name, _)| rest.starts_with(name)) {
            (time, rest) = (Some(hour * HOUR), &rest[name.len()..]);
        } else if let Some((name, days)) =
            [("today", 0), ("tomorrow", 1)].iter().find(|(name, _)| rest.starts_with(name))
        {
            (day, rest) = (Some(today + days * DAY), &rest[name.len()..]);
        } else if let Some((date, _)) = word.rsplit_once('-').filter(|_| word.contains(':')) {
            (day, rest) = (Some(calendar(date, now)?), &rest[date.len()..]);
        } else if word.contains(':') {
            let after = after.trim_ascii_start();
            let half = ["am", "pm"].iter().position(|half| after.starts_with(half));
            (time, rest) = (Some(clock(word, half)?), &after[if half.is_some() { 2 } else { 0 }..]);
        } else {
            (day, rest) = (Some(calendar(word, now)?), after);
        }
        rest = rest.trim_start_matches([' ', '-']);
        rest = rest.strip_prefix('t').filter(|after| after.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(rest);
    }
    match (day, time) {
        (None, Some(time)) => Some(today + time + if today + time < now { DAY } else { 0 }),
        _ => Some(day? + time.unwrap_or(0)),
    }
}

fn number(text: &str) -> Option<Seconds> {
    u32::try_from(digits(text)?).ok().map(Seconds::from)
}

/// Nothing, `+90` or `-2hours`.
fn relative(text: &str) -> Option<Seconds> {
    let Some(amount) = text.strip_prefix(['+', '-']) else { return text.is_empty().then_some(0) };
    let count = amount.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = &amount[count.len()..];
    let (_, seconds) =
        UNITS.iter().find(|(name, _)| *name == unit || (!name.is_empty() && unit.strip_suffix('s') == Some(name)))?;
    Some(number(count)? * seconds * if text.starts_with('-') { -1 } else { 1 })
}

/// `16:00` or `4:00:30`, where `half` is 0 for AM and 1 for PM.
fn clock(text: &str, half: Option<usize>) -> Option<Seconds> {
    let mut parts = text.split(':').map(number);
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    let hour = half.map_or(hour, |half| hour % 12 + 12 * half as Seconds);
    (hour < 24 && minute < 60 && second < 60 && parts.next().is_none()).then_some(hour * HOUR + minute * 60 + second)
}

/// `2030-01-20`, or the month, day and perhaps year as `01/20/30`, `01.20.30` or `012030`.
fn calendar(text: &str, now: Seconds) -> Option<Seconds> {
    let plain: String = text.chars().filter(char::is_ascii_digit).collect();
    let pair = |at: usize| number(plain.get(at..at + 2)?);
    let start = |year: Seconds, month: Seconds, day: Seconds| {
        let first = Date::from_calendar_date(year as i32, (month as u8).try_into().ok()?, 1).ok()?;
        (1..=31).contains(&day).then(|| first.midnight().assume_utc().unix_timestamp() + (day - 1) * DAY)
    };
    match (plain.len(), text.contains('-')) {
        (8, true) => start(number(&plain[..4])?, pair(4)?, pair(6)?),
        (6, false) => start(2000 + pair(4)?, pair(0)?, pair(2)?),
        (4, false) => {
            let year = Seconds::from(OffsetDateTime::from_unix_timestamp(now).ok()?.year());
            let this_year = start(year, pair(0)?, pair(2)?)?;
            if this_year + DAY > now { Some(this_year) } else { start(year + 1, pair(0)?, pair(2)?) }
        }
        _ => None,
    }
}
