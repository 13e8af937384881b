//! `jobsmith new`: answers the guide's questions from the command line, starting from the cluster's example.

use super::input::Target;
use crate::guide::{self, Change, Context, Kind};
use crate::report::analyze;
use crate::rules::Severity;
use crate::script::quote;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

/// The guide's fields in the order in which they are answered: id, name of the value (none for a switch), and help.
const FIELDS: &[(&str, &str, &str)] = &[
    ("account", "NAME", "Project to charge"),
    ("tasks", "N", "Processes, or MPI ranks, in all"),
    ("cpus", "N", "CPUs, or threads, for each task"),
    ("nodes", "N", "Nodes [default: an even layout on few nodes]"),
    ("mps", "", "Share GPUs between processes under NVIDIA MPS"),
    ("gpus", "N", "GPUs on each node"),
    ("gpu-type", "TYPE", "GPU type, or '' for any"),
    ("constraint", "FEATURES", "Node features, joined by & or |"),
    ("nodelist", "NODES", "Nodes to use"),
    ("exclude", "NODES", "Nodes to avoid"),
    ("exclusive", "", "Share no node with other jobs"),
    ("memory-per", "node|cpu|gpu", "What --memory counts [default: as the site prefers]"),
    ("memory", "AMOUNT", "Memory, such as 16GB"),
    ("mem", "AMOUNT", "Memory on each node"),
    ("mem-per-cpu", "AMOUNT", "Memory for each CPU"),
    ("mem-per-gpu", "AMOUNT", "Host memory for each GPU"),
    ("time", "TIME", "Time limit, such as 90min, 2d or 1:30:00"),
    ("partition", "NAME", "Partition [default: one that the job fits]"),
    ("qos", "NAME", "Quality of service"),
    ("reservation", "NAME", "Reservation to run in"),
    ("array", "INDEXES", "Copies in an array, such as 100 or 0-99%10"),
    ("array-file", "FILE", "File of which each copy gets one line"),
    ("dependency", "JOB", "Job to wait for, or a condition such as afterany:123"),
    ("requeue", "", "Return to the queue if preempted"),
    ("checkpoint", "", "Near the time limit, send SIGTERM and queue again"),
    ("modules", "NAMES", "Modules to load in place of the site's usual ones"),
    ("folder", "PATH", "Folder to run in"),
    ("conda", "NAME", "Conda environment"),
    ("venv", "PATH", "Python virtual environment"),
    ("launcher", "srun|mpirun", "MPI launcher [default: the site's]"),
    ("image", "FILE", "Container image to run in"),
    ("overlay", "FILE", "Overlay to mount on the image"),
    ("stage", "local|ram", "Work in $STAGE on the node, and copy $STAGE/results back"),
    ("stage-input", "PATH", "File or folder to copy into $STAGE"),
    ("output", "PATTERN", "Log file"),
    ("error", "PATTERN", "Log file for error messages"),
    ("name", "NAME", "Job name"),
    ("mail", "EVENTS", "When to send mail, such as END,FAIL"),
    ("mail-user", "ADDRESS", "Where to send mail"),
];

/// Slurm's own names for fields.
const ALIASES: [(&str, &str); 6] = [
    ("tasks", "ntasks"),
    ("cpus", "cpus-per-task"),
    ("gpus", "gpus-per-node"),
    ("folder", "chdir"),
    ("name", "job-name"),
    ("mail", "mail-type"),
];

#[derive(clap::Args)]
pub struct Args {
    /// The kind of program
    #[arg(value_parser = kinds())]
    kind: String,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    answers: Answers,
    /// Turn on one of the site's own options, such as preemption or ram_disk=2GB
    #[arg(long, value_name = "KEY[=VALUE]")]
    option: Vec<String>,
    /// For `steps`: one of the commands that run side by side, as shell text
    #[arg(long, value_name = "COMMAND")]
    step: Vec<String>,
    /// Leave out the comment that explains each line
    #[arg(long)]
    no_comments: bool,
    /// The command as shell text, with its variables and redirections, in place of COMMAND
    #[arg(long, value_name = "TEXT", conflicts_with = "command")]
    shell: Option<String>,
    /// The program and its arguments, each taken literally
    #[arg(last = true)]
    command: Vec<String>,
}

fn kinds() -> PossibleValuesParser {
    PossibleValuesParser::new(Kind::ALL.map(|kind| PossibleValue::new(kind.name()).help(kind.about())))
}

/// The fields that were given, with their values.
struct Answers(Vec<(String, String)>);

impl clap::Args for Answers {
    fn augment_args(command: Command) -> Command {
        command.args(FIELDS.iter().map(|&(id, value, help)| {
            let option = Arg::new(id).long(id).help(help).help_heading("The job");
            let option = option.visible_aliases(ALIASES.iter().filter(|alias| alias.0 == id).map(|alias| alias.1));
            match value {
                "" => option.action(ArgAction::Set).num_args(0).default_missing_value("yes"),
                _ => option.value_name(value),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Answers {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            FIELDS.iter().filter_map(|&(id, ..)| Some((id.into(), matches.get_one::<String>(id)?.clone()))).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|answers| *self = answers)
    }
}

impl Args {
    fn answers(&self) -> Vec<(String, String)> {
        let words: Vec<String> = self.command.iter().map(|word| quote::shell(word)).collect();
        let command = self.shell.clone().unwrap_or_else(|| words.join(" "));
        let commands: Vec<&str> =
            self.step.iter().chain([&command]).map(String::as_str).filter(|text| !text.is_empty()).collect();
        let field = if self.kind == Kind::Steps.name() || !self.step.is_empty() { "steps" } else { "command" };
        let mut answers = vec![("kind".into(), self.kind.clone())];
        answers.extend((!commands.is_empty()).then(|| (field.into(), commands.join("\n"))));
        for (field, input) in &self.answers.0 {
            match if field == "mem" { Some("node") } else { field.strip_prefix("mem-per-") } {
                Some(unit) => answers.extend([("memory-per".into(), unit.into()), ("memory".into(), input.clone())]),
                None => answers.push((field.clone(), input.clone())),
            }
        }
        for option in &self.option {
            let (key, value) = option.split_once('=').unwrap_or((option, "yes"));
            answers.push((format!("option-{key}"), if value == "true" { "yes" } else { value }.into()));
        }
        answers.extend(self.no_comments.then(|| ("comments".into(), String::new())));
        answers
    }
}

/// The script, or an interactive session's commands. What `check` would find goes to standard error.
pub fn run(args: &Args, passed: &mut bool) -> Result<String, String> {
    let loaded = args.target.load()?;
    let scene = loaded.scene.emptied();
    let mut draft = Change { text: guide::example(&scene, &loaded.user), pins: Vec::new(), user: loaded.user };
    for (field, input) in args.answers() {
        let context = Context { text: &draft.text, scene: &scene, user: &draft.user, pins: &draft.pins };
        draft = guide::answer(&context, &field, &input).map_err(|cause| format!("{field}: {cause}"))?;
    }
    for finding in analyze(&draft.text, &scene, &draft.user).findings {
        *passed &= finding.severity != Severity::Error;
        if finding.severity != Severity::Note || finding.code == "placeholder" {
            eprintln!("{}: {}", finding.severity.name(), finding.message);
        }
    }
    let export = guide::export(&Context { text: &draft.text, scene: &scene, user: &draft.user, pins: &draft.pins });
    let session = export.commands.iter().map(|command| format!("# {}\n{}\n", command.about, command.line));
    Ok(if export.interactive { session.collect() } else { export.text })
}
