//! sbatch refuses an empty file. A script with directives and no command is accepted, waits its turn and does nothing.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if job.fault(FaultKind::Empty).is_some() {
        let start = "#!/bin/bash\n\nhostname\n";
        out.add(Error, &(0..0), "The script is empty")?.fix("Start a script", replace(&(0..job.text.len()), start));
    } else if job.script.body().is_empty() && job.script.lines.len() > 1 {
        out.add(Warning, &(0..0), "The script has no command, so the job ends at once")?
            .hint("Put the command that runs your program below the `#SBATCH` lines");
    }
    None
}
