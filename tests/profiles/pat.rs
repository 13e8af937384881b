//! pat behaves as its usage page says.

use crate::site::{GIB, MINUTE, NO_FIT, Site, TOO_LONG, waits};
use crate::support::cluster;
use jobsmith::cluster::{NodeStatus, Queue};
use jobsmith::report::Status;
use jobsmith::units::Minutes;

const HOLD: &str = "-p DEBUG -n1 --gres=gpu:1";
const EVERY_MAXWELL_GPU: &str = "-C maxwell -N4 --gres=gpu:4";

fn pat() -> Site {
    Site::empty("pat")
}

#[test]
fn check_01_defaults() {
    let answer = pat().ask("--gres=gpu:1");
    assert_eq!((answer.partition(), answer.run().limit, answer.size()), ("MAIN", Minutes(4320), (1, 1, 3584, 1)));
}

#[test]
fn check_02_time_is_in_minutes_up_to_three_days() {
    assert_eq!(pat().ask("-t 90").run().limit, Minutes(90));
    assert_eq!(pat().ask("-t 4320").status(), Status::Starts);
    assert_eq!(pat().ask("-t 4321").refusal(), TOO_LONG);
}

#[test]
fn check_03_memory_follows_the_cores() {
    assert_eq!(pat().ask("-c 2").size().2, 7 * GIB);
    assert_eq!(pat().ask("-c 2 --mem-per-cpu=8G").size().2, 16 * GIB);
}

#[test]
fn check_04_constraints_choose_the_card_or_the_node() {
    let eligible = |options| pat().ask(&format!("--gres=gpu:1 {options}")).eligible();
    assert_eq!(eligible("-C maxwell"), "compute-maxwell-1-[0-3]");
    assert_eq!(eligible("-C titanblack"), "compute-titanblack-0-[0-7]");
    assert_eq!(eligible("-C happy"), "compute-titanblack-0-0");
    assert_eq!(pat().ask("--gres=gpu:1 -w compute-titanblack-0-6").hosts(), "compute-titanblack-0-6");
}

#[test]
fn check_05_either_or_both_features() {
    assert_eq!(pat().ask("-C \"maxwell|titanblack\"").eligible_nodes().len(), 12);
    assert_eq!(pat().ask("-C \"maxwell&titanblack\"").refusal(), NO_FIT);
}

#[test]
fn check_07_debug_is_unlimited_for_nominated_users() {
    assert_eq!(pat().in_group("debugusers").ask(HOLD).run().limit, Minutes::UNLIMITED);
    assert_eq!(pat().ask(HOLD).refusal(), "User's group not permitted to use this partition");
}

#[test]
fn check_08_debug_preempts_only_when_it_must() {
    let victims = |held| {
        pat().running("ann", held, MINUTE).in_group("debugusers").ask(&format!("{HOLD} -C maxwell")).victims().len()
    };
    assert_eq!((victims(EVERY_MAXWELL_GPU), victims("-C maxwell -N4 --gres=gpu:3")), (1, 0));
}

#[test]
fn check_09_nobody_knows_when_debug_will_let_go() {
    let site = pat().running("ann", &format!("-p DEBUG {EVERY_MAXWELL_GPU}"), MINUTE);
    let answer = site.ask("--gres=gpu:1 -C maxwell");
    assert_eq!((answer.wait(), answer.forecast().start), (waits("Resources"), None));
}

#[test]
fn check_10_a_node_that_is_off_must_boot() {
    let start = |idle_minutes: i64| {
        let nodes = vec![NodeStatus { idle_since: -idle_minutes * MINUTE, ..NodeStatus::default() }; 12];
        Site::with_queue(cluster("pat"), Queue { nodes, ..Queue::default() }).ask("--gres=gpu:1").run().start
    };
    assert_eq!((start(11), start(9)), (150, 0));
}

#[test]
fn check_11_output_has_slurms_usual_name() {
    let report = pat().ask("--gres=gpu:1").report;
    assert!(report.defaults.iter().any(|note| note.text.contains("slurm-")), "{:#?}", report.defaults);
}
