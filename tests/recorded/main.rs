//! Replays scripts that were submitted to a real Slurm, and compares with what it did. Needs no Slurm.
//!
//! `JOBSMITH_CASES=FOLDER` replays other recordings of `scripts/test-slurm record`.
#![cfg(not(target_arch = "wasm32"))]

use jobsmith::capture;
use jobsmith::cluster::{Cluster, Job, Share, User};
use jobsmith::scheduler::{self, Forecaster, Outcome, Scene};
use jobsmith::script::Script;
use jobsmith::units::Minutes;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

const START_TOLERANCE: i64 = 10;

/// The ways in which Jobsmith's answer differs from Slurm's, each as "ours against Slurm's".
fn differences(scene: &Scene, case: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap_or("").to_string();
    let (slurm, user) = (&case["slurm"], User { name: text(&case["user"]), groups: Vec::new() });
    let script = Script::parse(&text(&case["script"]), scene.cluster().config.version);
    let submission = scheduler::submit(scene, &script, &user);
    let ours = match (submission.refusal, submission.job) {
        (Some(refusal), _) if slurm["outcome"] == "rejected" && text(&slurm["stderr"]).contains(&refusal.message) => {
            return Vec::new();
        }
        (None, Some(job)) => answer(scene, &job, slurm),
        (refusal, _) => json!({ "stderr": refusal.map(|refusal| refusal.message) }),
    };
    let fields = ours.as_object().into_iter().flatten().filter(|(key, value)| slurm[key] != **value);
    fields.map(|(key, value)| format!("{key}: {value} against {}", slurm[key])).collect()
}

/// Jobsmith's answer, in the fields that the recording has.
fn answer(scene: &Scene, job: &Job, slurm: &Value) -> Value {
    let cluster = scene.cluster();
    let limit = |limit: Minutes| (limit != Minutes::UNLIMITED).then_some(limit.0);
    match scheduler::outcome(scene, job) {
        Outcome::Starts(start) => {
            let launched = !slurm["nodes"][0]["tasks"].is_null();
            let mut victims: Vec<u32> = start.victims.iter().map(|victim| victim.job).collect();
            victims.sort_unstable();
            json!({
                "outcome": "starts",
                "partition": cluster.partitions[start.run.partition].name,
                "time_limit_minutes": limit(start.run.limit),
                "preempts": victims,
                "nodes": nodes(cluster, &start.run.shares, launched, &slurm["nodes"]),
            })
        }
        Outcome::Waits(wait) => {
            let time = limit(scheduler::terms(cluster, job, wait.partition).time);
            let mut ours = json!({ "outcome": "pending", "time_limit_minutes": time, "reason": wait.reason.code() });
            if let Some(real) = slurm.get("start_minutes") {
                let start = Forecaster::new(scene, std::slice::from_ref(job)).finish().start.map(|start| start / 60);
                let near = start.zip(real.as_i64()).is_some_and(|(ours, real)| (ours - real).abs() <= START_TOLERANCE);
                ours["start_minutes"] = if near { real.clone() } else { start.into() };
            }
            ours
        }
    }
}

/// The shares, in the order in which Slurm listed their nodes.
fn nodes(cluster: &Cluster, shares: &[Share], launched: bool, listed: &Value) -> Vec<Value> {
    let node = |share: &Share| {
        json!({
            "name": cluster.nodes()[share.node].name,
            "cpus": share.core_count() * cluster.kind_of(share.node).threads,
            "memory_mb": share.memory.0,
            "gpus": share.gpu_count(),
            "tasks": launched.then_some(share.tasks),
        })
    };
    let mut nodes: Vec<Value> = shares.iter().map(node).collect();
    nodes.sort_by_key(|ours| {
        listed.as_array().and_then(|all| all.iter().position(|theirs| theirs["name"] == ours["name"]))
    });
    nodes
}

#[test]
fn jobsmith_agrees_with_slurm_but_for_the_known_differences() {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded/cases");
    let folder = PathBuf::from(std::env::var_os("JOBSMITH_CASES").unwrap_or(own.into()));
    let (mut found, mut count) = (BTreeMap::new(), 0);
    for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")) else { continue };
        let Ok(text) = fs::read_to_string(path.with_extension("txt")) else { continue };
        let capture = capture::read(&text).unwrap();
        let scene = Scene::new(capture.cluster.into(), capture.queue);
        for case in serde_json::from_str::<Vec<Value>>(&fs::read_to_string(&path).unwrap()).unwrap() {
            count += 1;
            let differences = differences(&scene, &case);
            if !differences.is_empty() {
                let header = case["script"].as_str().unwrap().lines().filter_map(|line| line.strip_prefix("#SBATCH "));
                found.insert(format!("{name} {}", header.collect::<Vec<_>>().join(" ")), differences.join("; "));
            }
        }
    }
    let known = fs::read_to_string(folder.join("known-differences.txt")).unwrap_or_default();
    let known = known.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mended: Vec<&str> = known.filter(|case| found.remove(*case).is_none()).collect();
    let report: Vec<String> = found.iter().map(|(case, how)| format!("{case}\n    {how}")).collect();
    assert!(count > 0, "no cases in {}", folder.display());
    assert!(found.is_empty(), "{} of {count} cases differ:\n{}", found.len(), report.join("\n"));
    assert!(mended.is_empty(), "these now agree, so take them off the list: {mended:#?}");
}
