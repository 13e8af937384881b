//! The scheduler on small clusters. Agreement with real Slurm is tested in `tests/recorded`.

#![cfg(not(target_arch = "wasm32"))]

mod invariants;
mod options;
mod placement;
mod queue;
#[path = "../support/mod.rs"]
mod support;

use jobsmith::capture;
use jobsmith::cluster::{Cluster, Job, Queue, Run, User};
use jobsmith::scheduler::{self, Outcome, Scene, Simulation, Submission};
use jobsmith::script::Script;

/// The cluster of some `slurm.conf` lines.
fn cluster(conf: &str) -> Cluster {
    let common = "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=1000\n";
    capture::read(&format!("{common}{conf}\n")).unwrap().cluster
}

fn empty(cluster: Cluster) -> Scene {
    Scene::new(cluster.into(), Queue::default())
}

fn submit(scene: &Scene, user: &str, options: &str) -> Submission {
    let script = Script::parse(&support::script(options), scene.cluster().config.version);
    scheduler::submit(scene, &script, &User { name: user.into(), groups: Vec::new() })
}

fn job(scene: &Scene, user: &str, options: &str) -> Job {
    let submission = submit(scene, user, options);
    assert_eq!(submission.refusal, None, "{options}");
    submission.job.unwrap()
}

/// The cluster after `bob` has submitted these jobs, which get the ids 1, 2 and so on.
fn with_jobs(cluster: Cluster, jobs: &[&str]) -> Scene {
    let scene = empty(cluster);
    let mut simulation = Simulation::new(&scene);
    for options in jobs {
        simulation.enqueue(job(&scene, "bob", options));
        simulation.schedule();
    }
    Scene::new(scene.cluster().clone(), simulation.into_queue())
}

/// `c1:4 g1:2+1gpu`: the CPUs and GPUs on each node.
fn layout(cluster: &Cluster, run: &Run) -> String {
    let shares = run.shares.iter().map(|share| match share.gpu_count() {
        0 => format!("{}:{}", cluster.nodes()[share.node].name, share.cpus),
        gpus => format!("{}:{}+{gpus}gpu", cluster.nodes()[share.node].name, share.cpus),
    });
    shares.collect::<Vec<_>>().join(" ")
}

/// Asserts what `ada` gets: a layout with its victims, a reason, or Slurm's refusal.
#[track_caller]
fn check(scene: &Scene, options: &str, expected: &str) {
    let submission = submit(scene, "ada", options);
    let found = match submission.refusal {
        Some(refusal) => refusal.message,
        None => match scheduler::outcome(scene, &submission.job.unwrap()) {
            Outcome::Starts(start) => {
                let victims: String = start.victims.iter().map(|victim| format!(" -{}", victim.job)).collect();
                layout(scene.cluster(), &start.run) + &victims
            }
            Outcome::Waits(wait) => wait.reason.code() + if wait.never { " for ever" } else { "" },
        },
    };
    assert_eq!(found, expected, "{options}");
}
