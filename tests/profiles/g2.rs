//! G2 behaves as its FAQ says.

use crate::site::{GIB, MINUTE, NO_FIT, Site, waits};
use jobsmith::cluster::policy::Level;
use jobsmith::report::{EndingKind, Status};
use jobsmith::scheduler::{Shortfall, exposure, node_fits};
use jobsmith::units::{Mib, Minutes};

const OWN_NODE: &str = "-w mygroup-compute-01 --gres=gpu:8";

fn g2() -> Site {
    Site::empty("g2")
}

#[test]
fn check_01_defaults() {
    let answer = g2().ask("-p default_partition");
    assert_eq!((answer.run().limit, answer.size()), (Minutes(240), (1, 1, GIB, 0)));
}

#[test]
fn check_02_a_five_hour_job_needs_a_time_limit() {
    let five_hours = Some(Minutes(300));
    assert_eq!(g2().ask("-p default_partition").ending(five_hours, None), EndingKind::Timeout);
    let longer = g2().ask("-p default_partition -t 8:0:0");
    assert_eq!((longer.run().limit, longer.ending(five_hours, None)), (Minutes(480), EndingKind::Completed));
}

#[test]
fn check_03_a_peak_of_five_gigabytes_must_be_asked_for() {
    let peak = Some(Mib(5 * GIB));
    assert_eq!(g2().ask("-p default_partition").ending(None, peak), EndingKind::OutOfMemory);
    assert_eq!(g2().ask("-p default_partition --mem=5G").ending(None, peak), EndingKind::Completed);
}

#[test]
fn check_04_memory_takes_a_unit() {
    assert_eq!(g2().ask("--mem=16384").job().request, g2().ask("--mem=16G").job().request);
}

#[test]
fn check_05_the_faqs_own_slips_are_mended() {
    let cpus = g2().ask("-m 5");
    assert_eq!(cpus.refusal(), "Invalid --distribution specification");
    assert!(cpus.offers("-c 5") || cpus.offers("--cpus-per-task=5"));
    let dash = g2().ask("–mem=16384");
    assert!(dash.refusal().starts_with("Invalid directive found in batch script"));
    assert!(dash.offers("--mem=16384"));
}

#[test]
fn check_06_the_gpu_partition_wants_a_gpu() {
    assert_eq!(g2().ask("-p gpu").notice("it will see none").level, Level::Warning);
    assert_eq!(g2().ask("-p gpu --gres=gpu:1").warnings(), 0);
}

#[test]
fn check_07_pools_shrink_with_the_gpu_count() {
    let pool = |gpus| g2().ask(&format!("-N1 --gres=gpu:{gpus}")).eligible_nodes().len();
    assert_eq!([1, 4, 8].map(pool), [62, 52, 26]);
}

#[test]
fn check_08_more_than_eight_gpus_take_several_nodes() {
    assert_eq!(g2().ask("-N1 --gres=gpu:9").refusal(), NO_FIT);
    assert_eq!(g2().ask("-N2 --gres=gpu:8").size().3, 16);
}

#[test]
fn check_09_memory_alone_can_rule_a_node_out() {
    let (site, options) = (g2(), "-c 6 --gres=gpu:8 -w labd-compute-01");
    let answer = site.ask(&format!("{options} --mem=240G"));
    assert_eq!(answer.refusal(), NO_FIT);
    let job = answer.report.submission.job.as_ref().unwrap();
    let node = site.cluster().node_named("labd-compute-01").unwrap();
    let fit = node_fits(&site.scene, job, job.partitions[0]).into_iter().find(|fit| fit.node == node).unwrap();
    assert_eq!(fit.shortfalls, [Shortfall::Memory { need: Mib(240 * GIB), have: Mib(220 * GIB) }]);
    assert_eq!(site.ask(&format!("{options} --mem=220G")).status(), Status::Starts);
}

#[test]
fn check_10_a_free_gpu_is_no_use_without_memory() {
    let site = g2().running("ann", "-p gpu -w labd-compute-01 --gres=gpu:1 --mem=220G", MINUTE);
    let answer = site.ask("-p gpu -w labd-compute-01 --gres=gpu:1");
    assert_eq!(answer.wait(), waits("Resources"));
    assert!(answer.report.verdict.why.concat().contains("memory"), "{:?}", answer.report.verdict);
}

#[test]
fn check_11_gpu_preempts_the_default_partition() {
    let site = g2().running("ann", &format!("-p default_partition {OWN_NODE}"), MINUTE);
    assert_eq!(site.ask(&format!("-p gpu {OWN_NODE}")).victims().len(), 1);
    assert_eq!(site.ask(&format!("-p default_partition {OWN_NODE}")).status(), Status::Waits);
}

#[test]
fn check_12_owners_preempt_both_lower_levels() {
    let half = "-w mygroup-compute-01 --gres=gpu:4";
    let site = g2().running("ann", &format!("-p gpu {half}"), MINUTE).running("bo", half, MINUTE);
    assert_eq!(site.in_group("mygroup").ask(&format!("-p mygroup {OWN_NODE}")).victims().len(), 2);
}

#[test]
fn check_13_owners_wait_for_one_another() {
    let site = g2().running("ann", "-p mygroup -N2 --gres=gpu:8", MINUTE).in_group("mygroup");
    assert_eq!(site.ask("-p mygroup --gres=gpu:1").wait(), waits("Resources"));
}

#[test]
fn check_14_a_groups_partition_is_for_its_members() {
    assert_eq!(g2().ask("-p mygroup").refusal(), "User's group not permitted to use this partition");
}

#[test]
fn check_15_owning_a_node_gives_no_protection_in_gpu() {
    let member = g2().in_group("mygroup");
    let answer = member.ask(&format!("-p gpu {OWN_NODE}"));
    let exposure = exposure(member.cluster(), answer.job(), answer.run().partition).unwrap();
    assert_eq!(exposure.partitions, [member.cluster().partition_named("mygroup").unwrap()]);
    let held = member.running("ann", &format!("-p gpu {OWN_NODE}"), MINUTE);
    assert_eq!(held.ask(&format!("-p mygroup {OWN_NODE}")).victims().len(), 1);
}
