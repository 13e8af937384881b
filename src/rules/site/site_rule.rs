//! A rule of the site, from its profile: an option that it requires or refuses, a warning, or advice.

use crate::rules::prelude::*;

use crate::cluster::policy::Level;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for notice in &job.context.submission.notices {
        let severity = match notice.level {
            Level::Refusal => Error,
            Level::Warning => Warning,
            Level::Note => Note,
        };
        let finding = out.add(severity, &job.place(notice.flag.as_slice()), notice.message.trim_end_matches('.'))?;
        if notice.assumed {
            finding.hint("The profile assumes this rule; the site does not state it");
        }
        let (mut steps, mut edits) = (Vec::new(), Vec::new());
        for setting in &notice.fix {
            let (flag, value) = (setting.flag, setting.value.as_deref());
            let (step, change) = match value {
                None => (format!("remove `{flag}`"), job.script.remove(flag)),
                Some("") => (format!("write `{flag}`"), job.script.set(flag, None)),
                Some(value) => (format!("write `{flag}={value}`"), job.set(flag, value)),
            };
            steps.extend((!change.is_empty()).then_some(step));
            edits.extend(change);
        }
        let mut label = steps.join(" and ");
        label.get_mut(..1).map(str::make_ascii_uppercase);
        finding.change(&label, edits);
    }
    None
}
