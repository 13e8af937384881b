//! The rules: each against its cases, all of them against working scripts, and their fixes as a property.

#![cfg(not(target_arch = "wasm32"))]

mod cases;
mod explain;
mod limits;
mod properties;
mod reference;
mod shell;
mod sites;
#[path = "../support/mod.rs"]
mod support;
mod working;

use jobsmith::cluster::{Cluster, Queue, User};
use jobsmith::report::analyze;
use jobsmith::rules::Finding;
use jobsmith::scheduler::Scene;
use jobsmith::units::Version;
use std::rc::Rc;

/// An empty cluster: a shipped one, `test`, or `test` on Slurm 22.05 as `old`.
fn scene(id: &str) -> Scene {
    let test = || support::read_profile("test", include_str!("cluster.toml"));
    let cluster = match id {
        "test" => test(),
        "old" => {
            let mut cluster = Cluster::clone(&test());
            cluster.config.version = Version(22, 5);
            Rc::new(cluster)
        }
        _ => support::cluster(id),
    };
    Scene::new(cluster, Queue::default())
}

fn findings(text: &str, scene: &Scene) -> Vec<Finding> {
    analyze(text, scene, &User::default()).findings
}

fn summary(findings: &[Finding]) -> String {
    findings.iter().map(|it| format!("  {} {}: {}\n", it.severity.name(), it.code, it.message)).collect()
}
