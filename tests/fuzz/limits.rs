//! Scripts that are too long to check in full say so, and keep what can be known.

use crate::support::cluster;
use jobsmith::cluster::{Queue, User};
use jobsmith::report::{Report, Status, analyze};
use jobsmith::scheduler::Scene;
use jobsmith::suggest::make_it_fit;

fn workshop() -> Scene {
    Scene::new(cluster("workshop"), Queue::default())
}

fn report(text: &str) -> Report {
    analyze(&format!("#!/bin/bash\n#SBATCH -t 10\n{text}\n"), &workshop(), &User::default())
}

fn has(report: &Report, code: &str) -> bool {
    report.findings.iter().any(|finding| finding.code == code)
}

#[test]
fn only_so_many_options_are_read() {
    assert!(!has(&report(&"#SBATCH -n2\n".repeat(4998)), "too-long"));
    let one_line = |piece: &str| format!("#SBATCH -H{}", piece.repeat(50_000));
    for text in ["#SBATCH -n2\n".repeat(4999), one_line("H"), one_line(" -n2"), one_line(" :")] {
        let script = report(&text).script;
        assert!(script.unread.is_some() && script.directives.len() + script.faults.len() <= 5000);
    }
    assert!(has(&report(&"#SBATCH -n2\n".repeat(4999)), "too-long"));
}

#[test]
fn commands_that_are_not_all_read_are_not_judged() {
    let report = report(&format!("#SBATCH -n 4\n./prepare &\n{}wait\nsrun ./solve", "a\n".repeat(100_000)));
    assert_eq!(report.verdict.status, Status::Starts);
    assert!(has(&report, "too-long") && !has(&report, "background-without-wait"));
    assert!(!has(&report, "tasks-without-launcher"));
}

#[test]
fn a_large_script_gets_its_verdict_but_no_offers() {
    let offers = |lines| {
        let report = report(&format!("#SBATCH -c 999\n./solve <<E\n{}E", "some data\n".repeat(lines)));
        assert!(!report.verdict.status.will_run() && !has(&report, "too-long"));
        make_it_fit(&report, &workshop(), &User::default()).len()
    };
    assert!(offers(10) > 0);
    assert_eq!(offers(30_000), 0);
}
