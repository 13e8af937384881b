//! Grace behaves as its documentation of July 2020 says.

use crate::site::{GIB, MINUTE, NO_FIT, Site, TOO_LONG, never, waits};
use jobsmith::cluster::PreemptMode;
use jobsmith::cluster::policy::Level;
use jobsmith::report::Status;
use jobsmith::rules::Severity;
use jobsmith::units::Minutes;

fn grace() -> Site {
    Site::empty("grace")
}

#[test]
fn check_01_defaults() {
    let answer = grace().ask("-J job");
    assert_eq!((answer.partition(), answer.run().limit, answer.size()), ("day", Minutes(60), (1, 1, 5 * GIB, 0)));
}

#[test]
fn check_02_time_limits() {
    assert_eq!(grace().ask("-t 2-00:00:00").refusal(), TOO_LONG);
    assert_eq!(grace().ask("-p week -t 2-00:00:00").status(), Status::Starts);
    assert_eq!(grace().ask("-p week -t 8-00:00:00").refusal(), TOO_LONG);
}

#[test]
fn check_03_a_task_stays_on_one_node() {
    assert_eq!(grace().ask("-c 36").eligible(), "c04n[001-135]");
    assert_eq!(grace().ask("-c 37").refusal(), NO_FIT);
    assert!(grace().ask("-n 37").size().0 >= 2);
    assert_eq!(grace().ask("-N1 -n 37").refusal(), NO_FIT);
}

#[test]
fn check_04_tasks_per_node_times_nodes_must_cover_the_tasks() {
    let answer = grace().ask("--ntasks=10 --nodes=2 --ntasks-per-node=4");
    assert_eq!(answer.status(), Status::Refused);
    assert!(answer.report.findings.iter().any(|finding| finding.severity == Severity::Error));
}

#[test]
fn check_05_a_hybrid_job() {
    let (nodes, cpus, ..) = grace().ask("--ntasks=8 --cpus-per-task=5 --nodes=2").size();
    assert_eq!((nodes, cpus), (2, 40));
}

#[test]
fn check_06_cpu_features() {
    let eligible = |feature| grace().ask(&format!("-C {feature}")).eligible();
    assert_eq!(eligible("haswell"), "c02n[001-044]");
    assert_eq!(eligible("E5-2660_v4"), "c03n[001-072]");
    assert_eq!(eligible("avx2"), "c02n[001-044],c03n[001-072],c04n[001-135]");
    assert_eq!(eligible("oldest"), "c01n[01-35]");
    assert_eq!(grace().ask("-C haswell -c 24").refusal(), NO_FIT);
}

#[test]
fn check_07_the_default_partition_has_no_gpus() {
    let answer = grace().ask("--gres=gpu:1");
    assert_eq!(answer.refusal(), NO_FIT);
    assert!(answer.offers("--partition=gpu\n") || answer.offers("--partition=gpu "));
}

#[test]
fn check_08_typed_gpus_count_per_node() {
    assert_eq!(grace().ask("-p gpu --gres=gpu:p100:1").eligible(), "c10n[01-06]");
    assert_eq!(grace().ask("-p gpu --gres=gpu:p100:1 -N2").size().3, 2);
    assert_eq!(grace().ask("-p gpu --gres=gpu:p100:2").refusal(), NO_FIT);
    assert_eq!(grace().ask("-p scavenge_gpu --gres=gpu:p100:2").eligible(), "c15n[01-09]");
}

#[test]
fn check_09_gpu_features() {
    let ask = |feature| grace().ask(&format!("-p gpu --gres=gpu:1 -C {feature}"));
    assert_eq!(ask("doubleprecision").eligible(), "c09n[01-03],c10n[01-06],c11n[01-02],c12n[01-05]");
    assert_eq!(ask("singleprecision").eligible(), "c13n[01-05]");
    assert_eq!(ask("nogpu").refusal(), NO_FIT);
}

#[test]
fn check_10_gpu_devel_is_small_and_short() {
    let ask = |options| grace().ask(&format!("-p gpu_devel --gres=gpu:1 {options}"));
    assert!(ask("-c 2 -t 2:00:00").report.verdict.headline.contains("K80"));
    assert_eq!(ask("-c 12 -t 2:00:00").wait(), never("QOSMaxCpuPerUserLimit"));
    assert_eq!(ask("-c 2 -t 5:00:00").refusal(), TOO_LONG);
}

#[test]
fn check_11_the_gpu_partition_wants_from_1_to_24_gpus() {
    assert_eq!(grace().ask("-p gpu").notice("may kill a job").level, Level::Warning);
    assert_eq!(grace().ask("-p gpu -N7 --gres=gpu:4").wait(), never("QOSMaxGRESPerUser"));
}

#[test]
fn check_12_cpu_and_memory_bounds() {
    assert_eq!(grace().ask("-n 640").status(), Status::Starts);
    assert_eq!(grace().ask("-n 641").wait(), never("QOSMaxCpuPerUserLimit"));
    assert_eq!(grace().ask("--mem=500G").refusal(), NO_FIT);
    assert_eq!(grace().ask("-p bigmem --mem=500G").status(), Status::Starts);
}

#[test]
fn check_13_mpi_gives_whole_nodes() {
    let answer = grace().ask("-p mpi -N2 -n 32");
    assert_eq!(answer.size(), (2, 48, 180 * GIB, 0));
    assert_eq!(answer.notice("multiple of 24").level, Level::Note);
    assert_eq!(grace().ask("-p mpi -N33").wait(), never("QOSMaxNodePerUserLimit"));
}

#[test]
fn check_14_scavengers_are_requeued_only_if_they_ask() {
    let fate = |option| {
        let site = grace().running("ann", &format!("-p scavenge -w c01n01 -c 20 {option}"), MINUTE);
        site.ask("-w c01n01").victims()[0].fate
    };
    assert_eq!((fate(""), fate("--requeue")), (PreemptMode::Cancel, PreemptMode::Requeue));
}

#[test]
fn a_groups_jobs_share_one_limit() {
    let site = grace().running("ann", "-A lab -n 600", MINUTE);
    assert_eq!(site.ask("-A lab -n 301").wait(), waits("MaxCpuPerAccount"));
    assert_eq!(site.ask("-A other -n 301").status(), Status::Starts);
}
