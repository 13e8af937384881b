//! Setting `PATH` without `$PATH` in it hides every other command, `srun` included.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for assignment in job.assignments.iter().filter(|it| it.name == "PATH" && !it.is_prefix()) {
        let (value, span) = (assignment.value, &assignment.word.span);
        if !value.contains("PATH")
            && !value.split(':').any(|folder| listed("/usr/bin /bin", folder))
            && !assignment.word.text.starts_with("PATH+")
        {
            out.add(Warning, span, "This replaces `PATH`, so other commands are no longer found")?
                .fix("Keep the old `PATH` too", insert(span.end, ":$PATH"));
        }
    }
    None
}
