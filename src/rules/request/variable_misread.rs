//! One of Slurm's variables is set, but does not reach the program as meant. Single quotes keep it from being filled
//! in. On several nodes, the per-node counts read like `16(x2)` and the node list like `c[01-02]`.

use crate::rules::prelude::*;

use crate::rules::facts::variable_name;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for call in job.work() {
        let passes_on = call.has("-c -lc -e bash sh parallel xargs ssh --wrap") || call.name.starts_with('$');
        let quoted = |text: &&str| {
            text.starts_with('\'') && text.ends_with('\'') && text.contains("$SLURM_") && !text.contains([' ', '"'])
        };
        if let Some(text) = call.words.iter().map(|word| job.source(&word.span)).find(quoted).filter(|_| !passes_on) {
            out.add(Warning, &job.span_of(text), "Inside single quotes, the variable is not filled in")?
                .fix("Use double quotes", replace(&job.span_of(text), &text.replace('\'', "\"")));
        }
        for text in
            [call.tasks(), call.threads, call.option("-H --host -host")].into_iter().flatten().filter(|_| job.nodes > 1)
        {
            let name = variable_name(text).unwrap_or("");
            if listed("SLURM_JOB_CPUS_PER_NODE SLURM_TASKS_PER_NODE SLURM_NODELIST SLURM_JOB_NODELIST", name) {
                out.add(
                    Warning,
                    &job.span_of(text),
                    &format!("On several nodes, `${name}` is a folded list that only Slurm can read"),
                )?
                .hint("A launcher finds the job's nodes and tasks by itself");
            }
        }
    }
    None
}
