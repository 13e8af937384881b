//! The facts about a learner's script that goals ask for.

use super::Lesson;
use crate::cluster::{Cluster, Job, Run};
use crate::report::{Ending, Report, ending};
use crate::rules::{Context, Launch, launch};
use crate::scheduler::{Outcome, Scene, ideal_run};

pub struct Attempt<'a> {
    pub report: &'a Report,
    pub cluster: &'a Cluster,
    pub job: &'a Job,
    /// Where it starts or, if it waits, where it would on an empty cluster.
    pub run: Run,
    pub launch: Launch,
    pub ending: Option<Ending>,
}

impl<'a> Attempt<'a> {
    /// `None` if the job would never run.
    pub fn new(lesson: &Lesson, report: &'a Report, scene: &'a Scene) -> Option<Self> {
        let (script, submission) = (&report.script, &report.submission);
        let job = submission.job.as_ref().filter(|_| report.verdict.status.will_run())?;
        let run = match report.outcome.as_ref()? {
            Outcome::Starts(start) => start.run.clone(),
            Outcome::Waits(_) => ideal_run(scene, job)?,
        };
        let launch = launch(&Context { script, scene, user: &lesson.user, submission, run: Some(&run) });
        Some(Self { report, cluster: scene.cluster(), job, run, launch, ending: ending(report, scene, lesson.usage) })
    }
}
