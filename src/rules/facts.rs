//! What several rules need to know about a job, worked out once.

use super::call::{Call, Launcher, listed};
use super::{Context, Severity};
use crate::cluster::Cluster;
use crate::scheduler::Cause;
use crate::script::shell::{Command, Shell, Word, name_length};
use crate::script::{ArraySpec, Directive, Edit, Fault, FaultKind, Flag, LineKind, Options, Script, Sharing, Span};
use crate::units::{Mib, digits};
use std::collections::HashMap;

pub const GPU_FLAGS: &[Flag] = &[Flag::Gres, Flag::GpusPerNode, Flag::Gpus, Flag::GpusPerTask];
pub const MEMORY_FLAGS: &[Flag] = &[Flag::Mem, Flag::MemPerCpu, Flag::MemPerGpu];
pub const LOG_FLAGS: &[Flag] = &[Flag::Output, Flag::Error];
const THREAD_VARIABLES: &str = "OMP_NUM_THREADS MKL_NUM_THREADS OPENBLAS_NUM_THREADS JULIA_NUM_THREADS";

const LAUNCH_SIGNS: &str =
    "srun mpirun mpiexec ibrun aprun mpprun charmrun ssh pdsh hostfile NODEFILE --multi-prog sbatch";
/// Programs that read the allocation and start their own processes in it.
const SELF_LAUNCHING: &str = "orca g09 g16 fluent cfx5solve starccm+ abaqus ansys comsol mapdl molpro qchem dalton \
    ams adf jobex ridft deepspeed horovodrun snakemake nextflow Allrun launcher paramrun";

pub struct Facts<'a> {
    pub context: Context<'a>,
    pub script: &'a Script,
    pub text: &'a str,
    pub options: &'a Options,
    pub cluster: &'a Cluster,
    pub shell: &'a Shell,
    pub calls: Vec<Call<'a>>,
    pub assignments: Vec<Assignment<'a>>,
    /// For each variable, its place in `assignments`; past the end if it is assigned more than once.
    assigned: HashMap<String, usize>,
    /// The commands and their here-documents, without comments.
    pub code: String,
    /// The sizes below are those on an empty cluster or, if the job cannot run there, those that it asks for.
    pub nodes: u32,
    /// What a plain `srun` starts.
    pub tasks: u32,
    pub cpus_per_task: u32,
    /// On the first node.
    pub node_tasks: u32,
    pub node_cpus: u32,
    pub node_gpus: u32,
    pub node_memory: Option<Mib>,
    pub wants_gpus: bool,
    /// It holds whole nodes, with all their CPUs and GPUs.
    pub exclusive: bool,
}

pub struct Assignment<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub word: &'a Word,
    pub command: &'a Command,
}

impl Assignment<'_> {
    /// It stands in front of a program, and holds for that program alone.
    pub fn is_prefix(&self) -> bool {
        !listed(" export declare local readonly", self.command.name())
    }

    pub fn sets_threads(&self) -> bool {
        listed(THREAD_VARIABLES, self.name)
    }
}

/// The program that the first line names, without its folder, and looking past `env`.
pub fn interpreter(script: &Script) -> &str {
    let first = script.lines.first().filter(|line| line.kind == LineKind::Shebang);
    let words = first.map_or("bash", |line| &script.text[line.span.start + 2..line.span.end]).split_ascii_whitespace();
    let mut names = words.filter_map(|word| word.trim_end_matches('/').rsplit('/').next());
    names.find(|name| *name != "env" && !name.starts_with('-')).unwrap_or("bash")
}

/// Whether the body is in a language that [`Shell`] reads.
pub fn is_shell(script: &Script) -> bool {
    listed("bash sh dash ksh zsh", interpreter(script))
}

pub fn replace(span: &Span, text: &str) -> Vec<Edit> {
    vec![Edit::replace(span.clone(), text)]
}

pub fn insert(at: usize, text: &str) -> Vec<Edit> {
    replace(&(at..at), text)
}

impl<'a> Facts<'a> {
    pub fn new(context: &Context<'a>, shell: &'a Shell) -> Self {
        let (script, options, cluster) = (context.script, &context.submission.options, context.scene.cluster());
        let (mut code, mut assignments, mut assigned) = (String::new(), Vec::new(), HashMap::new());
        for command in &shell.commands {
            let declared =
                if listed("export declare local readonly env", command.name()) { command.arguments() } else { &[] };
            for word in command.assignments.iter().chain(declared) {
                let Some((name, value)) = word.assignment() else { continue };
                let place = if assigned.contains_key(name) { usize::MAX } else { assignments.len() };
                assigned.insert(String::from(name), place);
                assignments.push(Assignment { name, value, word, command });
            }
        }
        let outermost = shell.commands.iter().filter(|command| !command.substituted);
        for span in outermost.map(|command| &command.span).chain(&shell.texts) {
            code += &script.text[span.clone()];
            code.push('\n');
        }
        let shares = context.run.map_or(&[][..], |run| &run.shares);
        let (first, given) = (shares.first(), |flag| options.count(flag));
        let nodes = if shares.is_empty() { options.nodes().map_or(1, |(low, _)| low) } else { shares.len() as u32 };
        let placed =
            Some(shares.iter().fold(0u32, |sum, share| sum.saturating_add(share.tasks))).filter(|&sum| sum > 0);
        let tasks =
            placed.or(given(Flag::Ntasks)).unwrap_or(nodes.saturating_mul(given(Flag::NtasksPerNode).unwrap_or(1)));
        let (node_tasks, cpus_per_task) = (tasks.div_ceil(nodes.max(1)), options.cpus_per_task().unwrap_or(1));
        let whole_partition =
            context.run.is_some_and(|run| cluster.partitions[run.partition].sharing == Sharing::Exclusive);
        Self {
            context: *context,
            script,
            text: &script.text,
            options,
            cluster,
            shell,
            calls: shell.commands.iter().map(|command| Call::new(command, &script.text)).collect(),
            assignments,
            assigned,
            code,
            nodes,
            tasks,
            cpus_per_task,
            node_tasks,
            node_cpus: first.map_or(node_tasks.saturating_mul(cpus_per_task), |share| share.cpus),
            node_gpus: first.map_or(options.gpu_count(Flag::GpusPerNode), |share| share.gpu_count()),
            node_memory: first.map(|share| share.memory),
            wants_gpus: options.wants_gpus(),
            exclusive: options.sharing() == Sharing::Exclusive || whole_partition || cluster.config.whole_nodes,
        }
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.options.has(flag)
    }

    /// The directive that counts for an option, with its value.
    pub fn given(&self, flag: Flag) -> Option<(&'a Directive, &'a str)> {
        self.script.directive(flag).map(|directive| (directive, directive.value.as_deref().unwrap_or("")))
    }

    /// The first of these options that the script gives.
    pub fn first(&self, flags: &[Flag]) -> Option<&'a Directive> {
        flags.iter().find_map(|&flag| self.script.directive(flag))
    }

    /// Where a finding about these options goes: on the first that is given, or else at the top.
    pub fn place(&self, flags: &[Flag]) -> Span {
        self.first(flags).map_or(0..0, |directive| directive.span.clone())
    }

    pub fn faults(&self) -> &'a [Fault] {
        &self.context.submission.faults
    }

    pub fn fault(&self, kind: FaultKind) -> Option<&'a Fault> {
        self.faults().iter().find(|fault| fault.kind == kind)
    }

    /// Whether sbatch can read every option, once the file itself is in order.
    pub fn is_readable(&self) -> bool {
        self.faults()
            .iter()
            .all(|it| matches!(it.kind, FaultKind::ByteOrderMark | FaultKind::DosLineEnds | FaultKind::NoShebang))
    }

    /// The comment beside a directive, in lower case.
    pub fn remark(&self, directive: &Directive) -> String {
        let rest = &self.text[directive.span.end..self.line(directive.span.end).end];
        rest.split_once('#').map_or("", |(_, remark)| remark).to_ascii_lowercase()
    }

    /// Whether the controller refuses the value of this option.
    pub fn refuses(&self, flag: Flag) -> bool {
        self.context.submission.inadmissible.as_ref().is_some_and(|refusal| refusal.cause == Cause::Value(flag))
    }

    /// An error if Slurm refuses some of this text of the header, and otherwise a warning.
    pub fn severity_at(&self, span: &Span) -> Severity {
        let within = |other: &Span| other.start < span.end && span.start < other.end;
        let refused = self.faults().iter().any(|fault| within(&fault.span))
            || self.script.directives.iter().any(|directive| within(&directive.span) && self.refuses(directive.flag));
        if refused { Severity::Error } else { Severity::Warning }
    }

    pub fn source(&self, span: &Span) -> &'a str {
        &self.text[span.clone()]
    }

    /// The start of some text, short enough to quote in a message.
    pub fn excerpt(&self, span: &Span) -> &'a str {
        let text = self.source(span).lines().next().unwrap_or("");
        &text[..text.char_indices().nth(60).map_or(text.len(), |(at, _)| at)]
    }

    /// Where a part of the script's own text lies.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// The line that holds a byte, without its line end.
    pub fn line(&self, offset: usize) -> Span {
        self.script.lines.get(self.script.line_at(offset)).map_or(0..0, |line| line.span.clone())
    }

    /// A part of a directive line, with the words after it that are no options.
    pub fn with_loose_words(&self, span: &Span) -> Span {
        let words = crate::script::directive_words(self.text, span.end..self.line(span.end).end.max(span.end));
        let loose = words.iter().take_while(|word| word.text.len() < 2 || !word.text.starts_with('-'));
        span.start..loose.last().map_or(span.end, |word| word.span.end)
    }

    /// Whether the first line asks for a shell that reads the user's start-up files.
    pub fn is_login_shell(&self) -> bool {
        let mut words = self.source(&self.line(0)).split(' ');
        words.any(|word| word.starts_with('-') && word.contains(['l', 'i']))
    }

    /// Whether any command holds one of these pieces of text. It reads the whole script, so it belongs outside loops.
    pub fn mentions(&self, pieces: &str) -> bool {
        pieces.split(' ').any(|piece| self.code.contains(piece))
    }

    /// The same for the whole file, comments included.
    pub fn says(&self, piece: &str) -> bool {
        self.text.contains(piece)
    }

    pub fn assigns(&self, name: &str) -> bool {
        self.assigned.contains_key(name)
    }

    /// The value of a variable that is assigned exactly once, if `text` is that variable; otherwise `text` itself.
    pub fn resolved<'t>(&'t self, text: &'t str) -> &'t str {
        let assignment = variable_name(text).and_then(|name| self.assignments.get(*self.assigned.get(name)?));
        assignment.filter(|it| it.value.len() < 256).map_or(text, |it| it.value)
    }

    /// The count that a word stands for, where that can be known.
    pub fn number(&self, text: &str) -> Option<u32> {
        let text = self.resolved(text);
        match variable_name(text) {
            Some("SLURM_NTASKS" | "SLURM_NPROCS") => Some(self.tasks),
            Some("SLURM_NNODES" | "SLURM_JOB_NUM_NODES") => Some(self.nodes),
            Some("SLURM_CPUS_PER_TASK") => Some(self.cpus_per_task),
            Some("SLURM_CPUS_ON_NODE") => Some(self.node_cpus),
            _ => u32::try_from(digits(text)?).ok(),
        }
    }

    /// The calls that do the job's work.
    pub fn work(&self) -> impl Iterator<Item = &Call<'a>> {
        self.calls.iter().filter(|call| call.works)
    }

    /// Those of them that `srun` starts.
    pub fn steps(&self) -> impl Iterator<Item = &Call<'a>> {
        self.calls.iter().filter(|call| call.works && call.launcher == Launcher::Srun)
    }

    /// The most threads that the script asks of a program, where that can be known.
    pub fn threads(&self) -> Option<u32> {
        let variables = self.assignments.iter().filter(|it| it.sets_threads()).map(|it| it.value);
        self.calls.iter().filter_map(|call| call.threads).chain(variables).filter_map(|text| self.number(text)).max()
    }

    /// How many tasks a launcher starts, where that can be known.
    pub fn launched(&self, call: &Call) -> Option<u32> {
        call.tasks().map_or(Some(self.tasks), |text| self.number(text))
    }

    /// Whether anything in the script could start processes on the job's other nodes.
    pub fn may_launch(&self) -> bool {
        let hidden =
            |call: &Call| call.name.starts_with('$') && call.words.len() > 1 || listed(SELF_LAUNCHING, call.name);
        self.mentions(LAUNCH_SIGNS) || self.work().any(hidden)
    }

    /// The array, if it has several tasks.
    pub fn array(&self) -> Option<ArraySpec> {
        ArraySpec::parse(self.options.text(Flag::Array)?).filter(|array| array.tasks > 1)
    }

    pub fn appends_logs(&self) -> bool {
        self.options.text(Flag::OpenMode).is_some_and(|mode| mode.starts_with(['a', 'A']))
    }

    /// Turns the request into one task with so many CPUs, and has the commands count those instead of the tasks.
    pub fn as_one_task(&self, cpus: u32) -> Vec<Edit> {
        let nodes = u32::from(self.has(Flag::Nodes));
        let mut edits = self.set_counts(&[
            (Flag::Nodes, nodes),
            (Flag::Ntasks, 1),
            (Flag::NtasksPerNode, 0),
            (Flag::CpusPerTask, cpus),
        ]);
        let counts = self
            .shell
            .variables
            .iter()
            .filter(|it| listed("SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE", &it.name));
        edits.extend(counts.map(|it| Edit::replace(it.span.clone(), "${SLURM_CPUS_PER_TASK}")));
        edits
    }

    pub fn set(&self, flag: Flag, value: &str) -> Vec<Edit> {
        self.script.set(flag, Some(value))
    }

    /// Gives each option a count, or removes it for 0.
    pub fn set_counts(&self, counts: &[(Flag, u32)]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for &(flag, count) in counts {
            edits.extend(if count == 0 { self.script.remove(flag) } else { self.set(flag, &count.to_string()) });
        }
        edits
    }

    /// Puts a command on a line of its own, before the one at `offset`.
    pub fn run_before(&self, offset: usize, command: &str) -> Vec<Edit> {
        let own_line = self.text[self.line(offset).start..offset].trim_ascii().is_empty();
        let gap = if own_line { &self.text[self.line(offset).start..offset] } else { "" };
        insert(offset, &format!("{command}{}{gap}", if own_line { "\n" } else { " && " }))
    }
}

/// The name in `$NAME`, `${NAME}` or `${NAME:-default}`.
pub fn variable_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("${").and_then(|text| text.strip_suffix('}')).or(text.strip_prefix('$'))?;
    let (name, rest) = inside.split_at(name_length(inside));
    (rest.is_empty() || rest.starts_with(":-") && !rest.contains('}')).then_some(name)
}

/// Whether a shell would expand some of this text.
pub fn has_variable(value: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "{(_".contains(c));
    value.contains('`') || value.split('$').skip(1).any(starts_name)
}
