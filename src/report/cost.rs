//! What a job costs, and what it holds without using.

use super::Cost;
use super::case::Case;
use crate::cluster::Share;
use crate::scheduler;
use crate::script::Sharing;
use crate::units::Minutes;
use crate::units::words::{count as counted, ratio, thousands};

pub(super) fn count(case: &Case) -> Option<Cost> {
    let (run, cluster) = (case.run?, case.cluster);
    let copies = case.job.array.map_or(1, |array| u64::from(array.tasks));
    let minutes = if run.limit == Minutes::UNLIMITED { 60 } else { u64::from(run.limit.0) };
    let mut figures = Vec::new();
    let mut figure = |thousandths: u64, unit: &str| {
        let amount = ratio(thousandths.saturating_mul(minutes).saturating_mul(copies), 60_000);
        let unit = format!("{unit}{}", if amount == "1" { "" } else { "s" });
        figures.push((if amount == "0" && thousandths > 0 { "under 0.1".into() } else { amount }, unit));
    };
    let (cpus, gpus) = (case.held(&|share| share.cpus.into())?, case.held(&|share| share.gpu_count().into())?);
    figure(cpus * 1000, "CPU-hour");
    if gpus > 0 {
        figure(gpus * 1000, "GPU-hour");
    }
    let partition = &cluster.partitions[run.partition];
    let factors = [case.job.qos, partition.qos].map(|qos| cluster.qos[qos?].usage_factor);
    let factor = factors[0].or(factors[1]);
    if !partition.billing.is_empty() || factor.is_some() {
        let rate = scheduler::billing(cluster, run.partition, &run.shares);
        let unit = if cluster.site.billing_unit.is_empty() { "billing unit" } else { &cluster.site.billing_unit };
        figure(rate.saturating_mul(factor.unwrap_or(1000).into()) / 1000, unit);
    }
    let mut notes = vec![match run.limit {
        Minutes::UNLIMITED => "The job has no time limit, so this is for each hour that it runs.".into(),
        limit if copies > 1 => format!("If all {} run to their limit of {limit}.", counted(copies, "array task")),
        limit => format!("If the job runs to its limit of {limit}. Only the time that it really runs counts."),
    }];
    notes.extend(idle(case, cpus, gpus));
    Some(Cost { figures, notes })
}

fn idle(case: &Case, cpus: u64, gpus: u64) -> Option<String> {
    let kind = |share: &Share| case.cluster.kind_of(share.node);
    let (asked, all) = (case.cpus().min(cpus), case.held(&|share| kind(share).cpus().into())?);
    let all_gpus = case.held(&|share| kind(share).gpu_count().into())?;
    let memory_left = case.held(&|share| kind(share).memory.0.saturating_sub(share.memory.0) / 1024)?;
    let (blocked, blocked_gpus, cause) = match case.terms.sharing {
        Sharing::Exclusive => (all, all_gpus, "the job has whole nodes to itself"),
        Sharing::User => (all, all_gpus, "no other user can share its nodes"),
        Sharing::Shared if memory_left == 0 => (all, all_gpus, "the job takes all the memory of its nodes"),
        Sharing::Shared if cpus == all => (all, all_gpus, "the job takes all the CPUs of its nodes"),
        Sharing::Shared => (cpus, gpus, "Slurm hands out whole cores"),
    };
    let mut parts = Vec::new();
    for (noun, asked, blocked) in [("CPU", asked, blocked), ("GPU", case.gpus(), blocked_gpus)] {
        if blocked > asked {
            parts.push(format!("{} asked for, {} blocked", counted(asked, noun), thousands(blocked)));
        }
    }
    (!parts.is_empty()).then(|| format!("Held but idle: {}, since {cause}.", parts.join("; ")))
}
