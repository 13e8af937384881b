//! Captures as people save them, from other releases, with parts missing, and past the limits.

use super::{CAMPUS, assert_noted, assert_within_nodes, campus_without, job, read};
use jobsmith::capture;
use jobsmith::cluster::{NodeState, Origin};
use jobsmith::script::Sharing;
use jobsmith::units::{Mib, Minutes, Version};

#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let error = capture::read(text).expect_err("a refusal");
    assert!(error.contains(words), "{error}");
}

#[test]
fn layout_does_not_matter() {
    let reversed: Vec<&str> = CAMPUS.split("\n\n").collect::<Vec<_>>().into_iter().rev().collect();
    let one_line = CAMPUS.replace(" Weight=99", "").replace("\n     ", " ").replace("\n   ", " ");
    let clean = read(CAMPUS);
    for (name, text) in [
        ("CRLF", CAMPUS.replace('\n', "\r\n")),
        ("byte-order mark", format!("\u{feff}{}", &CAMPUS[CAMPUS.find("Configuration").expect("a header")..])),
        ("CR", CAMPUS.replace('\n', "\r")),
        ("non-breaking spaces", CAMPUS.replace(' ', "\u{a0}")),
        ("double spacing", CAMPUS.replace('\n', "\n\n")),
        ("no blank lines", CAMPUS.replace("\n\n", "\n")),
        ("indented", CAMPUS.replace('\n', "\n    ")),
        ("indents lost", CAMPUS.replace("\n     ", "\n").replace("\n   ", "\n")),
        ("one line each", one_line),
        ("pasted twice", CAMPUS.repeat(2)),
    ] {
        assert_eq!(read(&text), clean, "{name}");
    }
    let shuffled = read(&reversed.join("\n\n"));
    assert_eq!((shuffled.cluster.config, shuffled.cluster.qos), (clean.cluster.config, clean.cluster.qos));
    assert_eq!((shuffled.queue.jobs.len(), shuffled.notes), (4, clean.notes));
}

#[test]
fn without_the_configuration_the_clock_is_the_latest_past_time() {
    let capture = read(&campus_without(&["Configuration data"]));
    assert_eq!(capture.queue.origin, read(CAMPUS).queue.origin);
    assert_ne!(capture.queue.origin, Origin::Captured { clock: None });
    assert!(capture.cluster.config.enforce_associations);
    assert_noted(&capture, "scontrol show config");
}

#[test]
fn without_partitions_the_nodes_name_them() {
    let capture = read(&campus_without(&["TotalNodes"]));
    let partitions: Vec<_> = capture.cluster.partitions.iter().map(|p| (&*p.name, p.nodes.len(), p.default)).collect();
    assert_eq!(partitions, [("accel", 1, true), ("batch", 3, false)]);
    assert_noted(&capture, "scontrol show partition");
}

#[test]
fn without_jobs_the_nodes_tell_what_is_in_use() {
    let capture = read(&campus_without(&["JobId="]));
    let runs: Vec<_> = capture.queue.jobs.iter().filter_map(|job| job.run.as_ref()).collect();
    let held: Vec<_> =
        runs.iter().map(|run| run.shares[0]).map(|share| (share.cpus, share.memory, share.gpu_count())).collect();
    assert_eq!(held, [(4, Mib(16_000), 2), (12, Mib(24_000), 0), (12, Mib(24_000), 0)]);
    assert_eq!(runs[0].limit, Minutes(720));
    assert_noted(&capture, "12 hours");
}

#[test]
fn without_details_jobs_are_spread_evenly() {
    let lines: Vec<&str> = CAMPUS.lines().filter(|line| !line.contains("CPU_IDs")).collect();
    let capture = read(&lines.join("\n"));
    let shares = |id| job(&capture.queue, id).run.clone().expect("it runs").shares;
    assert_eq!(shares(100).iter().map(|share| (share.cpus, share.memory.0)).collect::<Vec<_>>(), [(12, 24_000); 2]);
    assert_eq!((shares(101)[0].gpus, capture.queue.jobs.len()), (0b1100, 4));
    assert_noted(&capture, "without -d");
}

#[test]
fn without_a_tree_an_account_with_no_users_holds_those_after_it() {
    let capture = read(&CAMPUS.replace("|   ", "|").replace("|  ", "|").replace("| ", "|"));
    let physics = capture.cluster.associations.iter().find(|association| association.account == "physics");
    assert_eq!(physics.and_then(|account| account.parent.as_deref()), Some("science"));
    assert_noted(&capture, "Accounts with no users");
}

#[test]
fn a_limit_that_is_not_shown_keeps_its_job_waiting() {
    let text = campus_without(&["Name|Priority"]).replace("Reason=Dependency", "Reason=QOSMaxJobsPerUserLimit");
    let capture = read(&text);
    assert_eq!(job(&capture.queue, 102).held.as_deref(), Some("QOSMaxJobsPerUserLimit"));
    assert_noted(&capture, "no QOS limits");
}

#[test]
fn release_17_11() {
    let capture = read(
        "NodeName=a1 CoresPerSocket=4 CPUAlloc=2 CPUTot=8 Features=old Gres=gpu:4 Version=17.11 RealMemory=8000 \
         AllocMem=1024 Sockets=2 State=MIXED ThreadsPerCore=1 Partitions=p\n\
         NodeName=a2 CoresPerSocket=4 CPUTot=8 RealMemory=8000 Sockets=2 State=IDLE* Partitions=p\n\
         JobId=7 JobName=x UserId=u(1) JobState=RUNNING RunTime=00:01:00 TimeLimit=01:00:00 Partition=p NumNodes=1 \
         NumCPUs=2 TRES=cpu=2,mem=1G,node=1 Nodes=a1 CPU_IDs=0-1 Mem=1024 GRES_IDX=gpu(IDX:1-2) Gres=gpu:2 Shared=0",
    );
    let old = job(&capture.queue, 7);
    let run = old.run.as_ref().expect("it runs");
    assert_eq!((capture.cluster.config.version, &*capture.cluster.kind_of(0).features[0]), (Version(17, 11), "old"));
    assert_eq!((old.request.gpus[0].per_node, old.request.sharing), (2, Sharing::Exclusive));
    assert_eq!((run.start, run.shares[0].gpus, capture.queue.node(1).state), (-60, 0b110, NodeState::Down));
}

#[test]
fn release_22_05_spells_gpus_with_colons() {
    let text = CAMPUS.replace("gres/gpu:1g.10gb:2", "gres:gpu:2").replace("gpu:1g.10gb:2(IDX", "gpu:(null):2(IDX");
    let queue = read(&text).queue;
    assert_eq!((job(&queue, 101).request.gpus[0].per_node, &job(&queue, 101).request.gpus[0].model), (2, &None));
    assert_eq!(job(&queue, 101).run.as_ref().map(|run| run.shares[0].gpus), Some(0b1100));
}

#[test]
fn release_26_05_shows_exclusive_use_in_its_own_field() {
    let text = CAMPUS
        .replace("ExclusiveUser=YES", "Exclusive=NODE")
        .replace("OverSubscribe=OK", "OverSubscribe=NO Exclusive=NO");
    let capture = read(&text);
    assert_eq!(capture.cluster.partitions[1].sharing, Sharing::Exclusive);
    assert_eq!(job(&capture.queue, 100).request.sharing, Sharing::Shared);
}

#[test]
fn jobs_that_overlap_never_overfill_a_node() {
    let twin = campus_without(&["NodeName="]).replace("JobId=10", "JobId=20");
    let capture = read(&format!("{CAMPUS}\n{twin}"));
    assert_eq!(capture.queue.jobs.len(), 8);
    assert_within_nodes(&capture.cluster, &capture.queue);
}

#[test]
fn other_output_is_refused_with_the_command_to_run() {
    assert_refused("", "scontrol show node");
    assert_refused(
        "PARTITION AVAIL TIMELIMIT NODES STATE NODELIST\nbatch up 1:00:00 4 idle n[1-4]",
        "columns of sinfo",
    );
    assert_refused("{\n  \"meta\": {\n", "--json");
    assert_refused("jobsmith-snapshot=1 nodes=n1\nend", "snapshot");
}

#[test]
fn input_past_the_limits_is_refused() {
    assert_refused("NodeName=n[1-999999999]", "100,000 nodes");
    assert_refused("NodeName=a[1-60000]\nNodeName=b[1-60000]", "100,000 nodes");
    assert_refused(&format!("NodeName=n1\n{}", "PartitionName=p\n".repeat(10_001)), "10,000 partitions");
    let partitions: String = (0..9000).map(|index| format!("PartitionName=p{index} Nodes=ALL\n")).collect();
    assert_refused(&format!("NodeName=n[1-2000]\n{partitions}"), "far more nodes");
}
