//! What a line of a script does, in plain words.

use super::call::{Call, Launcher, listed};
use super::facts::is_shell;
use crate::script::shell::Shell;
use crate::script::{ArraySpec, Directive, Flag, Gres, LineKind, Script};
use crate::units::words::{count, thousands};
use crate::units::{Mib, Minutes};

/// Commands, each with what it does. A name may be followed by its first argument.
const COMMANDS: &str = "\
module:purge ml:purge=Unloads all modules, so that the job starts from a known state
module ml=Makes installed software available to the job
conda:activate mamba:activate micromamba:activate=Switches to a conda environment
conda=Sets up or uses conda
source .=Runs a file in this shell, which keeps the variables that it sets
cd pushd=Changes to another folder
mkdir mktemp=Makes a folder or a file
cp rsync mv sbcast=Copies or moves files
rm rmdir=Deletes files
echo printf=Prints text to the log
date hostname pwd nvidia-smi=Prints the time, the place or the GPUs, to help you read the log
set=Sets how the shell behaves: `-e` stops at the first failure, `-u` at an unset variable
wait=Waits for the commands in the background; without it the job would end and kill them
trap=Says what to run when a signal arrives or the script ends
exit=Ends the job; any status but 0 counts as a failure
for=Repeats the commands below, up to `done`
[ [[ test case=Tests a condition
scontrol:requeue=Puts this job back in the queue
scontrol=Asks Slurm about the job
sbatch=Submits another job
sed awk=Picks or changes lines of text
kill=Sends a signal to a running program
apptainer singularity=Runs a program inside a container
torchrun=Starts a PyTorch worker for each GPU of the node";
const VARIABLES: &str = "\
OMP_NUM_THREADS=how many threads an OpenMP program starts
OMP_PLACES OMP_PROC_BIND=how threads are pinned to cores
MASTER_ADDR=the node at which the workers meet
CUDA_VISIBLE_DEVICES=the GPUs that programs see
SLURM_CPUS_PER_TASK=the CPUs of each task
SLURM_NTASKS=the number of tasks
SLURM_JOB_ID=the job's number
SLURM_ARRAY_TASK_ID=this task's index in the array
SLURM_SUBMIT_DIR=the folder in which you ran sbatch
SLURM_JOB_NODELIST=the list of the job's nodes
SLURM_JOB_NUM_NODES SLURM_NNODES=the number of nodes";

/// A sentence or two on one of [`Script::lines`]; empty for a blank line. Text between backticks is code.
pub fn explain(script: &Script, line: usize) -> String {
    let Some(whole) = script.lines.get(line) else { return String::new() };
    let (span, text) = (&whole.span, &script.text[whole.span.clone()]);
    let shell =
        if is_shell(script) && span.start >= script.body_start { Shell::read(script) } else { Shell::default() };
    let sentences: Vec<String> = match whole.kind {
        LineKind::Blank => return String::new(),
        _ if shell.in_text(span.start) => vec!["Text that the command above receives".into()],
        LineKind::Shebang => vec![format!("Names the program that runs this script: `{}`", text[2..].trim())],
        LineKind::Comment if text.contains("SBATCH") => {
            vec!["A comment to sbatch: a directive starts with exactly `#SBATCH`".into()]
        }
        LineKind::Comment => vec!["A comment, for people only".into()],
        LineKind::LateDirective => vec!["Ignored: sbatch reads no directive after the first command".into()],
        LineKind::Directive => {
            let here = script.directives.iter().filter(|it| it.span.start <= span.end && span.start < it.span.end);
            here.take(8).map(|directive| option(script, directive)).collect()
        }
        LineKind::Command if !is_shell(script) => {
            vec!["Part of the program, which the first line's interpreter runs".into()]
        }
        LineKind::Command => {
            let here = shell
                .commands
                .iter()
                .filter(|it| !it.substituted && it.span.start <= span.end && span.start < it.span.end);
            let mut sentences: Vec<String> = here.take(3).map(|it| command(&Call::new(it, &script.text))).collect();
            let known = |name: &str| Some(format!("`${name}` is {}", look_up(VARIABLES, name)?));
            sentences.extend(shell.variables_in(span).iter().filter_map(|it| known(&it.name)).take(2));
            sentences.dedup();
            sentences
        }
    };
    match whole.kind {
        _ if !sentences.is_empty() => sentences.join(". ") + ".",
        LineKind::Directive => "A directive in which sbatch finds no option.".into(),
        _ => "Starts or ends a block of commands.".into(),
    }
}

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    table.lines().filter_map(|row| row.split_once('=')).find(|(names, _)| listed(names, name)).map(|row| row.1)
}

fn option(script: &Script, directive: &Directive) -> String {
    use Flag::*;
    let (flag, value) = (directive.flag, directive.value.as_deref().unwrap_or(""));
    let read = match flag {
        Mem | MemPerCpu if value == "0" => Some("all that the node has".into()),
        Mem | MemPerCpu | MemPerGpu | Tmp => Mib::from_slurm(value).map(|it| match it.0 {
            ..1024 => it.to_string(),
            mib => format!("{it} ({} MB)", thousands(mib)),
        }),
        Time | TimeMin => Minutes::from_slurm(value).map(|time| time.to_string()),
        Array => ArraySpec::parse(value).map(|it| {
            let at_once = it.throttle.map_or(String::new(), |most| format!(", {most} at a time"));
            format!("{}, from {} to {}{at_once}", count(it.tasks, "task"), it.first, it.last)
        }),
        Flag::Gres => crate::script::Gres::parse(value).filter(self::Gres::is_gpu).map(|gpus| {
            format!(
                "{} of {}",
                count(gpus.count, "GPU"),
                gpus.model.map_or("any type".into(), |model| format!("type `{model}`"))
            )
        }),
        _ => None,
    };
    let read =
        read.or((!value.is_empty()).then(|| format!("`{value}`"))).map_or(String::new(), |read| format!(": {read}"));
    let patterns = [
        ("%x", "the job's name"),
        ("%j", "its id"),
        ("%A", "the array's id"),
        ("%a", "the task's index"),
        ("%u", "your user name"),
    ];
    let used = patterns.iter().filter(|it| matches!(flag, Output | Error) && value.contains(it.0));
    let legend: String = used.map(|(pattern, meaning)| format!("; `{pattern}` is {meaning}")).collect();
    let replaced = flag != MailType && script.directive(flag) != Some(directive);
    format!("`{flag}`, {}{read}{legend}{}", flag.meaning(), if replaced { ". A later line replaces it" } else { "" })
}

fn command(call: &Call) -> String {
    let (name, command) = (call.name, call.command);
    let assigned = command.assignments.iter().chain(command.arguments()).find_map(|word| word.assignment());
    let known = look_up(COMMANDS, &format!("{name}:{}", call.argument(1))).or_else(|| look_up(COMMANDS, name));
    let sentence = match (call.launcher, assigned, known) {
        (Launcher::Srun | Launcher::Mpi, ..) => {
            let copies =
                call.tasks().map_or("once for each task".into(), |tasks| format!("as {tasks} of the job's tasks"));
            format!("Starts `{name}` {copies}, on the job's nodes")
        }
        (_, Some((variable, _)), _) if listed(" export local declare readonly", name) => {
            let meaning = look_up(VARIABLES, variable).map_or(String::new(), |meaning| format!(": {meaning}"));
            format!(
                "Sets `{variable}` for {}{meaning}",
                if name == "export" { "every program below" } else { "this script" }
            )
        }
        (.., Some(known)) => known.into(),
        _ if name.starts_with('$') && command.name() == "eval" => {
            "Runs the set-up commands that another program prints".into()
        }
        _ if name.is_empty() => "Works out a value, or redirects a block's input or output".into(),
        _ => format!("Runs `{name}` once, on the job's first node"),
    };
    if command.background { sentence + ", in the background" } else { sentence }
}
