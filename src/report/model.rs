//! A report as plain data. Every sentence is ready to show; text between backticks is a name or an option.

use crate::rules::{Finding, Severity};
use crate::scheduler::{Outcome, Submission};
use crate::script::{Flag, Script};
use crate::units::Mib;

/// All that can be said about a script without replaying the queue.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub script: Script,
    pub submission: Submission,
    /// `None` if the script is refused.
    pub outcome: Option<Outcome>,
    pub verdict: Verdict,
    /// `8 tasks × 16 CPUs, 8 GPUs, 256 GB, up to 4 h`; empty if the script describes no job.
    pub summary: String,
    /// What each kind of node lacks, when the job can never fit.
    pub misfits: Vec<Misfit>,
    /// What applies where the script is silent.
    pub defaults: Vec<Note>,
    /// The facts behind the verdict that the profile only assumes.
    pub assumptions: Vec<String>,
    pub placement: Option<Placement>,
    /// Whom the job preempts, and who can preempt it. Empty on a cluster without preemption.
    pub preemption: Vec<String>,
    pub cost: Option<Cost>,
    /// In the order of the script.
    pub findings: Vec<Finding>,
}

impl Report {
    /// The script has an error, is refused or would never start.
    pub fn has_errors(&self) -> bool {
        !self.verdict.status.will_run() || self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub status: Status,
    /// `Starts now on 2 L40S nodes`.
    pub headline: String,
    /// Slurm's own words: what sbatch prints for a refusal (one or two lines), or `Reason=…` for a wait.
    pub slurm: Option<String>,
    /// Why, with the numbers; the main cause comes first.
    pub why: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Starts,
    Waits,
    /// Accepted, but waiting cannot help.
    Never,
    Refused,
}

impl Status {
    /// One lower-case word, for a class name or a label.
    pub fn name(self) -> &'static str {
        ["starts", "waits", "never", "refused"][self as usize]
    }

    pub fn will_run(self) -> bool {
        matches!(self, Self::Starts | Self::Waits)
    }
}

/// A sentence about one option.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub flag: Flag,
    pub text: String,
}

/// Why the nodes of one kind cannot hold the job.
#[derive(Clone, Debug, PartialEq)]
pub struct Misfit {
    /// `26 A6000 nodes`.
    pub nodes: String,
    /// `220 GB of memory, not 240 GB`.
    pub lack: String,
}

/// Where the job lands.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// The picture in words.
    pub sentence: String,
    /// The job waits, so this is where it would land on an empty cluster.
    pub hypothetical: bool,
    /// At most [`Placement::MAX_PICTURES`].
    pub nodes: Vec<NodePicture>,
    /// How many of the job's nodes no picture stands for.
    pub hidden: u32,
}

impl Placement {
    pub const MAX_PICTURES: usize = 8;
}

/// One node, standing for all the job's nodes that look the same.
#[derive(Clone, Debug, PartialEq)]
pub struct NodePicture {
    /// The node that is drawn.
    pub name: String,
    /// How many nodes it stands for, itself included.
    pub count: u32,
    /// Their host list, cut short if it is long.
    pub hosts: String,
    /// `128 cores, 500 GB, 4 L40S`.
    pub hardware: String,
    /// CPUs in a core.
    pub threads: u32,
    /// The CPUs of each socket, in order.
    pub sockets: Vec<Vec<Segment>>,
    /// By index.
    pub gpus: Vec<Owner>,
    pub memory: MemoryBar,
    /// The picture in words.
    pub sentence: String,
}

/// Neighbouring CPUs with one owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub owner: Owner,
    pub cpus: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The job's task of this rank.
    Task(u32),
    /// The job holds it, for no task in particular.
    Job,
    /// Another job.
    Other,
    /// Unused, but this job keeps other users off it.
    Blocked,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryBar {
    pub job: Mib,
    pub others: Mib,
    pub total: Mib,
}

/// What the job costs if it runs to its limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Cost {
    /// Such as `512` and `CPU-hours`.
    pub figures: Vec<(String, String)>,
    /// How the figures are counted, and what is held but idle.
    pub notes: Vec<String>,
}
