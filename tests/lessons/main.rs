//! The lessons: their format, and that each can be solved in more than one way and not by a shortcut.

#![cfg(not(target_arch = "wasm32"))]

mod format;
mod shipped;
#[path = "../support/mod.rs"]
mod support;

use jobsmith::cluster::profile::document::describe;
use jobsmith::lessons::{Lesson, Mark};
use jobsmith::report::analyze;
use jobsmith::scheduler::Scene;

fn file(path: &str) -> String {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn read(text: &str) -> Lesson {
    Lesson::read("lesson.toml", text).unwrap_or_else(|errors| panic!("{}", describe(&errors)))
}

fn marks(lesson: &Lesson, script: &str) -> Vec<Mark> {
    let own = || support::read_profile("own", &lesson.profile);
    let cluster = if lesson.cluster.is_empty() { own() } else { support::cluster(&lesson.cluster) };
    let queue = match lesson.has_own_queue() {
        true => lesson.own_queue(&cluster).unwrap_or_else(|cause| panic!("{cause}")),
        false => jobsmith::practice::queue(&cluster, lesson.load, lesson.seed),
    };
    let scene = Scene::new(cluster, queue);
    lesson.marks(&analyze(script, &scene, &lesson.user), &scene)
}

fn is_solved(lesson: &Lesson, script: &str) -> bool {
    marks(lesson, script).iter().all(|mark| mark.met)
}
