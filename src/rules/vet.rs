//! Tries each fix before it is offered, since a well-spelt request may still be one that this cluster cannot run.

use super::{Context, Finding, Severity, run_rules};
use crate::scheduler::{Outcome, Scene, Submission, ideal_run, outcome, submit};
use crate::script::{Script, apply};

/// How many bytes of fixed scripts are read in all. Past that, fixes are offered untried.
const BUDGET: usize = 128 << 10;

pub fn drop_harmful_fixes(context: &Context, findings: &mut [Finding]) {
    let is_error = |finding: &Finding| finding.severity == Severity::Error;
    let known: Vec<&str> = findings.iter().filter(|finding| is_error(finding)).map(|finding| finding.code).collect();
    let (scene, mut spent) = (context.scene, 0);
    for finding in findings {
        finding.fixes.retain(|fix| {
            spent += context.script.text.len();
            if spent > BUDGET {
                return true;
            }
            let script = &Script::parse(&apply(&context.script.text, &fix.edits), scene.cluster().config.version);
            if script.directives == context.script.directives && script.faults == context.script.faults {
                let after = run_rules(&Context { script, ..*context });
                return after.iter().all(|finding| !is_error(finding) || known.contains(&finding.code));
            }
            let submission = &submit(scene, script, context.user);
            let run = submission.job.as_ref().filter(|_| submission.inadmissible.is_none());
            let run = run.and_then(|job| ideal_run(scene, job));
            let after = run_rules(&Context { script, submission, run: run.as_ref(), ..*context });
            after.iter().all(|finding| !is_error(finding) || known.contains(&finding.code))
                && (can_run(scene, submission) || !can_run(scene, context.submission))
        });
    }
}

fn can_run(scene: &Scene, submission: &Submission) -> bool {
    let job = submission.job.as_ref().filter(|_| submission.inadmissible.is_none());
    job.is_some_and(|job| !matches!(outcome(&scene.emptied(), job), Outcome::Waits(wait) if wait.never))
}
