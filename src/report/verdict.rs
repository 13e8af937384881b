//! The verdict, the finding that goes with a bad one, and the assumed facts that it rests on.

use super::case::Case;
use super::limits::{self, Obstacle};
use super::{Misfit, Status, Verdict, misfit, names, refusal, waiting};
use crate::cluster::policy::Level;
use crate::cluster::{Cluster, Topic, User};
use crate::rules::{Finding, Severity};
use crate::scheduler::{Cause, Outcome, Reason, Refusal, Scene, Start, Submission};
use crate::script::{Flag, Script};
use crate::units::duration_in_words;

/// The codes of the findings that come from the scheduler and not from a rule.
pub const SCHEDULER_CODES: [&str; 3] = ["slurm-refuses", "cannot-fit", "never-starts"];

pub(super) struct Judge<'a> {
    pub scene: &'a Scene,
    pub user: &'a User,
    pub script: &'a Script,
    pub submission: &'a Submission,
    pub case: Option<&'a Case<'a>>,
    pub findings: &'a mut Vec<Finding>,
    pub misfits: &'a mut Vec<Misfit>,
}

impl Judge<'_> {
    pub fn verdict(&mut self) -> Verdict {
        let once_valid = self.of_valid_options();
        let Some(refusal) = &self.submission.refusal else { return once_valid };
        let mut why = Vec::new();
        let (headline, slurm) = match refusal.cause {
            Cause::Site => {
                why.push(names::sentence(refusal.message.clone()));
                ("The site's rules refuse this job", None)
            }
            Cause::Syntax => {
                let at = self.submission.faults.first().map(|fault| self.script.line_at(fault.span.start));
                let finding = at.and_then(|line| self.error_on(line));
                why.extend(finding.map(retold));
                ("sbatch refuses this script", Some(format!("sbatch: error: {}", refusal.message)))
            }
            _ => return once_valid,
        };
        if once_valid.status == Status::Starts && refusal.cause == Cause::Syntax {
            why.push("Once that is mended, the job starts at once.".into());
        }
        Verdict { status: Status::Refused, headline: headline.into(), slurm, why }
    }

    /// What the controller makes of the options that are valid, whatever sbatch or the site would say first.
    fn of_valid_options(&mut self) -> Verdict {
        let [refuses, cannot_fit, never_starts] = SCHEDULER_CODES;
        match (&self.submission.inadmissible, self.case.and_then(|case| Some((case, case.outcome?)))) {
            (_, Some((case, Outcome::Starts(start)))) => starts(case, start),
            (_, Some((case, Outcome::Waits(wait)))) => {
                let obstacle = waiting::explain(case, wait, self.misfits);
                let (status, headline) = if wait.never && !matches!(wait.reason, Reason::Held(_)) {
                    self.report(never_starts, "Slurm accepts this job, but it would wait for ever", &obstacle);
                    (Status::Never, "Would wait for ever")
                } else {
                    (Status::Waits, "Waits in the queue")
                };
                let mut why = vec![obstacle.why];
                why.extend(waiting::ahead(wait));
                let slurm = Some(format!("Reason={}", wait.reason.code().replace('_', " ")));
                Verdict { status, headline: headline.into(), slurm, why }
            }
            (refusal, None) => {
                let obstacle = refusal.as_ref().map(|refusal| self.obstacle(refusal));
                let (code, headline) = match refusal.as_ref().map(|refusal| &refusal.cause) {
                    Some(Cause::NoFit) => (cannot_fit, "Slurm refuses this job: it cannot fit"),
                    _ => (refuses, "Slurm refuses this job"),
                };
                let of_a_value = matches!(refusal, Some(Refusal { cause: Cause::Value(_), .. }));
                let told = |obstacle: Obstacle| {
                    self.report(code, headline, &obstacle).filter(|_| of_a_value).map_or(obstacle.why, retold)
                };
                let why = obstacle.map(told).into_iter().collect();
                Verdict {
                    status: Status::Refused,
                    headline: headline.into(),
                    slurm: refusal.as_ref().map(printed),
                    why,
                }
            }
        }
    }

    fn obstacle(&mut self, refusal: &Refusal) -> Obstacle {
        match (&refusal.cause, self.case) {
            (Cause::Value(flag), _) => refusal::value(self.scene, self.user, &self.submission.options, *flag),
            (Cause::Limit(hit), _) => limits::limit(hit),
            (Cause::Partition(_, bar), Some(case)) => limits::bar(case, *bar),
            (Cause::NoFit, Some(case)) => misfit::explain(case, self.misfits),
            _ => Obstacle { why: names::sentence(refusal.message.clone()), flags: &[] },
        }
    }

    /// Adds an error at the option to look at. If a rule has one there already, that is returned instead.
    fn report(&mut self, code: &'static str, message: &str, obstacle: &Obstacle) -> Option<&Finding> {
        let directive = obstacle.flags.iter().chain(&[Flag::Partition]).find_map(|&flag| self.script.directive(flag));
        let span = directive.or(self.script.directives.first()).map_or(0..0, |directive| directive.span.clone());
        let suspects = || obstacle.flags.iter().filter_map(|&flag| self.script.directive(flag));
        let is_there = |finding: &Finding| {
            finding.severity == Severity::Error && suspects().any(|suspect| suspect.span.contains(&finding.span.start))
        };
        let known = self.findings.iter().position(is_there);
        if known.is_none() {
            let mut finding = Finding::new(code, Severity::Error, span, message.into());
            finding.hint(&obstacle.why);
            self.findings.push(finding);
        }
        self.findings.get(known?)
    }

    fn error_on(&self, line: usize) -> Option<&Finding> {
        let is_error =
            |finding: &&Finding| finding.severity == Severity::Error && !SCHEDULER_CODES.contains(&finding.code);
        self.findings.iter().filter(is_error).find(|finding| self.script.line_at(finding.span.start) == line)
    }
}

/// A finding as a reason.
fn retold(finding: &Finding) -> String {
    let hint = finding.hint.clone().map_or(String::new(), |hint| format!(" {}", names::sentence(hint)));
    names::sentence(finding.message.clone()) + &hint
}

fn printed(refusal: &Refusal) -> String {
    let detail = refusal.detail.as_ref().map_or(String::new(), |detail| format!("sbatch: error: {detail}\n"));
    format!("{detail}sbatch: error: Batch job submission failed: {}", refusal.message)
}

fn starts(case: &Case, start: &Start) -> Verdict {
    let mut why = Vec::new();
    let delay = duration_in_words(start.run.start);
    if !start.victims.is_empty() {
        let victims: Vec<_> = start.victims.iter().map(|victim| victim.job).collect();
        why.push(format!(
            "Too little is free, so Slurm stops {}, of lower priority, to make room. This is preemption.",
            names::jobs(&victims)
        ));
        why.extend((start.run.start > 0).then(|| format!("They get {delay} to finish.")));
    } else if start.run.start > 0 {
        why.push(format!("Power saving has switched idle nodes off, and booting takes about {delay}."));
    }
    if start.backfilled {
        why.push("It passes jobs that are ahead, since it delays none of them. Slurm calls this backfill.".into());
    }
    let headline = format!("Starts {} on {}", names::when(start.run.start), names::nodes_of(case.cluster, &start.run));
    Verdict { status: Status::Starts, headline, slurm: None, why }
}

pub(super) fn assumptions(
    cluster: &Cluster,
    submission: &Submission,
    outcome: Option<&Outcome>,
    uses_defaults: bool,
) -> Vec<String> {
    let mut topics = match (submission.refusal.as_ref().map(|refusal| &refusal.cause), outcome) {
        (Some(Cause::Syntax), _) => return Vec::new(),
        (Some(Cause::Site), _) => {
            let rule = submission.notices.iter().find(|notice| notice.level == Level::Refusal);
            let assumed = rule.filter(|notice| notice.assumed);
            return assumed.map(|_| "The site's documentation does not state this rule.".into()).into_iter().collect();
        }
        (Some(Cause::Limit(_)), _) => vec![Topic::Limits],
        (Some(Cause::Partition(..) | Cause::Value(Flag::Partition)), _) => vec![Topic::Partitions],
        (Some(Cause::Value(Flag::Qos | Flag::Account)), _) => vec![Topic::Limits],
        (Some(_), _) | (_, None) => vec![Topic::Hardware],
        (_, Some(Outcome::Starts(start))) if !start.victims.is_empty() => vec![Topic::Hardware, Topic::Preemption],
        (_, Some(Outcome::Starts(_))) => vec![Topic::Hardware],
        (_, Some(Outcome::Waits(wait))) => match wait.reason {
            Reason::Limit(_) => vec![Topic::Limits],
            Reason::Partition(_) => vec![Topic::Partitions],
            _ => vec![Topic::Hardware, Topic::Scheduler],
        },
    };
    topics.extend(uses_defaults.then_some(Topic::Defaults));
    topics.extend(submission.options.routed.then_some(Topic::Partitions));
    let facts = cluster.site.assumptions.iter().filter(|fact| topics.contains(&fact.topic));
    facts.map(|fact| fact.text.clone()).collect()
}
