//! sbatch refuses a file with Windows line ends (CRLF). With a carriage return alone, the whole file is one line.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let at = job.fault(FaultKind::DosLineEnds).map(|fault| fault.span.start);
    let at = at.or_else(|| job.text.find('\r').filter(|_| job.script.lines.len() == 1))?;
    let clean = job.text.replace("\r\n", "\n").replace('\r', "\n");
    out.add(Error, &(at..at), "The file has Windows or old Mac line ends, which Slurm cannot read")?
        .hint("Save it with Unix (LF) line ends, or run `dos2unix` on it")
        .fix("Use Unix line ends", replace(&(0..job.text.len()), &clean));
    None
}
