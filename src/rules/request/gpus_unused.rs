//! GPUs that the commands leave idle: a container without `--nv`, a program told to use the CPU, or several GPUs for a
//! plain script. Code that was written for one GPU gains nothing from more.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let span = job.first(GPU_FLAGS).filter(|_| job.wants_gpus).map(|it| &it.span)?;
    let is_container =
        |call: &&Call| listed("apptainer singularity", call.name) && listed("exec run", call.argument(1));
    let passes = job.mentions("--nv --rocm APPTAINER_NV SINGULARITY_NV");
    if let Some(call) =
        job.calls.iter().find(is_container).filter(|call| !passes && !call.argument(2).starts_with("${"))
    {
        out.add(Warning, call.span(), "Without `--nv`, the container sees no GPU")?
            .fix("Add `--nv`", insert(call.words[1].span.end, " --nv"));
    }
    let mut work = job.work();
    let call = work.next().filter(|_| work.next().is_none())?;
    let plain =
        call.name.starts_with("python") && call.words.len() <= 2 && job.node_tasks == 1 && !call.command.in_loop;
    if call.value("--device --accelerator -nb") == Some("cpu") || call.has("--no-cuda --no_cuda --no-gpu") {
        out.add(Warning, call.span(), "The program is told to use the CPU, so the job's GPUs idle")?
            .change("Ask for no GPU", GPU_FLAGS.iter().flat_map(|&flag| job.script.remove(flag)).collect());
    } else if plain && job.node_gpus > 1 && !job.exclusive {
        out.add(Note, span, &format!("One process uses {} GPUs only if it was written to", job.node_gpus))?
            .hint("Try a short run and watch `nvidia-smi`: one GPU starts sooner");
    }
    None
}
