//! Damaged captures and snapshots never panic and never overfill a node, in reading or in scheduling.

use super::{CAMPUS, CONF, assert_within_nodes, read};
use jobsmith::capture::{self, snapshot};
use jobsmith::cluster::{Cluster, Queue, User};
use jobsmith::scheduler::{Forecaster, Scene, submit};
use jobsmith::script::Script;
use jobsmith::units::Random;
use std::rc::Rc;

const ODD: [&str; 16] = [
    "0",
    "1",
    "65",
    "65535",
    "65536",
    "4294967295",
    "18446744073709551615",
    "-1",
    "",
    "é",
    "[1-",
    "(",
    "|",
    "\n",
    "=",
    "9P",
];

/// `JOBSMITH_ROUNDS=100000` turns these tests into a fuzz run.
fn rounds() -> u64 {
    std::env::var("JOBSMITH_ROUNDS").ok().and_then(|rounds| rounds.parse().ok()).unwrap_or(400)
}

/// Replaces some numbers by odd values, and sometimes drops a stretch of the text.
fn damaged(text: &str, random: &mut Random) -> String {
    let mut runs: Vec<&str> = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (run, after) =
            rest.split_at(rest.find(|c: char| c.is_ascii_digit() != first.is_ascii_digit()).unwrap_or(rest.len()));
        runs.push(if first.is_ascii_digit() && random.chance(4) { ODD[random.below(16) as usize] } else { run });
        rest = after;
    }
    if random.chance(30) {
        let start = random.below(runs.len() as u64) as usize;
        runs.drain(start..runs.len().min(start + random.below(40) as usize));
    }
    runs.concat()
}

fn exercise(cluster: Cluster, queue: Queue) {
    assert_within_nodes(&cluster, &queue);
    let script = Script::parse("#!/bin/sh\n#SBATCH -n 12 -t 60\n", cluster.config.version);
    let scene = Scene::new(Rc::new(cluster), queue);
    let submission = submit(&scene, &script, &User { name: "bob".into(), groups: Vec::new() });
    if let (None, Some(job)) = (submission.refusal, submission.job) {
        let mut forecaster = Forecaster::new(&scene, &[job]);
        (0..50).any(|_| forecaster.step());
    }
}

#[test]
fn damaged_captures() {
    let mut readable = 0;
    for seed in 0..rounds() {
        let text = damaged(if seed % 4 == 0 { CONF } else { CAMPUS }, &mut Random::new(seed));
        let Ok(capture) = capture::read(&text) else { continue };
        readable += 1;
        assert_eq!(capture::read(&text).as_ref(), Ok(&capture), "seed {seed}");
        snapshot::write(&capture.cluster, &capture.queue);
        exercise(capture.cluster, capture.queue);
    }
    assert!(readable > rounds() / 2);
}

#[test]
fn damaged_snapshots() {
    let capture = read(CAMPUS);
    let text = snapshot::write(&capture.cluster, &capture.queue);
    let queues =
        (0..rounds()).filter_map(|seed| snapshot::read(&damaged(&text, &mut Random::new(seed)), &capture.cluster).ok());
    assert!(queues.map(|queue| exercise(capture.cluster.clone(), queue)).count() as u64 > rounds() / 2);
}
