//! Lichtenberg behaves as its documentation says.

use crate::site::{Answer, MINUTE, NO_FIT, Site};
use jobsmith::cluster::policy::Level;
use jobsmith::report::Status;
use jobsmith::rules::Severity;
use jobsmith::script::Flag;

/// The three mandatory options. A later repeat replaces one.
const MANDATORY: &str = "-n 1 -t 01:30:00 --mem-per-cpu=1750";

fn ask(options: &str) -> Answer {
    Site::empty("lichtenberg").ask(&format!("{MANDATORY} {options}"))
}

#[test]
fn check_01_three_options_are_mandatory() {
    for (options, missing) in
        [("-n 1 --mem-per-cpu=1750", "--time"), ("-t 9 --mem-per-cpu=1750", "--ntasks"), ("-n 1 -t 9", "--mem-per-cpu")]
    {
        let answer = Site::empty("lichtenberg").ask(options);
        assert!(answer.refusal().contains(&format!("without {missing}.")), "{}", answer.refusal());
        assert!(answer.offers(missing));
    }
    let per_node = Site::empty("lichtenberg").ask("-n 1 -t 9 --mem=4G");
    assert!(per_node.refusal().contains("only as `--mem-per-cpu`") && per_node.offers("--mem-per-cpu"));
}

#[test]
fn check_02_run_time_picks_the_partition() {
    for (time, partition) in [("30", "deflt_short"), ("31", "deflt"), ("24:00:00", "deflt"), ("24:01:00", "long")] {
        assert_eq!(ask(&format!("-t {time}")).partition(), partition);
    }
    assert!(ask("-t 8-00:00:00").refusal().contains("by arrangement"));
}

#[test]
fn check_03_gpus_pick_an_accelerator_partition() {
    let short = ask("--gres=gpu -t 20");
    assert_eq!((short.partition(), short.size().3), ("acc_short", 1));
    assert_eq!(short.eligible(), "gaqc[0001-0004],gvqc[0001-0004]");
    let long = ask("--gres=gpu:v100 -t 2-00:00:00");
    assert_eq!((long.partition(), long.size().3, long.eligible().as_str()), ("acc_long", 1, "gvqc[0001-0003]"));
}

#[test]
fn check_04_the_mpi_example() {
    let answer = ask("-n 192");
    assert_eq!((answer.partition(), answer.size()), ("deflt", (2, 192, 2 * 168_000, 0)));
    assert!(answer.run().shares.iter().all(|share| share.memory.0 == 168_000));
}

#[test]
fn check_05_the_threaded_hybrid_and_interactive_examples() {
    assert_eq!(ask("-n 1 -c 24").size(), (1, 24, 42_000, 0));
    assert_eq!(ask("-n 4 -c 96").size(), (4, 384, 384 * 1750, 0));
    let interactive = ask("-t 15 -n 4 --mem-per-cpu=500");
    assert_eq!((interactive.partition(), interactive.size()), ("deflt_short", (1, 4, 2000, 0)));
}

#[test]
fn check_06_each_gpu_brings_24_cores() {
    let cpus = |options| ask(options).size().1;
    assert_eq!(["--gres=gpu:a100:2", "--gres=gpu:a100:3", "-c 24 --gres=gpu:v100:2"].map(cpus), [48, 72, 24]);
}

#[test]
fn check_07_several_gpu_nodes_need_as_many_tasks() {
    assert_eq!(ask("--gres=gpu:5").refusal(), NO_FIT);
    assert_eq!(ask("-N 2 -n 2 --gres=gpu:4").size().3, 8);
    let few = ask("-N 2 -n 1").report;
    let lines = [Flag::Nodes, Flag::Ntasks].map(|flag| few.script.directive(flag).unwrap().span.clone());
    let on_them = |at: usize| lines.iter().any(|line| line.contains(&at));
    assert!(
        few.findings.iter().any(|it| it.severity != Severity::Note && on_them(it.span.start)),
        "{:#?}",
        few.findings
    );
}

#[test]
fn check_08_there_are_four_v100_nodes() {
    assert_eq!(ask("-N 4 -n 4 --gres=gpu:v100:1").status(), Status::Starts);
    assert_eq!(ask("-N 5 -n 5 --gres=gpu:v100:1").refusal(), NO_FIT);
}

#[test]
fn check_09_memory_steers_a_job_to_the_large_nodes() {
    assert_eq!(ask("-c 97").refusal(), NO_FIT);
    assert!(ask("-c 96 --mem-per-cpu=3800").hosts().starts_with("mpsc"));
    assert_eq!(ask("-c 96 --mem-per-cpu=8000").eligible(), "mpqc[0001-0002]");
}

#[test]
fn check_10_features_join_with_an_ampersand() {
    assert_eq!(ask("-C \"avx512&mem1536g\"").eligible(), "mpqc[0001-0002]");
}

#[test]
fn check_11_a_node_has_one_user() {
    let status = |owner, first: &str, second: &str| {
        let site = Site::empty("lichtenberg").running(owner, &format!("{MANDATORY} -w mpsc0001 {first}"), MINUTE);
        site.ask(&format!("{MANDATORY} -w mpsc0001 {second}")).status()
    };
    assert_eq!(status("ann", "", ""), Status::Waits);
    assert_eq!(status("you", "", ""), Status::Starts);
    assert_eq!(status("you", "--exclusive", ""), Status::Waits);
    assert_eq!(status("you", "", "--exclusive"), Status::Waits);
}

#[test]
fn check_12_the_default_project_is_charged() {
    assert_eq!((ask("").status(), ask("").notice("default project").level), (Status::Starts, Level::Note));
    assert_eq!(ask("-A project01234").report.submission.notices, []);
}

#[test]
fn check_13_relative_logs_and_obsolete_partitions() {
    assert_eq!(ask("-o job.out").notice("full path").flag, Some(Flag::Output));
    assert_eq!(ask("-A project01234 -o /scratch/me/job.out").report.submission.notices, []);
    assert_eq!(ask("-p test24").notice("obsolete").level, Level::Warning);
}
