//! Answers that change what the job asks for, after which the derived values are worked out again.

use super::{is_yes, words_of};
use crate::cluster::{Effect, User};
use crate::guide::derive::Free;
use crate::guide::recipe::{Launch, Recipe, check_command};
use crate::guide::sheet::{MEMORY_FLAGS, Sheet, Size, memory_of};
use crate::guide::{Kind, gpus};
use crate::script::{Constraint, Flag};
use crate::units::{Mib, Minutes, digits, words};

const MAX_COUNT: u64 = 1_000_000;
const MAX_STEPS: usize = 64;

fn count(input: &str, least: u32) -> Result<u32, String> {
    let count = digits(input).filter(|&count| (least.into()..=MAX_COUNT).contains(&count));
    count.map(|count| count as u32).ok_or_else(|| format!("Enter a whole number from {least} to a million, in digits"))
}

/// Refuses a name that is not among those known, and suggests the nearest.
fn known(name: &str, noun: &str, names: &[&str]) -> Result<(), String> {
    if names.contains(&name) {
        return Ok(());
    }
    let near = words::closest(name, names.iter().copied()).map(|near| format!(". Did you mean `{near}`?"));
    Err(format!("This cluster has no {noun} `{name}`{}", near.unwrap_or_default()))
}

impl Sheet<'_> {
    pub(super) fn answer_request(&mut self, field: &str, input: &str, free: &mut Free) -> Result<bool, String> {
        let (kind, size) = (self.kind(), Size::of(&self.options));
        match field {
            "tasks" if kind == Kind::PyTorch => return Err("PyTorch takes one task on each node. Set the nodes".into()),
            "tasks" if kind == Kind::Steps => return Err("Each program is one task. Add or remove a command".into()),
            "tasks" => self.spread(count(input, 1)?, size.nodes),
            "nodes" if input.is_empty() && kind != Kind::PyTorch => free.nodes = self.hand_back("nodes"),
            "nodes" => self.set_nodes(count(input, 1)?, free)?,
            "cpus" if input.is_empty() && kind.needs_gpus() => free.cpus = self.hand_back("cpus"),
            "cpus" => {
                self.set_cpus(if input.is_empty() && !kind.is_threaded() { 1 } else { count(input, 1)? });
                free.cpus = self.take_over("cpus");
            }
            "gpus" if kind == Kind::GpuMpi && free.gpus => {
                let gpus = count(input, 1)?;
                self.set_count(Flag::Nodes, size.nodes);
                self.spread(gpus.saturating_mul(size.nodes), size.nodes);
                free.nodes = self.take_over("nodes");
            }
            "gpus" if kind.needs_gpus() => self.set_gpus(count(input, 1)?),
            "gpus" | "step-gpus" => {
                match if field == "gpus" && !input.is_empty() { count(input, 0)? } else { is_yes(input)?.into() } {
                    0 => self.leave_gpus(),
                    _ if !self.has_gpus() => return Err(format!("{} has no GPUs", self.site.name)),
                    gpus => self.set_gpus(gpus),
                }
                free.gpus = kind == Kind::Steps;
            }
            "gpu-type" if input.is_empty() => self.set_gpu_model(""),
            "gpu-type" if size.gpus == 0 => return Err("Ask for a GPU first".into()),
            "gpu-type" => {
                let names: Vec<&str> = gpus::models(self.cluster).iter().map(|model| model.name).collect();
                known(input, "GPU type", &names)?;
                self.set_gpu_model(input);
            }
            "steps" => self.set_steps(input)?,
            "memory" if input.is_empty() => free.memory = self.hand_back("memory"),
            "memory" => {
                let amount = if input == "all" { Mib(0) } else { Mib::from_typed(input)? };
                let flag = memory_of(&self.options).map_or(self.memory_flag(), |(flag, _)| flag);
                self.set_memory(if input == "all" { Flag::Mem } else { flag }, amount);
                if amount.0 == 0 && input != "all" {
                    return Err("Enter more than zero, or “all” for all of a node's memory".into());
                }
                free.memory = self.take_over("memory");
            }
            "memory-per" => {
                let unit =
                    ["node", "cpu", "gpu"].iter().position(|&unit| unit == input).ok_or("Choose node, cpu or gpu")?;
                if input == "gpu" && size.gpus == 0 {
                    return Err("Memory for each GPU needs a job with GPUs".into());
                }
                if memory_of(&self.options).is_none_or(|(_, amount)| amount.0 == 0) {
                    self.set_memory(MEMORY_FLAGS[unit], Mib(1024));
                    free.memory = self.hand_back("memory");
                }
                self.convert_memory(MEMORY_FLAGS[unit]);
            }
            "time" if input.is_empty() => self.put(Flag::Time, None),
            "time" => self.set(Flag::Time, &Minutes::from_typed(input)?.to_slurm()),
            "partition" if input.is_empty() => {
                self.put(Flag::Partition, None);
                free.partition = self.hand_back("partition") && !self.site_picks_partition();
            }
            "partition" => {
                let names: Vec<&str> =
                    self.cluster.partitions.iter().map(|partition| partition.name.as_str()).collect();
                input.split(',').try_for_each(|name| known(name, "partition", &names))?;
                self.set(Flag::Partition, input);
                free.partition = self.take_over("partition");
            }
            "account" => self.set(Flag::Account, input),
            "qos" => self.set(Flag::Qos, input),
            "groups" => self.user.groups = words_of(input),
            "user" => self.user.name = if input.is_empty() { User::default().name } else { input.into() },
            "features" => self.set_features(&words_of(input), self.text(Flag::Constraint).contains('|'))?,
            "features-join" => self.set_features(&self.features(), input == "any")?,
            "constraint" => self.set_constraint(input)?,
            "nodelist" | "exclude" => {
                if !input.is_empty() {
                    self.cluster.nodes_in(input)?;
                }
                self.set(if field == "exclude" { Flag::Exclude } else { Flag::Nodelist }, input);
            }
            "exclusive" => self.switch(Flag::Exclusive, is_yes(input)?),
            "whole-cores" => self.set(Flag::Hint, if is_yes(input)? { "nomultithread" } else { "" }),
            "mps" => self.set_mps(is_yes(input)?, free)?,
            "stage" => self.set_stage(input)?,
            _ => return self.answer_site_option(field, input, free),
        }
        Ok(true)
    }

    /// Unpins a field. The result is whether the guide may now choose it.
    fn hand_back(&mut self, id: &str) -> bool {
        self.pin(id, false);
        true
    }

    fn take_over(&mut self, id: &str) -> bool {
        self.pin(id, true);
        false
    }

    /// Sets the tasks, and deals them evenly if the script counts nodes.
    fn spread(&mut self, tasks: u32, nodes: u32) {
        self.set_count(Flag::Ntasks, tasks);
        if self.options.has(Flag::Nodes) && (nodes > 1 || self.options.has(Flag::NtasksPerNode)) {
            self.set_count(Flag::NtasksPerNode, tasks.div_ceil(nodes));
        }
    }

    fn set_nodes(&mut self, nodes: u32, free: &mut Free) -> Result<(), String> {
        let tasks = if self.kind() == Kind::PyTorch { nodes } else { Size::of(&self.options).tasks };
        let counts_tasks = self.options.has(Flag::Ntasks) || self.options.has(Flag::NtasksPerNode);
        if nodes > tasks && counts_tasks {
            return Err(format!("Each node needs a task, and the job has {}", words::count(tasks, "task")));
        }
        if nodes > 1 && self.runs_own_mps() {
            return Err("The script starts MPS on one node only. Switch MPS off first".into());
        }
        self.set_count(Flag::Nodes, nodes);
        if counts_tasks {
            self.spread(tasks, nodes);
        }
        if self.kind() != Kind::PyTorch {
            free.nodes = self.take_over("nodes");
        }
        Ok(())
    }

    /// A recipe with several CPUs for each task passes them on as threads.
    pub(super) fn set_cpus(&mut self, cpus: u32) {
        self.put(Flag::CpusPerGpu, None);
        let launch = self.body.recipe.as_ref().map(|recipe| recipe.launch);
        let plain = matches!(launch, Some(Launch::Direct | Launch::Ranks | Launch::Session));
        let written = cpus > 1 || !plain || self.options.wants_gpus();
        self.put(Flag::CpusPerTask, written.then(|| cpus.to_string()).as_deref());
        let threaded = match launch {
            Some(Launch::Direct) if cpus > 1 => Launch::Threads,
            Some(Launch::Ranks) if cpus > 1 => Launch::Hybrid,
            _ => return,
        };
        self.set_recipe(Recipe { launch: threaded, ..self.body.recipe.clone().unwrap_or_default() });
    }

    fn set_steps(&mut self, input: &str) -> Result<(), String> {
        let commands: Vec<String> =
            input.lines().map(str::trim).filter(|line| !line.is_empty()).map(Into::into).collect();
        if self.kind() != Kind::Steps || !(1..=MAX_STEPS).contains(&commands.len()) {
            return Err("A side-by-side job takes 1 to 64 commands, one on each line".into());
        }
        commands.iter().try_for_each(|command| check_command(command, true))?;
        self.spread(commands.len() as u32, Size::of(&self.options).nodes);
        self.set_recipe(Recipe { commands, ..self.recipe()? });
        Ok(())
    }

    /// The features that the constraint names.
    pub fn features(&self) -> Vec<String> {
        let constraint = Constraint::parse(self.text(Flag::Constraint));
        constraint.map_or(Vec::new(), |constraint| constraint.names().map(Into::into).collect())
    }

    fn set_features(&mut self, names: &[String], any: bool) -> Result<(), String> {
        self.set_constraint(&names.join(if any { "|" } else { "&" }))
    }

    fn set_constraint(&mut self, text: &str) -> Result<(), String> {
        if !text.is_empty() {
            let constraint =
                Constraint::parse(text).ok_or("Join features with `&` (and) or `|` (or), with no spaces")?;
            let features: Vec<&str> =
                self.cluster.kinds.iter().flat_map(|kind| &kind.features).map(String::as_str).collect();
            constraint.names().try_for_each(|name| known(name, "feature", &features))?;
        }
        self.set(Flag::Constraint, text);
        Ok(())
    }

    fn set_mps(&mut self, on: bool, free: &mut Free) -> Result<(), String> {
        let size = Size::of(&self.options);
        match self.site.option_with(Effect::Mps) {
            _ if on && size.gpus == 0 => return Err("MPS shares GPUs: ask for a GPU first".into()),
            Some(option) => self.set_site_option(&option.key, on.then_some(&option.value)),
            None if on && size.nodes > 1 && !free.nodes => {
                return Err("The script can start MPS on one node only".into());
            }
            None => self.set_recipe(Recipe { mps: on, ..self.recipe()? }),
        }
        if on && free.gpus {
            self.set_gpus(1);
        }
        self.refresh_recipe();
        free.gpus = !on;
        Ok(())
    }

    fn answer_site_option(&mut self, field: &str, input: &str, free: &mut Free) -> Result<bool, String> {
        let key = field.strip_prefix("option-");
        let Some(option) = self.site.options.iter().find(|option| key == Some(&option.key)) else { return Ok(false) };
        match option.effect {
            Effect::Mps => self.set_mps(is_yes(input)?, free)?,
            Effect::RamDisk if input.is_empty() => {
                self.set_site_option(&option.key, None);
                if self.stage_place() == "ram" {
                    self.set_stage("")?;
                }
            }
            Effect::RamDisk => {
                let size = Some(Mib::from_typed(input)?).filter(|size| size.0 > 0).ok_or("Enter a size above zero")?;
                self.set_site_option(&option.key, Some(&format!("{}B", size.to_slurm())));
            }
            _ => self.set_site_option(&option.key, is_yes(input)?.then_some(&option.value)),
        }
        Ok(true)
    }
}
