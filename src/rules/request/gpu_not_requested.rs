//! A job sees only the GPUs that it asks for. Landing on a GPU node, or in a GPU partition, grants none.

use crate::rules::prelude::*;

const SIGNS: &str = "nvidia-smi --nv --rocm --gpu --gpus --use-gpu --use_gpu --cuda cuda cuda:0 --device=cuda \
    --device=cuda:0 --device=gpu --accelerator=gpu pmemd.cuda deepspeed nsys";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if job.wants_gpus
        || job.node_gpus > 0
        || job
            .script
            .directive(Flag::Gres)
            .is_some_and(|it| it.value.as_deref().is_some_and(|it| !it.starts_with("gpu")))
    {
        return None;
    }
    let uses = |call: &&Call| {
        let flagged = call.has(SIGNS) || call.value("-nb --device --accelerator") == Some("gpu");
        (call.works || call.name == "nvidia-smi")
            && flagged
            && !call.command.conditional
            && !call.text.contains("--gpus 0")
    };
    let loads = |call: &&Call| {
        listed("module ml", call.name) && call.text.to_ascii_lowercase().contains(" cud") && !job.mentions("nvcc make")
    };
    let gpu_nodes_only =
        job.context.run.filter(|_| job.has(Flag::Partition) && !job.options.routed).is_some_and(|run| {
            let partition = &job.cluster.partitions[run.partition];
            partition.name.contains("gpu")
                && partition.nodes.iter().all(|&node| job.cluster.kind_of(node).gpu_count() > 0)
        });
    let said = job.context.submission.notices.iter().any(|notice| notice.flag == Some(Flag::Partition));
    let (severity, span, subject) = match (job.calls.iter().find(uses), job.calls.iter().find(loads)) {
        (Some(call), _) => (Warning, call.span().clone(), "This command needs a GPU"),
        _ if gpu_nodes_only && !said => (Warning, job.place(&[Flag::Partition]), "This partition is for GPU jobs"),
        (_, Some(call)) => (warning_if(job.tasks == 1), call.span().clone(), "The script loads CUDA"),
        _ => return None,
    };
    out.add(severity, &span, &format!("{subject}, but the job asks for no GPU and will see none"))?
        .change("Ask for a GPU", job.set(Flag::Gres, "gpu:1"));
    None
}
