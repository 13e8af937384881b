//! The command line: arguments, files and exit codes around the pure core.

mod check;
mod import;
pub mod input;
mod new;
mod snapshot;

use clap::{Parser, Subcommand};
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

const SCRIPT_HAS_ERRORS: u8 = 1;
const UNUSABLE_INPUT: u8 = 2;

/// Builds Slurm job scripts and shows what a cluster will do with them.
#[derive(Parser)]
#[command(name = "jobsmith", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show what a cluster would do with a script, and what is wrong with it
    Check(check::Args),
    /// Print the script that the page would build
    New(new::Args),
    /// Print the profile of the cluster that a capture shows
    Import(import::Args),
    /// Print the queue of a capture, without the names of users, accounts or jobs
    Snapshot(snapshot::Args),
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let mut passed = true;
    let output = match Cli::parse().command {
        Command::Check(args) => check::run(&args, &mut passed),
        Command::New(args) => new::run(&args, &mut passed),
        Command::Import(args) => import::run(&args),
        Command::Snapshot(args) => snapshot::run(&args),
    };
    match output.and_then(|text| print(&text)) {
        Ok(()) if passed => ExitCode::SUCCESS,
        Ok(()) => SCRIPT_HAS_ERRORS.into(),
        Err(message) => {
            eprintln!("error: {message}");
            UNUSABLE_INPUT.into()
        }
    }
}

/// A reader that stops early, as `head` does, is no failure.
fn print(text: &str) -> Result<(), String> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("Cannot write the output: {error}")),
        _ => Ok(()),
    }
}
