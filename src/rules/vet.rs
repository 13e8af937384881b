//! Tries each fix before it is offered, since a well-spelt request may still be one that this cluster cannot run.

use super::out::MAX_SHOWN;
use super::{Context, Finding, Fix, Severity, run_rules};
use crate::cluster::Job;
use crate::scheduler::{Outcome, Scene, Submission, ideal_run, outcome, submit};
use crate::script::{Script, apply};

/// How many bytes of fixed scripts are read in all. Past that, fixes are offered untried.
const BUDGET: usize = 128 << 10;

pub fn drop_harmful_fixes(context: &Context, findings: &mut [Finding]) {
    let mut keeps = Vec::new();
    for finding in &*findings {
        for fix in &finding.fixes {
            let untried = (keeps.len() + 1) * context.script.text.len() > BUDGET;
            keeps.push(untried || tried(context, fix).is_some_and(|after| is_better(findings, finding, &after)));
        }
    }
    let mut keeps = keeps.into_iter();
    findings.iter_mut().for_each(|finding| finding.fixes.retain(|_| keeps.next() == Some(true)));
}

/// The findings after a fix; `None` if it stops the job from ever running.
fn tried(context: &Context, fix: &Fix) -> Option<Vec<Finding>> {
    let scene = context.scene;
    let script = &Script::parse(&apply(&context.script.text, &fix.edits), scene.cluster().config.version);
    if script.directives == context.script.directives && script.faults == context.script.faults {
        return Some(run_rules(&Context { script, ..*context }));
    }
    let submission = &submit(scene, script, context.user);
    let run = admitted(submission).and_then(|job| ideal_run(scene, job));
    (can_run(scene, submission) || !can_run(scene, context.submission))
        .then(|| run_rules(&Context { script, submission, run: run.as_ref(), ..*context }))
}

fn is_better(before: &[Finding], mended: &Finding, after: &[Finding]) -> bool {
    let count = |all: &[Finding], test: &dyn Fn(&Finding) -> bool| all.iter().filter(|finding| test(finding)).count();
    let alike = |finding: &Finding| finding.code == mended.code && finding.message == mended.message;
    // Where a rule has more to say than it shows, the next finding takes the place of the mended one.
    let capped = count(before, &|finding| finding.code == mended.code) == MAX_SHOWN;
    let is_added = |new: &Finding| {
        let same = |finding: &Finding| finding.code == new.code && finding.severity == Severity::Error;
        count(after, &same) > count(before, &same)
    };
    (capped || count(after, &alike) < count(before, &alike)) && !after.iter().any(is_added)
}

fn admitted(submission: &Submission) -> Option<&Job> {
    submission.job.as_ref().filter(|_| submission.inadmissible.is_none())
}

fn can_run(scene: &Scene, submission: &Submission) -> bool {
    admitted(submission)
        .is_some_and(|job| !matches!(outcome(&scene.emptied(), job), Outcome::Waits(wait) if wait.never))
}
