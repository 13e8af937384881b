//! Changing the kind of program, which reshapes the request and the launch section together.

use super::is_yes;
use crate::cluster::{Effect, Launcher};
use crate::guide::derive::Free;
use crate::guide::recipe::{ARRAY_INDEX, ARRAY_LINE, LAUNCHERS, Launch, Recipe, check_command};
use crate::guide::sheet::{Sheet, Size};
use crate::guide::{Kind, gpus};
use crate::script::{Edit, Flag, quote};

/// The pin that shows the questions for someone who is not sure.
pub const UNSURE: &str = "unsure";
/// Stand-ins for a program, a second one beside it, and a training script.
pub const DEFAULT_COMMANDS: [&str; 3] = ["./my_program", "./my_other_program", "python my_training.py"];

const TASKS: u32 = 4;
const THREADS: u32 = 4;

impl Sheet<'_> {
    /// Starts an empty file.
    pub fn begin(&mut self) {
        let start = format!("#!/bin/bash\n\n{}\n", DEFAULT_COMMANDS[0]);
        self.edit(&[Edit::replace(0..self.script.text.len(), start)]);
    }

    pub(super) fn answer_kind(&mut self, field: &str, input: &str, free: &mut Free) -> Result<bool, String> {
        let now = self.kind();
        let (mut gpu, mut mpi, mut threads) = (now.needs_gpus(), now.is_mpi(), now.is_threaded());
        match field {
            "kind" if input == "custom" => {
                self.pin(UNSURE, false);
                return Ok(true);
            }
            "kind" if input == UNSURE => (gpu, mpi, threads) = (false, false, false),
            "kind" => {
                let kind = Kind::named(input).ok_or("Choose one of the kinds on offer")?;
                self.pin(UNSURE, false);
                return self.set_kind(kind, free).map(|()| true);
            }
            "unsure-gpu" => gpu = is_yes(input)?,
            "unsure-mpi" => mpi = is_yes(input)?,
            "unsure-threads" => threads = is_yes(input)?,
            "rewrite" if is_yes(input)? && self.body.recipe.is_none() => return self.rewrite().map(|()| true),
            "rewrite" => return Ok(true),
            _ => return Ok(false),
        }
        self.pin(UNSURE, true);
        let kinds = match (gpu, threads) {
            (true, _) => [Kind::Gpu, Kind::GpuMpi],
            (_, true) => [Kind::OpenMp, Kind::Hybrid],
            _ => [Kind::Serial, Kind::Mpi],
        };
        self.set_kind(kinds[usize::from(mpi)], free).map(|()| true)
    }

    /// Turns the user's own commands into comments, and puts a recipe below them.
    fn rewrite(&mut self) -> Result<(), String> {
        let (kind, text) = (self.kind(), &self.script.text);
        let program = self.body.main_command().and_then(|main| {
            let launched = usize::from(LAUNCHERS.contains(&main.name()));
            Some(&text[main.words.get(launched)?.span.start..main.span.end])
        });
        let program = program.filter(|program| check_command(program, false).is_ok()).unwrap_or(DEFAULT_COMMANDS[0]);
        let own = text[self.body.launch.clone()].lines().filter(|line| !line.trim_ascii().is_empty());
        let kept: String = own.flat_map(|line| ["# ", line, "\n"]).collect();
        self.edit(&[Edit::replace(self.body.launch.clone(), format!("\n{kept}\n{program}\n"))]);
        if !matches!(kind, Kind::Serial | Kind::Mpi | Kind::Array) {
            self.set_count(Flag::CpusPerTask, Size::of(&self.options).cpus);
            self.put(Flag::CpusPerGpu, None);
        }
        self.set_recipe(self.recipe_for(kind, self.recipe()?));
        Ok(())
    }

    fn set_kind(&mut self, kind: Kind, free: &mut Free) -> Result<(), String> {
        use Kind::*;
        let (old, size) = (self.kind(), Size::of(&self.options));
        if kind.needs_gpus() && !self.has_gpus() {
            return Err(format!("{} has no GPUs", self.site.name));
        }
        if kind == old {
            return Ok(());
        }
        let recipe = self.body.recipe.clone().map(|recipe| self.recipe_for(kind, recipe));
        let gpus = match kind {
            Serial | OpenMp | Mpi | Hybrid => 0,
            Array | Interactive => size.gpus.min(1),
            Steps => u32::from(self.has_gpus()),
            Gpu | PyTorch if matches!(old, Gpu | PyTorch) => size.gpus.max(1),
            Gpu | GpuMpi | PyTorch => 1,
        };
        let tasks = match kind {
            Mpi if old == Hybrid => size.tasks.saturating_mul(size.cpus),
            Mpi | Hybrid | GpuMpi => TASKS,
            PyTorch | Steps => 2,
            _ => 1,
        };
        let keeps_threads = self.is_pinned("cpus")
            && size.cpus > 1
            && [old, kind].iter().all(|it| matches!(it, OpenMp | Hybrid | Array | Interactive));
        let cpus = match kind {
            OpenMp | Hybrid if old.is_threaded() => size.cpus,
            OpenMp | Hybrid => THREADS,
            _ => 1,
        };
        if gpus::request(&self.options).is_some_and(|(flag, _)| flag != Flag::Gres) || gpus == 0 {
            self.leave_gpus();
        }
        if gpus > 0 {
            self.set_gpus(gpus);
        }
        self.set_count(Flag::Ntasks, tasks);
        self.set(Flag::Nodes, if kind == PyTorch { "2" } else { "" });
        self.set(Flag::NtasksPerNode, if kind == PyTorch { "1" } else { "" });
        self.put(Flag::CpusPerGpu, None);
        let counts_cpus = !matches!(kind, Serial | Mpi | Array | Interactive);
        self.put(Flag::CpusPerTask, counts_cpus.then(|| cpus.to_string()).as_deref());
        self.set_array(if kind == Array { "1-10" } else { "" });
        if let Some(recipe) = recipe {
            self.set_recipe(recipe);
        }
        if kind == Interactive {
            self.set_checkpoint_options(false);
        }
        self.pin("nodes", false);
        self.pin("cpus", keeps_threads);
        if keeps_threads {
            self.set_cpus(size.cpus);
        }
        *free = Free { nodes: kind != PyTorch, cpus: kind.needs_gpus(), gpus: true, ..*free };
        free.partition |= (size.gpus > 0) != (gpus > 0) && !self.is_pinned("partition") && !self.site_picks_partition();
        if free.memory {
            self.convert_memory(self.memory_flag());
        }
        Ok(())
    }

    /// Gives up the GPUs, and the sharing of them.
    pub(super) fn leave_gpus(&mut self) {
        self.set_gpus(0);
        if let Some(mps) = self.site.option_with(Effect::Mps).filter(|_| self.shares_gpus()) {
            self.set_site_option(&mps.key, None);
        }
    }

    /// The recipe for another kind, with the user's program and extras kept.
    fn recipe_for(&self, kind: Kind, mut recipe: Recipe) -> Recipe {
        let [program, other, training] = DEFAULT_COMMANDS;
        let first = recipe.commands.first().map_or(program, |first| without_array_input(first));
        let is_python = first.starts_with("python");
        let first = match kind {
            _ if !self.is_stand_in(first) => first,
            Kind::PyTorch if !is_python => training,
            Kind::Mpi | Kind::Hybrid | Kind::GpuMpi | Kind::OpenMp if is_python => program,
            _ => first,
        };
        let compound = kind == Kind::Steps && check_command(first, true).is_err();
        let first = if compound { format!("bash -c {}", quote::shell(first)) } else { first.into() };
        recipe.commands = match kind {
            Kind::Array => vec![format!("{first} {ARRAY_INDEX}")],
            Kind::Steps => vec![first, other.into()],
            _ => vec![first],
        };
        recipe.launch = match kind {
            Kind::Serial | Kind::Array => Launch::Direct,
            Kind::OpenMp | Kind::Gpu => Launch::Threads,
            Kind::Mpi => Launch::Ranks,
            Kind::Hybrid => Launch::Hybrid,
            Kind::GpuMpi => Launch::GpuRanks,
            Kind::PyTorch => Launch::Torch,
            Kind::Steps => Launch::Steps,
            Kind::Interactive => Launch::Session,
        };
        recipe.mps &= kind != Kind::PyTorch;
        Recipe { mpirun: self.site.software.launcher == Launcher::Mpirun, list: String::new(), ..recipe }
    }

    pub fn is_stand_in(&self, command: &str) -> bool {
        DEFAULT_COMMANDS.contains(&command) || command == self.site.example.command
    }
}

pub fn without_array_input(command: &str) -> &str {
    let rest = command.strip_suffix(ARRAY_INDEX).or_else(|| command.strip_suffix(ARRAY_LINE));
    rest.and_then(|rest| rest.strip_suffix(' ')).unwrap_or(command)
}
