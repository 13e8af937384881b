//! torchrun and its like must be told the job's own size. With more nodes than the job has they wait for ever; with more
//! workers than GPUs they crash; with fewer, GPUs idle. PyTorch Lightning starts no workers under `srun`, and wants a
//! task for each device.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for step in job.steps().filter(|step| step.is_script() && !step.spawns_workers && step.tasks().is_none()) {
        let devices = step.value("--devices --trainer.devices").and_then(|text| job.number(text));
        if let Some(devices) =
            devices.filter(|&devices| devices > 1 && devices == job.node_gpus && devices != job.node_tasks)
        {
            out.add(
                Warning,
                step.span(),
                &format!("Lightning waits for {devices} tasks on each node, but the job has {}", job.node_tasks),
            )?
            .change(
                "Ask for a task for each GPU",
                job.set_counts(&[(Flag::Ntasks, 0), (Flag::NtasksPerNode, devices)]),
            );
        }
    }
    for call in job.work().filter(|call| call.spawns_workers) {
        let number = |names| call.value(names).and_then(|text| Some((job.span_of(text), job.number(text)?)));
        let whole_job = call.tasks().is_none() && call.option("-N --nodes").is_none() && !call.command.background;
        if let Some((span, nodes)) = number("--nnodes --num_machines").filter(|it| it.1 != job.nodes && whole_job) {
            out.add(
                Warning,
                &span,
                &format!("The launcher expects {}, but the job has {}", count(nodes, "node"), job.nodes),
            )?
            .fix("Use the job's node count", replace(&span, "$SLURM_JOB_NUM_NODES"));
        }
        // accelerate counts its workers over all nodes.
        let (option, nodes) = if call.has("accelerate") {
            ("--num_processes", job.nodes)
        } else {
            ("--nproc-per-node --nproc_per_node", 1)
        };
        let gpus = job.node_gpus.saturating_mul(nodes);
        let differs = |workers: u32| workers > gpus || workers < gpus && whole_job && !job.exclusive;
        if let Some((span, workers)) = number(option).filter(|it| gpus > 0 && differs(it.1)) {
            out.add(Warning, &span, &format!("This starts {} for {}", count(workers, "worker"), count(gpus, "GPU")))?
                .fix("Start one for each GPU", replace(&span, &gpus.to_string()));
        }
    }
    None
}
