//! A command as the rules see it: its launcher, that launcher's options, and the program that it starts.

use crate::script::shell::{Command, Word};
use crate::script::{Argument, Flag, Span};

/// Commands that set things up, look around or tidy up, as opposed to the job's work.
const CHORES: &str = ". : [ [[ alias awk basename break case cat cd chmod conda continue cp cut date deactivate \
    declare df dirname du echo env exit export expr false find for free getent grep head hostname id kill let ln \
    local ls lscpu mamba mapfile micromamba mkdir mktemp ml module mv nproc nvidia-smi popd printenv printf pushd pwd \
    read readarray readlink readonly realpath return rm rmdir rsync sacct scontrol sed seff seq set shift shopt sleep \
    sort source spack squeue sstat sudo tail tee test touch tr trap true type ulimit umask uname unset wait wc which \
    whoami";
/// Commands that run the command after their own options.
const WRAPPERS: &str = "time exec nohup env nice stdbuf timeout eval numactl taskset";
const MPI_LAUNCHERS: &str = "mpirun mpiexec mpiexec.hydra orterun prterun ibrun aprun mpprun";
const WORKER_LAUNCHERS: &str = "torchrun torch.distributed.run torch.distributed.launch";
/// Options of launchers that take a value, besides those that srun shares with sbatch.
const WITH_VALUE: &str = "--mpi --cpu-bind --cpu_bind --jobid --het-group -r -np --np -x -H -host --host -f -hostfile \
    --hostfile -machinefile --machinefile --map-by -map-by --bind-to -bind-to --rank-by -ppn -perhost -npernode \
    --npernode -wdir --wdir -bootstrap";
const THREAD_OPTIONS: &str = "--threads -threads --nthreads -nthreads --num-threads --num_threads -num_threads \
    --n-threads --n_threads --thread --runThreadN --cpus --cpu --ncpus --cores --ncores --n-jobs --n_jobs --workers \
    --num-workers --num_workers --processes -ntomp -nt -@";
/// Programs that are never MPI programs, with the short option that sets their threads.
const THREADED: &str = "bwa=-t bwa-mem2=-t minimap2=-t fastqc=-t kallisto=-t spades.py=-t bowtie2=-p hisat2=-p \
    salmon=-p pigz=-p stringtie=-p featureCounts=-T xz=-T make=-j parallel=-j xargs=-P samtools=-@ blastn=-num_threads \
    blastp=-num_threads blastx=-num_threads STAR=--runThreadN";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launcher {
    None,
    Srun,
    Mpi,
}

pub struct Call<'a> {
    pub command: &'a Command,
    pub launcher: Launcher,
    /// Where the launcher's name ends.
    pub options_start: usize,
    /// The launcher's options, as written.
    pub options: &'a str,
    /// The program and its arguments.
    pub words: &'a [Word],
    /// The same, as written.
    pub text: &'a str,
    /// The program, without its folder.
    pub name: &'a str,
    /// It is part of the job's work, not a chore.
    pub works: bool,
    /// The number of threads or workers that the program is told to use, as written.
    pub threads: Option<&'a str>,
    /// It starts a worker for each GPU of its node, as torchrun does.
    pub spawns_workers: bool,
}

/// Whether a word is in a list that spaces separate.
#[inline(never)]
pub fn listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|item| item == word.as_bytes())
}

impl<'a> Call<'a> {
    pub fn new(command: &'a Command, script: &'a str) -> Self {
        let source =
            |words: &[Word]| words.first().zip(words.last()).map_or("", |(a, z)| &script[a.span.start..z.span.end]);
        let (mut words, mut launcher, mut options, mut options_start) =
            (unwrapped(&command.words), Launcher::None, "", 0);
        if let [first, rest @ ..] = words
            && (first.file_name() == "srun" || listed(MPI_LAUNCHERS, first.file_name()))
        {
            launcher = if first.file_name() == "srun" { Launcher::Srun } else { Launcher::Mpi };
            let (given, program) = rest.split_at(option_count(rest));
            (words, options, options_start) = (unwrapped(program), source(given), first.span.end);
        }
        let name = words.first().map_or("", Word::file_name);
        let asks_version = matches!(words, [_, only] if listed("--version -V", &only.text));
        let chore =
            name.is_empty() || asks_version || listed(CHORES, name) && words.get(1).is_none_or(|it| it.text != "run");
        let works = !chore && !command.substituted;
        let (text, threads, spawns_workers) = (source(words), None, false);
        let mut call =
            Self { command, launcher, options_start, options, words, text, name, works, threads, spawns_workers };
        // Workflow managers count the cores of the jobs that they submit.
        if works && text.contains('-') && !listed("snakemake nextflow", name) {
            call.threads = call.value(THREAD_OPTIONS).or_else(|| call.value(call.thread_option()?));
        }
        call.spawns_workers = works && (call.has(WORKER_LAUNCHERS) || call.has("accelerate") && call.has("launch"));
        call
    }

    pub fn span(&self) -> &'a Span {
        &self.command.span
    }

    /// An argument of the program, counting from 1; empty if there is none.
    pub fn argument(&self, index: usize) -> &'a str {
        self.words.get(index).map_or("", |word| &word.text)
    }

    /// The value of the first of these options that the launcher is given.
    pub fn option(&self, names: &str) -> Option<&'a str> {
        value_in(self.options, names)
    }

    /// The same for the program, also inside a quoted command line.
    pub fn value(&self, names: &str) -> Option<&'a str> {
        value_in(self.text, names)
    }

    /// Whether the program's command line holds one of these words, or a path that ends in one.
    pub fn has(&self, names: &str) -> bool {
        tokens(self.text).any(|token| listed(names, token.rsplit('/').next().unwrap_or("")))
    }

    /// The number of tasks that the launcher is told to start, as written.
    pub fn tasks(&self) -> Option<&'a str> {
        self.option("-np --np -n --ntasks")
    }

    /// The short option that sets the threads of a program that is known not to use MPI.
    pub fn thread_option(&self) -> Option<&'static str> {
        THREADED.split(' ').find_map(|entry| entry.strip_prefix(self.name)?.strip_prefix('='))
    }

    /// It is `set -u`, after which an unset variable ends the script.
    pub fn forbids_unset(&self) -> bool {
        self.name == "set"
            && (self.has("nounset") || self.argument(1).starts_with('-') && self.argument(1).contains('u'))
    }

    pub fn is_mpi_launcher(&self) -> bool {
        listed(MPI_LAUNCHERS, self.name)
    }

    /// It runs a file of code, which may do anything.
    pub fn is_script(&self) -> bool {
        let python = self.name.starts_with("python") || self.name.ends_with(".py");
        python || listed("Rscript R julia matlab perl", self.name) || self.is_shell_script()
    }

    pub fn is_shell_script(&self) -> bool {
        listed("bash sh", self.name) || self.name.ends_with(".sh")
    }
}

fn unwrapped(mut words: &[Word]) -> &[Word] {
    while words.first().is_some_and(|first| listed(WRAPPERS, first.file_name())) {
        let own =
            |word: &&Word| word.assignment().is_some() || word.text.starts_with(|c: char| "-%0123456789".contains(c));
        words = &words[1 + words[1..].iter().take_while(own).count()..];
    }
    words
}

/// How many of the words after a launcher are its own.
fn option_count(words: &[Word]) -> usize {
    let mut taken = 0;
    while let Some(text) = words.get(taken).map(|word| word.text.as_str()).filter(|text| text.starts_with('-')) {
        let short = |flag: &&Flag| text.len() == 2 && flag.short().is_some_and(|letter| text.ends_with(letter));
        let flag = text.strip_prefix("--").and_then(Flag::named).or_else(|| Flag::ALL.iter().find(short).copied());
        let valued = listed(WITH_VALUE, text) || flag.is_some_and(|flag| flag.argument() == Argument::Required);
        taken += if listed("--mca -mca -genv -env", text) { 3 } else { 1 + usize::from(valued) };
    }
    taken.min(words.len())
}

/// The words of a command line and of any command line quoted inside it, as parts of the script's text.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().map(unquoted).filter(|token| !token.is_empty())
}

fn unquoted(token: &str) -> &str {
    token.trim_matches(['"', '\'', '\\'])
}

/// Reads `--name=value`, `--name value` and `-n4`. A switch gives the word after it, or an empty text.
fn value_in<'a>(text: &'a str, names: &str) -> Option<&'a str> {
    let mut tokens = tokens(text);
    while let Some(token) = tokens.next() {
        let (name, value) = token.split_once('=').map_or((token, None), |(name, value)| (name, Some(unquoted(value))));
        if name.starts_with('-') && listed(names, name) {
            return value.or_else(|| tokens.next()).or(Some(&text[text.len()..]));
        }
        let joined =
            token.split_at_checked(2).filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit() || c == '$'));
        if let Some((_, value)) = joined.filter(|(name, _)| listed(names, name)) {
            return Some(value);
        }
    }
    None
}
