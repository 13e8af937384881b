//! A requeued job keeps its id, so it opens the same log again and, by default, empties it.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if (job.has(Flag::Requeue) || job.mentions("scontrol") && job.says("scontrol requeue")) && !job.has(Flag::OpenMode)
    {
        out.add(Note, &job.place(&[Flag::Requeue, Flag::Comment]), "When the job is requeued, its log is emptied")?
            .fix("Append to the log", job.set(Flag::OpenMode, "append"));
    }
    None
}
