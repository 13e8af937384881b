//! Every kind and extra on every shipped cluster, and moving between clusters.

use crate::Visit;
use crate::support::CLUSTERS;
use jobsmith::guide::{self, Kind};
use jobsmith::script::apply;
use std::process::Command;

const EXTRAS: [&str; 9] = [
    "",
    "comments=",
    "modules=gcc,python conda=my$env folder=~/run",
    "venv=.venv dependency=singleton mail=END,FAIL",
    "image=my$image.sif overlay=overlay.ext3",
    "checkpoint=yes",
    "stage=local stage-input=data",
    "stage=ram checkpoint=yes image=a.sif",
    "MPS=yes",
];

/// Each kind with each extra that applies to it.
fn combinations(cluster: &str) -> Vec<(Kind, Visit)> {
    let (start, mut all) = (Visit::open(cluster), Vec::new());
    for kind in Kind::ALL {
        let visit = start.set("kind", kind.name());
        let mps = visit.fields().into_iter().map(|field| field.id).find(|id| id.ends_with("mps"));
        for extra in &EXTRAS[..if kind == Kind::Interactive { 4 } else { EXTRAS.len() }] {
            match (extra.starts_with("MPS"), &mps) {
                (true, None) => {}
                (true, Some(id)) => all.extend(visit.attempt(id, "yes").map(|visit| (kind, visit))),
                _ => all.push((kind, visit.answer(extra))),
            }
        }
    }
    all
}

#[test]
fn every_combination_is_a_recipe_that_draws_no_complaint() {
    let mut faults = Vec::new();
    for cluster in CLUSTERS {
        for (kind, visit) in combinations(cluster) {
            assert_eq!(visit.field("kind").value, kind.name(), "{}", visit.draft.text);
            faults.extend(visit.complaints().iter().map(|complaint| format!("{cluster} {}: {complaint}", kind.name())));
        }
    }
    faults.dedup();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_combination_passes_shellcheck() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("guide-shellcheck");
    std::fs::create_dir_all(&folder).unwrap();
    let mut bodies: Vec<String> =
        CLUSTERS.into_iter().flat_map(combinations).map(|(_, visit)| visit.script().body().into()).collect();
    bodies.sort();
    bodies.dedup();
    let mut shellcheck = Command::new("shellcheck");
    for (index, body) in bodies.iter().enumerate() {
        // A body starts at its first command, after any directive for shellcheck.
        let note = if body.starts_with("source") { "# shellcheck source=/dev/null\n" } else { "" };
        let path = folder.join(format!("{index}.sh"));
        std::fs::write(&path, format!("#!/bin/bash\n:\n{note}{body}")).unwrap();
        shellcheck.arg(path);
    }
    let output = shellcheck.args(["--norc", "--format=gcc"]).output().expect("shellcheck is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn stand_ins_are_flagged_until_they_are_replaced() {
    let flagged = |visit: &Visit| -> Vec<String> {
        let found = guide::placeholders(&visit.script(), visit.scene.cluster());
        found.into_iter().map(|(span, _)| visit.draft.text[span].into()).collect()
    };
    let torch = Visit::open("torch");
    assert_eq!(flagged(&torch), ["torch_pr_000_general", "my_training.py"]);
    assert_eq!(flagged(&Visit::open("grace").answer("time=2h").switch("g2")), ["./my_program"]);
    assert_eq!(flagged(&torch.answer("account=mine").set("command", "python train.py")), [""; 0]);
    assert_eq!(flagged(&torch.answer("account=torch_pr_7_ada command=./run")), [""; 0]);
    assert_eq!(
        flagged(&Visit::open("pat").answer("kind=array array-input=line")),
        ["./my_simulation", "my_inputs.txt"]
    );
    for (kind, visit) in CLUSTERS.into_iter().flat_map(combinations) {
        assert!(
            kind == Kind::Interactive || flagged(&visit).iter().any(|name| name.contains('.')),
            "{}",
            visit.draft.text
        );
    }
}

#[test]
fn a_script_follows_its_user_to_any_cluster() {
    for (from, to) in CLUSTERS.into_iter().flat_map(|from| CLUSTERS.map(|to| (from, to))) {
        assert_eq!(Visit::open(from).switch(to).draft.text, Visit::open(to).draft.text);
        for kind in ["openmp", "mpi", "gpu", "pytorch"] {
            let moved = Visit::open(from).answer(&format!("kind={kind} command=./mine conda=mine time=2h")).switch(to);
            moved.is_sound().has("time=02:00:00");
            assert_eq!(
                ["kind", "command", "conda"].map(|id| moved.field(id).value),
                [kind, "./mine", "mine"],
                "{}",
                moved.draft.text
            );
        }
    }
}

#[test]
fn site_options_share_one_comment_and_become_plain_slurm_elsewhere() {
    let visit = Visit::open("torch")
        .answer("option-ram_disk=1g option-gpu_mps=yes option-requeue=yes option-preemption_partitions_only=yes");
    visit.is_sound().has("comment=preemption=yes;preemption_partitions_only=yes;requeue=true;gpu_mps=yes;ram_disk=1GB");
    let moved = visit.switch("g2");
    moved.is_sound().has("comment= account= partition=gpu");
    assert_eq!([moved.field("requeue").value, moved.field("mps").value], ["yes", "yes"]);
}

#[test]
fn a_foreign_script_is_adapted_and_its_commands_stay() {
    let text =
        "#!/bin/bash\n#SBATCH -p volta\n#SBATCH --gres=gpu:h100:2 # two\n#SBATCH -c 4 --mem=16G -t 60\n./a | tee log\n";
    for cluster in CLUSTERS {
        let visit = Visit::paste(cluster, text);
        let edits = guide::adapt(&visit.script(), &visit.scene, &visit.draft.user).expect(cluster);
        let adapted = Visit::paste(cluster, &apply(text, &edits));
        adapted.has("gres=gpu:2 time=60");
        assert!(adapted.draft.text.ends_with("\n./a | tee log\n") && adapted.draft.text.contains("# two"));
        assert_eq!(guide::adapt(&adapted.script(), &visit.scene, &visit.draft.user), None);
    }
}

#[test]
fn a_session_is_exported_as_commands() {
    let lines = |visit: &Visit| -> Vec<String> {
        guide::export(&visit.context()).commands.into_iter().map(|it| it.line).collect()
    };
    let visit = Visit::paste("pat", "").answer("kind=interactive gpus=1 features=maxwell,kepler features-join=any");
    assert_eq!(lines(&visit), ["srun --ntasks=1 --gres=gpu:1 --constraint='maxwell|kepler' -u --pty bash -i", "exit"]);
    let held = lines(&visit.answer("features= groups=debugusers partition=DEBUG"));
    assert_eq!(
        held,
        ["salloc --partition=DEBUG --ntasks=1 --gres=gpu:1 --no-shell", "srun --jobid=JOBID COMMAND", "scancel JOBID"]
    );
}
