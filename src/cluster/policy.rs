//! The site's rules, applied to a job's options before Slurm sees them.

use super::{Cluster, User};
use crate::script::{Flag, Options};

/// What a rule of the site has to say about a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub level: Level,
    pub message: String,
    /// The option that it is about.
    pub flag: Option<Flag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    Refusal,
}

/// Runs the rules in order. They may change the options, as a submit filter does.
pub fn apply(_cluster: &Cluster, _user: &User, _options: &mut Options) -> Vec<Notice> {
    Vec::new()
}
