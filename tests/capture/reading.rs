//! What each section of a whole capture becomes.

use super::{CAMPUS, CONF, assert_noted, job, read};
use jobsmith::cluster::{Access, ArrayPart, Enforce, NodeState, PreemptMode, PreemptType, Resource, profile};
use jobsmith::script::{DependencyKind, Memory, Sharing};
use jobsmith::units::{Mib, Minutes, Version};

#[test]
fn a_whole_capture_needs_no_notes() {
    assert_eq!(read(CAMPUS).notes, Vec::<String>::new());
}

#[test]
fn settings() {
    let cluster = read(CAMPUS).cluster;
    let config = &cluster.config;
    assert_eq!((&*cluster.site.name, &*cluster.site.date, config.version), ("campus", "2026-03-02", Version(24, 5)));
    assert_eq!((config.default_memory, config.max_memory), (Some(Memory::PerCpu(Mib(2000))), None));
    assert_eq!((config.default_memory_per_gpu, config.enforce_partition_limits), (Some(Mib(8000)), Enforce::Any));
    assert_eq!((config.preempt_type, config.preempt_mode), (PreemptType::Qos, PreemptMode::Requeue));
    assert_eq!((config.preempt_exempt, config.requeue, config.power_saving), (1800, false, None));
    assert_eq!((config.backfill_window, config.backfill_resolution, config.backfill_depth), (Minutes(4320), 300, 500));
    assert_eq!(config.priority.as_ref().map(|weights| (weights.qos, weights.max_age)), Some((5000, Minutes(20_160))));
    assert_eq!(config.licenses, [("matlab".into(), 4)]);
}

#[test]
fn nodes_keep_back_the_systems_cores_and_memory_and_list_each_gpu_model() {
    let capture = read(CAMPUS);
    let kind = capture.cluster.kind_of(0);
    assert_eq!((kind.cpus(), kind.memory, kind.weight), (14, Mib(128_000), 10));
    let gpus: Vec<_> = kind.gpus.iter().map(|set| (set.model.as_deref(), set.count, &set.sockets[..])).collect();
    assert_eq!(gpus, [(Some("a100"), 2, &[0, 1][..]), (Some("1g.10gb"), 7, &[1])]);
    assert_eq!((&*kind.gres[0].name, kind.gres[0].count), ("tmp", 100 << 30));
    assert_eq!(capture.cluster.kinds.len(), 2);
    let states = [0, 1, 2, 3].map(|node| capture.queue.node(node).state);
    assert_eq!(states, [NodeState::Up, NodeState::Up, NodeState::Drained, NodeState::Down]);
}

#[test]
fn partitions_switches_and_reservations() {
    let capture = read(CAMPUS);
    let [batch, accel] = &capture.cluster.partitions[..] else { panic!("two partitions") };
    assert_eq!((batch.default, &batch.nodes[..], batch.max_nodes), (true, &[1, 2, 3][..], Some(2)));
    assert_eq!((batch.default_time, batch.max_time), (Some(Minutes(60)), Some(Minutes(2880))));
    assert_eq!(
        (&batch.accounts, batch.max_memory),
        (&Access::Except(vec!["guests".into()]), Some(Memory::PerCpu(Mib(4000))))
    );
    assert_eq!((accel.max_time, accel.sharing, accel.grace, accel.qos), (None, Sharing::User, 120, Some(1)));
    assert_eq!(accel.default_cpus_per_gpu, Some(2));
    assert_eq!(accel.billing, [(Resource::Cpus, 1000), (Resource::Memory, 250), (Resource::Gpus(None), 8000)]);
    let switches: Vec<_> = capture.cluster.switches.iter().map(|switch| (switch.level, switch.nodes.len())).collect();
    assert_eq!(switches, [(0, 3), (0, 1), (1, 4)]);
    let [kept] = &capture.queue.reservations[..] else { panic!("one reservation") };
    assert_eq!((kept.start, kept.end, &kept.nodes[..], kept.maintenance), (7200, 21_600, &[2, 3][..], false));
}

#[test]
fn qos_and_associations() {
    let cluster = read(CAMPUS).cluster;
    let [normal, urgent] = &cluster.qos[..] else { panic!("two QOS") };
    assert_eq!((normal.deny_on_limit, normal.grace, normal.limits.jobs_per_user), (true, 60, Some(10)));
    assert_eq!(normal.limits.group, [(Resource::Memory, 1_572_864)]);
    assert_eq!(
        (urgent.over_partition, urgent.preempt_mode, urgent.usage_factor),
        (true, Some(PreemptMode::Cancel), Some(2500))
    );
    assert_eq!(urgent.limits.per_user, [(Resource::Gpus(None), 4), (Resource::Gpus(Some("a100".into())), 1)]);
    let accounts = cluster.associations.iter().filter(|association| association.user.is_none());
    let parents: Vec<_> = accounts.map(|account| (&*account.account, account.parent.as_deref())).collect();
    assert_eq!(
        parents,
        [("root", None), ("science", Some("root")), ("chemistry", Some("science")), ("physics", Some("science"))]
    );
    let adas = cluster.associations.iter().filter(|association| association.user.as_deref() == Some("ada"));
    assert_eq!(adas.map(|own| &*own.account).collect::<Vec<_>>(), ["physics", "chemistry"]);
}

#[test]
fn running_jobs_hold_what_their_detail_lines_say() {
    let queue = read(CAMPUS).queue;
    assert_eq!(queue.jobs.iter().map(|job| job.id).collect::<Vec<_>>(), [100, 101, 102, 103]);
    let (wide, gpu) = (job(&queue, 100), job(&queue, 101));
    assert_eq!((&*wide.name, &*wide.user), ("secret plan JobState=FAILED", "bob"));
    let run = wide.run.as_ref().expect("it runs");
    assert_eq!((run.start, run.end(), run.shares.len()), (-7200, 10_800, 2));
    assert_eq!((&run.shares[1].cores[..2], run.shares[1].cpus, run.shares[1].memory), (&[4, 2][..], 12, Mib(24_000)));
    assert_eq!((wide.request.tasks, wide.request.cpus_per_task), (Some(12), Some(2)));
    let share = gpu.run.as_ref().expect("it runs").shares[0];
    assert_eq!((&share.cores[..2], share.gpus), (&[0, 4][..], 0b1100));
    assert_eq!((gpu.request.tasks, gpu.request.cpus_per_task, gpu.request.cpus_per_gpu), (None, None, Some(2)));
    assert_eq!((gpu.request.memory, gpu.request.gpus[0].per_node), (Some(Memory::PerGpu(Mib(8000))), 2));
}

#[test]
fn waiting_jobs() {
    let queue = read(CAMPUS).queue;
    let (array, held) = (job(&queue, 102), job(&queue, 103));
    assert_eq!(array.array, Some(ArrayPart { array: 102, tasks: 8, throttle: Some(2) }));
    assert_eq!(array.dependency.on, [(DependencyKind::Ended, 100), (DependencyKind::Singleton, 0)]);
    let request = &array.request;
    assert_eq!((request.min_nodes, request.max_nodes, request.min_cpus), (1, Some(2), 20));
    assert_eq!((request.sharing, &request.excluded[..], &array.held), (Sharing::Exclusive, &[3][..], &None));
    assert_eq!((held.held.as_deref(), held.request.memory), (Some("JobHeldUser"), Some(Memory::All)));
}

#[test]
fn slurm_conf_has_defaults_node_sets_and_continued_lines() {
    let capture = read(CONF);
    let cluster = &capture.cluster;
    assert_eq!(cluster.host_list(&cluster.partitions[0].nodes), "big1,flat1,w[2,9-10]");
    let shapes = [0, 1, 2].map(|node| cluster.kind_of(node)).map(|kind| (kind.cpus(), kind.threads, kind.memory.0));
    assert_eq!(shapes, [(32, 2, 512_000), (16, 1, 96_000), (32, 2, 96_000)]);
    assert_eq!((cluster.kind_of(0).gpu_count(), cluster.kind_of(0).features.join("+")), (2, "new+large".into()));
    let [all, fast] = &cluster.partitions[..] else { panic!("two partitions") };
    assert_eq!((all.max_time, fast.max_time), (Some(Minutes(1440)), Some(Minutes(30))));
    assert_eq!((&fast.nodes[..], fast.sharing, fast.default_memory), (&[0, 2][..], Sharing::Exclusive, None));
    assert_eq!((cluster.config.counts_threads, cluster.config.default_memory), (true, Some(Memory::PerCpu(Mib(1500)))));
    assert_noted(&capture, "includes");
}

#[test]
fn the_profile_of_a_capture_reads_back_as_the_same_cluster() {
    for text in [CAMPUS, CONF] {
        let captured = read(text).cluster;
        let written = profile::write(&captured);
        let back = profile::read("x.toml", &written).unwrap_or_else(|errors| panic!("{errors:?}\n{written}"));
        assert_eq!(
            (&back.config, &back.partitions, &back.qos),
            (&captured.config, &captured.partitions, &captured.qos)
        );
        assert_eq!(back.site.assumptions.len(), captured.site.assumptions.len());
        for node in 0..captured.nodes().len() {
            assert_eq!(back.kind_of(node), captured.kind_of(node));
        }
    }
}
