//! The launch section: the lines that end a script and start the program. It takes every number from Slurm's
//! variables, so it stays right when a directive is edited by hand.

mod read;

pub use read::{LAUNCHERS, check_command, has_slips, read, unquoted};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub launch: Launch,
    pub mpirun: bool,
    /// Shell text, one line each. Only [`Launch::Steps`] has several.
    pub commands: Vec<String>,
    /// The file of which each array task takes one line, as a shell word; empty if there is none.
    pub list: String,
    pub container: Option<Container>,
    pub stage: Option<Stage>,
    /// Processes share GPUs instead of having one each.
    pub shared: bool,
    /// The script starts NVIDIA MPS itself.
    pub mps: bool,
    pub checkpoint: bool,
    pub gpus: bool,
    pub array: bool,
    pub comments: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Launch {
    #[default]
    Direct,
    Threads,
    Ranks,
    Hybrid,
    GpuRanks,
    Torch,
    Steps,
    Session,
}

/// Paths are shell words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub runtime: String,
    pub image: String,
    /// May be empty.
    pub overlay: String,
    /// The script in the overlay that sets up its environment; may be empty.
    pub setup: String,
}

/// Work in a folder on the node itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// Shell text, for use inside double quotes.
    pub root: String,
    /// A shell word; empty if nothing is copied in.
    pub input: String,
}

pub const RUNTIMES: [&str; 2] = ["apptainer", "singularity"];
pub const ARRAY_INDEX: &str = "\"$SLURM_ARRAY_TASK_ID\"";
pub const ARRAY_LINE: &str = "\"$line\"";

const SESSION: &str = "# An interactive session: the options above go on the command line, not to sbatch.";
const THREADS: &str = "export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK";
const BINDING: &str = "export OMP_PLACES=cores OMP_PROC_BIND=close";
const MPS: &str = "nvidia-cuda-mps-control -d || exit";
const WAIT_FOR_SAVE: &str = "trap wait TERM";
const NOTE_STEP: &str = " & pids+=($!)";
const LIST: [&str; 2] = ["line=$(sed -n \"${SLURM_ARRAY_TASK_ID}p\" ", ") || exit"];
const STAGE: [&str; 2] = ["export STAGE=\"", "/job-$SLURM_JOB_ID\""];
const COPY_IN: [&str; 2] = ["cp -r ", " \"$STAGE\" || exit"];
const IN_OVERLAY: [&str; 2] = ["bash -c 'source ", "; exec \"$@\"' bash "];
/// Slurm 22.05 and 23.02 do not hand the job's `--cpus-per-task` to `srun`.
const SRUN: &str = "srun --cpus-per-task=\"$SLURM_CPUS_PER_TASK\" ";
const TORCHRUN: &str = "torchrun \\
  --nnodes=\"$SLURM_JOB_NUM_NODES\" --nproc_per_node=\"$SLURM_GPUS_ON_NODE\" \\
  --rdzv_backend=c10d --rdzv_id=\"$SLURM_JOB_ID\" \\
  --rdzv_endpoint=\"$(hostname):$((20000 + SLURM_JOB_ID % 10000))\" \\
  ";
const NO_PYTHON: &str = "--no_python ";

impl Recipe {
    /// The section's text. Its last command gives the job its exit status.
    pub fn write(&self) -> String {
        let mut text = String::new();
        let mut part = |comment: &str, lines: &[&str]| {
            if self.comments && !comment.is_empty() {
                text.extend(["# ", comment, "\n"]);
            }
            text.extend(lines.iter().filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
        };
        if self.launch == Launch::Session {
            part("", &[SESSION, "srun --pty bash"]);
            return text;
        }
        if !self.list.is_empty() {
            part("Each copy takes one line of the file", &[&LIST.join(&self.list)]);
        }
        let (each, mut at_exit) = (if self.may_span_nodes() { "on_each_node " } else { "" }, Vec::new());
        if self.mps {
            let folders = "export CUDA_MPS_{PIPE,LOG}_DIRECTORY=\"/tmp/mps-$SLURM_JOB_ID\"";
            part(
                "MPS lets several processes use a GPU at once",
                &[folders, "mkdir -p \"/tmp/mps-$SLURM_JOB_ID\"", MPS],
            );
            at_exit.push("echo quit | nvidia-cuda-mps-control".into());
        }
        if let Some(stage) = &self.stage {
            let function =
                "on_each_node() { srun --overlap --ntasks=\"$SLURM_JOB_NUM_NODES\" --ntasks-per-node=1 \"$@\"; }";
            let copy_in = format!("{each}{}", COPY_IN.join(&stage.input));
            part(
                "Work in $STAGE, on the node; $STAGE/results is copied back, even after a failure",
                &[
                    if each.is_empty() { "" } else { function },
                    &STAGE.join(&stage.root),
                    &format!("{each}mkdir -p \"$STAGE/results\" || exit"),
                    if stage.input.is_empty() { "" } else { &copy_in },
                ],
            );
            at_exit.push(format!("{each}cp -r \"$STAGE/results\" . || exit 1; {each}rm -rf \"$STAGE\""));
        }
        if !at_exit.is_empty() {
            part("", &[&format!("trap '{}' EXIT", at_exit.join("; "))]);
        }
        match self.launch {
            Launch::Threads | Launch::GpuRanks | Launch::Steps => part("One thread for each CPU", &[THREADS]),
            Launch::Hybrid => part("One thread for each CPU of a task, kept on its core", &[THREADS, BINDING]),
            _ => {}
        }
        if self.checkpoint {
            let job = if self.array { "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" } else { "$SLURM_JOB_ID" };
            let stop = match self.launch {
                _ if self.launcher().starts_with("srun") => format!("scancel --signal=TERM \"{job}\""),
                Launch::Steps => "kill \"${pids[@]}\"".into(),
                _ => "kill $!".into(),
            };
            let requeue = format!("trap '{stop}; wait; scontrol requeue \"{job}\"' USR1");
            part("Near the time limit: tell the program to save (SIGTERM), then queue again", &[&requeue]);
            part("When preempted: let the program finish saving", &[WAIT_FOR_SAVE]);
        }
        let mut comment = self.comment();
        for command in &self.commands {
            let end = match self.launch {
                Launch::Steps => NOTE_STEP,
                _ if self.checkpoint => " &\nwait $!",
                _ => "",
            };
            part(std::mem::take(&mut comment), &[&(self.start(command) + end)]);
        }
        if self.launch == Launch::Steps {
            let wait = "for pid in \"${pids[@]}\"; do wait \"$pid\" || status=$?; done";
            part("Wait for them all, and fail if any did", &["status=0", wait, "exit \"$status\""]);
        }
        text
    }

    fn may_span_nodes(&self) -> bool {
        !self.launcher().is_empty()
    }

    fn comment(&self) -> &'static str {
        match self.launch {
            Launch::Torch => "One torchrun on each node starts a worker for each GPU; they meet at this node",
            Launch::Steps => "Start the programs side by side",
            Launch::GpuRanks if !self.shared && !self.mpirun => "Start one copy for each task, with its own GPU",
            Launch::Ranks | Launch::Hybrid | Launch::GpuRanks => "Start one copy for each task",
            _ => "",
        }
    }

    /// What stands before the container and the program.
    fn launcher(&self) -> String {
        match self.launch {
            Launch::Direct | Launch::Threads | Launch::Session => String::new(),
            Launch::Ranks => if self.mpirun { "mpirun " } else { "srun " }.into(),
            Launch::Hybrid | Launch::GpuRanks if self.mpirun => {
                "mpirun --map-by \"slot:PE=$SLURM_CPUS_PER_TASK\" --bind-to core ".into()
            }
            Launch::GpuRanks if !self.shared => format!("{SRUN}--gpus-per-task=1 "),
            Launch::Hybrid | Launch::GpuRanks | Launch::Torch => SRUN.into(),
            Launch::Steps if self.shared => String::new(),
            // A step with `--mem=0` may use the job's memory without keeping it from the other steps.
            Launch::Steps => format!("{SRUN}--exact -N1 -n1 --mem=0 {}", if self.gpus { "--gres=gpu:1 " } else { "" }),
        }
    }

    fn start(&self, command: &str) -> String {
        let mut line = self.launcher();
        if let Some(Container { runtime, image, overlay, setup }) = &self.container {
            line.extend([runtime.as_str(), " exec ", if self.gpus { "--nv " } else { "" }]);
            if self.stage.is_some() {
                line += "--bind \"$STAGE\" ";
            }
            if !overlay.is_empty() {
                line.extend(["--overlay ", overlay, ":ro "]);
            }
            line.extend([image, " "]);
            if !setup.is_empty() {
                line += &IN_OVERLAY.join(setup);
            }
        }
        if self.launch == Launch::Torch {
            line += TORCHRUN;
            match command.strip_prefix("python ").filter(|script| !script.starts_with(['-', ' '])) {
                Some(script) => return line + script,
                None => line += NO_PYTHON,
            }
        }
        // Only the shell understands `NAME=value` in front of a program.
        let assigns = command.split(' ').next().is_some_and(|word| word.contains('=') && !word.starts_with(['.', '/']));
        if assigns && !line.is_empty() {
            line += "env ";
        }
        line + command
    }
}
