//! A script's commands as the guide sees them: lines that set things up, then a recipe or the user's own work.

use super::recipe::{self, LAUNCHERS, Recipe};
use crate::cluster::Software;
use crate::script::shell::{Command, Shell, Word};
use crate::script::{Edit, LineKind, Script, Span};

/// Commands that prepare for the program or report on it.
const SETUP: &str = "module ml source . export cd conda mamba micromamba set unset eval echo printf exit mkdir ulimit \
                     umask hostname date pwd nvidia-smi";
/// Commands that are seldom what a job is for.
const CHORES: &str = "[ [[ test for cp mv rm ln ls cat tar rsync wait sleep trap which scontrol sed read shift true";
/// Tells shellcheck not to look for a file that only the cluster has.
const ELSEWHERE: &str = "# shellcheck source=/dev/null";

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// `None` if the commands are the user's own.
    pub recipe: Option<Recipe>,
    /// The recipe, or else everything after the set-up.
    pub launch: Span,
    /// The commands outside the recipe.
    commands: Vec<Command>,
    /// How many of them are the set-up at the top.
    leading: usize,
}

fn among(names: &str, command: &Command) -> bool {
    command.words.is_empty() || names.split(' ').any(|name| name == command.name())
}

fn argument(command: &Command, index: usize) -> &str {
    command.arguments().get(index).map_or("", |word| &word.text)
}

impl Body {
    pub fn read(script: &Script, software: &Software) -> Self {
        let mut commands = Shell::read(script).commands;
        commands.retain(|command| !command.substituted);
        let is_setup = |command: &&Command| {
            let line = &script.text[script.lines[script.line_at(command.span.start)].span.clone()];
            let plain = !(command.in_loop || command.in_function || command.conditional) || command.name() == "exit";
            software.preamble.iter().chain(&software.gpu_setup).any(|own| own == line)
                || (plain && among(SETUP, command) && command.redirects.iter().all(|(sign, _)| !sign.contains("<<")))
        };
        let mut leading = commands.iter().take_while(is_setup).count();
        let before = |at: usize| commands.iter().take_while(|command| command.span.start < at).count();
        if let Some((recipe, launch)) = recipe::read(script).filter(|(_, launch)| before(launch.start) <= leading) {
            commands.truncate(before(launch.start));
            return Self { recipe: Some(recipe), launch, leading: commands.len(), commands };
        }
        let line = |at| script.line_at(at);
        while (1..commands.len()).contains(&leading)
            && line(commands[leading - 1].span.end) == line(commands[leading].span.start)
        {
            leading -= 1;
        }
        let start = commands[..leading].last().map_or(script.body_start, |last| script.line_end(line(last.span.end)));
        Self { recipe: None, launch: start..script.text.len(), commands, leading }
    }

    /// Whether a command of the user's own has this word.
    pub fn mentions(&self, name: &str) -> bool {
        self.commands.iter().flat_map(|command| &command.words).any(|word| word.file_name() == name)
    }

    /// Among the user's own commands, the one that most likely does the work, with its launcher.
    pub fn main_command(&self) -> Option<&Command> {
        let work = || self.commands.iter().filter(|command| !among(SETUP, command) && !among(CHORES, command));
        work().find(|command| LAUNCHERS.contains(&command.name())).or_else(|| work().next())
    }

    pub fn loads(&self) -> Vec<&Command> {
        let loads = |command: &&Command| command.name() == "module" && matches!(argument(command, 0), "load" | "add");
        self.commands.iter().filter(loads).collect()
    }

    pub fn modules(&self) -> Vec<String> {
        self.loads().iter().flat_map(|load| &load.words[2..]).map(|word| word.text.clone()).collect()
    }

    /// The command for a setting, and the word that holds its value.
    pub fn setting(&self, setting: Setting) -> Option<(&Command, &Word)> {
        self.commands.iter().find_map(|command| {
            let found = match (setting, command.name()) {
                (Setting::Folder, "cd") => command.arguments().len() == 1,
                (Setting::Conda, "conda" | "mamba" | "micromamba" | "source") => {
                    argument(command, 0) == "activate" && command.arguments().len() == 2
                }
                (Setting::Venv, "source" | ".") => argument(command, 0).ends_with(ACTIVATE) && command.words.len() == 2,
                _ => false,
            };
            Some((command, command.words.last().filter(|_| found)?))
        })
    }

    /// Adds a line to the set-up: at its end, or `early`, straight after the modules.
    pub fn add(&self, script: &Script, line: &str, early: bool) -> Edit {
        let setup = &self.commands[..self.leading];
        let prepares = |command: &Command| {
            matches!(command.name(), "module" | "set")
                || (command.name() == "source" && !argument(command, 0).ends_with("activate"))
        };
        let after = setup.iter().rfind(|command| !early || prepares(command));
        let mut at = match (after, setup.first()) {
            (Some(command), _) => script.line_end(script.line_at(command.span.end)),
            (None, Some(first)) => script.lines[script.line_at(first.span.start)].span.start,
            (None, None) => self.launch.start,
        };
        if after.is_none() && script.text[..at].ends_with(&format!("{ELSEWHERE}\n")) {
            at -= ELSEWHERE.len() + 1;
        }
        let start = if at > 0 && !script.text[..at].ends_with('\n') { "\n" } else { "" };
        let note = if line.starts_with("source ") { format!("{ELSEWHERE}\n") } else { String::new() };
        Edit::insert(at, format!("{start}{note}{line}\n{}", if setup.is_empty() { "\n" } else { "" }))
    }

    /// Removes a command with its line. One that shares its line or sits in a block gives way to `true`.
    pub fn remove(&self, script: &Script, command: &Command) -> Edit {
        let (mut first, mut last) = (script.line_at(command.span.start), script.line_at(command.span.end));
        let text = |line: usize| script.lines.get(line).map(|line| &script.text[line.span.clone()]);
        let (before, after) =
            (script.lines[first].span.start..command.span.start, command.span.end..script.lines[last].span.end);
        let alone =
            script.text[before].trim_ascii().is_empty() && matches!(script.text[after].trim_ascii(), "" | "|| exit");
        if !alone || command.conditional || command.in_loop {
            return Edit::replace(command.span.clone(), "true");
        }
        first -= usize::from(text(first.wrapping_sub(1)) == Some(ELSEWHERE));
        let blank = |line: usize| script.lines.get(line).is_some_and(|line| line.kind == LineKind::Blank);
        last += usize::from(blank(first.wrapping_sub(1)) && blank(last + 1));
        Edit::delete(script.lines[first].span.start..script.line_end(last))
    }

    /// The command that begins a line with exactly this text.
    pub fn line(&self, script: &Script, line: &str) -> Option<&Command> {
        let text = |command: &Command| &script.text[script.lines[script.line_at(command.span.start)].span.clone()];
        self.commands.iter().find(|command| text(command) == line)
    }
}

pub const ACTIVATE: &str = "/bin/activate";

/// A line of the set-up that holds one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Folder,
    Conda,
    Venv,
}
