//! Whole reports, as the command prints them. Run with `UPDATE=1` to save them.

use super::{BUSY, SMALL, check, read};

#[track_caller]
fn snapshot(name: &str, options: &str, arguments: &[&str], status: i32) {
    let run = check(options, arguments);
    // The age of a capture is that of its file.
    let lines = run.stdout.lines().filter(|line| !line.contains("The queue was saved"));
    let (text, path) =
        (lines.flat_map(|line| [line, "\n"]).collect::<String>(), format!("tests/cli/snapshots/{name}.txt"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(text == read(&path), "{path} differs; run UPDATE=1 cargo test --test cli\n{text}");
    assert_eq!((run.status, run.stderr.as_str()), (status, ""));
}

#[test]
fn a_job_that_starts() {
    snapshot("starts", "--nodes=2 --ntasks=4 --cpus-per-task=4 --mem=8G --time=2:00:00", &["--cluster", SMALL], 0);
}

#[test]
fn a_job_that_cannot_fit() {
    snapshot("cannot-fit", "--partition=gpu --gres=gpu:4 --mem=100G --time=2:00:00", &["--cluster", SMALL], 1);
}

#[test]
fn a_job_that_would_wait_for_ever() {
    snapshot("never", "--partition=gpu --gpus=6 --mem=8G --time=2:00:00", &["--cluster", SMALL], 1);
}

#[test]
fn a_job_that_waits_beside_a_free_gpu() {
    let options = "--partition=gpu --gres=gpu:v100:1 --mem=16G --time=2:00:00";
    snapshot("waits", options, &["--cluster", SMALL, "--queue", BUSY], 0);
}

#[test]
fn a_job_that_is_killed() {
    snapshot("killed", "--mem=16 --time=2:00:00", &["--cluster", SMALL, "--run-time", "3h", "--peak-memory", "5G"], 1);
}
