//! Patterns such as `%j` are filled in only in `--output`, `--error` and `--input`: not in a job's name, its folder or
//! its commands. Outside an array, `%a` becomes 4294967294.

use crate::rules::prelude::*;

use crate::rules::log_name::has_pattern;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for (directive, value) in [Flag::JobName, Flag::Chdir].iter().filter_map(|&flag| job.given(flag)) {
        if has_pattern(value, "jJAaxuN") {
            out.add(
                Warning,
                &directive.span,
                &format!("Slurm fills in `%` patterns only in log names, not in `{}`", directive.flag),
            )?;
        }
    }
    for (directive, name) in LOG_FLAGS.iter().filter_map(|&flag| job.given(flag)) {
        if name.contains("%a") && !job.has(Flag::Array) && !job.says("ARRAY") {
            let mended = name.replace("%A_%a", "%j").replace("%A-%a", "%j").replace("%a", "%j");
            out.add(Note, &directive.span, "Outside an array, `%a` becomes 4294967294")?
                .fix("Use the job id", job.set(directive.flag, &mended));
        }
    }
    for call in
        job.calls.iter().filter(|call| call.launcher == Launcher::None && !listed("sbatch squeue sacct", call.name))
    {
        let targets = call.command.redirects.iter().map(|(_, target)| target);
        let folders = call.words.iter().filter(|_| listed("mkdir cd", call.name));
        for word in targets
            .chain(folders)
            .filter(|word| !word.dynamic && (word.text.contains("%j") || word.text.contains("%a")))
        {
            let mended = job.source(&word.span).replace("%j", "${SLURM_JOB_ID}").replace("%A", "${SLURM_ARRAY_JOB_ID}");
            out.add(Warning, &word.span, "The shell does not fill in Slurm's `%` patterns")?
                .fix("Use Slurm's variables", replace(&word.span, &mended.replace("%a", "${SLURM_ARRAY_TASK_ID}")));
        }
    }
    None
}
