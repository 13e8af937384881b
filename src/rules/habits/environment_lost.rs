//! `module load`, `cd`, `source` and the like change only the shell that runs them. Under `srun`, in a pipe, or as a
//! program of its own, the change is gone by the next line. `module purge` undoes every load before it.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let mut loaded: Option<&Call> = None;
    for call in &job.calls {
        let loads = listed("module ml", call.name) && listed("load add", call.argument(1));
        let sets_up = loads
            || listed("cd export source . ulimit", call.name)
            || call.name == "conda" && call.argument(1) == "activate";
        let script = if listed("bash sh", call.name) { call.words.get(1) } else { call.words.first() };
        let (span, start) = (call.span(), call.words.first().map_or(0, |word| word.span.start));
        if sets_up && call.launcher != Launcher::None {
            out.add(Warning, span, &format!("`{}` belongs to the shell, so a launcher cannot run it", call.name))?
                .fix("Run it directly", replace(&(span.start..start), ""));
        } else if let Some(script) = script.filter(|word| word.text.ends_with("bin/activate")) {
            out.add(Warning, span, "Run like this, the environment is left again at once")?
                .fix("Use `source`", replace(&(span.start..script.span.start), "source "));
        } else if call.launcher != Launcher::None && call.words.first().is_some_and(|word| word.assignment().is_some())
        {
            out.add(Warning, span, "The launcher takes this assignment for the program's name")?
                .fix("Put `env` before it", insert(start, "env "));
        } else if let Some(script) =
            script.filter(|it| listed("env.sh setenv.sh setup_env.sh modules.sh load_modules.sh", it.file_name()))
        {
            out.add(Note, span, "What this sets up is gone when it ends")?
                .fix("Use `source`", replace(&(span.start..script.span.start), "source "));
        } else if loads && call.command.piped {
            out.add(Warning, span, "In a pipe, the module is loaded in a shell that ends at once")?;
        } else if let Some(first) = loaded.filter(|_| call.name == "module" && call.argument(1) == "purge") {
            let idle = |other: &Call| !other.works || other.span().start > span.start;
            if !call.command.conditional && job.calls.iter().all(idle) && job.work().next().is_some() {
                let mut edits = job.run_before(first.span().start, "module purge");
                edits.extend(replace(span, ""));
                out.add(Warning, span, "This unloads the modules that were just loaded")?.fix("Purge first", edits);
            }
            return None;
        }
        let base = call.words.get(2).is_some_and(|word| word.text.contains("Env") || word.text.contains("slurm"));
        loaded = loaded.or(Some(call).filter(|_| loads && !base));
    }
    None
}
