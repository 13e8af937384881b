//! The warnings and suggestions that the shipped sites' documentation calls for.

use crate::support::script;
use crate::{findings, scene, summary};
use jobsmith::rules::Severity::{self, Error, Note, Warning};
use jobsmith::script::apply;

const LICHTENBERG: &str = "-t 30 -n 1 --mem-per-cpu=1G";
const TORCH: &str = "-A torch_pr_000_general -t 60";

/// Asserts a finding that says `words`, and returns the script as its first fix leaves it.
fn expect(cluster: &str, options: &str, severity: Severity, words: &str) -> String {
    let text = script(options);
    let found = findings(&text, &scene(cluster));
    let says =
        |it: &&jobsmith::rules::Finding| format!("{} {}", it.message, it.hint.as_deref().unwrap_or("")).contains(words);
    let finding = found.iter().filter(|it| it.severity == severity).find(says);
    let finding = finding.unwrap_or_else(|| panic!("{options} on {cluster}:\n{}", summary(&found)));
    finding.fixes.first().map_or(String::new(), |fix| apply(&text, &fix.edits))
}

#[test]
fn g2_corrects_the_slips_in_its_own_examples() {
    assert_eq!(expect("g2", "-m 5", Error, "`-c`"), script("-c 5"));
    assert_eq!(expect("g2", "–mem=16384", Error, "dash"), script("--mem=16384"));
    assert!(expect("g2", "-p gpu", Warning, "will see none").contains("--gres=gpu:1"));
}

#[test]
fn grace_flags_too_many_tasks_and_a_gpu_partition_without_a_gpu() {
    expect("grace", "--ntasks=10 --nodes=2 --ntasks-per-node=4", Error, "10 tasks do not fit on 2 nodes");
    expect("grace", "-p gpu", Warning, "GPU");
    assert_eq!(expect("grace", "--constraints=avx2", Error, "`--constraint`"), script("--constraint=avx2"));
}

#[test]
fn lichtenberg_names_each_missing_option_and_gives_its_advice() {
    for option in ["--time", "--ntasks", "--mem-per-cpu"] {
        assert!(expect("lichtenberg", "-J demo", Error, option).contains(option));
    }
    expect("lichtenberg", &format!("{LICHTENBERG} -N 2 --gres=gpu:4"), Warning, "only 1 task");
    expect("lichtenberg", LICHTENBERG, Note, "default project");
    expect("lichtenberg", &format!("{LICHTENBERG} -o run.log"), Note, "full path");
    assert_eq!(expect("lichtenberg", &format!("{LICHTENBERG} -p test24"), Warning, "obsolete"), script(LICHTENBERG));
}

#[test]
fn torch_warns_of_partitions_idle_gpus_and_a_second_comment() {
    expect("torch", "-t 60", Error, "--account");
    assert_eq!(expect("torch", &format!("{TORCH} -p cs"), Warning, "picks the partition"), script(TORCH));
    expect("torch", &format!("{TORCH} --gres=gpu:1"), Note, "too little");
    let two = format!("{TORCH} --gres=gpu:1 --comment=preemption=yes --comment=requeue=true");
    assert!(expect("torch", &two, Warning, "no effect").contains("--comment=\"preemption=yes;requeue=true\""));
    expect("torch", &format!("{TORCH} --comment=requeue=yes"), Warning, "requeue=true");
    expect("torch", TORCH, Warning, "only an example");
}
