//! sbatch refuses an option that it does not know, or an abbreviation that fits several. The option may be misspelt,
//! retired, newer than this cluster's Slurm, or meant for `srun` or another scheduler.

use crate::rules::prelude::*;

/// Names that people try, each with the option that does the job.
const OTHER_NAMES: &str = "workdir=chdir work-dir=chdir dir=chdir cwd=chdir memory=mem ram=mem mem-per-node=mem \
    mem-per-core=mem-per-cpu memory-per-cpu=mem-per-cpu walltime=time wall-time=time runtime=time time-limit=time \
    timelimit=time queue=partition name=job-name j=job-name project=account cpus=cpus-per-task cpu=cpus-per-task \
    ncpus=cpus-per-task threads=cpus-per-task cpus-per-node=cpus-per-task cores-per-task=cpus-per-task gpu=gpus \
    ngpus=gpus node=nodes nnodes=nodes ntask=ntasks np=ntasks ppn=ntasks-per-node email=mail-user mail=mail-user \
    stdout=output log=output stderr=error share=oversubscribe feature=constraint gpu-type=constraint";
const FOR_SRUN: &str = "pty mpi cpu-bind cpu_bind exact overlap label unbuffered kill-on-bad-exit multi-prog x11";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for fault in
        job.faults().iter().filter(|it| matches!(it.kind, FaultKind::UnknownOption | FaultKind::AmbiguousOption))
    {
        let written = job.source(&fault.span).split(['=', ':']).next()?;
        let (name, span) = (written.trim_start_matches('-'), job.with_loose_words(&fault.span));
        let option = job.span_of(written);
        let problem = if fault.kind == FaultKind::UnknownOption { "has no option" } else { "has several options like" };
        let finding = out.add(Error, &span, &format!("sbatch {problem} `{}`", job.excerpt(&option)))?;
        let newer = Flag::named(name).filter(|flag| flag.since() > job.cluster.config.version);
        if let Some(flag) = newer {
            finding.hint(&format!("It needs Slurm {}; this cluster has {}", flag.since(), job.cluster.config.version));
        } else if listed(FOR_SRUN, name) {
            finding.hint("It belongs on the `srun` line");
        } else if name.contains("vram") || name.starts_with("gpu") && name.contains("mem") {
            finding.hint("GPU memory comes with the card: choose a GPU type that has enough");
        } else if let Some(flag) = meant(name) {
            let colon = job.text[option.end..].starts_with(':');
            let edits = replace(
                &(option.start..option.end + usize::from(colon)),
                &format!("{flag}{}", if colon { "=" } else { "" }),
            );
            finding.hint(&format!("Did you mean `{flag}`?")).fix(&format!("Write `{flag}`"), edits);
            continue;
        }
        let whole = Directive { flag: Flag::Help, value: None, span: span.clone(), value_span: span };
        finding.change("Remove it", vec![job.script.remove_directive(&whole)]);
    }
    None
}

fn meant(name: &str) -> Option<Flag> {
    let other = OTHER_NAMES.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let short = || Flag::ALL.iter().copied().find(|flag| name.len() == 1 && flag.short() == name.chars().next());
    let near = || closest(&name.replace('_', "-"), Flag::ALL.iter().map(|flag| flag.long())).filter(|_| name.len() > 2);
    other.or_else(near).and_then(Flag::named).or_else(short)
}
