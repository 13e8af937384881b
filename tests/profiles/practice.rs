//! Practice queues obey their cluster and teach what they should.

use crate::site::Site;
use crate::support::{CLUSTERS, cluster, read_profile};
use jobsmith::cluster::profile::shipped;
use jobsmith::cluster::{Access, Cluster, Job, Limits, Load, Origin, Queue, Resource, Run};
use jobsmith::practice::queue;
use jobsmith::script::Sharing;
use jobsmith::units::{Minutes, Seconds};
use std::collections::HashMap;

const LOADS: [Load; 3] = [Load::Quiet, Load::Typical, Load::Busy];

fn running(queue: &Queue) -> impl Iterator<Item = (&Job, &Run)> {
    queue.jobs.iter().filter_map(|job| Some((job, job.run.as_ref()?)))
}

fn for_each_queue(check: impl Fn(&Cluster, &Queue)) {
    for id in CLUSTERS {
        let cluster = cluster(id);
        for (load, seed) in LOADS.into_iter().flat_map(|load| [(load, 1), (load, u32::MAX)]) {
            check(&cluster, &queue(&cluster, load, seed));
        }
    }
}

#[test]
fn a_seed_names_one_queue() {
    let g2 = cluster("g2");
    assert_eq!(queue(&g2, Load::Busy, 7), queue(&g2, Load::Busy, 7));
    assert_ne!(queue(&g2, Load::Busy, 7).jobs, queue(&g2, Load::Busy, 8).jobs);
    assert_eq!(queue(&g2, Load::Busy, 7).origin, Origin::Practice { load: Load::Busy, seed: 7 });
    assert_eq!(queue(&g2, Load::Empty, 7), Queue::default());
}

#[test]
fn no_node_is_overfull_or_shared_against_its_rules() {
    for_each_queue(|cluster, queue| {
        let mut used = vec![(0, 0, 0u64, None); cluster.nodes().len()];
        for (job, run) in running(queue) {
            let partition = &cluster.partitions[run.partition];
            assert!(run.end() > 0 && run.limit <= partition.max_time.unwrap_or(Minutes::UNLIMITED));
            assert!(partition.accounts.allows(&job.account));
            for share in &run.shares {
                let (kind, (cpus, memory, gpus, user)) = (cluster.kind_of(share.node), &mut used[share.node]);
                assert!(partition.nodes.contains(&share.node) && *gpus & share.gpus == 0);
                assert!(partition.sharing != Sharing::User || *user.get_or_insert(&job.user) == &job.user);
                (*cpus, *memory, *gpus) = (*cpus + share.cpus, *memory + share.memory.0, *gpus | share.gpus);
                assert!(*cpus <= kind.cpus() && *memory <= kind.memory.0 && gpus.count_ones() <= kind.gpu_count());
            }
        }
    });
}

#[test]
fn limits_on_cpus_and_gpus_are_obeyed() {
    for_each_queue(|cluster, queue| {
        let mut totals = HashMap::new();
        for (job, run) in running(queue) {
            for qos in [job.qos, cluster.partitions[run.partition].qos].into_iter().flatten() {
                let Limits { group, per_account, per_user, .. } = &cluster.qos[qos].limits;
                for (holder, limits) in [("", group), (&job.account, per_account), (&job.user, per_user)] {
                    for (resource, limit) in limits {
                        let (name, amount): (_, u32) = match resource {
                            Resource::Cpus => ("cpus", run.shares.iter().map(|share| share.cpus).sum()),
                            Resource::Gpus(_) => ("gpus", run.shares.iter().map(|share| share.gpu_count()).sum()),
                            _ => continue,
                        };
                        let total = totals.entry((qos, holder, name)).or_insert(0);
                        *total += u64::from(amount);
                        assert!(*total <= *limit, "{}: {name} of {holder}", cluster.qos[qos].name);
                    }
                }
            }
        }
    });
}

#[test]
fn jobs_follow_the_sites_routing() {
    let cluster = cluster("lichtenberg");
    for (job, run) in running(&queue(&cluster, Load::Busy, 1)) {
        let names = if job.request.gpus.is_empty() {
            ["deflt_short", "deflt", "long"]
        } else {
            ["acc_short", "acc", "acc_long"]
        };
        let class = usize::from(run.limit.0 > 30) + usize::from(run.limit.0 > 1440);
        assert_eq!(cluster.partitions[run.partition].name, names[class]);
    }
}

#[test]
fn heavier_loads_hold_more_and_only_they_have_a_line() {
    for id in CLUSTERS {
        let cluster = cluster(id);
        let [quiet, typical, busy] = LOADS.map(|load| {
            let queues = (1..=3).map(|seed| queue(&cluster, load, seed));
            queues.fold((0, 0), |(cpus, waiting), queue| {
                let held: u32 = running(&queue).flat_map(|(_, run)| &run.shares).map(|share| share.cpus).sum();
                (cpus + held, waiting + queue.jobs.len() - running(&queue).count())
            })
        });
        assert!(0 < quiet.0 && quiet.0 < typical.0 && quiet.0 < busy.0, "{id}");
        assert!(quiet.1 == 0 && typical.1 < busy.1, "{id}");
    }
}

#[test]
fn most_jobs_are_small_and_owners_are_on_their_nodes() {
    let cluster = cluster("grace");
    let queue = queue(&cluster, Load::Typical, 1);
    let widths: Vec<usize> = running(&queue).map(|(_, run)| run.shares.len()).collect();
    assert!(widths.iter().filter(|&&nodes| nodes == 1).count() * 3 > widths.len() * 2);
    assert!(widths.iter().any(|&nodes| nodes >= 8));
    let own = cluster.partitions.iter().position(|partition| partition.groups != Access::All).unwrap();
    let on_own_nodes = running(&queue).filter(|(_, run)| cluster.partitions[own].nodes.contains(&run.shares[0].node));
    let (owners, borrowers): (Vec<_>, Vec<_>) = on_own_nodes.partition(|(_, run)| run.partition == own);
    assert!(owners.len() > borrowers.len() && !borrowers.is_empty());
}

#[test]
fn on_g2_one_gpu_starts_sooner_than_four_and_four_sooner_than_eight() {
    let sites: Vec<Site> = (1..=9).map(|seed| Site::practice("g2", Load::Typical, seed)).collect();
    for partition in ["default_partition", "gpu"] {
        let waits = [1, 4, 8].map(|gpus| {
            let options = format!("-p {partition} -N1 --gres=gpu:{gpus}");
            sites.iter().map(|site| site.ask(&options).forecast().start.unwrap()).collect::<Vec<Seconds>>()
        });
        let first = waits.each_ref().map(|waits| waits[0]);
        let medians = waits.map(|mut waits| *waits.select_nth_unstable(4).1);
        assert!(first.is_sorted_by(|a, b| a < b) && medians.is_sorted_by(|a, b| a < b), "{first:?} {medians:?}");
    }
}

#[test]
fn on_torch_borrowing_gets_an_h200_sooner() {
    let wait = |comment: &str| {
        let options = format!("-A project -C h200 --gres=gpu:1 -t 4:00:00 {comment}");
        (1..=3)
            .map(|seed| Site::practice("torch", Load::Typical, seed).ask(&options).forecast().start.unwrap())
            .sum::<Seconds>()
    };
    assert!(wait("--comment=preemption=yes") < wait(""));
}

#[test]
fn some_of_a_quiet_pats_nodes_are_switched_off() {
    let starts = (1..=5).map(|seed| Site::practice("pat", Load::Quiet, seed).ask("--exclusive").forecast().start);
    assert!(starts.into_iter().any(|start| start == Some(150)));
}

#[test]
fn a_profile_tunes_the_mix() {
    let (before, _) = shipped::text("workshop").unwrap().split_once("[practice]").unwrap();
    let mix = "[practice]\nfill = [0, 100, 100]\nwaiting = [0, 0, 0]\ngpus = [2]\nnodes = [1]\nlongest = \"2 h\"";
    let cluster = read_profile("tuned", &format!("{before}{mix}"));
    assert_eq!(queue(&cluster, Load::Quiet, 1).jobs, []);
    let typical = queue(&cluster, Load::Typical, 1);
    assert!(typical.jobs.len() > 12 && running(&typical).count() == typical.jobs.len());
    for (_, run) in running(&typical) {
        assert!(run.limit <= Minutes(120) && matches!(run.shares[..], [share] if matches!(share.gpu_count(), 0 | 2)));
    }
}

#[test]
fn a_huge_cluster_gets_wider_jobs_instead_of_more() {
    let text = "format = 1\nname = \"Huge\"\n[[nodes]]\nnames = \"n[1-10000]\"\ncores_per_socket = 64\nmemory = \"256G\"\n\
                [[partition]]\nname = \"all\"\nnodes = \"ALL\"";
    let queue = queue(&read_profile("huge", text), Load::Quiet, 1);
    let shares: usize = running(&queue).map(|(_, run)| run.shares.len()).sum();
    assert!(queue.jobs.len() < 1000 && shares > 3000, "{} {shares}", queue.jobs.len());
}
