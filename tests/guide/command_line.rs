//! `jobsmith new` gives what the form gives.

use crate::Visit;
use std::process::{Command, Output};

fn new(options: &str, more: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_jobsmith")).arg("new").args(options.split(' ')).args(more).output().unwrap()
}

#[test]
fn it_prints_the_script_of_the_same_answers() {
    let output = new("hybrid --cluster grace --ntasks 6 --cpus 12 --mem 20G --time 2d --job-name flow --", &["./a"]);
    let visit = Visit::open("grace").answer("tasks=6 cpus=12 memory-per=node memory=20G time=2d name=flow command=./a");
    assert_eq!((output.status.code(), String::from_utf8(output.stdout).unwrap()), (Some(0), visit.draft.text));
}

#[test]
fn arguments_are_literal_unless_given_as_shell_text() {
    assert!(new("serial --cluster g2 --", &["./my $prog"]).stdout.ends_with(b"\n'./my $prog'\n"));
    assert!(new("serial --cluster g2 --shell", &["./a $HOME > log"]).stdout.ends_with(b"\n./a $HOME > log\n"));
}

#[test]
fn a_refused_answer_and_an_impossible_job_have_their_exit_codes() {
    let refused = new("gpu --cluster torch --gpu-type h20", &[]);
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("Did you mean `h200`?"));
    assert_eq!(new("gpu --cluster torch --gpus 9", &[]).status.code(), Some(1));
}
