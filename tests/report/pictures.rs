//! The placement picture.

use super::{after, empty, report, small};
use jobsmith::report::{NodePicture, Owner, Placement};
use jobsmith::units::Mib;

/// A character for each CPU, a bar between sockets, then the GPUs.
fn sketch(node: &NodePicture) -> String {
    let mark = |owner: Owner| match owner {
        Owner::Task(rank) => rank.to_string(),
        Owner::Job => "j".into(),
        Owner::Other => "x".into(),
        Owner::Blocked => "-".into(),
        Owner::Free => ".".into(),
    };
    let sockets =
        node.sockets.iter().map(|socket| socket.iter().map(|it| mark(it.owner).repeat(it.cpus as usize)).collect());
    let gpus: String = node.gpus.iter().copied().map(mark).collect();
    format!("{} {gpus}", sockets.collect::<Vec<String>>().join("|")).trim_end().into()
}

#[test]
fn tasks_get_their_cores_and_gpus() {
    let drawn = |options| report(&small(), options).placement.unwrap().nodes.iter().map(sketch).collect::<Vec<_>>();
    assert_eq!(drawn("-n4 -c2"), ["0011|2233"]);
    assert_eq!(drawn("-n1 -c2 --exclusive"), ["00jj|jjjj"]);
    assert_eq!(drawn("-p gpu -n2 -c4 --gpus-per-task=v100:2"), ["0000|1111 0011"]);
    assert_eq!(drawn("-p gpu -c8 --gres=gpu:v100:1"), ["0000|0000 j..."]);
}

#[test]
fn other_jobs_are_drawn_unless_they_are_preempted() {
    let shared = after(&small(), &["-p gpu --gres=gpu:v100:3 -c2 --mem=10G"]);
    let node = &report(&shared, "-p gpu --gres=gpu:v100:1 -c6 --mem=4G").placement.unwrap().nodes[0];
    assert_eq!((sketch(node).matches('x').count(), sketch(node).ends_with(" xxxj")), (2 + 3, true));
    assert_eq!((node.memory.job, node.memory.others, node.memory.total), (Mib(4096), Mib(10_240), Mib(65_536)));
    let borrowed = after(&small(), &["-p spare -w c[1-2] -n16"]);
    assert!(!sketch(&report(&borrowed, "-c2").placement.unwrap().nodes[0]).contains('x'));
}

#[test]
fn a_waiting_job_is_drawn_on_the_empty_cluster() {
    let placement = report(&after(&small(), &["-n16"]), "-n16").placement.unwrap();
    assert!(placement.hypothetical);
    let sentence = "On an empty cluster the job would land on 2 CPU nodes in `cpu` (`c[1-2]`), with 8 tasks on each.";
    assert_eq!(placement.sentence, sentence);
}

#[test]
fn identical_nodes_fold_however_many_there_are() {
    let placement = report(&empty("lichtenberg"), "-n 48010 -t 60 --mem-per-cpu=1750").placement.unwrap();
    assert_eq!(placement.nodes.iter().map(|node| node.count).collect::<Vec<_>>(), [500, 1]);
    let last = placement.nodes[1].sockets.concat();
    assert_eq!(last[0].owner, Owner::Task(48_000));
    assert_eq!(last.iter().filter(|it| it.owner == Owner::Blocked).map(|it| it.cpus).sum::<u32>(), 86);
    assert!(placement.nodes.len() <= Placement::MAX_PICTURES && placement.hidden == 0);
}

#[test]
fn site_options_show_in_the_pictures_words() {
    let options = "-A torch_pr_000_public --gres=gpu:1 --mem=8G --comment=gpu_mps=yes;ram_disk=1GB";
    let sentence = "1 task with 1 CPU, 1 GPU and 8 GB. The RAM disk takes up to 1 GB of that. Under MPS, several \
                    processes can share a GPU.";
    assert_eq!(report(&empty("torch"), options).placement.unwrap().nodes[0].sentence, sentence);
}
