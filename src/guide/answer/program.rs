//! Answers about the software and how it is started.

use super::{DEFAULT_COMMANDS, is_yes, without_array_input, words_of};
use crate::cluster::Effect;
use crate::guide::body::Setting;
use crate::guide::recipe::{ARRAY_INDEX, ARRAY_LINE, Container, Launch, Recipe, Stage, check_command, has_slips};
use crate::guide::sheet::Sheet;
use crate::script::{Edit, Flag, Span};

/// The stand-in for an array's list of inputs.
pub const LIST: &str = "my_inputs.txt";
const SHARED_MEMORY: &str = "/dev/shm";
/// Slurm may send it up to a minute earlier still.
const WARNING: &str = "B:USR1@120";

impl Sheet<'_> {
    pub(super) fn answer_program(&mut self, field: &str, input: &str) -> Result<bool, String> {
        match field {
            "modules" => self.set_modules(&words_of(input)),
            "folder" if self.options.has(Flag::Chdir) => self.set(Flag::Chdir, input),
            "folder" => self.set_setting(Setting::Folder, input),
            "conda" => self.set_setting(Setting::Conda, input),
            "venv" => self.set_setting(Setting::Venv, input),
            "comments" => {
                self.edit(&self.script.annotate(is_yes(input)?));
                self.refresh_recipe();
            }
            "command" if self.body.recipe.is_none() => self.set_own_command(input)?,
            "command" | "array-input" | "array-file" | "launcher" | "image" | "overlay" | "stage-input"
            | "checkpoint" => {
                let recipe = self.changed_recipe(field, input)?;
                let alone = recipe.checkpoint || recipe.launch == Launch::Steps;
                recipe.commands.iter().try_for_each(|command| check_command(command, alone))?;
                if field == "checkpoint" {
                    self.set_checkpoint_options(recipe.checkpoint);
                }
                self.set_recipe(recipe);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Each keystroke replaces the main command, so the answer must be found as the main command again.
    fn set_own_command(&mut self, input: &str) -> Result<(), String> {
        if input.is_empty() || has_slips(input) {
            return Err("Enter a whole command, with every quote and bracket closed".into());
        }
        let main = self.body.main_command().map(|main| Edit::replace(main.span.clone(), input));
        let gap = if self.script.text.ends_with('\n') { "" } else { "\n" };
        let edit = main.unwrap_or_else(|| Edit::insert(self.script.text.len(), format!("{gap}{input}\n")));
        let start = edit.span.start;
        self.edit(&[edit]);
        let is_typed = |span: &Span| span.start.abs_diff(start) <= 1 && span.len() == input.len();
        let found = self.body.recipe.is_some() || self.body.main_command().is_some_and(|main| is_typed(&main.span));
        if found {
            Ok(())
        } else {
            Err("Enter one command that runs your program. Make other changes in the script".into())
        }
    }

    fn changed_recipe(&self, field: &str, input: &str) -> Result<Recipe, String> {
        let mut recipe = self.recipe()?;
        let command = recipe.commands.first().cloned().ok_or("An interactive session runs no program of its own")?;
        let word = if input.is_empty() { String::new() } else { self.path(input) };
        match field {
            "command" => {
                let typed = if input.is_empty() { DEFAULT_COMMANDS[0] } else { input };
                let launcher = if recipe.mpirun { "mpirun " } else { "srun " };
                let typed = typed.strip_prefix(launcher).filter(|_| recipe.launch == Launch::Ranks).unwrap_or(typed);
                let is_script = typed.split(' ').next().is_some_and(|name| name.ends_with(".py"));
                let python = if recipe.launch == Launch::Torch && is_script { "python " } else { "" };
                recipe.commands[0] = with_array_input(&format!("{python}{typed}"), self.array_input());
            }
            "array-input" | "array-file" if !self.options.has(Flag::Array) => {
                return Err("Make the job an array first".into());
            }
            "array-input" | "array-file" => {
                let how = match (field, input) {
                    ("array-file", _) => "line",
                    (_, "index" | "line" | "variable") => input,
                    _ => return Err("Choose index, line or variable".into()),
                };
                recipe.list = match how {
                    "line" if field == "array-file" && !word.is_empty() => word,
                    "line" if field == "array-file" || recipe.list.is_empty() => LIST.into(),
                    "line" => recipe.list,
                    _ => String::new(),
                };
                recipe.commands[0] = with_array_input(without_array_input(&command), how);
            }
            "launcher" if !matches!(input, "srun" | "mpirun") => return Err("Choose srun or mpirun".into()),
            "launcher" => recipe.mpirun = input == "mpirun",
            "image" if input.is_empty() => recipe.container = None,
            "image" => {
                let known = Some(self.site.software.container.as_str()).filter(|name| !name.is_empty());
                let new = Container { runtime: known.unwrap_or("apptainer").into(), ..Container::default() };
                recipe.container.get_or_insert(new).image = word;
            }
            "overlay" => {
                let container = recipe.container.as_mut().ok_or("Name a container image first")?;
                container.setup =
                    if input.is_empty() { String::new() } else { self.site.software.overlay_setup.clone() };
                container.overlay = word;
            }
            "stage-input" => recipe.stage.as_mut().ok_or("Choose the node's own storage first")?.input = word,
            _ => recipe.checkpoint = is_yes(input)?,
        }
        Ok(recipe)
    }

    /// How each copy in an array learns its work: `index` or `line` as an argument, or from the `variable` alone.
    pub fn array_input(&self) -> &'static str {
        let recipe = self.body.recipe.as_ref().filter(|_| self.options.has(Flag::Array));
        match recipe.and_then(|recipe| Some((recipe, recipe.commands.first()?))) {
            Some((recipe, _)) if !recipe.list.is_empty() => "line",
            Some((_, command)) if command.contains("SLURM_ARRAY_TASK_ID") => "index",
            _ => "variable",
        }
    }

    pub(super) fn set_checkpoint_options(&mut self, on: bool) {
        if !on && self.text(Flag::Signal) != WARNING {
            return;
        }
        self.set(Flag::Signal, if on { WARNING } else { "" });
        self.set(Flag::OpenMode, if on { "append" } else { "" });
        self.set_requeue(on);
        if let Some(option) = self.site.option_with(Effect::Requeue) {
            self.set_site_option(&option.key, on.then_some(&option.value));
        }
    }

    pub(super) fn set_requeue(&mut self, on: bool) {
        self.switch(Flag::Requeue, on);
        if on {
            self.put(Flag::NoRequeue, None);
        }
    }

    fn ram_folder(&self) -> &str {
        let own = self.site.option_with(Effect::RamDisk).map(|option| option.path.as_str());
        own.filter(|path| !path.is_empty()).unwrap_or(SHARED_MEMORY)
    }

    /// `ram`, `local`, or empty if the job works in place.
    pub fn stage_place(&self) -> &'static str {
        match self.body.recipe.as_ref().and_then(|recipe| recipe.stage.as_ref()) {
            Some(stage) if stage.root == self.ram_folder() || stage.root == SHARED_MEMORY => "ram",
            Some(_) => "local",
            None => "",
        }
    }

    pub fn set_stage(&mut self, place: &str) -> Result<(), String> {
        let mut recipe = self.recipe()?;
        let root = match place {
            "" => "",
            "ram" => self.ram_folder(),
            "local" if self.site.paths.local.is_empty() => "${TMPDIR:-/tmp}",
            "local" => &self.site.paths.local,
            _ => return Err("Choose local or ram".into()),
        };
        let input = recipe.stage.take().unwrap_or_default().input;
        recipe.stage = (!root.is_empty()).then(|| Stage { root: root.into(), input });
        let disk = self.site.option_with(Effect::RamDisk);
        if let Some(disk) = disk.filter(|_| place == "ram" && self.site.ram_disk(&self.options).is_none()) {
            self.set_site_option(&disk.key, Some(&disk.value));
        }
        self.set_recipe(recipe);
        Ok(())
    }
}

/// The command with the array's index or line as its last argument, unless it uses that already.
fn with_array_input(command: &str, how: &str) -> String {
    match how {
        "index" if !command.contains("SLURM_ARRAY_TASK_ID") => format!("{command} {ARRAY_INDEX}"),
        "line" if !command.contains("$line") && !command.contains("${line") => format!("{command} {ARRAY_LINE}"),
        _ => command.into(),
    }
}
