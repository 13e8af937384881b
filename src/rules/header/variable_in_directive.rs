//! No shell reads the `#SBATCH` lines, so `$HOME`, `$(date)` and `~` stay as they are written. Log names have
//! patterns of their own: `%j` for the job id, `%x` for its name, `%u` for the user, `%A` and `%a` in an array.

use crate::rules::prelude::*;

const PATTERNS: [(&str, &str); 7] = [
    ("SLURM_JOB_ID", "%j"),
    ("SLURM_JOBID", "%j"),
    ("SLURM_JOB_NAME", "%x"),
    ("SLURM_ARRAY_JOB_ID", "%A"),
    ("SLURM_ARRAY_TASK_ID", "%a"),
    ("SLURM_SUBMIT_DIR", "."),
    ("USER", "%u"),
];

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for directive in job.script.directives.iter().filter(|it| !matches!(it.flag, Flag::Wrap | Flag::Comment)) {
        let (value, log) = (directive.value.as_deref().unwrap_or(""), LOG_FLAGS.contains(&directive.flag));
        let tilde = value.starts_with('~') && (log || matches!(directive.flag, Flag::Chdir | Flag::Input));
        if !tilde && !has_variable(value) {
            continue;
        }
        let span = job.with_loose_words(&directive.value_span);
        let message = format!("Slurm takes `{}` literally: nothing is expanded in a directive", job.excerpt(&span));
        let finding = out.add(job.severity_at(&span), &span, &message)?;
        finding.hint(&format!("Write it out in full, or give `{}` on the sbatch command line", directive.flag));
        let mut mended = String::from(job.source(&directive.value_span));
        for (name, pattern) in PATTERNS {
            mended = mended.replace(&format!("${{{name}}}"), pattern).replace(&format!("${name}"), pattern);
        }
        if log && !tilde && !has_variable(&mended) {
            finding.fix(&format!("Write `{mended}`"), replace(&directive.value_span, &mended));
        }
    }
    None
}
