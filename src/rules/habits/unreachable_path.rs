//! A path that leads nowhere on the cluster: one from a Windows or Mac computer, or a `~` inside quotes, which the
//! shell does not expand.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for call in job.calls.iter().filter(|call| !listed("echo printf ssh scp rsync sed grep awk [ [[ bash", call.name)) {
        for word in call.command.assignments.iter().chain(call.words) {
            let source = job.source(&word.span);
            let path = source.split_once('=').map_or(source, |(_, value)| value);
            let bare = path.trim_start_matches(['"', '\'']);
            let drive = bare.starts_with(|c: char| c.is_ascii_uppercase())
                && (bare[1..].starts_with(":\\") || bare[1..].starts_with(":/"));
            if drive || ["/Users/", "/Volumes/", "/mnt/c/"].iter().any(|start| bare.starts_with(start)) {
                out.add(Warning, &word.span, "This path is on your own computer, which the cluster cannot see")?
                    .hint("Copy the files to the cluster, and name them there");
            } else if bare.starts_with("~/") && bare.len() + 1 == path.len() {
                let start = job.span_of(path).start;
                let mended = if path.starts_with('"') { "\"$HOME" } else { "\"$HOME\"'" };
                out.add(warning_if(!call.is_script()), &word.span, "Inside quotes, `~` is not your home folder")?
                    .fix("Write `$HOME`", replace(&(start..start + 2), mended));
            }
        }
    }
    None
}
