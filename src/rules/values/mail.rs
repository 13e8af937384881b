//! An address alone sends no mail: `--mail-type` says when. `ARRAY_TASKS` sends mail for every task of an array.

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
            out.add(warning_if(tasks > 50), &job.place(&[Flag::MailType]), &format!("This sends mail for each of {}", count(tasks, "task")))?
                .change("Mail once for the whole array", job.set(Flag::MailType, "END,FAIL"));
        }
        _ => {}
    }
    None
}
