//! Captures and snapshots.
#![cfg(not(target_arch = "wasm32"))]

mod forms;
mod properties;
mod reading;
mod snapshots;

use jobsmith::capture::{self, Capture};
use jobsmith::cluster::{Cluster, Job, Queue};

const CAMPUS: &str = include_str!("samples/campus.txt");
const CONF: &str = include_str!("samples/slurm.conf");

fn read(text: &str) -> Capture {
    capture::read(text).unwrap_or_else(|error| panic!("{error}"))
}

fn job(queue: &Queue, id: u32) -> &Job {
    queue.jobs.iter().find(|job| job.id == id).unwrap_or_else(|| panic!("no job {id}"))
}

/// The sample without the paragraphs that hold any of these words.
fn campus_without(words: &[&str]) -> String {
    let kept: Vec<&str> = CAMPUS.split("\n\n").filter(|part| !words.iter().any(|word| part.contains(word))).collect();
    kept.join("\n\n")
}

#[track_caller]
fn assert_noted(capture: &Capture, words: &str) {
    assert!(capture.notes.iter().any(|note| note.contains(words)), "no note has {words:?}: {:#?}", capture.notes);
}

#[track_caller]
fn assert_within_nodes(cluster: &Cluster, queue: &Queue) {
    for node in 0..cluster.nodes().len() {
        let kind = cluster.kind_of(node);
        let (mut cores, mut memory, mut gpus) =
            (kind.socket_cores().map(i64::from), kind.memory.0, kind.gpu_mask(None));
        let runs = queue.jobs.iter().filter_map(|job| job.run.as_ref());
        for share in runs.flat_map(|run| &run.shares).filter(|share| share.node == node) {
            cores.iter_mut().zip(share.cores).for_each(|(free, held)| *free -= i64::from(held));
            assert!(cores.iter().all(|&free| free >= 0) && share.memory.0 <= memory && share.gpus & !gpus == 0);
            (memory, gpus) = (memory - share.memory.0, gpus & !share.gpus);
        }
    }
}
