//! The scheduler's answers.

use crate::cluster::policy::Notice;
use crate::cluster::{Job, JobId, NodeId, PartitionId, PreemptMode, Resource, Run};
use crate::script::{Fault, Flag, Options};
use crate::units::{Mib, Seconds};

/// A script after sbatch, the site's rules and the controller have looked at it.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// The valid options, as the site's rules left them.
    pub options: Options,
    /// All that sbatch itself objects to: the script's faults and its options' faults.
    pub faults: Vec<Fault>,
    pub notices: Vec<Notice>,
    /// The first objection, which is the one that the user would see.
    pub refusal: Option<Refusal>,
    /// The controller's objection to the valid options, even where sbatch or the site would object first.
    pub inadmissible: Option<Refusal>,
    /// The job that the valid options describe. A refused script has one too, unless it names no known partition.
    pub job: Option<Job>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The key line of what sbatch prints.
    pub message: String,
    /// A line printed before it.
    pub detail: Option<String>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The first of [`Submission::faults`].
    Syntax,
    /// The first refusal in [`Submission::notices`].
    Site,
    /// The option's value is malformed or names something that this cluster lacks or this user cannot use.
    Value(Flag),
    Partition(PartitionId, PartitionBar),
    Limit(LimitHit),
    /// No set of nodes could hold the job, even on an empty cluster.
    NoFit,
}

/// Why a partition will not run a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartitionBar {
    Closed,
    Group,
    Account,
    Qos,
    Cpus,
    Nodes,
    RequiredNodes,
    Time,
    Memory,
    NeedsReservation,
}

/// A QOS or association limit that stops a job.
#[derive(Clone, Debug, PartialEq)]
pub struct LimitHit {
    /// Slurm's name for it, such as `QOSMaxGRESPerUser`.
    pub code: String,
    /// The QOS or account that sets it.
    pub holder: String,
    pub scope: Scope,
    pub measure: Measure,
    pub limit: u64,
    /// What other jobs already count against it.
    pub used: u64,
    pub asked: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Group,
    Account,
    User,
    Job,
    Node,
    /// The limit is the least that a job may ask for.
    Minimum,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Resource(Resource),
    Minutes,
    RunningJobs,
    SubmittedJobs,
}

/// What happens to an accepted job in the next scheduling pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Starts(Start),
    Waits(Wait),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Start {
    /// Its `start` is above 0 if victims have a grace time or nodes must boot.
    pub run: Run,
    pub victims: Vec<Victim>,
    /// It passed jobs that were ahead of it.
    pub backfilled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Victim {
    pub job: JobId,
    /// What becomes of it: never `Off`, and `Cancel` if it cannot be requeued.
    pub fate: PreemptMode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    pub reason: Reason,
    /// The partition that the reason is about.
    pub partition: PartitionId,
    /// Waiting cannot help.
    pub never: bool,
    /// The waiting jobs that go before it and want the same nodes, first in line first.
    pub ahead: Vec<JobId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Priority,
    Resources,
    /// Too few nodes are left that are up and not kept for another partition.
    NodesTaken,
    /// The nodes that would suit are drained, reserved or kept for another partition.
    NodesNotAvailable,
    /// The nodes that would suit are down; holds their host list.
    NodesDown(String),
    Maintenance,
    Reservation,
    Partition(PartitionBar),
    Limit(LimitHit),
    Held(String),
    Dependency,
    DependencyNeverSatisfied,
    BeginTime,
    ArrayLimit,
    Licenses,
}

impl Reason {
    /// As `scontrol` spells it.
    pub fn code(&self) -> String {
        match self {
            Self::Priority => "Priority",
            Self::Resources => "Resources",
            Self::NodesTaken => {
                "Nodes_required_for_job_are_DOWN,_DRAINED_or_reserved_for_jobs_in_higher_priority_partitions"
            }
            Self::NodesNotAvailable => "ReqNodeNotAvail,_May_be_reserved_for_other_job",
            Self::NodesDown(nodes) => return format!("ReqNodeNotAvail,_UnavailableNodes:{nodes}"),
            Self::Maintenance => "ReqNodeNotAvail,_Reserved_for_maintenance",
            Self::Reservation => "Reservation",
            Self::Partition(PartitionBar::Closed) => "PartitionDown",
            Self::Partition(PartitionBar::Time) => "PartitionTimeLimit",
            Self::Partition(PartitionBar::Nodes) => "PartitionNodeLimit",
            Self::Partition(PartitionBar::Memory) => "MaxMemPerLimit",

            Self::Partition(_) => "PartitionConfig",
            Self::Limit(LimitHit { code, .. }) | Self::Held(code) => code,
            Self::Dependency => "Dependency",
            Self::DependencyNeverSatisfied => "DependencyNeverSatisfied",
            Self::BeginTime => "BeginTime",
            Self::ArrayLimit => "JobArrayTaskLimit",
            Self::Licenses => "Licenses",
        }
        .into()
    }
}

/// Why one node cannot take its least part of a job.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    Excluded,
    Features,
    /// Too few sockets, cores in a socket or threads, too little local disk, or another device missing.
    Hardware,
    Down,
    Drained,
    /// Another job has it to itself, or this job wants it to itself.
    NotShared,
    /// Set aside by a reservation that begins before the job would end.
    Reserved {
        from: Seconds,
        maintenance: bool,
    },
    /// Free enough now, but promised to a job that is ahead, from a time before this one would end.
    Promised {
        job: JobId,
        from: Seconds,
    },
    Cpus {
        need: u32,
        have: u32,
    },
    Memory {
        need: Mib,
        have: Mib,
    },
    Gpus {
        model: Option<String>,
        need: u32,
        have: u32,
    },
}

/// One node of a partition, with all that it lacks; nothing if it could take a part of the job.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeFit {
    pub node: NodeId,
    pub shortfalls: Vec<Shortfall>,
    /// What it could give the job.
    pub cpus: u32,
    pub gpus: u32,
}

/// A stretch of time in which a job holds nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Stint {
    /// For an array task, the id of the waiting job that it came from.
    pub job: JobId,
    pub run: Run,
    /// When it reaches its limit, or is preempted.
    pub end: Seconds,
    pub preempted_by: Option<JobId>,
    pub backfilled: bool,
}
