//! How programs are set up and started at a site.

/// Modules and launchers. Lines and paths are shell text, in which variables are expanded.
#[derive(Clone, Debug, PartialEq)]
pub struct Software {
    /// Lines that come before the first module is loaded, such as `module purge`.
    pub preamble: Vec<String>,
    /// The command that loads a module.
    pub load: String,
    /// Modules to offer, beyond those below.
    pub modules: Vec<String>,
    /// The modules that a new script loads for a threaded program, an MPI program and a GPU program.
    pub threads: Vec<String>,
    pub mpi: Vec<String>,
    pub gpu: Vec<String>,
    /// Lines that a GPU job runs before its program.
    pub gpu_setup: Vec<String>,
    pub launcher: Launcher,
    /// Conda comes from this module, or else from the installation in `conda_root`.
    pub conda_module: String,
    pub conda_root: String,
    /// `apptainer` or `singularity`; empty if the site is not known to have either.
    pub container: String,
    /// An image to start from.
    pub image: String,
    /// The script inside an overlay that sets up its environment, where the site works with overlays.
    pub overlay_setup: String,
}

impl Default for Software {
    fn default() -> Self {
        Self {
            preamble: Vec::new(),
            load: "module load".into(),
            modules: Vec::new(),
            threads: Vec::new(),
            mpi: Vec::new(),
            gpu: Vec::new(),
            gpu_setup: Vec::new(),
            launcher: Launcher::Srun,
            conda_module: String::new(),
            conda_root: String::new(),
            container: String::new(),
            image: String::new(),
            overlay_setup: String::new(),
        }
    }
}

impl Software {
    /// Every module that the profile names, each once.
    pub fn known_modules(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        let lists = [&self.threads, &self.mpi, &self.gpu, &self.modules];
        for name in lists.into_iter().flatten().chain([&self.conda_module]) {
            if !name.is_empty() && !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        names
    }
}

/// What starts an MPI program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Launcher {
    #[default]
    Srun,
    Mpirun,
}

/// Where things are. Folders are shell text, in which variables are expanded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paths {
    /// The host to log in to.
    pub login: String,
    /// The shared folder for a job's data.
    pub scratch: String,
    /// A folder on the node's own disk, for the length of the job.
    pub local: String,
}

/// How people get a shell on a node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interactive {
    /// `salloc` instead of `srun --pty`.
    pub salloc: bool,
    /// What `srun --pty` runs; `bash` if empty.
    pub shell: String,
    /// Words added to the command, such as `-u`.
    pub options: Vec<String>,
    /// Where interactive jobs go, without and with GPUs.
    pub partition: String,
    pub gpu_partition: String,
    /// In this partition, resources are held with `salloc --no-shell` and used with `srun --jobid`.
    pub hold_partition: String,
    pub advice: String,
}
