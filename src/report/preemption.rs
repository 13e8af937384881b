//! Preemption both ways: whom the job displaces, and who can displace it.

use super::case::Case;
use super::names;
use crate::cluster::{Cluster, Effect, Job, PartitionId, PreemptMode, PreemptType};
use crate::scheduler::{self, Exposure, Outcome, Victim};
use crate::units::duration_in_words;
use crate::units::words::{count, list};

const VICTIMS_NAMED: usize = 4;

pub(super) fn both_ways(case: &Case) -> Vec<String> {
    let (cluster, job) = (case.cluster, case.job);
    let Some(outcome) = case.outcome.filter(|_| cluster.config.preempt_type != PreemptType::None) else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    let places = match outcome {
        Outcome::Starts(start) => {
            lines.extend(start.victims.iter().take(VICTIMS_NAMED).filter_map(|victim| displaced(case, victim)));
            match start.victims.len() {
                0 => lines.push("The job preempts nobody.".into()),
                1..=VICTIMS_NAMED => {}
                all => lines.push(format!("It preempts {} in all.", count(all as u64, "job"))),
            }
            std::slice::from_ref(&start.run.partition)
        }
        Outcome::Waits(wait) => {
            lines.extend((!wait.never).then(|| "The job cannot start now by preempting others.".into()));
            &job.partitions
        }
    };
    let risk = |places: &[PartitionId]| places.iter().find_map(|&id| Some((id, exposure_in_words(cluster, job, id)?)));
    match (risk(places), risk(&job.partitions)) {
        (Some((_, risk)), _) if places.len() == 1 => lines.push(names::sentence(risk)),
        (here, Some((id, risk))) => {
            lines.extend(here.is_none().then(|| format!("In `{}` nothing can preempt it.", case.partition.name)));
            lines.push(format!("If it lands in `{}`, {risk}.", cluster.partitions[id].name));
        }
        (_, None) => lines.push("Nothing can preempt it.".into()),
    }
    lines
}

fn displaced(case: &Case, victim: &Victim) -> Option<String> {
    let run = case.scene.job(victim.job)?.run.as_ref()?;
    Some(format!(
        "It preempts job {} in `{}`, which runs on `{}` and is {}.",
        victim.job,
        case.cluster.partitions[run.partition].name,
        names::hosts_of(case.cluster, run),
        names::fate(victim.fate),
    ))
}

/// How the job can be preempted in this partition. `None` if it cannot, or ends while it is still protected.
pub fn preemption_risk(cluster: &Cluster, job: &Job, partition: PartitionId) -> Option<Exposure> {
    let exposure = scheduler::exposure(cluster, job, partition)?;
    (exposure.after < scheduler::terms(cluster, job, partition).time.seconds()).then_some(exposure)
}

/// Who can preempt the job, from when, and what becomes of it.
fn exposure_in_words(cluster: &Cluster, job: &Job, partition: PartitionId) -> Option<String> {
    let exposure = preemption_risk(cluster, job, partition)?;
    let mut who = Vec::new();
    if !exposure.partitions.is_empty() {
        who.push(format!("in {}", names::partitions(cluster, &exposure.partitions, "or")));
    }
    if !exposure.qos.is_empty() {
        let names = names::quoted(&mut exposure.qos.iter().map(|&qos| cluster.qos[qos].name.as_str()), "or");
        who.push(format!("with the QOS {names}"));
    }
    let from = names::exposed_from(&exposure);
    let mut text =
        format!("jobs {} can preempt it {from}. It is then {}", list(&who, "or"), names::fate(exposure.fate));
    if exposure.grace > 0 {
        text += &format!(" after {} of grace", duration_in_words(exposure.grace));
    }
    let requeuable = Job { requeue: true, ..job.clone() };
    if exposure.fate == PreemptMode::Requeue {
        text += ", and starts again from the top";
    } else if scheduler::exposure(cluster, &requeuable, partition).is_some_and(|it| it.fate == PreemptMode::Requeue) {
        let option = cluster.site.option_with(Effect::Requeue);
        let option = option.map_or("--requeue".into(), |option| format!("{}={}", option.key, option.value));
        text += &format!("; with `{option}` it would return to the queue");
    }
    Some(text)
}
