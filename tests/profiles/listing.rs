//! A cluster in tables.

use crate::support::cluster;
use jobsmith::report::listings;

fn row(id: &str, first: &str) -> String {
    let mut rows = listings(&cluster(id)).into_iter().flat_map(|listing| listing.rows);
    rows.find(|row| row[0].contains(first)).unwrap().join(" | ")
}

#[test]
fn nodes_partitions_and_qos_are_told_in_words() {
    assert_eq!(
        row("torch", "gh[101-129]"),
        "gh[101-129] | 29 | 128 cores, 2,000 GB, 8 × H200 with 141 GB | h200, cuda"
    );
    assert_eq!(
        row("torch", "gpu168"),
        "`gpu168` | Each job: up to 7 days. Each user: up to 4 GPUs and 50 queued jobs."
    );
    assert_eq!(
        row("grace", "`mpi`"),
        "`mpi` | 120 | 1 day | 1 h, 3.8 GB per CPU | Tightly coupled jobs on whole nodes. Whole nodes only. \
         Each user: up to 32 nodes. Each account: up to 48 nodes."
    );
    assert!(row("g2", "`gpu`").ends_with("Jobs can be preempted."));
    assert!(row("g2", "`mygroup`").ends_with("Only for group `mygroup`."));
}
