//! Slurm sets `CUDA_VISIBLE_DEVICES` to the job's own GPUs. Overwriting it hides them or, where the cluster does not
//! fence GPUs off, takes those of another job. Choosing among them for a single command is fine.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for assignment in job.assignments.iter().filter(|it| it.name == "CUDA_VISIBLE_DEVICES" && !it.word.dynamic) {
        let indexes = || assignment.value.split(',').filter_map(digits);
        let beyond =
            indexes().any(|index| index >= job.node_gpus.into()) && (job.context.run.is_some() || !job.wants_gpus);
        let choosing = assignment.is_prefix() || job.resolved("$CUDA_VISIBLE_DEVICES").starts_with('$');
        let all_of_them = indexes().count() == job.node_gpus as usize;
        if !beyond && (choosing || job.node_gpus == 0 || all_of_them && job.exclusive) {
            continue;
        }
        let message = match job.node_gpus {
            0 => "This picks a GPU, but the job asks for none".into(),
            gpus if beyond => {
                format!("The job has {}, counted from 0, so this names one that it lacks", count(gpus, "GPU"))
            }
            _ => "This overwrites the GPUs that Slurm chose for the job".into(),
        };
        let (command, alone) =
            (assignment.command, assignment.command.words.len() + assignment.command.assignments.len() <= 2);
        let edits = replace(if alone && !assignment.is_prefix() { &command.span } else { &assignment.word.span }, "");
        out.add(Warning, &assignment.word.span, &message)?.fix("Leave it to Slurm", edits);
    }
    None
}
