//! `--export` without `ALL` also holds for every `srun` in the script. The tasks then see neither the modules nor the
//! variables that the script sets up, and often not even `PATH`.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (_, value) = job.given(Flag::Export)?;
    let all = |value: &str| value.split(',').any(|part| part.eq_ignore_ascii_case("ALL"));
    if all(value) || job.mentions("SLURM_EXPORT_ENV SRUN_EXPORT_ENV") {
        return None;
    }
    let Some(step) = job.steps().find(|step| step.option("--export").is_none()) else {
        if value.contains('=') {
            out.add(
                Note,
                &job.place(&[Flag::Export]),
                "Without `ALL`, the job gets none of your other variables or modules",
            )?
            .fix("Add `ALL`", job.set(Flag::Export, &format!("ALL,{value}")));
        }
        return None;
    };
    let bare = job.steps().filter(|step| step.option("--export").is_none());
    out.add(
        Warning,
        step.span(),
        "`--export` also holds for `srun`, so the program misses what the script has set up",
    )?
    .fix("Pass everything to `srun`", bare.map(|step| Edit::insert(step.options_start, " --export=ALL")).collect());
    None
}
