//! `/tmp` and `$TMPDIR` are on the node's own disk. What is written there is out of reach once the job ends, and what
//! the script copies there reaches only the first node.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let site = &job.cluster.site.paths.local;
    let is_local = |path: &str| {
        let path = job.resolved(path).replace('{', "");
        ["/tmp", "/dev/shm", "$TMPDIR", "$SLURM_TMPDIR", site]
            .iter()
            .any(|start| !start.is_empty() && path.starts_with(start))
    };
    let copies = |call: &&Call| listed("cp rsync mv tar scp", call.name);
    let inward = |call: &&Call| call.words.last().is_some_and(|word| is_local(&word.text));
    let spread = job.nodes > 1 && job.work().any(|call| call.launcher != Launcher::None) && !job.mentions("sbcast");
    let direct = |call: &&Call| call.launcher == Launcher::None && !call.command.in_function;
    if let Some(copy) = job.calls.iter().filter(copies).filter(direct).find(inward).filter(|_| spread) {
        out.add(Warning, copy.span(), "This copies to the first node's disk only, and the other nodes find nothing")?
            .hint("Use `sbcast`, or start the copy with `srun --ntasks-per-node=1`");
    }
    let enters = job
        .calls
        .iter()
        .rfind(|call| call.name == "cd" && !call.command.substituted)
        .filter(|call| is_local(call.argument(1)))?;
    let last = job.work().filter(|call| !copies(call)).last().filter(|call| call.span().start > enters.span().start)?;
    let saved =
        job.calls.iter().filter(copies).any(|call| call.span().start > last.span().start || call.command.in_function);
    let writes_elsewhere =
        job.source(last.span()).get(last.name.len()..)?.contains(['$', '~']) || last.text.contains(" /");
    if !saved && !job.mentions("trap") {
        out.add(
            warning_if(!writes_elsewhere),
            enters.span(),
            "Results on the node's own disk are lost when the job ends",
        )?
        .hint("Copy them back at the end of the script");
    }
    None
}
