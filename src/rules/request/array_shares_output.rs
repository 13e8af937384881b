//! When the tasks of an array all redirect their output to one fixed file, each overwrites the others.

use crate::rules::prelude::*;

use crate::rules::log_name::with_suffix;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    job.array().filter(|array| array.throttle != Some(1))?;
    let moves = |call: &&Call| {
        listed("cd pushd", call.name)
            && call.argument(1).contains('$')
            && !call.argument(1).contains("SLURM_SUBMIT_DIR")
    };
    for call in job.calls.iter().take_while(|call| !moves(call)).filter(|call| call.works && !call.command.conditional)
    {
        let target = call.command.redirects.iter().find(|(operator, _)| listed("> &> 1>", operator)).map(|it| &it.1);
        let named = || {
            call.words
                .windows(2)
                .find(|pair| listed("-o --out --output", &pair[0].text) && pair[1].text.contains('.'))
                .map(|pair| &pair[1])
        };
        if let Some(file) = target
            .or_else(named)
            .filter(|it| !it.dynamic && !it.text.starts_with("/dev/") && !it.text.ends_with(['/', '.']))
        {
            let mended = with_suffix(job.source(&file.span), "-${SLURM_ARRAY_TASK_ID}");
            out.add(Warning, &file.span, "Every task of the array overwrites this one file")?
                .fix("Give each task its own", replace(&file.span, &mended));
        }
    }
    None
}
