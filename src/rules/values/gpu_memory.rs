//! `--mem` and `--mem-per-gpu` ask for the computer's memory. No option asks for memory on the card: that comes with
//! the GPU type. A suffix on a GPU count multiplies it, so `gpu:80G` is billions of GPUs.

use crate::rules::prelude::*;

const CARD_GB: [u64; 9] = [11, 12, 16, 24, 32, 40, 48, 80, 141];
const HINT: &str = "GPU memory comes with the card: choose a GPU type that has enough";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for &flag in GPU_FLAGS {
        let sized = |value: &&str| value.trim_end_matches(['B', 'b']).ends_with(['G', 'g']);
        let size = job.options.text(flag).and_then(|value| value.rsplit(':').next()).filter(sized);
        if let Some(size) = size.filter(|size| Mib::from_slurm(size).is_some() && !job.options.gpus(flag).is_empty()) {
            let mended = job.options.text(flag)?.replace(size, "1");
            out.add(Error, &job.place(&[flag]), &format!("Slurm reads `{size}` as a number of GPUs"))?
                .hint(HINT)
                .change("Ask for one GPU", job.set(flag, &mended));
        }
    }
    let directive = job.first(MEMORY_FLAGS).filter(|_| job.wants_gpus)?;
    let remark = job.remark(directive);
    let says = |words: &str| words.split(',').any(|word| remark.contains(word));
    let meant = says("vram,gpu mem,gpu ram,video,on the card") && !says("not ,host,cpu,system");
    let card_size = matches!(job.options.memory()?, Memory::PerGpu(Mib(mib)) if CARD_GB.contains(&(mib >> 10)));
    let typed =
        job.has(Flag::Constraint) || GPU_FLAGS.iter().flat_map(|&it| job.options.gpus(it)).any(|it| it.model.is_some());
    if meant || card_size && !typed {
        out.add(warning_if(meant), &directive.span, "This is the computer's memory, not the GPU's")?.hint(HINT);
    }
    None
}
