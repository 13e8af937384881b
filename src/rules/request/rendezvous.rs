//! Workers on several nodes must all meet at one address: the name of the job's first node. `localhost` is a different
//! computer for each of them, and `$SLURM_JOB_NODELIST` is a list such as `g[01-02]`.

use crate::rules::prelude::*;

const FIRST_NODE: &str = "$(scontrol show hostnames \"$SLURM_JOB_NODELIST\" | head -n 1)";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let is_wrong = |address: &str| {
        let local = address.starts_with("localhost") || address.starts_with("127.0.0.1");
        job.nodes > 1 && (local || address.contains("NODELIST") && !address.contains(['(', '`']))
    };
    let message = "The other nodes cannot reach the first at this address, so the workers never meet";
    for assignment in
        job.assignments.iter().filter(|it| it.name == "MASTER_ADDR" && is_wrong(it.value) && !it.command.conditional)
    {
        out.add(Warning, &assignment.word.span, message)?
            .fix("Use the first node's name", replace(&assignment.word.span, &format!("MASTER_ADDR={FIRST_NODE}")));
    }
    let whole_job = |step: &&Call| {
        job.nodes > 1 && step.spawns_workers && job.launched(step).is_some_and(|tasks| tasks >= job.nodes)
    };
    for step in job.steps().filter(whole_job) {
        let address = step.value("--rdzv-endpoint --rdzv_endpoint --master-addr --master_addr --main_process_ip");
        let opaque = step.words.iter().any(|word| word.dynamic) || step.has("accelerate") || job.assigns("PET_NNODES");
        let alone = step.has("--standalone") || !opaque && (address.is_none() || step.value("--nnodes").is_none());
        let own_name =
            address.is_some_and(|it| it.starts_with("$(hostname")) && step.words.iter().all(|word| !word.dynamic);
        if alone || own_name || address.is_some_and(is_wrong) {
            out.add(
                Warning,
                step.span(),
                if alone { "Each node starts a run of its own, and the nodes never meet" } else { message },
            )?
            .hint("torchrun needs `--nnodes`, `--rdzv-backend=c10d` and the first node's name in `--rdzv-endpoint`");
        }
    }
    None
}
