//! Shell habits that fail in a batch job.

mod background_without_wait;
mod broken_continuation;
mod conda_activate;
mod environment_lost;
mod exit_status_lost;
mod export_none;
mod local_storage;
mod loop_input_eaten;
mod needs_bash;
mod needs_terminal;
mod nested_sbatch;
mod not_exported;
mod path_replaced;
mod script_directory;
mod shell_syntax;
mod signal_not_handled;
mod spaced_assignment;
mod startup_file;
mod unreachable_path;

pub const RULES: &[super::Rule] = &[
    ("shell-syntax", shell_syntax::check),
    ("broken-continuation", broken_continuation::check),
    ("spaced-assignment", spaced_assignment::check),
    ("needs-bash", needs_bash::check),
    ("conda-activate", conda_activate::check),
    ("startup-file", startup_file::check),
    ("environment-lost", environment_lost::check),
    ("not-exported", not_exported::check),
    ("export-none", export_none::check),
    ("path-replaced", path_replaced::check),
    ("script-directory", script_directory::check),
    ("unreachable-path", unreachable_path::check),
    ("local-storage", local_storage::check),
    ("background-without-wait", background_without_wait::check),
    ("needs-terminal", needs_terminal::check),
    ("loop-input-eaten", loop_input_eaten::check),
    ("nested-sbatch", nested_sbatch::check),
    ("signal-not-handled", signal_not_handled::check),
    ("exit-status-lost", exit_status_lost::check),
];
