//! The script names partitions, accounts, features or nodes that this cluster lacks, or breaks its rules. The fix
//! keeps the size of the request and writes it the way this site wants.

use crate::rules::prelude::*;

use crate::scheduler::Cause;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let submission = job.context.submission;
    let unknown = submission.inadmissible.as_ref().is_some_and(|refusal| match refusal.cause {
        // A variable is refused on every cluster.
        Cause::Value(flag) => !job.given(flag).is_some_and(|(_, value)| has_variable(value)),
        Cause::NoFit => true,
        _ => false,
    });
    let against_rules = submission.notices.iter().any(|notice| notice.level == crate::cluster::policy::Level::Refusal);
    let edits =
        (unknown || against_rules).then(|| crate::guide::adapt(job.script, job.context.scene, job.context.user))??;
    let name = if job.cluster.site.name.is_empty() { "this cluster" } else { &job.cluster.site.name };
    out.add(Note, &(0..0), "This script seems to be written for another cluster")?
        .change(&format!("Adapt it to {name}"), edits);
    None
}
