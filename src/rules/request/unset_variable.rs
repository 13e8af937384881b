//! Many of Slurm's variables exist only if the matching option is given: `SLURM_CPUS_PER_TASK` needs
//! `--cpus-per-task`. Others are misspelt, run into the text after them, or belong to another scheduler. An unset
//! variable is silently empty.

use crate::rules::prelude::*;

/// Each name costs a pass over the script, so only so many are looked at.
const MAX_NAMES: usize = 40;
/// Variables that need an option, each with the options that set it.
const CONDITIONAL: &[(&str, &[Flag])] = &[
    ("CPUS_PER_TASK", &[Flag::CpusPerTask, Flag::TresPerTask]),
    ("NTASKS NPROCS", &[Flag::Ntasks, Flag::NtasksPerNode, Flag::NtasksPerGpu, Flag::GpusPerTask]),
    ("NTASKS_PER_NODE", &[Flag::NtasksPerNode]),
    ("ARRAY_TASK_ID ARRAY_JOB_ID ARRAY_TASK_COUNT ARRAY_TASK_MIN ARRAY_TASK_MAX", &[Flag::Array]),
    ("GPUS", &[Flag::Gpus]),
    ("GPUS_PER_NODE", &[Flag::GpusPerNode]),
    ("GPUS_PER_TASK", &[Flag::GpusPerTask]),
    ("GPUS_ON_NODE JOB_GPUS", &[Flag::Gres, Flag::Gpus, Flag::GpusPerNode, Flag::GpusPerTask, Flag::Exclusive]),
    ("CPUS_PER_GPU", &[Flag::CpusPerGpu]),
    ("MEM_PER_NODE", &[Flag::Mem]),
    ("MEM_PER_CPU", &[Flag::MemPerCpu]),
    ("MEM_PER_GPU", &[Flag::MemPerGpu]),
];
/// Other variables of Slurm's and of common site plugins.
const OTHERS: &str = "JOB_ID JOBID JOB_NAME JOB_NODELIST NODELIST JOB_NUM_NODES NNODES SUBMIT_DIR SUBMIT_HOST \
    CPUS_ON_NODE JOB_CPUS_PER_NODE TASKS_PER_NODE PROCID LOCALID NODEID JOB_PARTITION JOB_ACCOUNT JOB_QOS JOB_USER JOB_UID JOB_GID \
    CLUSTER_NAME RESTART_COUNT TASK_PID STEP_ID STEPID STEP_GPUS STEP_NODELIST TMPDIR RAM_TMPDIR ARRAY_TASK_STEP \
    NTASKS_PER_CORE NTASKS_PER_GPU NTASKS_PER_SOCKET GPUS_PER_SOCKET TRES_PER_TASK JOB_END_TIME JOB_START_TIME GTIDS";
/// Names from other schedulers, and guesses, each with Slurm's own.
const FOREIGN: &str = "PBS_O_WORKDIR=SUBMIT_DIR PBS_JOBID=JOB_ID PBS_JOBNAME=JOB_NAME PBS_ARRAYID=ARRAY_TASK_ID \
    PBS_ARRAY_INDEX=ARRAY_TASK_ID PBS_NP=NTASKS PBS_NODEFILE= SGE_TASK_ID=ARRAY_TASK_ID NSLOTS=CPUS_ON_NODE \
    LSB_JOBID=JOB_ID LSB_JOBINDEX=ARRAY_TASK_ID SLURM_TASK_ID=ARRAY_TASK_ID SLURM_ARRAY_ID=ARRAY_TASK_ID \
    SLURM_ARRAYID=ARRAY_TASK_ID SLURM_ARRAY_INDEX=ARRAY_TASK_ID SLURM_CPUS=CPUS_ON_NODE SLURM_NCPUS=CPUS_ON_NODE \
    SLURM_CPUS_PER_NODE=CPUS_ON_NODE SLURM_NODES=NNODES SLURM_WORKDIR=SUBMIT_DIR";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let mut seen: Vec<&str> = Vec::new();
    let strict = job.calls.iter().any(Call::forbids_unset);
    let only_shown = |at: usize| {
        let after = job.calls.partition_point(|call| call.span().end <= at);
        let call = job.calls[after..].iter().take(8).find(|call| call.span().start <= at);
        !strict && call.is_some_and(|call| listed("echo printf [ [[ test", call.name) && !call.command.substituted)
    };
    let guarded =
        |name: &str| job.shell.variables.iter().any(|it| it.name == name && (it.guarded || is_tested(job, &it.span)));
    for variable in job.shell.variables.iter().filter(|it| !it.guarded && !job.assigns(&it.name)) {
        let (name, short) = (variable.name.as_str(), variable.name.strip_prefix("SLURM_").unwrap_or(""));
        let foreign = FOREIGN.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        if short.is_empty() && foreign.is_none() || seen.contains(&name) || only_shown(variable.span.start) {
            continue;
        }
        seen.push(name);
        if seen.len() > MAX_NAMES {
            break;
        } else if guarded(name) {
            continue;
        }
        let rename = |to: &str| {
            let uses = job.shell.variables.iter().filter(|it| it.name == name);
            let named = |span: &Span| span.start + job.source(span).find(name).unwrap_or(0);
            uses.map(|it| Edit::replace(named(&it.span)..named(&it.span) + name.len(), format!("SLURM_{to}"))).collect()
        };
        if let Some((_, flags)) = CONDITIONAL.iter().find(|(names, _)| listed(names, short)) {
            let by_default = short.starts_with("MEM_PER") && job.options.memory().is_none();
            // A comment that names the option says that it is given on the command line.
            if by_default || flags.iter().any(|&flag| job.has(flag)) || is_given_outside(job, flags[0]) {
                continue;
            }
            let finding = out.add(
                Warning,
                &variable.span,
                &format!("`${name}` is empty: Slurm sets it only with `{}`", flags[0]),
            )?;
            match flags[0] {
                Flag::CpusPerTask => finding.fix("Add `--cpus-per-task=1`", job.set(Flag::CpusPerTask, "1")),
                Flag::Ntasks => finding.fix("State the tasks", job.set_counts(&[(Flag::Ntasks, job.tasks)])),
                Flag::NtasksPerNode => {
                    finding.change("State the tasks on each node", job.set_counts(&[(flags[0], job.node_tasks)]))
                }
                Flag::Array => finding.change("Make it an array of 10", job.set(Flag::Array, "1-10")),
                Flag::Gpus | Flag::GpusPerNode if job.wants_gpus => {
                    finding.fix("Use `$SLURM_GPUS_ON_NODE`", rename("GPUS_ON_NODE"))
                }
                _ => finding,
            };
        } else if !listed(OTHERS, short) {
            let known = CONDITIONAL.iter().map(|entry| entry.0).chain([OTHERS]).flat_map(|names| names.split(' '));
            let runs_on = |known: &&str| {
                short
                    .strip_prefix(known)
                    .is_some_and(|rest| rest.starts_with('_') && !rest.contains(|c: char| c.is_ascii_uppercase()))
            };
            if let Some(own) = known.clone().find(runs_on).filter(|_| variable.span.len() == name.len() + 1) {
                out.add(
                    Warning,
                    &variable.span,
                    &format!("`${name}` is empty: the `_` and what follows count as part of the name"),
                )?
                .fix(
                    "Put the name in braces",
                    replace(&variable.span, &format!("${{SLURM_{own}}}{}", &short[own.len()..])),
                );
                continue;
            }
            let near = || closest(short, known).filter(|near| strsim::osa_distance(short, near) <= 2);
            let Some(meant) = foreign.or_else(near) else { continue };
            let finding =
                out.add(Warning, &variable.span, &format!("`${name}` is empty: Slurm has no such variable"))?;
            if !meant.is_empty() {
                finding.fix(&format!("Use `$SLURM_{meant}`"), rename(meant));
            }
        }
    }
    None
}

fn is_tested(job: &Facts, variable: &Span) -> bool {
    let before = job.text[..variable.start].trim_end_matches(['"', ' ']);
    before.ends_with("-z") || before.ends_with("-n") && before[..before.len() - 2].ends_with("[ ")
}

fn is_given_outside(job: &Facts, flag: Flag) -> bool {
    let spellings = [flag.to_string(), format!("sbatch -{}", flag.short().unwrap_or('?'))];
    let comments =
        job.script.lines.iter().filter(|line| line.kind == LineKind::Comment).map(|line| job.source(&line.span));
    comments.filter(|text| !text.contains("SBATCH")).any(|text| spellings.iter().any(|it| text.contains(it.as_str())))
}
