//! Where a job lands, and when it is refused.

use crate::{check, cluster, empty, job, with_jobs};
use jobsmith::scheduler::{Shortfall, node_fits};
use jobsmith::units::Mib;

const MIXED: &str = "NodeName=c[1-4] Sockets=2 CoresPerSocket=4 RealMemory=16000 Features=old
NodeName=g[1-2] Sockets=2 CoresPerSocket=4 RealMemory=32000 Gres=gpu:a100:4 Features=new Weight=10
PartitionName=main Nodes=ALL Default=YES MaxTime=1-0";
const NO_FIT: &str = "Requested node configuration is not available";

#[test]
fn early_nodes_fill_and_late_ones_get_scraps() {
    let scene = empty(cluster(MIXED));
    check(&scene, "-N3 -n11", "c1:8 c2:2 c3:1");
    check(&scene, "-N 1-3 -n5", "c1:3 c2:1 c3:1");
    check(&scene, "-N2 -n6 --ntasks-per-node=4", "c1:3 c2:3");
}

#[test]
fn the_smallest_stretch_that_fits_wins() {
    check(&empty(cluster(MIXED)), "-x c3 -c4", "c4:4");
}

#[test]
fn gpus_follow_tasks_only_when_asked_per_task() {
    let scene = empty(cluster(MIXED));
    check(&scene, "-n5 -c3 --gpus-per-task=1", NO_FIT);
    check(&scene, "-n3 -c3 --gpus-per-task=1", "g1:6+2gpu g2:3+1gpu");
    check(&scene, "--gpus=5", "g1:1+4gpu g2:1+1gpu");
    check(&scene, "--exclusive --gres=gpu:1", "g1:8+4gpu");
}

#[test]
fn constraints_mix_nodes_unless_bracketed() {
    let scene = empty(cluster(MIXED));
    check(&scene, "-N5 -C old|new", "c1:1 c2:1 c3:1 c4:1 g1:1");
    check(&scene, "-N5 -C [old|new]", NO_FIT);
    check(&scene, "--prefer=new", "g1:1");
    check(&scene, "-C newer", "Invalid feature specification");
}

#[test]
fn memory_above_the_cap_per_cpu_adds_cpus() {
    let scene = empty(cluster(&format!("MaxMemPerCPU=2000\n{MIXED}")));
    check(&scene, "-n2 --mem-per-cpu=5000", "c1:6");
    check(&scene, "--mem=7000", "c1:4");
}

#[test]
fn partition_limits_refuse_or_strand_a_job() {
    check(&empty(cluster(MIXED)), "-t 2-0", "PartitionTimeLimit for ever");
    let strict = empty(cluster(&format!("EnforcePartLimits=ALL\n{MIXED}")));
    check(&strict, "-t 2-0", "Requested time limit is invalid (missing or exceeds some limit)");
}

#[test]
fn a_free_gpu_is_no_use_without_memory() {
    let scene = with_jobs(cluster(MIXED), &["-N2 --gres=gpu:1 --mem=31500"]);
    check(&scene, "--gres=gpu:1", "Resources");
    let fits = node_fits(&scene, &job(&scene, "ada", "--gres=gpu:1"), 0);
    assert_eq!(fits[4].shortfalls, [Shortfall::Memory { need: Mib(1000), have: Mib(500) }]);
    assert_eq!(fits[0].shortfalls, [Shortfall::Gpus { model: None, need: 1, have: 0 }]);
}

#[test]
fn huge_numbers_are_refused_without_overflow() {
    let scene = empty(cluster(&format!("MaxMemPerCPU=2000\n{MIXED}")));
    for options in [
        "-n2000000000 -c2000000000",
        "--ntasks-per-node=2000000000 -N2000000000",
        "--mem-per-cpu=8000000T -n2000000000",
        "--gpus=2000000000 --cpus-per-gpu=2000000000 --mem-per-gpu=8000000T",
        "--gpus-per-task=2000000000 -n2000000000",
    ] {
        check(&scene, options, NO_FIT);
    }
}

#[test]
fn a_named_node_brings_its_neighbours_only_if_lighter_nodes_fall_short() {
    let conf = "NodeName=c1 CPUs=8 RealMemory=16000\nNodeName=g[1-3] CPUs=8 RealMemory=16000 Weight=10
PartitionName=main Nodes=ALL Default=YES";
    let scene = empty(cluster(conf));
    check(&scene, "-w g2 -N2", "c1:1 g2:1");
    check(&scene, "-w g2 -N3", "g1:1 g2:1 g3:1");
}
