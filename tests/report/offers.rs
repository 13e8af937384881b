//! Forecasts, and what is offered to make a job fit or start sooner.

use super::support::{self, member_of};
use super::{SMALL, after, empty, prospect, prospect_of, report, small};
use jobsmith::cluster::{Load, User};
use jobsmith::scheduler::Scene;
use jobsmith::suggest::{Outlook, SEEDS, Scenes};

fn offers(scene: &Scene, options: &str) -> Vec<String> {
    prospect(scene, options).offers.iter().map(|offer| format!("{}: {}", offer.label, offer.gain)).collect()
}

#[track_caller]
fn check(scene: &Scene, options: &str, expected: &str) {
    let offers = offers(scene, options);
    assert!(offers.iter().any(|offer| offer == expected), "{options}: {offers:#?}");
}

#[test]
fn a_request_is_cut_no_further_than_it_must_be() {
    check(&small(), "-c 20", "Ask for 8 CPUs per task: Starts now");
    check(&small(), "--mem=1T", "Ask for 32 GB per node: Starts now");
    check(&small(), "-t infinite", "Ask for 1 day: Starts now");
    check(&small(), "-p gpu --gpus=6", "Ask for 5 GPUs: Starts now");
    check(&small(), "-N3 -n24 --ntasks-per-node=8", "Ask for 2 nodes, with 16 tasks in all: Starts now");
    check(&small(), "-c 20 --mem=1T -t 9-0", "Ask for 8 CPUs per task, 32 GB per node and 1 day: Starts now");
}

#[test]
fn keeping_the_request_comes_before_cutting_it() {
    assert_eq!(offers(&small(), "--gres=gpu:1"), ["Use the partition `gpu`: Starts now"]);
    assert_eq!(offers(&small(), "-N1 -n12")[0], "Spread over 2 nodes of 6 tasks: Starts now");
    assert_eq!(offers(&small(), "-p gpu --gres=gpu:a100:4")[0], "Take any GPU type: Starts now");
}

#[test]
fn a_job_too_long_and_too_wide_may_keep_its_time() {
    let options = "-N10 -n200 --ntasks-per-node=20 -t 3-0";
    check(&empty("grace"), options, "Ask for 1 day: Starts now");
    check(&empty("grace"), options, "Use the partition `week` and ask for 100 tasks: Starts now");
}

#[test]
fn another_gpu_type_is_offered_with_its_memory() {
    check(&empty("g2"), "-p gpu --gres=gpu:a100:4", "Take the RTX A6000, with 48 GB: Starts now");
}

#[test]
fn a_job_that_starts_or_is_only_misspelt_gets_no_offer() {
    assert_eq!(offers(&small(), "-c2"), [""; 0]);
    assert_eq!(offers(&small(), "--memm=2G"), [""; 0]);
}

#[test]
fn every_kind_of_nearby_request_is_tried() {
    let gap = after(&small(), &["-c8 -t 2:10:00", "-n16"]);
    check(&gap, "-t 8:00:00", "Ask for 2 h: Starts now");
    let no_v100 = after(&small(), &["-p gpu --gres=gpu:v100:4"]);
    check(&no_v100, "-p gpu --gres=gpu:v100:1", "Take any GPU type: Starts now");
    let little_memory = after(&small(), &["-N2 --mem=20G"]);
    check(&little_memory, "--mem=16G", "Ask for 12 GB per node: Starts now");
    let halves = after(&small(), &["-N2 --ntasks-per-node=4"]);
    check(&halves, "-N1 -n8", "Spread over 2 nodes of 4 tasks: Starts now");
    check(&halves, "-c8", "Ask for 4 CPUs per task: Starts now");
    let scattered = after(&small(), &["-p gpu --gres=gpu:v100:2 -t 9:00:00"]);
    check(&scattered, "-p gpu --gres=gpu:4 -c4", "Run 4 jobs of 1 GPU: Starts now");
}

#[test]
fn borrowed_nodes_come_with_their_price() {
    let offers = prospect(&after(&small(), &["-n16"]), "-c1").offers;
    assert_eq!(offers[0].label, "Use the partition `spare`");
    assert_eq!(offers[0].price, "It can be preempted at any time, and is then cancelled.");
    let busy = Scenes::new(support::cluster("torch")).practice(Load::Busy, 1);
    let offers = prospect(&busy, "-A torch_pr_000_public --gres=gpu:2 -C h200 -t 12:00:00").offers;
    let offer = offers.iter().find(|offer| offer.label == "Allow preemption").unwrap();
    assert!(offer.script.contains(r#"--comment="preemption=yes;requeue=true""#), "{}", offer.script);
    assert!(offer.price.contains("after its first 1 h, and is then requeued"), "{}", offer.price);
    assert!(offers.iter().all(|offer| !offer.script.contains("--partition")));
}

#[test]
fn a_partition_is_offered_only_to_those_who_can_reach_it() {
    let scene = after(&small(), &["-p gpu --gres=gpu:v100:4"]);
    let labels = |user: &User| {
        let offers = prospect_of(&scene, user, &support::script("-p gpu --gres=gpu:1 -t 3-0")).offers;
        offers.into_iter().map(|offer| offer.label).collect::<Vec<_>>()
    };
    assert_eq!(labels(&User::default()), ["Ask for 1 day"]);
    assert_eq!(labels(&member_of(&["lab"])), ["Use the partition `lab`", "Ask for 1 day"]);
}

#[test]
fn an_offer_changes_nothing_but_its_own_option() {
    let text = "#!/bin/bash\n# mine\n#SBATCH -c 20   # threads\n\n./solve  --fast\n";
    assert_eq!(prospect_of(&small(), &User::default(), text).offers[0].script, text.replace("20", "8"));
}

#[test]
fn an_array_is_forecast_with_and_without_its_throttle() {
    let expected = "The first of 8 array tasks starts now, and the last ends in about 4 h. Without `%2` it would end \
                    in about 2 h.";
    assert_eq!(prospect(&small(), "-c4 --array=1-8%2").notes, [expected]);
    assert!(prospect(&small(), "-c4 --array=1-8%6").notes[0].ends_with("`%6` costs no time here."));
}

#[test]
fn a_wait_behind_a_job_with_no_limit_has_no_start() {
    let held = after(&small(), &["-p lab --gres=gpu:2 -t infinite"]);
    let found = prospect(&held, "-p gpu --gres=gpu:a100:1");
    assert_eq!((found.waits, found.headline.as_deref()), (vec![None], Some("Waits, with no start in sight")));
    assert_eq!(found.offers[0].label, "Take any GPU type");
}

#[test]
fn a_practice_queue_gives_a_range_over_the_next_seeds() {
    let (scenes, options) = (Scenes::new(support::cluster("g2")), "-p gpu --gres=gpu:8 -t 8:00:00");
    let [first, second] = [7, 8].map(|seed| prospect(&scenes.practice(Load::Busy, seed), options));
    assert_eq!((first.waits.len(), &first.waits[1..]), (SEEDS, &second.waits[..SEEDS - 1]));
    assert!(first.notes[0].contains("Chance of starting at once") && first.basis.contains("seed 7"), "{first:#?}");
    assert!(scenes.practice(Load::Busy, 7) == scenes.practice(Load::Busy, 7), "a queue is built once");
    assert_eq!(prospect(&empty("g2"), options).waits, [Some(0)]);
}

#[test]
fn progress_only_grows_and_the_forecast_comes_before_the_offers() {
    let scenes = Scenes::new(support::cluster("g2"));
    let scene = scenes.practice(Load::Busy, 1);
    let mut outlook = Outlook::new(&report(&scene, "-p gpu --gres=gpu:8"), &scene, &User::default(), &scenes);
    let (mut progress, mut early) = (Vec::new(), false);
    while !outlook.step() {
        progress.push(outlook.progress());
        early |= outlook.prospect().headline.is_some();
    }
    assert!(early && progress.is_sorted() && progress.last() < Some(&100) && outlook.progress() == 100, "{progress:?}");
}

#[test]
fn partitions_that_are_meant_for_other_work_are_not_offered() {
    let full_pat = after(&empty("pat"), &["-N12 --gres=gpu:4"]);
    let debugger = member_of(&["debugusers"]);
    assert_eq!(prospect_of(&full_pat, &debugger, &support::script("--gres=gpu:1")).offers, []);
    let full_workshop = after(&empty("workshop"), &["-N8 --exclusive"]);
    assert_eq!(offers(&full_workshop, "-c2 --mem=8G"), ["Use the partition `scavenge`: Starts now"]);
    assert_eq!(offers(&full_workshop, "-c2 --mem=100G")[0], "Use the partition `bigmem`: Starts now");
}

#[test]
fn a_job_that_waits_is_told_whom_it_will_preempt() {
    let scene = after(&small(), &["-c8 -t 2:00:00", "-p spare -w c2 -c8 -t 1-0"]);
    assert_eq!(prospect(&scene, "-n16").preemption.as_deref(), Some("When its turn comes, it preempts job 2."));
    assert_eq!(prospect(&after(&small(), &["-n16"]), "-n16").preemption, None);
}

#[test]
fn another_qos_is_offered_past_a_limit() {
    let qos = "[[qos]]\nname = 'normal'\ntotal = 'cpu=4'\n[[qos]]\nname = 'wide'\n";
    let scene = Scenes::new(support::read_profile("small", &format!("{SMALL}{qos}"))).practice(Load::Empty, 1);
    check(&after(&scene, &["-c4"]), "-c2", "Use the QOS `wide`: Starts now");
    check(&scene, "-c8", "Use the QOS `wide`: Starts now");
}
