//! A variable reaches a program only if it is exported. That goes for settings such as `OMP_NUM_THREADS`, and for the
//! script's own variables inside `srun bash -c '…'`.

use crate::rules::prelude::*;

use crate::rules::facts::variable_name;

const SETTINGS: &str = "MASTER_ADDR MASTER_PORT OMP_PLACES OMP_PROC_BIND OMP_STACKSIZE NCCL_DEBUG SRUN_CPUS_PER_TASK";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if job.calls.iter().any(|call| call.name == "set" && (call.argument(1).contains('a') || call.has("allexport"))) {
        return None;
    }
    let inner = job.calls.iter().filter(|call| listed("bash sh", call.name) && call.has("-c -lc"));
    let quoted = inner.filter_map(|call| call.words.last().filter(|word| !word.dynamic)).take(20);
    let quoted: Vec<&str> = quoted.map(|word| word.text.as_str()).collect();
    for assignment in job.assignments.iter().filter(|it| it.command.words.is_empty()).take(100) {
        let name = assignment.name;
        let uses = |text: &&str| {
            text.contains(&format!("${name} ")) || text.split('"').any(|part| variable_name(part) == Some(name))
        };
        let setting = (assignment.sets_threads() || listed(SETTINGS, name))
            && !job.shell.variables.iter().any(|it| it.name == name);
        let needed = setting || quoted.iter().any(|text| uses(text) && !text.contains(&format!("{name}=")));
        let exports = |call: &Call| {
            (listed("export declare", call.name)
                && call.words.iter().any(|word| word.text.split('=').next() == Some(name)))
                || call.options.contains(name)
        };
        if needed && !job.calls.iter().any(exports) {
            out.add(
                Warning,
                &assignment.word.span,
                &format!("`{name}` is not exported, so the program never sees it"),
            )?
            .fix("Export it", insert(assignment.command.span.start, "export "));
        }
    }
    None
}
