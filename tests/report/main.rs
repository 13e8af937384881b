//! Reports, forecasts and offers, through the public interface.

#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod endings;
mod offers;
mod pictures;
mod properties;
mod reasons;
mod timeline;

use jobsmith::cluster::{Load, User};
use jobsmith::report::{Report, analyze};
use jobsmith::scheduler::{Scene, Simulation, submit};
use jobsmith::script::Script;
use jobsmith::suggest::{Outlook, Prospect, Scenes};
use std::rc::Rc;

/// Two GPU nodes and two CPU nodes, with an owner who can preempt on the former.
const SMALL: &str = include_str!("small.toml");

fn small() -> Scene {
    Scenes::new(support::read_profile("small", SMALL)).practice(Load::Empty, 1)
}

fn empty(id: &str) -> Scene {
    Scenes::new(support::cluster(id)).practice(Load::Empty, 1)
}

/// The scene after another user has submitted these jobs, in turn.
fn after(scene: &Scene, jobs: &[&str]) -> Scene {
    let (mut simulation, other) = (Simulation::new(scene), User { name: "other".into(), groups: vec!["lab".into()] });
    for options in jobs {
        let submission = submit(scene, &Script::parse(&support::script(options), Default::default()), &other);
        assert_eq!(submission.refusal, None, "{options}");
        simulation.enqueue(submission.job.unwrap());
        simulation.schedule();
    }
    Scene::new(Rc::clone(scene.cluster()), simulation.into_queue())
}

fn report(scene: &Scene, options: &str) -> Report {
    analyze(&support::script(options), scene, &User::default())
}

fn prospect_of(scene: &Scene, user: &User, text: &str) -> Prospect {
    Outlook::new(&analyze(text, scene, user), scene, user, &Scenes::new(scene.cluster().clone())).finish()
}

fn prospect(scene: &Scene, options: &str) -> Prospect {
    prospect_of(scene, &User::default(), &support::script(options))
}
