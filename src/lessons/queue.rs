//! A lesson's own queue: other people's jobs, each written as its sbatch options.

use super::Lesson;
use crate::cluster::profile::document::Table;
use crate::cluster::{Cluster, Queue, User};
use crate::scheduler::{Scene, Simulation, submit};
use crate::script::Script;
use crate::units::Minutes;
use std::rc::Rc;

const MAX_JOBS: u32 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct OtherJob {
    options: String,
    groups: Vec<String>,
    /// For how long it has run; `None` if it waits.
    running: Option<Minutes>,
    count: u32,
}

impl OtherJob {
    pub fn read(table: &Table) -> Self {
        table.keep_plain("options");
        let (groups, count) = (table.get("groups").unwrap_or_default(), table.get("count").unwrap_or(1));
        Self { options: table.need("options"), groups, running: table.get("running"), count }
    }
}

impl Lesson {
    pub fn has_own_queue(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Submits the lesson's jobs in order, each as a user of its own. The error names the job that does not work out.
    pub fn own_queue(&self, cluster: &Rc<Cluster>) -> Result<Queue, String> {
        let empty = Scene::new(cluster.clone(), Queue::default());
        let (mut simulation, mut made) = (Simulation::new(&empty), 0);
        for other in &self.jobs {
            let problem = |cause: &str| format!("The lesson's job `{}` {cause}.", other.options);
            let script = Script::parse(&format!("#!/bin/sh\n#SBATCH {}\n", other.options), cluster.config.version);
            for _ in 0..other.count {
                made += 1;
                if made > MAX_JOBS {
                    return Err(problem(&format!("passes the limit of {MAX_JOBS} jobs")));
                }
                let submission =
                    submit(&empty, &script, &User { name: format!("user{made}"), groups: other.groups.clone() });
                let job = match (submission.refusal, submission.job) {
                    (None, Some(job)) => job,
                    (refusal, _) => {
                        return Err(problem(&format!(
                            "is refused: {}",
                            refusal.map(|it| it.message).unwrap_or_default()
                        )));
                    }
                };
                match other.running {
                    Some(age) if job.request.time.is_some_and(|limit| limit <= age) => {
                        return Err(problem("has run past its limit"));
                    }
                    Some(age) if !simulation.start_now(job.clone(), age.seconds()) => {
                        return Err(problem("finds no room to run"));
                    }
                    Some(_) => {}
                    None => _ = simulation.enqueue(job),
                }
            }
        }
        simulation.schedule();
        Ok(simulation.into_queue())
    }
}
