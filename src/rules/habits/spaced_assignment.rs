//! The shell allows no space around the `=` of an assignment. `N = 4` runs a command called `N`.

use crate::rules::prelude::*;

use crate::script::shell::name_length;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for call in &job.calls {
        let words = if call.name == "export" { call.command.arguments() } else { &call.command.words };
        let [name, sign, rest @ ..] = words else { continue };
        let plain = name_length(&name.text) == name.text.len() && (call.works || call.name == "export");
        let gap = match rest.first() {
            _ if call.name == "export" && name.text.ends_with('=') && sign.assignment().is_none() => {
                name.span.end..sign.span.start
            }
            Some(value) if plain && job.source(&sign.span) == "=" => name.span.end..value.span.start,
            _ if plain && job.source(&sign.span).starts_with('=') && sign.text.len() > 1 => {
                name.span.end..sign.span.start + 1
            }
            _ => continue,
        };
        let sign = if name.text.ends_with('=') { "" } else { "=" };
        out.add(Warning, &(name.span.start..gap.end), "With a space beside the `=`, the variable is not set")?
            .fix("Remove the spaces", replace(&gap, sign));
    }
    None
}
