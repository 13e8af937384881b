//! The one table of sbatch options.

use crate::units::Version;

/// Whether an option takes a value. An optional value must be joined to the option by `=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    No,
    Required,
    Optional,
}

/// What the preview makes of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// The scheduler core follows it.
    Modelled,
    /// It has no bearing on where or when the job runs.
    Neutral,
    /// Slurm may place or time the job differently because of it, and the preview cannot tell how.
    NotModelled,
}

struct Row {
    long: &'static str,
    short: u8,
    argument: Argument,
    support: Support,
    meaning: &'static str,
}

macro_rules! flags {
    ($($name:ident $long:literal $short:literal $argument:ident $support:ident $meaning:literal;)*) => {
        /// An sbatch option, in the order in which sbatch lists them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Flag { $($name),* }

        impl Flag {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        static ROWS: &[Row] = &[$(Row {
            long: $long,
            short: $short,
            argument: Argument::$argument,
            support: Support::$support,
            meaning: $meaning,
        }),*];
    };
}

flags! {
    Account "account" b'A' Required Modelled "project to charge";
    AcctgFreq "acctg-freq" 0 Required Neutral "how often usage is sampled";
    Array "array" b'a' Required Modelled "run one copy for each index";
    Autocomplete "autocomplete" 0 Required Neutral "for the shell's tab completion";
    Batch "batch" 0 Required NotModelled "features of the node that runs the script";
    Begin "begin" b'b' Required Modelled "do not start before this time";
    Bb "bb" 0 Required NotModelled "burst buffer to use";
    Bbf "bbf" 0 Required NotModelled "file that describes a burst buffer";
    ClusterConstraint "cluster-constraint" 0 Required NotModelled "features of the cluster to use";
    Chdir "chdir" b'D' Required Neutral "folder to start in";
    Cluster "cluster" 0 Required NotModelled "cluster to submit to";
    Clusters "clusters" b'M' Required NotModelled "clusters to submit to";
    Comment "comment" 0 Required Modelled "a note, or options that the site reads";
    Container "container" 0 Required Neutral "OCI container to run in";
    ContainerId "container-id" 0 Required Neutral "name of the OCI container";
    Context "context" 0 Required Neutral "SELinux context";
    Contiguous "contiguous" 0 No Modelled "neighbouring nodes only";
    Constraint "constraint" b'C' Required Modelled "features that the nodes must have";
    CoreSpec "core-spec" b'S' Required NotModelled "cores left to the system on each node";
    CoresPerSocket "cores-per-socket" 0 Required Modelled "only nodes with this many cores in a socket";
    CpuFreq "cpu-freq" 0 Required Neutral "CPU clock speed";
    CpusPerGpu "cpus-per-gpu" 0 Required Modelled "CPUs for each GPU";
    CpusPerTask "cpus-per-task" b'c' Required Modelled "CPUs (threads) for each task";
    Deadline "deadline" 0 Required NotModelled "give up unless the job can end by then";
    DelayBoot "delay-boot" 0 Required NotModelled "wait this long before rebooting nodes";
    Dependency "dependency" b'd' Required Modelled "wait for other jobs";
    Distribution "distribution" b'm' Required NotModelled "how tasks are dealt to nodes and sockets";
    Error "error" b'e' Required Neutral "file for error messages";
    Exclude "exclude" b'x' Required Modelled "nodes to avoid";
    Exclusive "exclusive" 0 Optional Modelled "share no node with other jobs";
    Export "export" 0 Required Neutral "environment variables to pass on";
    ExportFile "export-file" 0 Required Neutral "file of environment variables to pass on";
    Extra "extra" 0 Required NotModelled "site-defined node constraints";
    ExtraNodeInfo "extra-node-info" b'B' Required Modelled "least sockets, cores and threads of a node";
    GetUserEnv "get-user-env" 0 Optional Neutral "load the login environment";
    Gid "gid" 0 Required Neutral "group to submit as";
    GpuBind "gpu-bind" 0 Required Neutral "which GPUs each task sees";
    GpuFreq "gpu-freq" 0 Required Neutral "GPU clock speed";
    Gpus "gpus" b'G' Required Modelled "GPUs in total";
    GpusPerNode "gpus-per-node" 0 Required Modelled "GPUs on each node";
    GpusPerSocket "gpus-per-socket" 0 Required NotModelled "GPUs on each socket";
    GpusPerTask "gpus-per-task" 0 Required Modelled "GPUs for each task";
    Gres "gres" 0 Required Modelled "GPUs or other devices on each node";
    GresFlags "gres-flags" 0 Required Modelled "how closely CPUs follow the GPUs";
    Help "help" b'h' No Neutral "print help instead of submitting";
    Hetjob "hetjob" 0 No NotModelled "begins another part of a heterogeneous job";
    Hint "hint" 0 Required Modelled "whether to use every thread of a core";
    Hold "hold" b'H' No Modelled "wait until released";
    IgnorePbs "ignore-pbs" 0 No Neutral "skip #PBS and #BSUB lines";
    Input "input" b'i' Required Neutral "file to read as standard input";
    JobName "job-name" b'J' Required Modelled "name shown in the queue";
    KillOnInvalidDep "kill-on-invalid-dep" 0 Required Neutral "cancel if the dependency can never be met";
    Licenses "licenses" b'L' Required Modelled "software licences to hold";
    MailType "mail-type" 0 Required Neutral "when to send mail";
    MailUser "mail-user" 0 Required Neutral "where to send mail";
    McsLabel "mcs-label" 0 Required NotModelled "security category";
    Mem "mem" 0 Required Modelled "memory on each node";
    MemBind "mem-bind" 0 Required Neutral "which memory each task uses";
    MemPerCpu "mem-per-cpu" 0 Required Modelled "memory for each CPU";
    MemPerGpu "mem-per-gpu" 0 Required Modelled "host memory for each GPU";
    Mincpus "mincpus" 0 Required Modelled "least CPUs on each node";
    Network "network" 0 Required NotModelled "network settings";
    Nice "nice" 0 Optional Modelled "lower the job's priority";
    NoKill "no-kill" b'k' Optional Neutral "go on if a node fails";
    NoRequeue "no-requeue" 0 No Modelled "never restart the job";
    Nodefile "nodefile" b'F' Required NotModelled "file that names the nodes to use";
    Nodelist "nodelist" b'w' Required Modelled "nodes to use";
    Nodes "nodes" b'N' Required Modelled "nodes (computers) to spread over";
    Ntasks "ntasks" b'n' Required Modelled "tasks (processes, MPI ranks) in total";
    NtasksPerCore "ntasks-per-core" 0 Required Modelled "most tasks on a core";
    NtasksPerGpu "ntasks-per-gpu" 0 Required Modelled "tasks for each GPU";
    NtasksPerNode "ntasks-per-node" 0 Required Modelled "tasks on each node";
    NtasksPerSocket "ntasks-per-socket" 0 Required Modelled "most tasks on a socket";
    NtasksPerTres "ntasks-per-tres" 0 Required Modelled "tasks for each GPU";
    OomKillStep "oom-kill-step" 0 Optional Neutral "end a whole step when a task runs out of memory";
    OpenMode "open-mode" 0 Required Neutral "append to the logs or replace them";
    Output "output" b'o' Required Neutral "file for the output";
    Overcommit "overcommit" b'O' No Modelled "run several tasks on one CPU";
    Oversubscribe "oversubscribe" b's' No NotModelled "share CPUs with other jobs";
    Parsable "parsable" 0 No Neutral "print only the job id";
    Partition "partition" b'p' Required Modelled "group of nodes to queue for";
    Prefer "prefer" 0 Required Modelled "features to try first";
    Priority "priority" 0 Required NotModelled "set the priority (operators only)";
    Profile "profile" 0 Required Neutral "collect profiling data";
    Propagate "propagate" 0 Optional Neutral "resource limits to pass on";
    Qos "qos" b'q' Required Modelled "set of limits and priority to run under";
    Quiet "quiet" b'Q' No Neutral "print only errors";
    Reboot "reboot" 0 No NotModelled "reboot the nodes first";
    Requeue "requeue" 0 No Modelled "return to the queue if preempted";
    Reservation "reservation" 0 Required Modelled "use nodes that were set aside";
    ResvPorts "resv-ports" 0 Optional Neutral "network ports to reserve";
    Segment "segment" 0 Required NotModelled "nodes in each topology block";
    Signal "signal" 0 Required Neutral "signal to send before the time is up";
    SocketsPerNode "sockets-per-node" 0 Required Modelled "only nodes with this many sockets";
    SpreadJob "spread-job" 0 No Modelled "spread over as many nodes as possible";
    Stepmgr "stepmgr" 0 No Neutral "manage steps on the job's first node";
    Switches "switches" 0 Required NotModelled "most network switches to span";
    TasksPerNode "tasks-per-node" 0 Required Modelled "tasks on each node";
    TestOnly "test-only" 0 No Neutral "check the script instead of submitting it";
    ThreadSpec "thread-spec" 0 Required NotModelled "threads left to the system on each node";
    ThreadsPerCore "threads-per-core" 0 Required Modelled "threads to use on each core";
    Time "time" b't' Required Modelled "the job is stopped after this long";
    TimeMin "time-min" 0 Required Modelled "shortest time limit to accept";
    Tmp "tmp" 0 Required Modelled "local disk on each node";
    TresBind "tres-bind" 0 Required Neutral "which devices each task sees";
    TresPerTask "tres-per-task" 0 Required Modelled "CPUs or GPUs for each task";
    Uid "uid" 0 Required Neutral "user to submit as";
    UseMinNodes "use-min-nodes" 0 No Modelled "prefer the low end of the node range";
    Usage "usage" 0 No Neutral "print usage instead of submitting";
    Verbose "verbose" b'v' No Neutral "print more while submitting";
    PrintVersion "version" b'V' No Neutral "print the version instead of submitting";
    Wait "wait" b'W' No Neutral "keep sbatch running until the job ends";
    WaitAllNodes "wait-all-nodes" 0 Required Neutral "start only when every node has booted";
    Wckey "wckey" 0 Required Neutral "workload key for accounting";
    Wrap "wrap" 0 Required Neutral "command to run in place of a script";
}

impl Flag {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The long name, without its dashes.
    pub fn long(self) -> &'static str {
        self.row().long
    }

    pub fn short(self) -> Option<char> {
        Some(self.row().short).filter(|&byte| byte != 0).map(char::from)
    }

    pub fn argument(self) -> Argument {
        self.row().argument
    }

    pub fn support(self) -> Support {
        self.row().support
    }

    /// A few plain words, fit for a comment beside the directive.
    pub fn meaning(self) -> &'static str {
        self.row().meaning
    }

    /// The first release that knows the option.
    pub fn since(self) -> Version {
        match self {
            Self::CpusPerGpu | Self::MemPerGpu | Self::GpuBind | Self::GpuFreq => Version(19, 5),
            Self::Gpus | Self::GpusPerNode | Self::GpusPerSocket | Self::GpusPerTask => Version(19, 5),
            Self::NtasksPerGpu | Self::NtasksPerTres => Version(20, 11),
            Self::Container => Version(21, 8),
            Self::Prefer => Version(22, 5),
            Self::TresPerTask | Self::Extra | Self::ContainerId => Version(23, 2),
            Self::TresBind => Version(23, 11),
            Self::Segment | Self::Stepmgr | Self::ResvPorts => Version(24, 5),
            Self::OomKillStep => Version(24, 11),
            _ => Version(0, 0),
        }
    }

    /// The option that this one is another name for, or itself.
    pub fn canonical(self) -> Self {
        match self {
            Self::TasksPerNode => Self::NtasksPerNode,
            Self::NtasksPerTres => Self::NtasksPerGpu,
            Self::Cluster => Self::Clusters,
            other => other,
        }
    }

    /// Finds an option by its exact long name.
    pub fn named(long: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|flag| flag.long() == long)
    }
}

/// `--mem-per-cpu`. The separator `hetjob` is the one word without dashes.
impl std::fmt::Display for Flag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if *self == Self::Hetjob { "" } else { "--" }, self.long())
    }
}
