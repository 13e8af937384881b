//! A directive is `#SBATCH`, in capitals, at the very start of a line. Anything near that is a comment to sbatch, which
//! says nothing. `##SBATCH` is the usual way to switch a line off, and is never reported; nor is a comment that shows
//! how to submit the script, or one whose option is set elsewhere.

use crate::rules::prelude::*;

use crate::script::Script;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let given: Vec<Flag> = job.options.flags().collect();
    for line in job.script.lines.iter().take_while(|line| line.span.start <= job.script.body_start) {
        let text = job.source(&line.span);
        if text.trim_ascii_start().starts_with("--") {
            let indent = line.span.start..job.span_of(text.trim_ascii_start()).start;
            out.add(Warning, &line.span, "sbatch ignores this line, and the shell takes it for a command")?
                .hint("A directive cannot be continued: each line needs its own `#SBATCH`")
                .change("Make it a directive", replace(&indent, "#SBATCH "));
        }
        let second = text.get(1..).and_then(|rest| rest.find("#SBATCH -")).filter(|_| line.kind == LineKind::Directive);
        let (before, rest) = text.split_at(second.map_or(0, |at| at + 1));
        let Some((mark, options)) = rest.find(" -").map(|at| rest.split_at(at)) else { continue };
        let name = mark.trim_matches(['#', '!', '$', ':', ' ', '\t']);
        let near = closest(name, ["SBATCH"]).is_some() && name.len() > 4 || name == "SRUN";
        let off = mark.matches('#').count() > 1 || before.get(1..).is_some_and(|before| before.contains('#'));
        let command = line.kind == LineKind::Command;
        if !near
            || off
            || line.kind == LineKind::Directive && second.is_none()
            || command && name.to_ascii_uppercase() != name
        {
            continue;
        }
        let meant = Script::parse(&format!("#!\n#SBATCH{options}"), job.cluster.config.version);
        let is_usage = !meant.faults.is_empty() && name != "SBATCH";
        if is_usage || !command && meant.directives.iter().all(|it| given.contains(&it.flag)) {
            continue;
        }
        let (span, gap) = (job.span_of(mark), if before.is_empty() { "" } else { "\n" });
        out.add(Warning, &span, &format!("sbatch ignores `{}`", job.excerpt(&job.span_of(options.trim_ascii()))))?
            .hint("A directive starts its line with exactly `#SBATCH`")
            .change("Make it a directive", replace(&span, &format!("{gap}#SBATCH")))
            .fix("Mark it as switched off", replace(&span, "##SBATCH"));
    }
    None
}
