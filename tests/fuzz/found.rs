//! Odd inputs that once went wrong, with their right values.

use crate::support::{cluster, read_profile};
use jobsmith::capture::{self, snapshot};
use jobsmith::cluster::{Cluster, Queue, User, profile};
use jobsmith::report::{Status, analyze};
use jobsmith::scheduler::Scene;
use jobsmith::units::{Mib, hostlist};
use std::rc::Rc;

const CAMPUS: &str = include_str!("../capture/samples/campus.txt");
const SNAPSHOT: &str = include_str!("../capture/samples/snapshot-1.txt");

/// The cluster of the profile that is written from a capture.
fn imported(text: &str) -> Rc<Cluster> {
    read_profile("imported", &profile::write(&capture::read(text).unwrap().cluster))
}

/// As a terminal's log has it, with a banner, a prompt and what `grep --color` marks.
fn logged(text: &str) -> String {
    let prompt = "\x1b]0;ada@login1: ~\x07\x1b[?2004h\x1b[01;32mada@login1\x1b(B\x1b[m:~$ cat saved\n\x1b[?2004l\r";
    let coloured = text.replace("=", "\x1b[01;31m\x1b[K=\x1b[m\x1b[K").replacen("\x1b[01;31m\x1b[K=", "=", 1);
    format!("*** Bienvenue à l'université ***\n\n{prompt}{coloured}Connection to login1 closed.\n")
        .replace('\n', "\r\n")
}

#[test]
fn a_capture_reads_the_same_from_a_terminals_log() {
    assert_eq!(capture::read(&logged(CAMPUS)), capture::read(CAMPUS));
}

#[test]
fn a_snapshot_reads_the_same_from_a_terminals_log() {
    let cluster = capture::read(CAMPUS).unwrap().cluster;
    let clean = snapshot::read(SNAPSHOT, &cluster).unwrap();
    for text in [logged(SNAPSHOT), SNAPSHOT.replace('\n', "\r"), SNAPSHOT.replace(' ', "\u{a0}")] {
        assert_eq!(snapshot::read(&text, &cluster).as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn a_captures_extreme_hardware_fits_in_a_profile() {
    let cluster =
        imported("NodeName=a Sockets=2 CoresPerSocket=65535 ThreadsPerCore=2 RealMemory=18446744073709551615");
    assert_eq!((cluster.kinds[0].cpus(), cluster.kinds[0].memory), (65_535, Mib::MOST));
}

#[test]
fn of_two_default_partitions_the_later_counts() {
    let cluster = imported("NodeName=a\nPartitionName=p Nodes=a Default=YES\nPartitionName=q Nodes=a Default=YES");
    assert_eq!(cluster.default_partition(), Some(1));
}

#[test]
fn a_stray_bracket_is_no_part_of_a_node_name() {
    assert_eq!(hostlist::expand("a]b[1-2]"), Err("`a]b[1-2]` lacks an opening [".into()));
}

#[test]
fn a_parenthesis_is_no_part_of_a_node_name() {
    for list in ["a(,b", "a(b c)", "a)", "a[1-2](x)"] {
        assert_eq!(hostlist::expand(list), Err(format!("`{list}` has a parenthesis, which no node name may have")));
    }
    let error = capture::read("NodeName=w1\nNodeName=big( RealMemory=512000").err().unwrap();
    assert!(error.contains("`big( RealMemory=512000` has a parenthesis"), "{error}");
}

#[test]
fn slurms_word_for_nothing_is_no_node_name() {
    assert_eq!(imported("NodeName=(null) CPUs=2\nnodename=a CPUs=2").nodes().len(), 1);
}

#[test]
fn the_largest_gpu_count_is_refused() {
    let script = "#!/bin/bash\n#SBATCH -p gpu --gres=gpu:4294967295 -c2\npython predict.py\n";
    let report = analyze(script, &Scene::new(cluster("workshop"), Queue::default()), &User::default());
    assert_eq!(report.verdict.status, Status::Refused);
}
