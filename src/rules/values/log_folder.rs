//! Slurm opens the log before the script's first line runs, so a `mkdir` in the script comes too late. Before Slurm
//! 23.02 a missing folder fails the job with no message at all. A log needs a file name, not just a folder.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let old = job.cluster.config.version < Version(23, 2);
    for (directive, name) in LOG_FLAGS.iter().filter_map(|&flag| job.given(flag)) {
        let Some((folder, file)) = name.rsplit_once('/').filter(|_| !name.starts_with("/dev/")) else { continue };
        let names_folder = |call: &Call| call.words.iter().any(|it| it.text.trim_end_matches('/') == folder);
        let made = job.calls.iter().any(|call| call.name == "mkdir" && names_folder(call));
        if file.is_empty() {
            out.add(Warning, &directive.span, "This names a folder, but Slurm needs a file to write to")?.fix(
                "Add a file name",
                job.set(directive.flag, &format!("{name}%x-%j.{}", &directive.flag.long()[..3])),
            );
        } else if job.options.text(Flag::Chdir).is_some_and(|start| !start.starts_with(['/', '.']) && start == folder) {
            out.add(
                Warning,
                &directive.span,
                &format!("This path counts from `--chdir`, so the log goes to `{folder}/{folder}`"),
            )?
            .fix("Leave the folder out", job.set(directive.flag, file));
        } else if listed("/tmp /dev/shm", folder) {
            out.add(Note, &directive.span, "This log stays on the node's own disk, where you cannot read it")?;
        } else if made || old && folder != "." {
            out.add(
                warning_if(made && old),
                &directive.span,
                &format!("Make the folder `{folder}` before you submit"),
            )?
            .hint(
                "The log is opened before the script runs. Before Slurm 23.02, a missing folder fails the job silently",
            );
            break;
        }
    }
    None
}
