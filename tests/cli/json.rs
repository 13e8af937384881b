//! The documented fields of `--json`.

use super::{BUSY, SMALL, check, jobsmith, scratch, script};
use serde_json::{Value, json};

#[track_caller]
fn has(options: &str, arguments: &[&str], status: i32, expected: &Value) -> Value {
    let run = check(options, &[arguments, &["--json"]].concat());
    let found: Value = serde_json::from_str(&run.stdout).unwrap();
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(key), Some(value), "{key} in {found:#}");
    }
    assert_eq!(run.status, status);
    found
}

#[test]
fn a_start_lists_its_nodes() {
    let nodes = json!([{ "name": "g2", "cpus": 4, "memory_mb": 8192, "gpus": 2, "tasks": 2 }]);
    let expected = json!({
        "outcome": "starts", "slurm_error": null, "reason": null, "start_minutes": 0, "never": false, "partition": "gpu",
        "job_name": "fit", "time_limit_minutes": 60, "preempts": [], "nodes": nodes,
    });
    has("-Jfit -pgpu -n2 -c2 --gres=gpu:a100:2 --mem=8G", &["--cluster", SMALL], 0, &expected);
}

#[test]
fn a_refusal_has_slurms_message_a_finding_and_a_fix() {
    let message = "Requested node configuration is not available";
    let expected = json!({ "outcome": "rejected", "slurm_error": message, "start_minutes": null, "nodes": [] });
    let found = has("-t1:00:00 --mem=1T", &["--cluster", SMALL], 1, &expected);
    let finding = found["findings"].as_array().unwrap().iter().find(|it| it["code"] == "cannot-fit").unwrap();
    assert_eq!((&finding["severity"], &finding["line"]), (&json!("error"), &json!(3)));
    assert_eq!(found["offers"][0]["script"], script("-t1:00:00 --mem=32G"));
}

#[test]
fn a_capture_brings_its_queue_and_a_wait_its_forecast() {
    let waits =
        json!({ "outcome": "pending", "reason": "Priority", "start_minutes": 180, "never": false, "offers": [] });
    has("-t8:00:00", &["--cluster", BUSY], 0, &waits);
    has("-t8:00:00", &["--cluster", BUSY, "--queue", "empty"], 0, &json!({ "outcome": "starts" }));
    let found = has("-t8:00:00", &["--cluster", BUSY, "--sooner"], 0, &json!({ "waits_minutes": [180] }));
    assert_eq!(found["offers"][0]["waits_minutes"], json!([0]));
}

#[test]
fn a_job_that_never_starts_fails_the_check() {
    let expected = json!({ "outcome": "pending", "reason": "QOSMaxGRESPerUser", "start_minutes": null, "never": true });
    has("-pgpu --gpus=6", &["--cluster", SMALL], 1, &expected);
}

#[test]
fn groups_open_partitions_and_no_limit_is_null() {
    let options = "-plab --gres=gpu:1 --time=infinite";
    has(options, &["--cluster", SMALL], 1, &json!({ "outcome": "rejected" }));
    let arguments = ["--cluster", SMALL, "--group", "other", "--group", "lab"];
    has(options, &arguments, 0, &json!({ "outcome": "starts", "time_limit_minutes": null }));
}

#[test]
fn the_name_defaults_to_the_files() {
    let path = scratch("my job.sh", script("-n1").as_bytes());
    let run = jobsmith(&["check", &path, "--cluster", "workshop", "--json"], b"");
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["job_name"], "my job.sh");
}

#[test]
fn a_seed_names_one_practice_queue() {
    let on =
        |seed| check("-n64 -t12:00:00", &["--cluster", "workshop", "--queue", "busy", "--seed", seed, "--json"]).stdout;
    assert_eq!(on("3"), on("3"));
    assert_ne!(on("3"), on("4"));
}
