//! A rule of the site, from its profile: an option that it requires or refuses, a warning, or advice.

use crate::rules::prelude::*;

use crate::cluster::policy::Level;
use crate::script::Memory;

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
            let (flag, own) = (setting.flag, already_asked(job, setting.flag));
            let (step, change) = match setting.value.as_deref().map(|usual| own.as_deref().unwrap_or(usual)) {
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

/// The value for an option that the script lacks, where it asks for the same thing in other words.
fn already_asked(job: &Facts, flag: Flag) -> Option<String> {
    // GPUs can bring CPUs of their own.
    let cpus = if job.wants_gpus { job.node_cpus } else { job.node_tasks.saturating_mul(job.cpus_per_task) };
    let per_cpu = |on_node: Mib| Some(Mib(on_node.0.div_ceil(cpus.max(1).into()))).filter(|it| it.0 > 0);
    match (flag, job.options.memory()) {
        _ if job.has(flag) => None,
        (Flag::Ntasks, _) => Some(job.tasks.to_string()),
        (Flag::MemPerCpu, Some(Memory::PerNode(all))) => per_cpu(all).map(Mib::to_slurm),
        (Flag::MemPerCpu, Some(Memory::PerGpu(each))) => per_cpu(each.times(job.node_gpus)).map(Mib::to_slurm),
        _ => None,
    }
}
