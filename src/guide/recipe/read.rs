//! Finds the recipe that a script ends in. A guess counts only if writing it gives the script's own lines.

use super::*;
use crate::script::shell::{Shell, Word};
use crate::script::{Script, Span, directive_words, quote};
use crate::units::Version;

pub const LAUNCHERS: [&str; 4] = ["srun", "mpirun", "mpiexec", "torchrun"];

/// More than the longest recipe has.
const MAX_LINES: usize = 300;

/// The recipe, and the lines that hold it.
pub fn read(script: &Script) -> Option<(Recipe, Span)> {
    let end = script.lines.iter().rposition(|line| !script.text[line.span.clone()].trim_ascii().is_empty())? + 1;
    let first = end.saturating_sub(MAX_LINES);
    let lines: Vec<&str> = script.lines[first..end].iter().map(|line| &script.text[line.span.clone()]).collect();
    let mut recipe = guess(&lines)?;
    for comments in [true, false] {
        recipe.comments = comments;
        let text = recipe.write();
        let written: Vec<&str> = text.lines().collect();
        if let Some(before) = lines.strip_suffix(&written[..]) {
            let span = script.lines[end - written.len()].span.start..script.line_end(end - 1);
            return before.last().is_none_or(|line| !line.ends_with('\\')).then_some((recipe, span));
        }
    }
    None
}

fn between<'a>(line: &'a str, [start, end]: [&str; 2]) -> Option<&'a str> {
    line.strip_prefix(start)?.strip_suffix(end)
}

fn guess(lines: &[&str]) -> Option<Recipe> {
    let has = |line: &str| lines.contains(&line);
    let find = |around| lines.iter().find_map(|line| between(line.trim_start_matches("on_each_node "), around));
    if has(SESSION) {
        return Some(Recipe { launch: Launch::Session, ..Recipe::default() });
    }
    let stage = |root: &str| Stage { root: root.into(), input: find(COPY_IN).unwrap_or("").into() };
    let mut recipe = Recipe {
        list: find(LIST).unwrap_or("").into(),
        stage: find(STAGE).map(stage),
        mps: has(MPS),
        checkpoint: has(WAIT_FOR_SAVE),
        array: lines.iter().any(|line| line.starts_with("trap") && line.contains("SLURM_ARRAY_JOB_ID")),
        ..Recipe::default()
    };
    let mut starts: Vec<String> =
        lines.iter().filter_map(|line| line.strip_suffix(NOTE_STEP)).map(Into::into).collect();
    let launches: &[Launch] = if starts.is_empty() {
        let lines = &lines[..lines.len() - usize::from(recipe.checkpoint)];
        let torch = lines.len().checked_sub(TORCHRUN.lines().count()).map(|first| lines[first..].join("\n"));
        let torch = torch.filter(|text| text.contains(TORCHRUN));
        let launches: &[Launch] = match () {
            () if torch.is_some() => &[Launch::Torch],
            () if has(BINDING) => &[Launch::Hybrid],
            () if has(THREADS) => &[Launch::GpuRanks, Launch::Threads],
            () => &[Launch::Ranks, Launch::Direct],
        };
        let start = torch.as_deref().or(lines.last().copied())?;
        starts.push(if recipe.checkpoint { start.strip_suffix(" &")? } else { start }.into());
        launches
    } else {
        &[Launch::Steps]
    };
    // The longer launchers come first, since the shorter ones begin them.
    let ways = [(false, false, true), (false, false, false), (false, true, false), (true, false, false)];
    let mut variants = launches.iter().flat_map(|&launch| ways.map(|way| (launch, way)));
    variants.find(|&(launch, way)| {
        (recipe.launch, (recipe.mpirun, recipe.shared, recipe.gpus)) = (launch, way);
        starts[0].starts_with(&recipe.launcher())
    })?;
    for start in &starts {
        let mut command = start.strip_prefix(&recipe.launcher())?;
        if let Some((container, gpus, rest)) = container(command) {
            (recipe.container, recipe.gpus, command) = (Some(container), gpus, rest);
        }
        let command = match command.strip_prefix(TORCHRUN) {
            Some(rest) => rest.strip_prefix(NO_PYTHON).map_or_else(|| format!("python {rest}"), Into::into),
            None => command.into(),
        };
        check_command(&command, false).ok()?;
        recipe.commands.push(command);
    }
    Some(recipe)
}

/// The container that a command starts with, whether it gets the GPUs, and what runs in it.
fn container(command: &str) -> Option<(Container, bool, &str)> {
    let (runtime, rest) = command.split_once(" exec ")?;
    let known = !runtime.contains(' ') && RUNTIMES.iter().any(|name| runtime.ends_with(name));
    let gpus = rest.starts_with("--nv ");
    let mut rest = known.then_some(rest)?.trim_start_matches("--nv ").trim_start_matches("--bind \"$STAGE\" ");
    let mut container = Container { runtime: runtime.into(), ..Container::default() };
    if let Some(after) = rest.strip_prefix("--overlay ") {
        let (overlay, after) = first_word(after)?;
        (container.overlay, rest) = (overlay.strip_suffix(":ro")?.into(), after);
    }
    let (image, mut rest) = first_word(rest).filter(|(image, _)| !image.starts_with('-'))?;
    container.image = image.into();
    if let Some((setup, after)) = rest.strip_prefix(IN_OVERLAY[0]).and_then(|rest| rest.split_once(IN_OVERLAY[1])) {
        (container.setup, rest) = (setup.into(), after);
    }
    Some((container, gpus, rest))
}

fn first_word(text: &str) -> Option<(&str, &str)> {
    let word = directive_words(text, 0..text.len()).into_iter().next()?;
    Some((&text[word.span.clone()], text[word.span.end..].strip_prefix(' ')?))
}

fn shell(line: &str) -> Shell {
    Shell::read(&Script::parse(line, Version::default()))
}

pub fn has_slips(line: &str) -> bool {
    !shell(line).slips.is_empty()
}

/// A shell word as it was typed into its field.
pub fn unquoted(word: &str) -> String {
    let command = shell(&format!(": {word}")).commands.pop().unwrap_or_default();
    command.arguments().first().map_or(String::new(), |word| word.text.clone())
}

/// Refuses what a recipe cannot start. `alone` is for a command that runs in the background and is sent signals.
pub fn check_command(command: &str, alone: bool) -> Result<(), String> {
    let shell = shell(quote::one_line(command)?);
    let own: Vec<_> = shell.commands.iter().filter(|command| !command.substituted).collect();
    let name = own.first().and_then(|first| first.words.first()).map_or("", Word::file_name);
    let cause = match name {
        _ if !shell.slips.is_empty() => "A quote or a bracket in this command is not closed",
        _ if command.ends_with(['\\', '|', '&']) => "Remove the `&`, `|` or backslash at the end of the command",
        _ if name.is_empty() || command.starts_with(['-', ' ']) => {
            "Start with the program's name, such as `./simulate`"
        }
        _ if LAUNCHERS.contains(&name) => {
            return Err(format!("Leave out `{name}`: the kind of program sets the launcher"));
        }
        "module" | "cd" | "export" | "source" => {
            "Enter only the program here: modules and the folder have their own fields"
        }
        _ if alone && (own.len() > 1 || own[0].span.end < command.len()) => {
            "This must be a single command with no comment. Put several in a script, and run that"
        }
        _ => return Ok(()),
    };
    Err(cause.into())
}
