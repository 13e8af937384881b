//! Verdicts, and the sentences that give their cause.

use super::{after, empty, report, small};
use jobsmith::cluster::User;
use jobsmith::report::{Status, analyze};
use jobsmith::scheduler::Scene;

#[track_caller]
fn check(scene: &Scene, options: &str, status: Status, why: &str) {
    let verdict = report(scene, options).verdict;
    assert_eq!((verdict.status, verdict.why.join(" ").as_str()), (status, why));
}

#[test]
fn a_misfit_names_the_resource_that_is_short() {
    for (options, why) in [
        ("-c 9", "No node in `cpu` has 9 CPUs: the most is 8 CPUs."),
        ("--gres=gpu:1", "No node in `cpu` has a GPU."),
        ("--mem=32769", "No node in `cpu` has 32,769 MB of memory: the most is 32,768 MB."),
        ("-p gpu --gres=gpu:3 --mem=100G", "1 node in `gpu` has 3 GPUs, but not 100 GB of memory: the most is 64 GB."),
        ("-p gpu -N2 --gres=gpu:a100:1", "The job needs 2 nodes with 1 `a100` GPU each, but there is only 1 in `gpu`."),
        (
            "-p gpu -w g1 --gres=gpu:1 --mem=65G",
            "No node named by `--nodelist` has 65 GB of memory: the most is 64 GB.",
        ),
        ("-p gpu --gpus=7", "The job needs 7 GPUs, but can get only 6 GPUs from 2 nodes in `gpu`."),
    ] {
        check(&small(), options, Status::Refused, why);
    }
}

#[test]
fn each_kind_of_node_says_what_it_lacks() {
    let misfits = report(&small(), "-p spare --gres=gpu:3 --mem=100G").misfits;
    let rows: Vec<String> = misfits.iter().map(|misfit| format!("{}: {}", misfit.nodes, misfit.lack)).collect();
    let expected =
        ["2 CPU nodes: no GPU; 32 GB, not 100 GB", "1 V100 node: 64 GB, not 100 GB", "1 A100 node: 2 GPUs, not 3 GPUs"];
    assert_eq!(rows, expected);
}

#[test]
fn a_partition_says_which_of_its_limits_is_passed() {
    for (options, why) in [
        ("-t 2-0", "The partition `cpu` runs jobs for at most 1 day; this one asks for 2 days."),
        ("-N3", "The partition `cpu` has 2 nodes; the job asks for 3 nodes."),
        ("-n17", "The partition `cpu` has 16 CPUs in all; the job asks for 17 CPUs."),
        ("-p lab", "The partition `lab` is only for the group `lab`, which you are not in."),
        ("-w g1", "The partition `cpu` does not include `g1`."),
    ] {
        check(&small(), options, Status::Refused, why);
    }
}

#[test]
fn a_limit_says_by_how_much_it_is_passed() {
    let why = "The QOS `gpu` allows 5 GPUs for each user. This job needs 6 GPUs: 1 GPU over the limit.";
    check(&small(), "-p gpu --gpus=6", Status::Never, why);
    let found = report(&small(), "-p gpu --gpus=6");
    assert_eq!(found.verdict.slurm.as_deref(), Some("Reason=QOSMaxGRESPerUser"));
    let finding = found.findings.iter().find(|finding| finding.code == "never-starts").unwrap();
    assert_eq!(&found.script.text[finding.span.clone()], "--gpus=6");
}

#[test]
fn a_free_gpu_that_cannot_be_had_gets_its_real_answer() {
    let why = |what: &str, need: &str, have: &str| {
        format!(
            "The one node that suits the job has enough free GPUs, but its {what} spoken for: the job needs {need}, \
             and the most left is {have}. Slurm counts what jobs asked for, not what they use."
        )
    };
    let no_memory = after(&small(), &["-p gpu --gres=gpu:v100:1 --mem=62G"]);
    check(&no_memory, "-p gpu --gres=gpu:v100:1 --mem=8G", Status::Waits, &why("memory is", "8 GB", "2 GB"));
    let no_cpus = after(&small(), &["-p gpu --gres=gpu:v100:1 -c7"]);
    check(&no_cpus, "-p gpu --gres=gpu:v100:1 -c2", Status::Waits, &why("CPUs are", "2 CPUs", "1 CPU"));
}

#[test]
fn a_wait_counts_the_nodes_and_the_jobs_ahead() {
    let half = after(&small(), &["-c8"]);
    let why = "1 of the 2 nodes that suit the job has every CPU in use. That leaves 1 of the 2 that it needs.";
    check(&half, "-N2", Status::Waits, why);
    check(&half, "-n12", Status::Waits, "The job needs 12 CPUs, but can get only 8 CPUs now, from 1 node.");
    let why = "Both nodes that suit the job have free CPUs, but no memory left.";
    check(&after(&small(), &["-N2 --mem=32G"]), "-c1", Status::Waits, why);
    let full = after(&small(), &["-n16", "-c4", "-c4"]);
    let why = "Both nodes that suit the job have every CPU in use. 2 waiting jobs are ahead of it (jobs 2 and 3).";
    check(&full, "-c1", Status::Waits, why);
}

#[test]
fn a_gap_that_is_too_short_is_named_and_a_shorter_job_backfills() {
    let gap = after(&small(), &["-c8 -t 2:00:00", "-n16"]);
    let why = report(&gap, "-t 3:00:00").verdict.why.join(" ");
    assert!(
        why.contains("has room now, but is promised") && why.contains("with job 2, before this job's 3 h"),
        "{why}"
    );
    let why = "It passes jobs that are ahead, since it delays none of them. Slurm calls this backfill.";
    check(&gap, "-t 1:00:00", Status::Starts, why);
}

#[test]
fn a_held_or_dependent_job_waits_without_being_an_error() {
    for options in ["--hold", "--dependency=afterok:7"] {
        let found = report(&small(), options);
        assert_eq!((found.verdict.status, found.has_errors()), (Status::Waits, false), "{options}");
    }
}

#[test]
fn preemption_is_told_both_ways() {
    let borrowed = after(&small(), &["-p spare -w c[1-2] -n16 --requeue"]);
    let lines = report(&borrowed, "-c1").preemption;
    assert_eq!(
        lines,
        ["It preempts job 1 in `spare`, which runs on `c[1-2]` and is requeued.", "Nothing can preempt it."]
    );
    let risk = "Jobs in `cpu`, `gpu` or `lab` can preempt it at any time. It is then cancelled; with `--requeue` it \
                would return to the queue.";
    assert_eq!(report(&small(), "-p spare").preemption, ["The job preempts nobody.", risk]);
    assert!(report(&empty("lichtenberg"), "-n1 -t10 --mem-per-cpu=100").preemption.is_empty());
}

#[test]
fn a_protected_first_hour_covers_a_short_job() {
    let risk = |time: &str| {
        let comment = "--comment=preemption=yes;preemption_partitions_only=yes;requeue=true";
        report(&empty("torch"), &format!("-A torch_pr_000_public --gres=gpu:1 {comment} -t {time}"))
            .preemption
            .join(" ")
    };
    assert!(risk("4:00:00").contains("after its first 1 h. It is then requeued"), "{}", risk("4:00:00"));
    assert!(risk("45").ends_with("Nothing can preempt it."), "{}", risk("45"));
}

#[test]
fn defaults_are_told_only_where_the_script_is_silent() {
    let texts = |options| report(&small(), options).defaults.into_iter().map(|note| note.text).collect::<Vec<_>>();
    let expected = [
        "No partition given: the job goes to `cpu`.",
        "No time given: Small stops the job after 1 h.",
        "No memory given: the job gets 1 GB per CPU.",
        "No CPU count given: the job gets 1 CPU.",
        "No log file given: output goes to `slurm-JOBID.out` in the folder that you submit from.",
    ];
    assert_eq!(texts("-J name"), expected);
    assert_eq!(texts("-p cpu -t 10 --mem=1G -c 2 -o log"), [""; 0]);
}

#[test]
fn the_summary_and_the_cost_count_every_task_of_an_array() {
    let found = report(&small(), "-n4 -c2 --mem-per-cpu=2G -t 90 --array=1-10");
    assert_eq!(found.summary, "10 array tasks, each 4 tasks × 2 CPUs, 16 GB, up to 1 h 30 min");
    let figures = [("120".into(), "CPU-hours".into()), ("240".into(), "credits".into())];
    assert_eq!(found.cost.unwrap().figures, figures);
}

#[test]
fn what_is_held_but_idle_is_counted() {
    let idle = |scene: &Scene, options| report(scene, options).cost.unwrap().notes.into_iter().nth(1);
    let blocked = "Held but idle: 24 CPUs asked for, 96 blocked, since no other user can share its nodes.";
    assert_eq!(idle(&empty("lichtenberg"), "-n1 -c24 -t90 --mem-per-cpu=1750").as_deref(), Some(blocked));
    let stranded = "Held but idle: 1 GPU asked for, 4 blocked, since the job takes all the CPUs of its nodes.";
    assert_eq!(idle(&small(), "-p gpu --gres=gpu:v100:1 -c8").as_deref(), Some(stranded));
    assert_eq!(idle(&small(), "-c2"), None);
}

#[test]
fn a_verdict_names_the_assumed_facts_that_it_rests_on() {
    assert_eq!(report(&small(), "-c9").assumptions, ["The nodes are invented."]);
    assert_eq!(report(&small(), "-t 2-0").assumptions, [""; 0]);
}

#[test]
fn a_file_from_windows_is_refused_but_analysed_in_full() {
    let text = "#!/bin/bash\n#SBATCH -n4\n#SBATCH --mem=4G\nsrun ./program\n";
    let clean = analyze(text, &small(), &User::default());
    for (saved, message) in [
        (text.replace('\n', "\r\n"), "DOS line breaks"),
        (format!("\u{feff}{text}"), "This does not look like a batch script."),
    ] {
        let found = analyze(&saved, &small(), &User::default());
        assert_eq!((found.verdict.status, &found.outcome), (Status::Refused, &None));
        assert!(found.verdict.slurm.unwrap().contains(message));
        assert_eq!((&found.summary, &found.cost), (&clean.summary, &clean.cost));
        assert_eq!(found.placement.unwrap().nodes, clean.placement.as_ref().unwrap().nodes);
    }
    let too_large = analyze(&text.replace("4G", "400G").replace('\n', "\r\n"), &small(), &User::default());
    assert!(too_large.findings.iter().any(|finding| finding.code == "cannot-fit"));
}
