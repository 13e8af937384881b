//! The script runs once, where `SLURM_PROCID`, `SLURM_NODEID` and `SLURM_LOCALID` are all 0. Written on the `srun`
//! line, they are filled in before the tasks start, so every task takes itself for the first.

use crate::rules::prelude::*;

use crate::script::quote;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if job.tasks < 2 && job.nodes < 2
        || job.steps().any(|step| step.text.contains("$0"))
        || !job.mentions("srun mpirun")
    {
        return None;
    }
    let is_rank = |name: &str| listed("SLURM_PROCID SLURM_NODEID SLURM_LOCALID", name);
    for call in job.calls.iter().filter(|call| {
        !call.command.in_function && !listed("echo printf [ [[", call.name) || call.launcher != Launcher::None
    }) {
        let Some(variable) = job.shell.variables_in(call.span()).iter().find(|it| is_rank(&it.name)) else { continue };
        let finding =
            out.add(Warning, &variable.span, &format!("`${}` is filled in once, as 0, for every task", variable.name))?;
        finding.hint("Let each task fill it in: `srun bash -c '…'`, in single quotes");
        if call.launcher == Launcher::None || call.text.is_empty() {
            continue;
        }
        let program = job.span_of(call.text);
        let used = job.shell.variables_in(&program);
        let edits = if listed("bash sh", call.name) && call.has("-c -lc") {
            used.iter().filter(|it| is_rank(&it.name)).map(|it| Edit::insert(it.span.start, "\\")).collect()
        } else {
            let mut edits = replace(&program, &format!("bash -c {}", quote::shell(call.text)));
            let own: Vec<&str> = used.iter().map(|it| it.name.as_str()).filter(|name| job.assigns(name)).collect();
            if !own.is_empty() {
                edits.extend(job.run_before(call.span().start, &format!("export {}", own.join(" "))));
            }
            edits
        };
        finding.fix("Fill it in inside each task", edits);
    }
    None
}
