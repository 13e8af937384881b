//! The guide writes each site's own examples, in the site's own way.

use crate::site::Site;
use crate::support::CLUSTERS;
use jobsmith::cluster::Load;
use jobsmith::guide::Export;
use jobsmith::report::Status;
use jobsmith::rules::Severity;
use jobsmith::script::Flag;

/// The text has these parts, in this order.
#[track_caller]
fn check_has(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part} in\n{text}")).1);
}

fn commands(export: &Export) -> String {
    export.commands.iter().map(|command| command.line.as_str()).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_opening_example_is_clean_and_starts_on_a_typical_day() {
    for id in CLUSTERS {
        let text = Site::empty(id).build("").text;
        let answer = Site::empty(id).ask_script(&text);
        let mut findings = answer.report.findings.iter();
        assert!(findings.all(|it| it.severity == Severity::Note || it.code == "placeholder"), "{id}");
        let waits = (1..=5).map(|seed| Site::practice(id, Load::Typical, seed).ask_script(&text).forecast().start);
        let waits: Vec<_> = waits.map(Option::unwrap).collect();
        assert!(waits[0] == 0 && waits.iter().all(|&wait| wait <= 2 * 3600), "{id}: {waits:?}");
    }
}

#[test]
fn g2_rule_4_the_partition_is_always_written() {
    check_has(&Site::empty("g2").build("kind=serial").text, &["--partition=default_partition"]);
    check_has(&Site::empty("g2").build("kind=gpu").text, &["--partition=gpu"]);
}

#[test]
fn grace_check_05_a_hybrid_job_gets_its_threads() {
    let site = Site::empty("grace");
    let text = site.build("kind=hybrid, tasks=8, cpus=5, nodes=2").text;
    check_has(&text, &["--cpus-per-task=5", "OMP_NUM_THREADS=", "SLURM_CPUS_PER_TASK", "mpirun"]);
    let (nodes, cpus, ..) = site.ask_script(&text).size();
    assert_eq!((nodes, cpus), (2, 40));
}

#[test]
fn lichtenberg_check_02_and_the_four_batch_examples() {
    let site = Site::empty("lichtenberg");
    for (answers, size, body) in [
        ("kind=mpi, tasks=192", (2, 192, 0), &["module purge", "gcc openmpi", "srun"][..]),
        ("kind=openmp, cpus=24", (1, 24, 0), &["module purge", "load gcc\n", "OMP_NUM_THREADS"]),
        ("kind=hybrid, tasks=4, cpus=96", (4, 384, 0), &["gcc openmpi", "OMP_NUM_THREADS", "srun"]),
        ("kind=gpu, gpus=2, gpu-type=v100, cpus=24", (1, 24, 2), &["gpu:v100:2", "gcc cuda", "nvidia-smi 1>&2"]),
    ] {
        let text =
            site.build(&format!("{answers}, memory=1750, time=01:30:00, mail=END, folder=/scratch/ab12cdef/run")).text;
        check_has(&text, body);
        let answer = site.ask_script(&text);
        let (nodes, cpus, memory, gpus) = answer.size();
        assert_eq!(((nodes, cpus, gpus), memory, answer.warnings()), (size, u64::from(cpus) * 1750, 0), "{text}");
        let value = |flag| answer.report.script.value(flag);
        assert_eq!((value(Flag::Partition), value(Flag::MailType)), (None, Some("END")));
        assert_eq!(
            (value(Flag::Output), value(Flag::Error)),
            (Some("/scratch/%u/%x.out.%j"), Some("/scratch/%u/%x.err.%j"))
        );
    }
}

#[test]
fn lichtenberg_example_5_an_interactive_job() {
    let session = commands(&Site::empty("lichtenberg").build("kind=interactive, tasks=4, cpus=1, memory=500, time=15"));
    for part in ["srun ", "--ntasks=4", "--mem-per-cpu=500M", "--time=00:15:00", "--pty /bin/bash"] {
        check_has(&session, &[part]);
    }
}

#[test]
fn pat_examples_1_to_5_shells_on_a_gpu() {
    for (answers, option) in [
        ("gpu-type=", "--gres=gpu:1"),
        ("gpu-type=maxwell", "--constraint=maxwell"),
        ("gpu-type=titanblack", "--constraint=titanblack"),
        ("gpu-type=, nodelist=compute-titanblack-0-6", "--nodelist=compute-titanblack-0-6"),
        ("gpu-type=, constraint=happy", "--constraint=happy"),
    ] {
        let session = commands(&Site::empty("pat").build(&format!("kind=interactive, gpus=1, {answers}")));
        check_has(&session, &["srun ", option, " -u --pty bash -i"]);
    }
}

#[test]
fn pat_check_12_modules_are_set_up_before_they_are_added() {
    let text = Site::empty("pat").build("kind=gpu, gpu-type=maxwell, mail=ALL").text;
    check_has(&text, &["--mail-type=ALL", "source /etc/profile.d/modules.sh", "module add cuda/6.5"]);
}

#[test]
fn pat_check_06_two_steps_get_a_gpu_each() {
    let site = Site::empty("pat");
    let text = site.build("kind=steps, steps=./first\n./second, gpus=2, gpu-type=maxwell").text;
    let answer = site.ask_script(&text);
    assert_eq!((answer.hosts().as_str(), answer.size().3), ("compute-maxwell-1-0", 2), "{text}");
    let steps: Vec<&str> = text.lines().filter(|line| line.contains("--gres=gpu:1 ") && line.contains(" & ")).collect();
    assert_eq!(steps.len(), 2, "{text}");
    check_has(&text, &["--exact", "gpu", "./first", "./second", "wait"]);
}

#[test]
fn pat_examples_8_and_9_a_gpu_is_held_for_debugging() {
    let session = Site::empty("pat").in_group("debugusers").build("kind=interactive, gpus=1, partition=DEBUG");
    check_has(&commands(&session), &["salloc", "--partition=DEBUG", "--no-shell", "srun --jobid=", "scancel"]);
}

#[test]
fn torch_check_02_no_partition_is_written_and_the_account_is_flagged() {
    let site = Site::empty("torch");
    let report = site.ask_script(&site.build("kind=gpu, gpus=1, time=4 h").text).report;
    assert_eq!((report.verdict.status, report.script.value(Flag::Partition)), (Status::Starts, None));
    let account = &report.script.directive(Flag::Account).unwrap().span;
    assert!(report.findings.iter().any(|finding| account.contains(&finding.span.start)), "{:#?}", report.findings);
}

#[test]
fn torch_check_13_all_options_share_one_comment() {
    let answers = "option-ram_disk=1GB, option-gpu_mps=yes, option-requeue=yes, option-preemption_partitions_only=yes";
    let text = Site::empty("torch").build(answers).text;
    assert_eq!(text.matches("--comment").count(), 1);
    check_has(&text, &["preemption=yes;preemption_partitions_only=yes;requeue=true;gpu_mps=yes;ram_disk=1GB"]);
}
