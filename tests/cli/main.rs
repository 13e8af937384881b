//! `jobsmith check`, run as its users run it.

#![cfg(not(target_arch = "wasm32"))]

mod inputs;
mod json;
mod snapshots;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SMALL: &str = "tests/report/small.toml";
/// The small cluster with jobs that run and wait.
const BUSY: &str = "tests/cli/busy.txt";

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs from the project's root, with `input` on standard input.
fn jobsmith(arguments: &[&str], input: &[u8]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jobsmith"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that refuses its arguments reads nothing.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

/// A script with a directive for each option.
fn script(options: &str) -> String {
    let directives: String = options.split(' ').map(|option| format!("#SBATCH {option}\n")).collect();
    format!("#!/bin/bash\n{directives}srun ./program\n")
}

fn check(options: &str, arguments: &[&str]) -> Run {
    jobsmith(&[&["check", "-"], arguments].concat(), script(options).as_bytes())
}

/// Writes a file that only the calling test uses.
fn scratch(name: &str, contents: &[u8]) -> String {
    let path: PathBuf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, contents).unwrap();
    path.to_str().unwrap().into()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}
