//! Site options: `key=value` pairs in `--comment`, joined by semicolons.

use super::Site;
use crate::script::{Flag, Options};
use crate::units::Mib;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SiteOption {
    pub key: String,
    /// The one value that turns it on; for a RAM disk, an example of its size.
    pub value: String,
    /// A few words for its checkbox.
    pub label: String,
    /// What it does and what it costs.
    pub about: String,
    /// The key of an option that must be on as well.
    pub needs: String,
    pub effect: Effect,
    /// Where a RAM disk appears, as shell text.
    pub path: String,
}

/// What a site option does, beyond what the site's rules make of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    #[default]
    None,
    /// Opens nodes on which the job can be preempted. The rules do the routing.
    Preemption,
    /// Acts as `--requeue`.
    Requeue,
    /// The site starts NVIDIA MPS for the job.
    Mps,
    /// Its value is an amount of the job's own memory, which becomes a disk.
    RamDisk,
}

impl SiteOption {
    /// The keys and values in a comment, known or not. A part with no `=` has an empty value.
    pub fn pairs(comment: &str) -> impl Iterator<Item = (&str, &str)> {
        comment.split(';').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")))
    }

    pub fn accepts(&self, value: &str) -> bool {
        if self.effect == Effect::RamDisk { Mib::from_slurm(value).is_some() } else { value == self.value }
    }

    /// Its value in a comment, if that turns it on.
    pub fn value_in<'a>(&self, comment: &'a str) -> Option<&'a str> {
        Self::pairs(comment).find(|&(key, value)| key == self.key && self.accepts(value)).map(|(_, value)| value)
    }
}

impl Site {
    pub fn option_with(&self, effect: Effect) -> Option<&SiteOption> {
        self.options.iter().find(|option| option.effect == effect)
    }

    /// The value of the option that has this effect, if the job turns it on.
    pub fn effect_in<'a>(&self, effect: Effect, options: &'a Options) -> Option<&'a str> {
        self.option_with(effect)?.value_in(options.text(Flag::Comment)?)
    }

    /// How much of the job's memory on each node is a RAM disk.
    pub fn ram_disk(&self, options: &Options) -> Option<Mib> {
        Mib::from_slurm(self.effect_in(Effect::RamDisk, options)?)
    }

    /// The comment with one key set or removed. What it needs comes with it, and what needs it goes with it. Known keys
    /// take the site's order; any other text is kept after them.
    pub fn comment_with(&self, comment: &str, key: &str, value: Option<&str>) -> String {
        let named = |key: &str| self.options.iter().find(|option| option.key == key);
        let needs = |from: &str, needed: &str| {
            let chain = std::iter::successors(named(from), |option| named(&option.needs));
            chain.take(self.options.len()).any(|option| option.needs == needed)
        };
        let mut parts = Vec::new();
        for option in &self.options {
            let present = SiteOption::pairs(comment).find(|pair| pair.0 == option.key).map(|pair| pair.1);
            let kept = match value {
                _ if option.key == key => value,
                Some(_) if needs(key, &option.key) => option.value_in(comment).or(Some(&option.value)),
                None if needs(&option.key, key) => None,
                _ => present,
            };
            parts.extend(kept.map(|value| format!("{}={value}", option.key)));
        }
        let other = |part: &&str| SiteOption::pairs(part).any(|(other, _)| other != key && named(other).is_none());
        parts.extend(comment.split(';').filter(other).map(String::from));
        parts.join(";")
    }
}
