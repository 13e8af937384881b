//! What is derived from the answers, and how it is overridden.

use crate::Visit;
use jobsmith::guide::Origin;

#[test]
fn common_jobs_take_few_inputs() {
    let lichtenberg = Visit::open("lichtenberg");
    let mpi = lichtenberg.answer("kind=mpi tasks=192 command=./flow");
    mpi.is_sound().has("nodes=2 ntasks=192 ntasks-per-node=96 partition=");
    assert!(mpi.draft.text.ends_with("\nsrun ./flow\n"));
    lichtenberg
        .answer("kind=hybrid tasks=4 cpus=24 command=./flow")
        .is_sound()
        .has("nodes=1 ntasks=4 cpus-per-task=24");
    for cluster in crate::support::CLUSTERS {
        let training = Visit::open(cluster).answer("kind=pytorch nodes=2 gpus=4 command=fit.py");
        training.is_sound().has("nodes=2 ntasks-per-node=1 gres=gpu:4");
    }
}

#[test]
fn layouts_are_even_where_they_can_be() {
    let visit = Visit::open("lichtenberg");
    visit.answer("tasks=100").has("nodes=2 ntasks-per-node=50");
    visit.answer("tasks=200").has("nodes=4 ntasks-per-node=50");
    visit.answer("tasks=97").is_sound().has("nodes=2 ntasks-per-node=49");
    visit.answer("tasks=96 memory=7600").has("nodes=2 ntasks-per-node=48");
    visit.answer("kind=gpu-mpi tasks=6").is_sound().has("nodes=2 gres=gpu:3 cpus-per-task=24");
    visit.answer("kind=gpu-mpi tasks=8 gpus=2").has("nodes=2 ntasks=4 gres=gpu:2");
}

#[test]
fn the_partition_follows_the_request() {
    let grace = Visit::open("grace");
    for (answers, partition) in [
        ("time=2d", "week"),
        ("kind=gpu", "gpu"),
        ("kind=serial memory=500G", "bigmem"),
        ("kind=interactive", "interactive"),
    ] {
        grace.answer(answers).is_sound().has(&format!("partition={partition}"));
    }
    grace.answer("time=2d time=1h").has("partition=");
    Visit::open("g2").answer("kind=serial").has("partition=default_partition gres=");
}

#[test]
fn an_override_holds_until_it_is_handed_back() {
    let pinned = Visit::open("lichtenberg").answer("tasks=192 nodes=2 tasks=96");
    assert_eq!(pinned.has("nodes=2 ntasks-per-node=48").field("nodes").origin, Origin::Pinned);
    assert_eq!(pinned.answer("nodes=").has("nodes=1 ntasks-per-node=").field("nodes").origin, Origin::Derived);
    let by_hand = Visit::paste("grace", &Visit::open("grace").draft.text.replace("--nodes=2", "--nodes=4 -p week"));
    by_hand.answer("tasks=12 time=1h").has("nodes=4 ntasks-per-node=3 partition=week");
}

#[test]
fn a_number_typed_digit_by_digit_gives_the_same_script() {
    let visit = Visit::open("grace").answer("kind=mpi");
    assert_eq!(
        visit.answer("tasks=1 tasks=14 tasks=144 tasks=144000 tasks=144").draft,
        visit.answer("tasks=144").draft
    );
}

#[test]
fn plain_questions_lead_to_a_kind() {
    let unsure = Visit::open("workshop").answer("kind=unsure");
    let paths = [
        ("", "Serial"),
        ("unsure-threads=yes", "Threads"),
        ("unsure-mpi=yes", "MPI"),
        ("unsure-threads=yes unsure-mpi=yes", "Hybrid"),
        ("unsure-gpu=yes", "GPU"),
        ("unsure-mpi=yes unsure-gpu=yes", "MPI with GPUs"),
    ];
    for (answers, kind) in paths {
        assert_eq!(unsure.answer(answers).is_sound().field("unsure-result").question, format!("Your kind: {kind}"));
    }
}

#[test]
fn amounts_are_echoed_as_slurm_gets_them() {
    let visit =
        Visit::open("torch").answer("kind=pytorch gpus=4 gpu-type=h200").set("memory", "16 GB").set("time", "90 min");
    visit.has("mem=16G time=01:30:00 constraint=h200 gres=gpu:4");
    assert_eq!(visit.field("memory").echo, "16,384 MB on each node, 32 GB in all");
    assert_eq!(visit.field("time").echo, "Stopped after 1 h 30 min");
    assert_eq!(visit.field("gpus").echo, "8 GPUs in all, on 2 nodes");
    visit.answer("memory-per=gpu").has("mem= mem-per-gpu=4G");
    Visit::open("g2").answer("gpu-type=a100 memory=1.5G").has("gres=gpu:a100:1 constraint= mem=1536M");
}

#[test]
fn a_typed_thread_count_outlasts_a_change_of_kind() {
    let array = Visit::open("workshop").answer("kind=openmp cpus=8 kind=array");
    assert!(array.has("cpus-per-task=8 array=1-10").draft.text.contains("OMP_NUM_THREADS"));
    array.answer("kind=openmp").has("cpus-per-task=8 array=");
    array.answer("kind=serial").has("cpus-per-task=");
}

#[test]
fn the_gpu_memory_follows_a_feature() {
    let visit = Visit::open("g2").answer("features=gpu-high");
    assert_eq!(visit.field("gpu-type").echo, "48 GB to 80 GB of memory on each GPU");
}
