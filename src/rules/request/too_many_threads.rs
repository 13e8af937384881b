//! A program that starts more threads than its task has CPUs crowds them onto those CPUs and runs slower. Taking the
//! count from `$SLURM_CPUS_PER_TASK` keeps the two in step. `nproc --all` and `/proc/cpuinfo` count the whole node.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let launches = job.work().any(|call| call.launcher != Launcher::None && job.launched(call) != Some(1));
    let reported = out.has("tasks-for-threads") || out.has("srun-repeats");
    let each_task = job.node_cpus / job.node_tasks.max(1);
    let own_cpus = job
        .calls
        .iter()
        .any(|call| call.option("-c --cpus-per-task --map-by").is_some() || job.launched(call) != Some(job.tasks));
    let room = if launches && !own_cpus { each_task } else { job.node_cpus };
    let variables = job.assignments.iter().filter(|it| it.sets_threads());
    let variables = variables.map(|it| (it.value, it.word.span.clone(), format!("{}=$SLURM_CPUS_PER_TASK", it.name)));
    let options = job
        .calls
        .iter()
        .filter_map(|call| call.threads)
        .map(|text| (text, job.span_of(text), "$SLURM_CPUS_PER_TASK".into()));
    for (text, span, mended) in variables.chain(options).filter(|_| !reported) {
        // One thread more than the CPUs is a common way to keep them busy.
        let Some(threads) = job.number(text).filter(|&threads| threads > room.saturating_add(u32::from(room > 1)))
        else {
            continue;
        };
        let message = format!("{threads} threads share {}, so the program runs slowly", count(room, "CPU"));
        let mut edits = replace(&span, &mended);
        edits.extend(job.set_counts(&[(Flag::CpusPerTask, room)]).into_iter().filter(|_| !job.has(Flag::CpusPerTask)));
        let finding = out.add(Warning, &span, &message)?;
        if !job.resolved(text).contains("SLURM_") {
            finding.change(&format!("Ask for {threads} CPUs"), job.set_counts(&[(Flag::CpusPerTask, threads)]));
        }
        finding.fix("Use the CPUs that the task has", edits);
    }
    let counts_node = |call: &&Call| {
        call.command.substituted
            && (call.name == "nproc" && call.has("--all") || call.has("cpuinfo") && call.has("processor ^processor"))
    };
    let call = job.calls.iter().find(counts_node).filter(|_| !job.exclusive)?;
    out.add(Warning, call.span(), "This counts every CPU of the node, not those that the job has")?
        .hint("Use `$SLURM_CPUS_PER_TASK`");
    None
}
