//! What an outlook has found, in numbers and in words.

use super::bench::{Bench, Change};
use crate::cluster::{ArrayPart, Origin};
use crate::report::names::{self, FAR_FUTURE, when};
use crate::report::{Report, preemption_risk};
use crate::scheduler::{Exposure, Forecast, Forecaster, Outcome};
use crate::units::words::count;
use crate::units::{Seconds, duration_in_words};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prospect {
    /// On the chosen queue, with every task of an array; `None` until it is known, and for a job that cannot run.
    pub forecast: Option<Forecast>,
    /// The wait on each queue, the chosen one first. `None` is a start that cannot be foreseen.
    pub waits: Vec<Option<Seconds>>,
    /// `Starts in about 40 min on 2 L40S nodes`, where that says more than the verdict's headline.
    pub headline: Option<String>,
    /// The range of waits, and the course of an array.
    pub notes: Vec<String>,
    /// Whom a job that waits preempts when its turn comes.
    pub preemption: Option<String>,
    /// What was simulated, and what was assumed.
    pub basis: String,
    /// Ways to start sooner or, for a job that cannot run, to make it fit. The best comes first.
    pub offers: Vec<Offer>,
}

/// A change that has been tried.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offer {
    pub label: String,
    /// The whole script with the change made.
    pub script: String,
    pub gain: String,
    /// How it fares on the other practice queues; may be empty.
    pub elsewhere: String,
    /// What the user gives up; may be empty.
    pub price: String,
    /// What [`Prospect::waits`] will be once it is applied; empty for a change that makes a job fit.
    pub waits: Vec<Option<Seconds>>,
}

impl Offer {
    pub(super) fn new(bench: &Bench, change: Change, after: &Report) -> Self {
        let mut price = vec![change.price];
        let victims = if let Some(Outcome::Starts(start)) = &after.outcome { start.victims.len() } else { 0 };
        price.extend((victims > 0).then(|| format!("It preempts {}.", count(victims as u64, "job"))));
        price.extend(risk(bench, after).filter(|_| risk(bench, &bench.report).is_none()).map(|risk| {
            format!("It can be preempted {}, and is then {}.", names::exposed_from(&risk), names::fate(risk.fate))
        }));
        price.retain(|part| !part.is_empty());
        let gain = match &after.outcome {
            Some(Outcome::Starts(start)) => format!("Starts {}", when(start.run.start)),
            _ => "Fits, after a wait".into(),
        };
        Self { label: change.label, script: after.script.text.clone(), gain, price: price.join(" "), ..Self::default() }
    }
}

/// How the job could be preempted, in any of its partitions.
pub(super) fn risk(bench: &Bench, report: &Report) -> Option<Exposure> {
    let job = report.submission.job.as_ref()?;
    job.partitions.iter().find_map(|&partition| preemption_risk(bench.scene.cluster(), job, partition))
}

fn start_in_words(wait: Option<Seconds>) -> String {
    match wait {
        Some(wait @ 180..) => format!("in about {}", duration_in_words(wait)),
        Some(wait) => when(wait),
        None => "at no foreseeable time".into(),
    }
}

pub(super) fn headline(bench: &Bench, forecast: &Forecast) -> Option<String> {
    let job =
        bench.job().filter(|job| job.held.is_none() && matches!(bench.report.outcome, Some(Outcome::Waits(_))))?;
    let Some(run) = &forecast.run else { return Some("Waits, with no start in sight".into()) };
    let subject = if job.array.is_some() { "First task starts" } else { "Starts" };
    Some(format!("{subject} {} on {}", start_in_words(Some(run.start)), names::nodes_of(bench.scene.cluster(), run)))
}

pub(super) fn later_victims(forecaster: &Forecaster) -> Option<String> {
    let (ours, stints) = (forecaster.ids().first().copied(), forecaster.simulation().stints());
    let victims: Vec<_> = stints.iter().filter(|stint| stint.preempted_by == ours).map(|stint| stint.job).collect();
    (!victims.is_empty()).then(|| format!("When its turn comes, it preempts {}.", names::jobs(&victims)))
}

/// `None` sorts last, and counts as a very long wait.
pub(super) fn length(wait: Option<Seconds>) -> Seconds {
    wait.unwrap_or(FAR_FUTURE)
}

/// The spread of the waits on several queues.
pub(super) fn range(origin: &Origin, waits: &[Option<Seconds>]) -> Option<String> {
    let Origin::Practice { load, .. } = origin else { return None };
    let queues = format!("{} {} practice queues", waits.len(), load.name());
    let at_once = waits.iter().filter(|&&wait| length(wait) <= 0).count();
    if at_once == waits.len() {
        return Some(format!("It starts at once on all {queues}."));
    }
    let lengths = || waits.iter().map(|&wait| length(wait));
    let [least, most] = [lengths().min()?, lengths().max()?].map(|wait| match wait {
        FAR_FUTURE.. => "no end in sight".into(),
        ..=0 => "0".into(),
        wait => duration_in_words(wait),
    });
    let spread = if least == most { least } else { format!("from {least} to {most}") };
    let chance = (at_once * 100 + waits.len() / 2) / waits.len();
    Some(format!("Wait on {queues}: {spread}. Chance of starting at once: {chance}%."))
}

impl Offer {
    /// With its own `waits` against those `before` it, and the forecast of all its tasks if it makes an array.
    pub(super) fn timed(
        self,
        waits: Vec<Option<Seconds>>,
        before: &[Option<Seconds>],
        whole: Option<&Forecast>,
    ) -> Self {
        let mut gain = format!("Starts {}", waits[0].map(when).unwrap_or_default());
        if let Some(whole) = whole.filter(|whole| whole.last_start != whole.start) {
            gain += &format!(", the last {}", whole.last_start.map_or("much later".into(), when));
        }
        let helps = waits.iter().zip(before).filter(|&(&after, &before)| length(after) < length(before)).count();
        let elsewhere =
            if waits.len() > 1 { format!("Sooner on {helps} of {} queues.", waits.len()) } else { String::new() };
        Self { gain, elsewhere, waits, ..self }
    }
}

/// First start, last finish, and what `%N` costs against `unthrottled`.
pub(super) fn array(array: ArrayPart, forecast: &Forecast, unthrottled: Option<&Forecast>) -> String {
    let end = |forecast: &Forecast| start_in_words(forecast.last_end.filter(|&end| end < FAR_FUTURE));
    let mut text = format!(
        "The first of {} starts {}, and the last ends {}.",
        count(array.tasks, "array task"),
        start_in_words(forecast.start),
        end(forecast)
    );
    if let Some((throttle, free)) = array.throttle.zip(unthrottled) {
        text += &if end(free) == end(forecast) {
            format!(" `%{throttle}` costs no time here.")
        } else {
            format!(" Without `%{throttle}` it would end {}.", end(free))
        };
    }
    text
}

pub(super) fn basis(origin: &Origin) -> String {
    let queue = match *origin {
        Origin::Empty => return "Simulated on an empty cluster.".into(),
        Origin::Practice { load, seed } => format!("a {} practice queue (seed {seed}), not the real one", load.name()),
        Origin::Captured { clock: None } => "this queue".into(),
        Origin::Captured { clock: Some(clock) } => {
            let minute = clock.rem_euclid(86_400) / 60;
            format!("the queue as captured at {:02}:{:02}, and counted from then", minute / 60, minute % 60)
        }
    };
    format!("Simulated on {queue}. Every job runs to its limit, and no new one arrives.")
}
