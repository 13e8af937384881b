//! A report as JSON.

use super::Checked;
use crate::cluster::{Cluster, Share};
use crate::report::Report;
use crate::report::names::FAR_FUTURE;
use crate::rules::Finding;
use crate::scheduler::{self, Outcome};
use crate::script::Flag;
use crate::suggest::Offer;
use crate::units::{Minutes, Seconds};
use serde_json::{Value, json};

pub fn report(checked: &Checked) -> Value {
    let Checked { path, report, loaded, prospect, ending, .. } = checked;
    let file_name = path.file_name().filter(|&name| name != "-").map_or("sbatch".into(), |name| name.to_string_lossy());
    let forecast = prospect.forecast.as_ref();
    let cluster = loaded.scene.cluster();
    let (start, wait) = match &report.outcome {
        Some(Outcome::Starts(start)) => (Some(start), None),
        Some(Outcome::Waits(wait)) => (None, Some(wait)),
        None => (None, None),
    };
    let job = report.submission.job.as_ref();
    let run = start.map(|start| &start.run).or(forecast.and_then(|forecast| forecast.run.as_ref()));
    let partition = run.map(|run| run.partition).or(wait.map(|wait| wait.partition));
    let asked = job.zip(wait).map(|(job, wait)| scheduler::terms(cluster, job, wait.partition).time);
    let limit = asked.or(run.map(|run| run.limit)).filter(|&limit| limit != Minutes::UNLIMITED);
    json!({
        "outcome": if start.is_some() { "starts" } else if wait.is_some() { "pending" } else { "rejected" },
        "slurm_error": report.submission.refusal.as_ref().map(|refusal| &refusal.message),
        "reason": wait.map(|wait| wait.reason.code()),
        "never": wait.is_some_and(|wait| wait.never),
        "start_minutes": run.map(|run| minutes(run.start)),
        "partition": partition.map(|id| &cluster.partitions[id].name),
        "job_name": report.submission.options.text(Flag::JobName).unwrap_or(&file_name),
        "time_limit_minutes": limit.map(|limit| limit.0),
        "preempts": start.iter().flat_map(|start| &start.victims).map(|victim| victim.job).collect::<Value>(),
        "nodes": start.iter().flat_map(|start| &start.run.shares).map(|share| node(cluster, share)).collect::<Value>(),
        "findings": report.findings.iter().map(|it| finding(report, it)).collect::<Value>(),
        "headline": prospect.headline.as_ref().unwrap_or(&report.verdict.headline),
        "why": report.verdict.why,
        "summary": report.summary,
        "defaults": report.defaults.iter().map(|note| note.text.as_str()).collect::<Value>(),
        "preemption": report.preemption,
        "cost": report.cost.iter().flat_map(|cost| &cost.figures).map(|(amount, unit)| format!("{amount} {unit}")).collect::<Value>(),
        "waits_minutes": waits(&prospect.waits),
        "last_end_minutes": forecast.and_then(|forecast| forecast.last_end).filter(|&end| end < FAR_FUTURE).map(minutes),
        "offers": prospect.offers.iter().map(offer).collect::<Value>(),
        "ending": ending.as_ref().map(|ending| ending.kind.state()),
        "assumptions": report.assumptions.iter().chain(&loaded.notes).map(String::as_str).collect::<Value>(),
    })
}

fn minutes(seconds: Seconds) -> Seconds {
    (seconds + 30) / 60
}

fn node(cluster: &Cluster, share: &Share) -> Value {
    json!({
        "name": cluster.nodes()[share.node].name,
        "cpus": share.core_count() * cluster.kind_of(share.node).threads,
        "memory_mb": share.memory.0,
        "gpus": share.gpu_count(),
        "tasks": share.tasks,
    })
}

fn finding(report: &Report, finding: &Finding) -> Value {
    json!({
        "code": finding.code,
        "severity": finding.severity.name(),
        "line": report.script.line_at(finding.span.start) + 1,
        "message": finding.message,
        "hint": finding.hint,
        "fixes": finding.fixes.iter().map(|fix| fix.label.as_str()).collect::<Value>(),
    })
}

fn waits(waits: &[Option<Seconds>]) -> Value {
    waits.iter().map(|wait| wait.map(minutes)).collect()
}

fn offer(offer: &Offer) -> Value {
    let Offer { label, gain, price, script, .. } = offer;
    json!({ "label": label, "gain": gain, "price": price, "waits_minutes": waits(&offer.waits), "script": script })
}
