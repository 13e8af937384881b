//! `analyze`: the scheduler's facts about a script, put into sentences and pictures. It never replays the queue, so it
//! is quick enough for every keystroke.

mod case;
mod cost;
mod ending;
mod limits;
mod listing;
mod misfit;
mod model;
pub mod names;
mod placement;
mod preemption;
mod refusal;
mod request;
mod room;
mod verdict;
mod waiting;

pub use ending::{Ending, EndingKind, Usage, ending};
pub use limits::GPU_FLAGS;
pub use listing::{Listing, listings};
pub use model::*;
pub use preemption::preemption_risk;

pub use verdict::SCHEDULER_CODES;

use crate::cluster::User;
use crate::rules::{self, Context, Severity};
use crate::scheduler::{self, Scene};
use crate::script::{Flag, Script};
use crate::units::sort_by_key;
use case::Case;
use verdict::Judge;

/// What the cluster would do with this script now. A refused script is still analysed as far as its valid options go.
pub fn analyze(text: &str, scene: &Scene, user: &User) -> Report {
    let script = Script::parse(text, scene.cluster().config.version);
    let submission = scheduler::submit(scene, &script, user);
    let admitted = submission.job.as_ref().filter(|_| submission.inadmissible.is_none());
    let outcome = admitted.map(|job| scheduler::outcome(scene, job));
    let ideal = admitted.and_then(|job| scheduler::ideal_run(scene, job));
    let mut findings =
        rules::check(&Context { script: &script, scene, user, submission: &submission, run: ideal.as_ref() });

    let case = Case::new(scene, &submission, outcome.as_ref(), ideal.as_ref());
    let mut misfits = Vec::new();
    let case = case.as_ref();
    let verdict = Judge {
        scene,
        user,
        script: &script,
        submission: &submission,
        case,
        findings: &mut findings,
        misfits: &mut misfits,
    }
    .verdict();
    sort_by_key(&mut findings, |finding| (finding.span.start as i64, Severity::Error as i64 - finding.severity as i64));

    let defaults = case.map(request::defaults).unwrap_or_default();
    Report {
        verdict,
        summary: case.map(request::summary).unwrap_or_default(),
        misfits,
        assumptions: verdict::assumptions(
            scene.cluster(),
            &submission,
            outcome.as_ref(),
            defaults.iter().any(|note| note.flag != Flag::Output),
        ),
        defaults,
        placement: case.and_then(placement::draw),
        preemption: case.map(preemption::both_ways).unwrap_or_default(),
        cost: case.and_then(cost::count),
        findings,
        outcome: outcome.filter(|_| submission.refusal.is_none()),
        script,
        submission,
    }
}
