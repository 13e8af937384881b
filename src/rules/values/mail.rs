//! An address alone sends no mail: `--mail-type` says when. `ARRAY_TASKS` sends mail for every task of an array.
//! Beside a kind that it knows, sbatch silently skips one that it does not.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let kinds = job.options.text(Flag::MailType).map(str::to_ascii_uppercase);
    match kinds {
        None if job.script.directive(Flag::MailType).is_none() => {
            out.add(Note, &job.given(Flag::MailUser)?.0.span, "No mail is sent without `--mail-type`")?
                .change("Mail me when it ends or fails", job.set(Flag::MailType, "END,FAIL"));
        }
        Some(kinds) if kinds.contains("ARRAY_TASKS") => {
            let tasks = job.array()?.tasks;
            out.add(
                warning_if(tasks > 50),
                &job.place(&[Flag::MailType]),
                &format!("This sends mail for each of {}", count(tasks, "task")),
            )?
            .change("Mail once for the whole array", job.set(Flag::MailType, "END,FAIL"));
        }
        Some(kinds) => {
            let known = "NONE BEGIN END FAIL REQUEUE ALL INVALID_DEPEND STAGE_OUT";
            let wrong = kinds
                .split(',')
                .find(|kind| !kind.is_empty() && !listed(known, kind) && !kind.starts_with("TIME_LIMIT"))?;
            let meant = closest(wrong, known.split(' ')).unwrap_or(if wrong == "START" { "BEGIN" } else { "END" });
            out.add(
                Warning,
                &job.place(&[Flag::MailType]),
                &format!("Slurm does not know `{wrong}`, and sends no mail for it"),
            )?
            .fix(&format!("Write `{meant}`"), job.set(Flag::MailType, &kinds.replace(wrong, meant)));
        }
        None => {}
    }
    None
}
