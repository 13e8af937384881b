//! The lesson file, as trainers write and save it.

use crate::{file, is_solved, read, support};
use jobsmith::cluster::profile::document::describe;
use jobsmith::lessons::Lesson;

const SAMPLE: &str = include_str!("samples/lesson-1.toml");

#[test]
fn the_stored_sample_still_works() {
    let lesson = read(SAMPLE);
    assert!(!is_solved(&lesson, &lesson.script));
    assert!(is_solved(&lesson, &lesson.script.replace("-c 8", "-c 4")));
}

#[test]
fn the_example_in_the_manual_works() {
    let manual = file("docs/lessons.md");
    let lesson = read(manual.split("```toml\n").nth(1).and_then(|rest| rest.split("```").next()).expect("an example"));
    assert!(!is_solved(&lesson, &lesson.script));
    assert!(is_solved(&lesson, &lesson.script.replace("--mem=32G", "--mem=10G")));
}

#[test]
fn a_file_saved_on_windows_gives_the_same_script() {
    let (windows, clean) = (read(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))), read(SAMPLE));
    assert_eq!(windows, clean);
}

#[test]
fn a_mistake_is_named_with_its_line_and_a_remedy() {
    for (old, new, message) in [
        ("format = 1\ntitle", "format = 2\ntitle", "lesson.toml:1: format: This file is for a newer Jobsmith"),
        ("hints =", "hint =", "lesson.toml:5: hint: Unknown key. Did you mean `hints`?"),
        ("at least 4", "4 or more", "goal.cpus: Write 8, \"4 to 8\""),
        ("at least 4", "8 to 4", "Write the smaller amount first"),
        ("completes = true", "", "This goal checks nothing"),
        ("completes = true", "without = [\"step-wait\"]", "Did you mean `steps-wait`?"),
        ("[program]\nrun_time = \"20 min\"", "", "Add a [program] section"),
        ("groups =", "cluster = \"g2\"\ngroups =", "Give either `cluster` or `profile`"),
        ("groups =", "queue = \"buzy\"\ngroups =", "Did you mean `busy`?"),
        ("sockets = 1", "socket = 1", "Did you mean `sockets`?"),
    ] {
        let errors = Lesson::read("lesson.toml", &SAMPLE.replacen(old, new, 1)).expect_err(message);
        assert!(describe(&errors).contains(message), "{}", describe(&errors));
    }
}

#[test]
fn a_job_that_cannot_be_placed_is_named() {
    for (old, new, cause) in [
        ("count = 2", "count = 5", "finds no room to run"),
        ("-c 2 -t 120", "-p other", "is refused: Invalid partition"),
        ("10 min", "3 h", "has run past its limit"),
        ("running = \"10 min\"\ncount = 2", "count = 4294967295", "passes the limit of 1000 jobs"),
    ] {
        let lesson = read(&SAMPLE.replacen(old, new, 1));
        let error = lesson.own_queue(&support::read_profile("own", &lesson.profile)).expect_err(cause);
        assert!(error.contains(cause), "{error}");
    }
}
