//! QOS, account and partition limits in words.

use super::case::Case;
use super::names;
use super::request::memory_in_words;
use crate::cluster::{Access, Resource};
use crate::scheduler::{LimitHit, Measure, PartitionBar, Scope};
use crate::script::Flag;
use crate::units::words::count;
use crate::units::{Mib, Minutes};

const TASK_FLAGS: &[Flag] = &[Flag::Ntasks, Flag::CpusPerTask, Flag::NtasksPerNode, Flag::CpusPerGpu, Flag::Nodes];
const NODE_FLAGS: &[Flag] = &[Flag::Nodes, Flag::Ntasks];
pub(super) const MEMORY_FLAGS: &[Flag] = &[Flag::Mem, Flag::MemPerCpu, Flag::MemPerGpu];
pub const GPU_FLAGS: &[Flag] = &[Flag::Gres, Flag::Gpus, Flag::GpusPerNode, Flag::GpusPerTask];

/// Why a job is stopped, and the options to look at, likeliest first.
pub(super) struct Obstacle {
    pub why: String,
    pub flags: &'static [Flag],
}

/// `24 GPUs`.
pub(super) fn amount(measure: &Measure, number: u64) -> String {
    match measure {
        Measure::Resource(Resource::Cpus) => count(number, "CPU"),
        Measure::Resource(Resource::Memory) => Mib(number).to_string(),
        Measure::Resource(Resource::Nodes) => count(number, "node"),
        Measure::Resource(Resource::Billing) => count(number, "billing unit"),
        Measure::Resource(Resource::Gpus(None)) => count(number, "GPU"),
        Measure::Resource(Resource::Gpus(Some(model))) => count(number, &format!("{model} GPU")),
        Measure::Minutes => u32::try_from(number).map_or(Minutes::UNLIMITED, Minutes).to_string(),
        Measure::RunningJobs => count(number, "running job"),
        Measure::SubmittedJobs => count(number, "queued job"),
    }
}

/// Which limit is hit, and by how much.
pub(super) fn limit(hit: &LimitHit) -> Obstacle {
    let amount = |number| amount(&hit.measure, number);
    let (whom, others) = match hit.scope {
        Scope::Group => ("for all its jobs together", "Other jobs"),
        Scope::Account => ("for each account", "Your account's jobs"),
        Scope::User => ("for each user", "Your other jobs"),
        Scope::Job | Scope::Minimum => ("for a job", ""),
        Scope::Node => ("on a node", ""),
    };
    let holder = if hit.code.starts_with("Assoc") { "account" } else { "QOS" };
    let bound = if hit.scope == Scope::Minimum { "demands at least" } else { "allows" };
    let mut why = format!("The {holder} `{}` {bound} {} {whom}. ", hit.holder, amount(hit.limit));
    if hit.used > 0 && hit.asked <= hit.limit {
        why += &format!("{others} already count for {}, and this job needs {}", amount(hit.used), amount(hit.asked));
    } else {
        why += &format!("This job needs {}", amount(hit.asked));
    }
    let over = hit.used.saturating_add(hit.asked).saturating_sub(hit.limit);
    let over = if hit.asked > hit.limit { hit.asked - hit.limit } else { over };
    let unbounded = hit.measure == Measure::Minutes && hit.asked >= Minutes::UNLIMITED.0.into();
    why += &if over > 0 && !unbounded { format!(": {} over the limit.", amount(over)) } else { ".".into() };
    let flags = match hit.measure {
        Measure::Resource(Resource::Cpus | Resource::Billing) => TASK_FLAGS,
        Measure::Resource(Resource::Memory) => MEMORY_FLAGS,
        Measure::Resource(Resource::Nodes) => NODE_FLAGS,
        Measure::Resource(Resource::Gpus(_)) => GPU_FLAGS,
        Measure::Minutes => &[Flag::Time],
        Measure::RunningJobs | Measure::SubmittedJobs => &[Flag::Array, Flag::Qos],
    };
    Obstacle { why, flags }
}

/// Why the job's partition will not run it.
pub(super) fn bar(case: &Case, bar: PartitionBar) -> Obstacle {
    let (partition, terms, job) = (case.partition, &case.terms, case.job);
    let open_to = |access: &Access, noun: &str, yours: &str| match access {
        Access::Only(names) => {
            let names = names::quoted(&mut names.iter().map(String::as_str), "or");
            format!("is only for the {noun} {names}, {yours}")
        }
        _ => format!("is closed to this job's {noun}"),
    };
    let nodes = partition.nodes.len() as u32;
    let (clause, flags): (String, &[Flag]) = match bar {
        PartitionBar::Closed => ("is closed".into(), &[Flag::Partition]),
        PartitionBar::Group => (open_to(&partition.groups, "group", "which you are not in"), &[Flag::Partition]),
        PartitionBar::Account => {
            let yours = format!("not `{}`", job.account);
            (open_to(&partition.accounts, "account", &yours), &[Flag::Account, Flag::Partition])
        }
        PartitionBar::Qos => {
            let yours = format!("not `{}`", job.qos.map_or("normal", |qos| &case.cluster.qos[qos].name));
            (open_to(&partition.job_qos, "QOS", &yours), &[Flag::Qos, Flag::Partition])
        }
        PartitionBar::Cpus => {
            let cpus = partition.nodes.iter().map(|&node| u64::from(case.cluster.kind_of(node).cpus())).sum::<u64>();
            (format!("has {} in all; the job asks for {}", count(cpus, "CPU"), count(case.cpus(), "CPU")), TASK_FLAGS)
        }
        PartitionBar::Nodes => {
            let asked = job.request.max_nodes.unwrap_or(0).max(job.request.min_nodes);
            let (rule, bound) = match partition.max_nodes {
                _ if job.request.min_nodes > nodes => ("has", nodes),
                Some(most) if asked > most => ("allows a job at most", most),
                _ if asked < partition.min_nodes => ("takes only jobs of at least", partition.min_nodes),
                _ => ("has", nodes),
            };
            (format!("{rule} {}; the job asks for {}", count(bound, "node"), count(asked, "node")), NODE_FLAGS)
        }
        PartitionBar::RequiredNodes => {
            let mut outside = job.request.required.clone();
            outside.retain(|node| partition.nodes.binary_search(node).is_err());
            (format!("does not include `{}`", names::hosts(case.cluster, &outside)), &[Flag::Nodelist])
        }
        PartitionBar::Time => {
            let most = partition.max_time.unwrap_or(Minutes::UNLIMITED);
            let asked = if terms.time == Minutes::UNLIMITED { "no limit".into() } else { terms.time.to_string() };
            (format!("runs jobs for at most {most}; this one asks for {asked}"), &[Flag::Time])
        }
        PartitionBar::Memory => {
            let most = partition.max_memory.or(case.cluster.config.max_memory).map_or("less".into(), memory_in_words);
            (format!("allows {most}; the job asks for {}", memory_in_words(terms.memory)), MEMORY_FLAGS)
        }
        PartitionBar::NeedsReservation => ("runs only jobs that name a reservation".into(), &[Flag::Partition]),
    };
    Obstacle { why: format!("The partition `{}` {clause}.", partition.name), flags }
}
