//! Anonymous snapshots of a queue.

use super::{CAMPUS, CONF, job, read};
use jobsmith::capture::snapshot;
use jobsmith::cluster::{Job, NodeState, Queue};

const FORMAT_1: &str = include_str!("samples/snapshot-1.txt");

fn written() -> String {
    let capture = read(CAMPUS);
    snapshot::write_dated(&capture.cluster, &capture.queue, 1_772_449_200)
}

fn nameless(queue: Queue) -> Vec<Job> {
    let strip = |job| Job { name: String::new(), user: String::new(), account: String::new(), ..job };
    queue.jobs.into_iter().map(strip).collect()
}

#[test]
fn a_snapshot_holds_no_names_paths_or_commands() {
    let text = written();
    for word in ["ada", "bob", "physics", "chemistry", "secret", "sweep", "/home", "run.sh"] {
        assert!(!text.contains(word), "{word} is in\n{text}");
    }
}

#[test]
fn all_but_the_names_comes_back() {
    let capture = read(CAMPUS);
    for text in [written(), FORMAT_1.into(), format!("\u{feff}\n{}\n", FORMAT_1.replace('\n', "\r\n"))] {
        let queue = snapshot::read(&text, &capture.cluster).expect("a snapshot");
        assert_eq!(snapshot::taken(&text), Some(1_772_449_200));
        assert_eq!((&queue.origin, &queue.nodes), (&capture.queue.origin, &capture.queue.nodes));
        assert_eq!(queue.reservations[0].users, [job(&queue, 100).user.clone()]);
        assert_eq!(job(&queue, 100).user, job(&queue, 102).user);
        assert_ne!(job(&queue, 100).user, job(&queue, 101).user);
        assert_eq!(nameless(queue), nameless(capture.queue.clone()));
    }
}

#[test]
fn it_is_read_by_name_against_a_profile_that_differs() {
    let cluster = read("NodeName=n[2-5] CPUs=4 RealMemory=8000\nPartitionName=batch Nodes=ALL").cluster;
    let queue = snapshot::read(FORMAT_1, &cluster).expect("a snapshot");
    assert_eq!(queue.jobs.iter().map(|job| job.id).collect::<Vec<_>>(), [100, 102, 103]);
    let shares = &job(&queue, 100).run.as_ref().expect("it runs").shares;
    assert_eq!((shares.len(), shares[0].node, shares[0].cpus, shares[0].memory.0), (1, 0, 4, 8000));
    assert_eq!(queue.node(1).state, NodeState::Down);
}

#[test]
fn an_unusable_snapshot_says_why() {
    let (campus, other) = (read(CAMPUS).cluster, read(CONF).cluster);
    for (text, cluster, words) in [
        ("<html>404</html>", &campus, "not a queue snapshot"),
        (&FORMAT_1.replace("snapshot=1", "snapshot=2"), &campus, "format 2"),
        (&FORMAT_1[..FORMAT_1.len() / 2], &campus, "cut short"),
        (FORMAT_1, &other, "another cluster"),
    ] {
        let error = snapshot::read(text, cluster).expect_err("a refusal");
        assert!(error.contains(words), "{error}");
    }
}
