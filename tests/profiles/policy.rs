//! Site rules and `--comment` options, as general features.

use crate::support::{cluster, member_of, read_profile, script};
use jobsmith::cluster::Cluster;
use jobsmith::cluster::policy::{self, Notice};
use jobsmith::cluster::profile::shipped;
use jobsmith::script::{Flag, Options, Script};
use jobsmith::units::Version;

fn apply(cluster: &Cluster, options: &str) -> (Options, Vec<Notice>) {
    let (mut options, _) = Options::read(&Script::parse(&script(options), Version::default()), Version::default());
    let notices = policy::apply(cluster, &member_of(&["lab"]), &mut options);
    (options, notices)
}

fn with_rules(rules: &str) -> std::rc::Rc<Cluster> {
    read_profile("rules", &format!("{}\n{rules}", shipped::text("workshop").unwrap()))
}

#[test]
fn each_condition_holds_for_one_job_and_not_for_its_near_miss() {
    for (when, hit, miss) in [
        ("has = ['--mem']", "--mem=1G", "--mem-per-cpu=1G"),
        ("has = ['--mem=0', '--requeue']", "--mem=0", "--mem=1G"),
        ("lacks = ['--time', '--hold']", "-n 1", "--hold"),
        ("relative = ['--error']", "-e logs/a", "-e /logs/a -o a"),
        ("partition = ['cpu']", "-n 1", "-p bigmem"),
        ("gpus = true", "-n 2 --gpus-per-task=1", "--gres=gpu:0"),
        ("model = ['a100']", "--gpus=a100:1", "--gpus=v100:1"),
        ("time_over = '1 h'", "-t 61", "-n 1"),
        ("time_up_to = '1 h'", "-t 60", "-t 0"),
        ("cpus_over = 8", "-N 3 -c 3", "-n 4 -c 2"),
        ("cpus_up_to = 8", "-N 2 --ntasks-per-node=4", "--gpus=3 --cpus-per-gpu=3"),
        ("memory_over = '8G'", "-n 3 --mem-per-cpu=3G", "-N 2 --mem=4G"),
        ("tasks_not_multiple_of = 4", "-n 6", "-N 2 --ntasks-per-node=2"),
        ("cpus_per_gpu_over = 4", "-c 9 --gres=gpu:2", "-c 9"),
        ("memory_per_gpu_over = '8G'", "-G 1 --mem=9G", "-G 2 --mem=16G"),
        ("group = ['lab'], has = ['--hold']", "--hold", "-n 1"),
    ] {
        let cluster = with_rules(&format!("[[rule]]\nwhen = {{ {when} }}\nnote = 'Hit.'"));
        assert_eq!([hit, miss].map(|options| apply(&cluster, options).1.len()), [1, 0], "{when}");
    }
}

#[test]
fn later_rules_see_what_earlier_ones_did() {
    let rules = "[[rule]]\nset = ['--cpus-per-task=9']\n[[rule]]\nroute = ['cpu']\n\
                 [[rule]]\nwhen = { cpus_over = 8 }\nroute = ['bigmem', 'scavenge']";
    let (options, _) = apply(&with_rules(rules), "-n 1");
    assert_eq!((options.text(Flag::Partition), options.routed), (Some("bigmem,scavenge"), true));
    let (options, _) = apply(&with_rules(rules), "-p lab");
    assert_eq!((options.text(Flag::Partition), options.routed), (Some("lab"), false));
}

#[test]
fn the_largest_counts_do_not_overflow() {
    let most = "-A a -N 2147483647 -n 2147483647 -c 2147483647 --mem-per-cpu=8000000T --gres=gpu:99999999999T";
    assert!(apply(&cluster("torch"), most).1.iter().any(|notice| notice.message.contains("too little")));
}

#[test]
fn a_comment_keeps_the_sites_order_and_the_users_own_words() {
    let site = &cluster("torch").site;
    let only = site.comment_with("my note;gpu_mps=yes", "preemption_partitions_only", Some("yes"));
    assert_eq!(only, "preemption=yes;preemption_partitions_only=yes;gpu_mps=yes;my note");
    assert_eq!(site.comment_with(&only, "preemption", None), "gpu_mps=yes;my note");
}

#[test]
fn a_slip_in_a_comment_is_mended() {
    let torch = cluster("torch");
    let fixes = |comment: &str| {
        let (_, notices) = apply(&torch, &format!("-A a --comment='{comment}'"));
        notices.into_iter().map(|notice| notice.fix[0].value.clone().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(fixes("requeue=yes"), ["requeue=true"]);
    assert_eq!(fixes("preemtion=yes"), ["preemption=yes"]);
    assert_eq!(fixes("preemption=yes; requeue=true"), ["preemption=yes;requeue=true"]);
    assert_eq!(fixes("preemption_partitions_only=yes"), ["preemption=yes;preemption_partitions_only=yes"]);
    assert_eq!(fixes("second try;lr=0.1;ram_disk=2GB"), [""; 0]);
}
