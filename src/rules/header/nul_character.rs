//! sbatch refuses a script that holds a NUL byte. It is usually a compiled program, or text saved as UTF-16.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    out.add(Error, &job.fault(FaultKind::NulCharacter)?.span, "The file holds NUL bytes, so sbatch refuses it")?
        .hint("Submit a text file saved as UTF-8, not a compiled program")
        .fix("Remove them", replace(&(0..job.text.len()), &job.text.replace('\0', "")));
    None
}
