//! The kinds of program that the guide has a recipe for.

use crate::cluster::{Program, Software};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Serial,
    OpenMp,
    Mpi,
    Hybrid,
    Gpu,
    GpuMpi,
    PyTorch,
    Array,
    Steps,
    Interactive,
}

/// The name, the label and a line of explanation.
const WORDS: [[&str; 3]; 10] = [
    ["serial", "Serial", "One process on one CPU"],
    ["openmp", "Threads", "One process on several CPUs (OpenMP)"],
    ["mpi", "MPI", "Many processes, on one node or several"],
    ["hybrid", "Hybrid", "MPI processes, each with threads"],
    ["gpu", "GPU", "One process with GPUs on one node"],
    ["gpu-mpi", "MPI with GPUs", "One MPI process for each GPU"],
    ["pytorch", "Multi-node PyTorch", "Distributed training with torchrun"],
    ["array", "Job array", "The same program on many inputs"],
    ["steps", "Side by side", "Several programs in one job"],
    ["interactive", "Interactive", "A shell on a compute node"],
];

impl Kind {
    pub const ALL: [Self; 10] = {
        use Kind::*;
        [Serial, OpenMp, Mpi, Hybrid, Gpu, GpuMpi, PyTorch, Array, Steps, Interactive]
    };

    /// The answer that chooses it.
    pub fn name(self) -> &'static str {
        WORDS[self as usize][0]
    }

    pub fn label(self) -> &'static str {
        WORDS[self as usize][1]
    }

    pub fn about(self) -> &'static str {
        WORDS[self as usize][2]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn needs_gpus(self) -> bool {
        matches!(self, Self::Gpu | Self::GpuMpi | Self::PyTorch)
    }

    pub(super) fn is_mpi(self) -> bool {
        matches!(self, Self::Mpi | Self::Hybrid | Self::GpuMpi)
    }

    pub(super) fn is_threaded(self) -> bool {
        matches!(self, Self::OpenMp | Self::Hybrid)
    }

    /// The modules that the site loads for such a program. PyTorch brings its own CUDA.
    pub(super) fn modules(self, software: &Software, gpus: bool) -> Vec<String> {
        let lists = [
            (self == Self::OpenMp, &software.threads),
            (self.is_mpi(), &software.mpi),
            (gpus && !matches!(self, Self::PyTorch | Self::Interactive), &software.gpu),
        ];
        let mut modules = Vec::new();
        for module in lists.iter().filter(|list| list.0).flat_map(|list| list.1) {
            if !modules.contains(module) {
                modules.push(module.clone());
            }
        }
        modules
    }
}

impl From<Program> for Kind {
    fn from(program: Program) -> Self {
        match program {
            Program::Serial => Self::Serial,
            Program::Threads => Self::OpenMp,
            Program::Mpi => Self::Mpi,
            Program::Hybrid => Self::Hybrid,
            Program::Gpu => Self::Gpu,
        }
    }
}
