//! Torch behaves as its documentation says.

use crate::site::{Answer, MINUTE, NO_FIT, Site, never, waits};
use jobsmith::cluster::PreemptMode;
use jobsmith::cluster::policy::Level;
use jobsmith::report::{EndingKind, Status};
use jobsmith::units::Mib;

const PUBLIC: &str = "-A torch_pr_123_general -t 4:00:00";
const OWNER: &str = "-A torch_pr_000_mygroup -t 4:00:00";
const BORROW: &str = "--comment=\"preemption=yes;requeue=true\"";
const BORROW_ONLY: &str = "--comment=\"preemption=yes;preemption_partitions_only=yes;requeue=true\"";

fn torch() -> Site {
    Site::empty("torch")
}

fn ask(options: &str) -> Answer {
    torch().ask(&format!("{PUBLIC} {options}"))
}

/// The public's 24 H200 GPUs are all in use, and the other 208 are idle.
fn public_share_used_up() -> Site {
    torch().running("ann", &format!("{PUBLIC} -C h200 -N3 --gres=gpu:8"), MINUTE)
}

/// Borrowers hold every H200 GPU.
fn all_borrowed(minutes: i64) -> Site {
    let options = format!("{PUBLIC} -C h200 --gres=gpu:8 {BORROW_ONLY}");
    (0..29).fold(torch(), |site, user| site.running(&format!("user{user}"), &options, minutes * MINUTE))
}

#[test]
fn check_01_an_account_is_required() {
    let answer = torch().ask("--gres=gpu:1");
    assert!(answer.refusal().contains("without --account") && answer.offers("--account=torch_pr_000_general"));
}

#[test]
fn check_02_public_jobs_try_l40s_then_h200() {
    assert_eq!(ask("--gres=gpu:1").candidates(), ["l40s_public", "h200_public"]);
    assert_eq!(ask("--gres=gpu:1").partition(), "l40s_public");
}

#[test]
fn check_03_a_constraint_picks_the_model() {
    assert_eq!(ask("--gres=gpu:1 --constraint=h200").eligible(), "gh[101-129]");
}

#[test]
fn check_04_stakeholders_try_their_own_share_first() {
    for owner in ["mygroup", "myschool"] {
        let answer = ask(&format!("--constraint=l40s --gres=gpu:1 -A torch_pr_000_{owner}"));
        assert_eq!(answer.candidates(), [&format!("l40s_{owner}"), "l40s_public"]);
        assert_eq!(answer.partition(), format!("l40s_{owner}"));
    }
}

#[test]
fn check_05_the_site_picks_the_partition() {
    assert_eq!(ask("--gres=gpu:1 -p h200_public").notice("picks the partition").level, Level::Warning);
    assert_eq!(ask("--gres=gpu:1").warnings(), 0);
    assert!(ask("--gres=gpu:1 -p h200").refusal().contains("cannot be named"));
}

#[test]
fn check_06_gpus_on_one_node() {
    assert_eq!(ask("-N1 --gres=gpu:5 --constraint=l40s").refusal(), NO_FIT);
    assert_eq!(ask("-N1 --gres=gpu:5").eligible(), "gh[101-129]");
    assert_eq!(ask("-N1 --gres=gpu:9").refusal(), NO_FIT);
}

#[test]
fn check_07_the_quota_is_24_gpus() {
    let ask = |nodes| ask(&format!("-N{nodes} --gres=gpu:4 -t 24:00:00 --constraint=l40s"));
    assert_eq!(ask(6).size().3, 24);
    assert_eq!(ask(7).wait(), never("QOSMaxGRESPerUser"));
}

#[test]
fn check_08_the_quota_counts_running_jobs() {
    let site = torch().running("you", &format!("{PUBLIC} -N6 --gres=gpu:4"), MINUTE);
    assert_eq!(site.ask(&format!("{PUBLIC} --gres=gpu:1 -t 10")).wait(), waits("QOSMaxGRESPerUser"));
}

#[test]
fn check_09_a_used_up_share_waits_beside_idle_gpus() {
    assert_eq!(public_share_used_up().ask(&format!("{PUBLIC} -C h200 --gres=gpu:1")).wait(), waits("QOSGrpGRES"));
}

#[test]
fn check_10_preemption_opens_the_idle_gpus() {
    assert_eq!(public_share_used_up().ask(&format!("{PUBLIC} -C h200 --gres=gpu:1 {BORROW}")).partition(), "h200");
    assert_eq!(ask(&format!("-C h200 --gres=gpu:1 {BORROW}")).partition(), "h200_public");
}

#[test]
fn check_11_a_borrower_is_safe_for_an_hour() {
    let owner = format!("{OWNER} -C h200 --gres=gpu:1");
    let early = all_borrowed(45).ask(&owner);
    assert_eq!((early.status(), early.forecast().start), (Status::Waits, Some(15 * MINUTE)));
    let fates: Vec<_> = all_borrowed(61).ask(&owner).victims().iter().map(|victim| victim.fate).collect();
    assert_eq!(fates, [PreemptMode::Requeue]);
}

#[test]
fn check_12_preemption_only_drops_the_normal_partitions() {
    assert_eq!(ask(&format!("--gres=gpu:1 {BORROW_ONLY}")).candidates(), ["l40s", "h200"]);
}

#[test]
fn check_14_cpu_jobs() {
    assert_eq!(ask("-N1 -c129").refusal(), NO_FIT);
    assert_eq!(ask("-N1 --mem=2500G").eligible(), "cl[001-007]");
    assert_eq!(ask("-N1 --mem=100G").eligible(), "cs[001-186]");
}

#[test]
fn check_15_idle_gpus_get_a_job_cancelled() {
    assert_eq!(ask("--gres=gpu:1").notice("too little").level, Level::Note);
    assert_eq!(ask("-c 4").report.submission.notices, []);
}

#[test]
fn public_jobs_preempt_cpu_jobs_on_gpu_nodes_but_no_gpu_job() {
    let public = format!("{PUBLIC} -C h200 --gres=gpu:1");
    assert_eq!(all_borrowed(61).ask(&public).status(), Status::Waits);
    let site = torch().running("ann", &format!("{PUBLIC} -w gh101 -c 128 {BORROW_ONLY}"), 61 * MINUTE);
    assert_eq!(site.ask(&format!("{public} -w gh101")).victims().len(), 1);
}

#[test]
fn a_long_job_may_have_four_gpus() {
    assert_eq!(ask("--gres=gpu:8 -t 48:00:00").status(), Status::Starts);
    assert_eq!(ask("--gres=gpu:8 -t 48:01:00").wait(), never("QOSMaxGRESPerUser"));
}

#[test]
fn the_ram_disk_counts_in_memory() {
    let ending = |comment| ask(&format!("--mem=8G {comment}")).ending(None, Some(Mib(7 * 1024)));
    assert_eq!((ending(""), ending("--comment=ram_disk=2GB")), (EndingKind::Completed, EndingKind::OutOfMemory));
}

#[test]
fn more_than_a_gpus_share_of_its_node_is_warned_of() {
    for (options, warnings) in
        [("-C h200 -c 16 --mem=250G", 0), ("-C h200 -c 17", 1), ("-C l40s --mem=126G", 1), ("-c 33", 1)]
    {
        assert_eq!(ask(&format!("--gres=gpu:1 {options}")).warnings(), warnings, "{options}");
    }
}
