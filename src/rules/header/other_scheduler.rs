//! Directives for PBS, LSF or Grid Engine. sbatch translates a few `#PBS` and `#BSUB` options, silently drops the rest,
//! and never reads `#$`. It obeys the retired `#SLURM`, with a complaint. The preview follows none of them.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let foreign =
        |span: &&Span| ["#PBS -", "#BSUB -", "#$ -", "#SLURM -"].iter().any(|mark| job.source(span).starts_with(mark));
    let span =
        job.script.lines.iter().map(|line| &line.span).find(|span| foreign(span) && !job.shell.in_text(span.start))?;
    out.add(
        warning_if(job.script.directives.is_empty() || job.source(span).starts_with("#SLURM")),
        span,
        "Slurm reads few directives in this form, and the preview none",
    )?
    .hint("Say it with `#SBATCH` lines; the steps of the guide write them");
    None
}
