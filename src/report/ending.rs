//! How a job ends, given what its program really needs.

use super::Report;
use crate::cluster::Run;
use crate::scheduler::{self, Outcome, Scene};
use crate::units::words::count;
use crate::units::{Mib, Minutes};

/// What the program really needs, as far as the user knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub run_time: Option<Minutes>,
    /// Over the whole job, as `seff` reports it. It is taken to spread over the nodes as the CPUs do.
    pub peak_memory: Option<Mib>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub kind: EndingKind,
    pub headline: String,
    /// The state that `sacct` shows and, for a failure, the line in the job's log.
    pub slurm: String,
    pub why: Vec<String>,
    /// The least time limit that would do, if the job's is too short.
    pub time_needed: Option<Minutes>,
    /// What the job needs on its tightest node and what it has there, if that is too little.
    pub memory_needed: Option<(Mib, Mib)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndingKind {
    Completed,
    Timeout,
    OutOfMemory,
}

impl EndingKind {
    /// As `sacct` shows it.
    pub fn state(self) -> &'static str {
        ["COMPLETED", "TIMEOUT", "OUT_OF_MEMORY"][self as usize]
    }
}

/// `None` if the job never runs or nothing is known about the program.
pub fn ending(report: &Report, scene: &Scene, usage: Usage) -> Option<Ending> {
    let job = report.submission.job.as_ref().filter(|_| report.verdict.status.will_run())?;
    let run = match report.outcome.as_ref().filter(|_| usage != Usage::default())? {
        Outcome::Starts(start) => start.run.clone(),
        Outcome::Waits(_) => scheduler::ideal_run(scene, job)?,
    };
    let disk = scene.cluster().site.ram_disk(&report.submission.options).unwrap_or_default();
    let memory = usage.peak_memory.and_then(|peak| tightest(scene, &run, peak, disk));
    let mut why = Vec::new();
    if let Some((need, have)) = memory {
        let place = if run.shares.len() > 1 { " on its fullest node" } else { "" };
        let spread = usage.peak_memory.filter(|_| run.shares.len() > 1);
        why.extend(spread.map(|peak| format!("The {peak} spread over {}.", count(run.shares.len() as u64, "node"))));
        let with_disk = if disk.0 > 0 { format!(", with its {disk} RAM disk,") } else { String::new() };
        why.push(format!("The job{with_disk} needs {need}{place} and has {have}."));
        if need.0.saturating_mul(3) < have.0 && have.0 > 4096 {
            why.push("With less memory it would often start sooner.".into());
        }
    }
    let of_memory = why.len();
    if let Some(time) = usage.run_time {
        why.push(format!("The program needs {time}, and the limit is {}.", run.limit));
        if u64::from(time.0) * 3 < u64::from(run.limit.0) && run.limit.0 > 60 {
            why.push("With a shorter limit it would often start sooner.".into());
        }
    }
    let time_needed = usage.run_time.filter(|&time| time > run.limit);
    let memory_needed = memory.filter(|(need, have)| need > have);
    let (id, node) = (job.id.max(1), &scene.cluster().nodes()[run.shares.first()?.node].name);
    let (kind, headline, log) = if memory_needed.is_some() {
        let log =
            format!("Detected 1 oom_kill event in StepId={id}.batch. Some of the step tasks have been OOM Killed.");
        (EndingKind::OutOfMemory, "Killed: out of memory".into(), format!("\nslurmstepd: error: {log}"))
    } else if time_needed.is_some() {
        why.rotate_left(of_memory);
        let log = format!("*** JOB {id} ON {node} CANCELLED AT … DUE TO TIME LIMIT ***");
        (EndingKind::Timeout, format!("Killed after {}", run.limit), format!("\nslurmstepd: error: {log}"))
    } else {
        let after = usage.run_time.map_or(String::new(), |time| format!(" after {time}"));
        (EndingKind::Completed, format!("Completes{after}"), String::new())
    };
    Some(Ending { kind, headline, slurm: format!("State={}{log}", kind.state()), why, time_needed, memory_needed })
}

/// The need and the allowance on the node where the first is largest against the second.
fn tightest(scene: &Scene, run: &Run, peak: Mib, disk: Mib) -> Option<(Mib, Mib)> {
    let cpus: u64 = run.shares.iter().map(|share| u64::from(share.cpus)).sum();
    let on_nodes = run.shares.iter().map(|share| {
        let need = peak.times(share.cpus).0.div_ceil(cpus.max(1)).saturating_add(disk.0);
        (Mib(need), if share.memory.0 > 0 { share.memory } else { scene.cluster().kind_of(share.node).memory })
    });
    on_nodes.max_by_key(|(need, have)| need.0.saturating_mul(1 << 20) / have.0.max(1))
}
