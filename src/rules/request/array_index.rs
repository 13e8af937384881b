//! Every task of an array runs the same script, and only `SLURM_ARRAY_TASK_ID` tells them apart. `sed` and `awk` count
//! lines from 1, while bash counts the items of a list from 0.

use crate::rules::prelude::*;

const INDEX: &str = "SLURM_ARRAY_TASK_ID";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (array, span) = (job.array().filter(|_| job.work().next().is_some())?, job.place(&[Flag::Array]));
    let uses = || job.shell.variables.iter().filter(|it| it.name == INDEX);
    if !job.says(INDEX) && array.throttle != Some(1) && !out.has("unset-variable") {
        let may_read_it = job.work().any(|call| call.is_script() || call.name == "wandb");
        let mistaken = job.work().any(|call| call.text.contains("SLURM_ARRAY_JOB_ID"));
        out.add(
            warning_if(!may_read_it || mistaken),
            &span,
            &format!("All {} tasks run the same commands", array.tasks),
        )?
        .hint("Use `$SLURM_ARRAY_TASK_ID` to give each its own work, unless the program reads it itself");
    }
    let shifted = |by: i64| {
        let whole =
            job.options.text(Flag::Array).filter(|_| array.tasks == array.last - array.first + 1).unwrap_or("?");
        let range = format!(
            "{}-{}{}",
            i64::from(array.first) + by,
            i64::from(array.last) + by,
            &whole[whole.find('%').unwrap_or(whole.len())..]
        );
        if whole == "?" { Vec::new() } else { job.set(Flag::Array, &range) }
    };
    let follows = |end: usize, text| job.text[end..].trim_start_matches('"').starts_with(text);
    let as_line = |it: &&crate::script::shell::Variable| {
        follows(it.span.end, "p") || follows(it.span.end, "q;") || job.text[..it.span.start].ends_with("NR==")
    };
    if let Some(variable) = uses().find(as_line).filter(|_| array.first == 0 && !job.assigns(INDEX)) {
        out.add(Warning, &variable.span, "Lines count from 1, so task 0 gets no line and the last line may be missed")?
            .change("Count from 1", shifted(1));
    }
    let variable = uses()
        .find(|it| job.text[..it.span.start].ends_with('[') && follows(it.span.end, "]"))
        .filter(|_| array.first == 1)?;
    out.add(Note, &variable.span, "Bash lists count from 0, so no task gets the first item")?
        .change("Count from 0", shifted(-1));
    None
}
