//! Saving before the time limit takes three things. `--signal` needs `B:` to reach the script rather than its steps.
//! The script needs a `trap`, or the signal ends it. And the program must run in the background with a `wait`, since
//! bash runs no trap while a command is in the foreground.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (directive, value) = job.given(Flag::Signal).filter(|_| !job.calls.is_empty())?;
    let (prefix, signal) = value.split('@').next()?.rsplit_once(':').unwrap_or(("", value.split('@').next()?));
    let name = signal.trim_start_matches("SIG");
    let named = |call: &&Call| {
        call.name == "trap" && (digits(name).is_some() || call.text.contains(name) || call.has("10 12 15"))
    };
    let last = job.work().filter(|call| !call.command.in_function).last()?;
    match (job.calls.iter().find(named), prefix.contains('B')) {
        (Some(_), false) => {
            out.add(
                Warning,
                &directive.span,
                "Without `B:`, the signal goes to the steps and the script's `trap` never runs",
            )?
            .fix(
                "Send it to the script",
                job.set(Flag::Signal, &if prefix.is_empty() { format!("B:{value}") } else { format!("B{value}") }),
            );
        }
        (Some(_), true) if !job.calls.iter().any(|call| call.command.background) => {
            let finding = out.add(Warning, last.span(), "The `trap` cannot run until this command has ended")?;
            if job.text[last.span().end..].starts_with('\n') {
                finding.fix("Run it in the background and wait", insert(last.span().end, " &\nwait \"$!\""));
            }
        }
        (None, true)
            if name.starts_with("USR")
                && !job.calls.iter().any(|call| listed("exec source .", call.command.name())) =>
        {
            out.add(Warning, &directive.span, "The script has no `trap` for this signal, so the signal ends the job")?;
        }
        (None, false) if job.steps().next().is_none() && !job.mentions("srun mpirun") => {
            out.add(Warning, &directive.span, "This signal goes only to programs that `srun` starts")?
                .fix("Start the program with `srun`", insert(last.span().start, "srun "));
        }
        _ => {}
    }
    None
}
