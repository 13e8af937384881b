//! How a job ends, and the change that lets it complete.

use super::{empty, report, small};
use jobsmith::cluster::User;
use jobsmith::report::EndingKind::{self, Completed, OutOfMemory, Timeout};
use jobsmith::report::{Usage, analyze, ending};
use jobsmith::scheduler::Scene;
use jobsmith::suggest::mend_ending;
use jobsmith::units::{Mib, Minutes};

/// A remedy must make the job complete.
#[track_caller]
fn check(scene: &Scene, options: &str, time: &str, memory: &str, kind: EndingKind, remedy: Option<&str>) {
    let usage = Usage { run_time: Minutes::from_typed(time).ok(), peak_memory: Mib::from_typed(memory).ok() };
    let (before, user) = (report(scene, options), User::default());
    let end = ending(&before, scene, usage).unwrap();
    let offer = mend_ending(&before, scene, &user, &end);
    assert_eq!((end.kind, offer.as_ref().map(|offer| offer.label.as_str())), (kind, remedy));
    assert!(end.slurm.contains(["State=COMPLETED", "DUE TO TIME LIMIT", "oom_kill"][kind as usize]));
    if let Some(offer) = offer {
        assert_eq!(ending(&analyze(&offer.script, scene, &user), scene, usage).unwrap().kind, Completed);
    }
}

#[test]
fn the_limit_ends_a_longer_program() {
    check(&small(), "-t 4:00:00", "4 h", "", Completed, None);
    check(&small(), "-t 4:00:00", "5 h", "", Timeout, Some("Ask for 6 h"));
    check(&small(), "-t 4:00:00", "23 h", "", Timeout, Some("Ask for 23 h"));
    check(&small(), "-t 4:00:00", "30 h", "", Timeout, Some("Use the partition `spare` and ask for 1 day 12 h"));
    check(&small(), "-t 4:00:00", "3 days", "", Timeout, None);
}

#[test]
fn memory_is_raised_in_the_option_that_the_script_uses() {
    check(&small(), "--mem=5G", "", "5G", Completed, None);
    check(&small(), "--mem=1G", "", "5G", OutOfMemory, Some("Ask for 6 GB per node"));
    check(&small(), "-n16 --mem-per-cpu=1G", "", "40G", OutOfMemory, Some("Ask for 3 GB per CPU"));
    check(&small(), "-c2", "2 h", "5G", OutOfMemory, Some("Ask for 3 GB per CPU and 2 h 30 min"));
}

#[test]
fn a_ram_disk_counts_as_memory() {
    let job = "-A torch_pr_000_public --gres=gpu:1 --mem=8G";
    check(&empty("torch"), job, "", "7.5G", Completed, None);
    let with_disk = format!("{job} --comment=ram_disk=1GB");
    check(&empty("torch"), &with_disk, "", "7.5G", OutOfMemory, Some("Ask for 11 GB per node"));
}

#[test]
fn a_job_that_never_runs_has_no_ending() {
    let usage = Usage { run_time: Some(Minutes(1)), peak_memory: None };
    assert_eq!(ending(&report(&small(), "-c9"), &small(), usage), None);
}

#[test]
fn the_cause_of_the_end_is_told_first() {
    let usage = Usage { run_time: Some(Minutes(300)), peak_memory: Some(Mib(12 << 10)) };
    let why = ending(&report(&small(), "-n16 -t 4:00:00 --mem=8G"), &small(), usage).unwrap().why.join(" ");
    let expected = "The program needs 5 h, and the limit is 4 h. The 12 GB spread over 2 nodes. \
                    The job needs 6 GB on its fullest node and has 8 GB.";
    assert_eq!(why, expected);
}
