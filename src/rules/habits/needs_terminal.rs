//! A batch job has no keyboard or screen. A command that asks a question, opens a shell or an editor, or detaches
//! itself fails, does nothing or hangs until the time limit.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if crate::guide::is_interactive(job.script, job.cluster) {
        return None;
    }
    let mut fed = false;
    for call in &job.calls {
        let has_input = std::mem::replace(&mut fed, call.command.piped)
            || call.command.redirects.iter().any(|it| it.0.starts_with('<'));
        let installs = listed("conda mamba", call.name) && listed("install create update", call.argument(1));
        let asks = match call.name {
            _ if call.option("--pty").is_some() => true,
            _ if has_input || job.has(Flag::Input) => false,
            "salloc" | "vi" | "vim" | "nano" | "emacs" | "htop" | "tmux" | "screen" => !call.has("--batch -es"),
            "apptainer" | "singularity" => call.argument(1) == "shell",
            "bash" | "python" | "python3" | "R" | "julia" => call.words.len() == 1,
            "matlab" => !call.has("-batch -r"),
            "read" => call.has("-p -rp"),
            "sudo" => call.has("apt apt-get yum dnf pip make"),
            _ => installs && !call.has("-y --yes -qy -yq") && !job.assigns("CONDA_ALWAYS_YES"),
        };
        if asks {
            let finding =
                out.add(Warning, call.span(), "This needs someone at a terminal, and a batch job has none")?;
            if installs {
                finding.fix("Answer yes", insert(call.words[1].span.end, " --yes"));
            } else {
                finding.hint("Give the program its input on the command line or in a file, or use an interactive job");
            }
        }
    }
    None
}
