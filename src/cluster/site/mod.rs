//! What a profile says beyond Slurm's own configuration: where its facts come from, and the site's habits.
//! An empty text or list means that the profile does not say.

mod comment;
mod software;

pub use comment::{Effect, SiteOption};
pub use software::{Interactive, Launcher, Paths, Software};

use super::policy::Rule;
use crate::script::{Flag, Memory};
use crate::units::{Mib, Minutes};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    /// The profile's file name, without its folder and extension.
    pub id: String,
    pub name: String,
    /// Who runs the cluster.
    pub operator: String,
    /// A sentence or two for a newcomer.
    pub about: String,
    /// When the facts were true, in any words.
    pub date: String,
    /// The nodes are invented, and the page says so.
    pub illustrative: bool,
    pub sources: Vec<Source>,
    pub assumptions: Vec<Assumption>,
    pub example: Example,
    pub style: Style,
    /// Accounts to offer. The first is the one that a new script uses where the site wants one written.
    pub accounts: Vec<Named>,
    /// Unix groups that open partitions, for the user to tick.
    pub groups: Vec<Named>,
    /// What node features mean.
    pub features: Vec<Named>,
    /// Commands of the site's own, or that it recommends.
    pub commands: Vec<Named>,
    /// The keys that the site reads from `--comment`, in the order in which they are written.
    pub options: Vec<SiteOption>,
    pub rules: Vec<Rule>,
    pub software: Software,
    pub paths: Paths,
    pub interactive: Interactive,
    pub advice: Vec<Advice>,
    /// What an hour at billing weight 1 is called, in the singular: "service unit".
    pub billing_unit: String,
    pub practice: PracticeMix,
}

impl Site {
    /// The assumed facts that an answer about `topic` rests on.
    pub fn assumed(&self, topic: Topic) -> impl Iterator<Item = &str> {
        self.assumptions.iter().filter(move |fact| fact.topic == topic).map(|fact| fact.text.as_str())
    }

    /// The site's advice on one option, or its general advice.
    pub fn advice_on(&self, option: Option<Flag>) -> impl Iterator<Item = &str> {
        self.advice.iter().filter(move |advice| advice.option == option).map(|advice| advice.text.as_str())
    }

    /// Whether this account only stands in for the user's own, and so must be flagged.
    pub fn is_example_account(&self, name: &str) -> bool {
        self.accounts.iter().any(|account| account.example && account.name == name)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub title: String,
    /// Empty, or starts with `https://` or `http://`.
    pub url: String,
}

/// A fact that the site does not state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumption {
    pub topic: Topic,
    /// A whole sentence.
    pub text: String,
}

/// Which answers an assumption bears on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topic {
    /// Slurm's version and settings: every answer, a little.
    #[default]
    Scheduler,
    /// Whether and where a job fits.
    Hardware,
    /// Which nodes a partition has, who may use it, and for how long.
    Partitions,
    /// What a job gets where its script is silent.
    Defaults,
    /// QOS and association limits.
    Limits,
    Preemption,
    /// The site's submit rules and `--comment` keys.
    Policy,
    /// Modules, paths and launchers.
    Software,
    Billing,
}

impl Topic {
    pub const ALL: [Self; 9] = [
        Self::Hardware,
        Self::Partitions,
        Self::Defaults,
        Self::Limits,
        Self::Preemption,
        Self::Policy,
        Self::Software,
        Self::Billing,
        Self::Scheduler,
    ];

    /// Its key in a profile.
    pub fn name(self) -> &'static str {
        ["scheduler", "hardware", "partitions", "defaults", "limits", "preemption", "policy", "software", "billing"]
            [self as usize]
    }
}

/// Something with a name, and a few words on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Named {
    pub name: String,
    pub about: String,
    /// The name stands in for the user's own.
    pub example: bool,
}

/// The job that the page opens on. What is `None` or empty is left to the guide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Example {
    pub kind: Option<Program>,
    pub name: String,
    pub command: String,
    pub tasks: Option<u32>,
    pub cpus_per_task: Option<u32>,
    /// On each node.
    pub gpus: Option<u32>,
    /// A GRES type, or a feature where the site picks GPUs by constraint.
    pub gpu_model: String,
    pub memory: Option<Memory>,
    pub time: Option<Minutes>,
    pub partition: String,
}

/// The kinds of program that an opening example can be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Program {
    #[default]
    Serial,
    Threads,
    Mpi,
    Hybrid,
    Gpu,
}

/// How the site wants a request written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    pub account: Ask,
    pub partition: Ask,
    pub qos: Ask,
    /// What an account looks like and where to find one's own.
    pub account_hint: String,
    pub gpus: GpuStyle,
    pub memory: MemoryStyle,
    /// A sensible start for someone who does not know their memory.
    pub memory_per_cpu: Option<Mib>,
    /// File name patterns for `--output` and `--error`. With no `error`, both go to one file.
    pub output: String,
    pub error: String,
}

/// Whether the guide asks for an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ask {
    /// Asked where the cluster offers a choice, and written unless it is the default.
    #[default]
    Auto,
    /// Neither asked nor written: the site chooses, or has no use for it.
    Never,
    /// Asked, and may be left empty.
    Optional,
    /// Asked and always written.
    Always,
}

/// How a GPU model is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GpuStyle {
    /// `--gres=gpu:MODEL:N`.
    #[default]
    Gres,
    /// `--gres=gpu:N` with `--constraint=MODEL`; see [`super::Cluster::gpu_feature`].
    Constraint,
}

/// The memory option that the site prefers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemoryStyle {
    /// Whichever suits the kind of program.
    #[default]
    Auto,
    PerNode,
    PerCpu,
    PerGpu,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Advice {
    /// The option that it is shown beside.
    pub option: Option<Flag>,
    pub text: String,
}

/// What practice queues look like. Lists of three are for the quiet, typical and busy queue.
#[derive(Clone, Debug, PartialEq)]
pub struct PracticeMix {
    /// How much of the cluster the running jobs try to fill, in percent.
    pub fill: Vec<u32>,
    /// Further, larger jobs that are then submitted, for every hundred that run. Those that find no room wait.
    pub waiting: Vec<u32>,
    /// GPUs on a node, drawn evenly: repeat a number to make it more common.
    pub gpus: Vec<u32>,
    /// Nodes of a job that takes whole nodes, drawn in the same way.
    pub nodes: Vec<u32>,
    /// The longest time limit, where the partition allows more.
    pub longest: Minutes,
    /// Partitions with few jobs, such as those for debugging.
    pub rare: Vec<String>,
}

impl Default for PracticeMix {
    fn default() -> Self {
        Self {
            fill: vec![40, 92, 100],
            waiting: vec![0, 6, 20],
            gpus: vec![1, 1, 1, 1, 1, 2, 2, 2, 4, 4, 8],
            nodes: vec![1, 1, 1, 2, 2, 4, 4, 8, 16],
            longest: Minutes(2 * 1440),
            rare: Vec::new(),
        }
    }
}
