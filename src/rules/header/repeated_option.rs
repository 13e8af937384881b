//! When an option is given twice, the last one wins and nothing is merged. `--mail-type` is the exception: it adds up.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let mut last: Vec<&Directive> = Vec::new();
    for earlier in job.script.directives.iter().rev().filter(|it| !matches!(it.flag, Flag::MailType | Flag::Verbose)) {
        let same = |flag| if flag == Flag::NoRequeue { Flag::Requeue } else { flag };
        let Some(&later) = last.iter().find(|later| same(later.flag) == same(earlier.flag)) else {
            last.push(earlier);
            continue;
        };
        let differs = earlier.value != later.value || earlier.flag != later.flag;
        let line = job.script.line_at(later.span.start) + 1;
        let message = format!("This has no effect: `{}` on line {line} replaces it", job.excerpt(&later.span));
        let finding = out.add(warning_if(differs), &earlier.span, &message)?;
        let remove = |directive| job.script.remove_directive(directive);
        let joint = match earlier.flag {
            Flag::Comment => ";",
            Flag::Constraint => "&",
            Flag::Partition | Flag::Exclude | Flag::Nodelist | Flag::Dependency | Flag::Licenses | Flag::Export => ",",
            _ => "",
        };
        if let (Some(first), Some(second), true) = (&earlier.value, &later.value, differs && !joint.is_empty()) {
            let mut edits = job.set(later.flag, &format!("{first}{joint}{second}"));
            edits.push(remove(earlier));
            finding.change("Join the two", edits);
        }
        finding.fix("Remove this one", vec![remove(earlier)]);
        if differs {
            finding.change("Keep this one", vec![remove(later)]);
        }
    }
    None
}
