//! Option values with a grammar of their own: devices, arrays and dependencies.

use crate::units::digits;

/// One entry of `--gres`, or of a GPU option: `gpu:a100:2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gres {
    pub name: String,
    pub model: Option<String>,
    pub count: u64,
}

impl Gres {
    /// Reads `name[:type][:count]`, where `=` may stand for a colon and a count may end in K, M, G or T.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix("gres/").unwrap_or(text);
        let (name, rest) = text.split_once([':', '=']).unwrap_or((text, "1"));
        let (model, count) = match rest.rsplit_once([':', '=']) {
            Some((model, count)) => (Some(model), Self::count(count)?),
            None => Self::count(rest).map_or((Some(rest), 1), |count| (None, count)),
        };
        let named = name.starts_with(|c: char| !c.is_ascii_digit()) && !rest.is_empty();
        named.then(|| Self { name: name.into(), model: model.map(Into::into), count })
    }

    fn count(text: &str) -> Option<u64> {
        let Some(number) = text.strip_suffix(|c: char| "kKmMgGtT".contains(c)) else { return digits(text) };
        let power = "kmgt".find(&text[number.len()..].to_ascii_lowercase())? + 1;
        digits(number)?.checked_mul(1 << (10 * power))
    }

    pub fn is_gpu(&self) -> bool {
        self.name == "gpu"
    }
}

/// `--array=1-100:2%10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArraySpec {
    pub tasks: u32,
    pub first: u32,
    pub last: u32,
    /// How many may run at once.
    pub throttle: Option<u32>,
}

impl ArraySpec {
    /// Slurm allows no index above this, whatever the site's own limit.
    const MAX_INDEX: u64 = 4_000_000;

    pub fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| digits(text).filter(|&n| n <= Self::MAX_INDEX).map(|n| n as u32);
        let throttle = text.split('%').nth(1).and_then(|rest| number(rest.split(',').next()?)).filter(|&most| most > 0);
        let mut spec = Self { tasks: 0, first: u32::MAX, last: 0, throttle };
        for part in text.split(',').filter(|part| !part.is_empty()) {
            let part = part.split('%').next()?.trim_matches([' ', '[', ']']);
            let (range, step) = part.split_once(':').filter(|(range, _)| range.contains('-')).unwrap_or((part, "1"));
            let (low, high) = range.split_once('-').unwrap_or((range, range));
            let (low, step) = (number(low)?, number(step)?);
            let steps = number(high)?.checked_sub(low)?.checked_div(step)?;
            spec.tasks = spec.tasks.saturating_add(steps + 1);
            (spec.first, spec.last) = (spec.first.min(low), spec.last.max(low + steps * step));
        }
        spec.tasks = spec.tasks.min(spec.last.checked_sub(spec.first)? + 1);
        Some(spec)
    }
}

/// What a job waits for. Every job is taken to succeed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependency {
    pub on: Vec<(DependencyKind, u32)>,
    /// One condition is enough (`?`), instead of all (`,`).
    pub any: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DependencyKind {
    Started,
    Ended,
    Failed,
    /// No earlier job of the same user and name is left. It has no job id.
    Singleton,
}

impl Dependency {
    /// Reads `afterok:12:13,singleton`, also with the `(unfulfilled)` marks that `scontrol` adds.
    pub fn parse(text: &str) -> Option<Self> {
        let mut dependency = Self { on: Vec::new(), any: text.contains('?') };
        for condition in text.split([',', '?']).filter(|condition| !condition.is_empty()) {
            let condition = condition.split('(').next()?;
            let (kind, ids) = condition.split_once(':').unwrap_or((condition, ""));
            let (kind, ids) = match kind.to_ascii_lowercase().as_str() {
                "singleton" if ids.is_empty() => (DependencyKind::Singleton, "0"),
                "after" => (DependencyKind::Started, ids),
                "afterany" | "afterok" | "aftercorr" | "afterburstbuffer" => (DependencyKind::Ended, ids),
                "afternotok" => (DependencyKind::Failed, ids),
                _ => (DependencyKind::Ended, condition),
            };
            for id in ids.split(':') {
                dependency.on.push((kind, u32::try_from(digits(id.split(['_', '+']).next()?)?).ok()?));
            }
        }
        Some(dependency)
    }
}
