//! What must hold for any cluster and any jobs.

use crate::{cluster, empty, submit};
use jobsmith::cluster::{Cluster, Job, Limits, Qos, Resource};
use jobsmith::scheduler::{Forecaster, Outcome, Scene, Simulation, Stint, outcome, terms};
use jobsmith::script::Sharing;
use jobsmith::units::Random;

const USER_CPUS: u64 = 40;
const GROUP_GPUS: u64 = 6;
const USER_JOBS: u32 = 5;

fn some_cluster(random: &mut Random) -> Cluster {
    let mut conf = String::from("PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\n");
    for (prefix, gres) in [("c", ""), ("g", "Gres=gpu:a:4"), ("h", "Gres=gpu:a:1,gpu:b:2")] {
        let (nodes, cores, threads) = (random.between(1, 4), random.between(2, 6), random.between(1, 2));
        let (memory, weight) = (random.between(8, 40) * 1000, random.between(1, 2));
        conf += &format!("NodeName={prefix}[1-{nodes}] Sockets=2 CoresPerSocket={cores} ThreadsPerCore={threads} ");
        conf += &format!("RealMemory={memory} Weight={weight} Features={prefix} {gres}\n");
    }
    let extra = random.pick(&["", "ExclusiveUser=YES", "MaxMemPerCPU=3000", "LLN=YES", "MaxNodes=2"]);
    conf += &format!("PartitionName=low Nodes=ALL Default=YES {extra}\n");
    let mut cluster = cluster(&(conf + "PartitionName=high Nodes=c1,g1,h1 PriorityTier=2 PreemptMode=OFF"));
    let limits = Limits {
        per_user: vec![(Resource::Cpus, USER_CPUS)],
        group: vec![(Resource::Gpus(None), GROUP_GPUS)],
        jobs_per_user: Some(USER_JOBS),
        ..Limits::default()
    };
    cluster.qos.push(Qos { name: "normal".into(), limits, ..Qos::default() });
    (cluster.config.enforce_limits, cluster.config.counts_threads) = (true, random.chance(30));
    cluster
}

/// A job that the cluster accepts.
fn some_job(scene: &Scene, random: &mut Random) -> Job {
    const CHOICES: &[&[&str]] = &[
        &["", "", "-n3", "-n9", "-N2", "-N1-3 -n7", "-N2 --ntasks-per-node=3", "--ntasks-per-socket=1 -n3"],
        &["", "", "-c2", "-c3", "--hint=nomultithread", "--ntasks-per-core=1", "--mincpus=3", "--overcommit"],
        &["", "", "--mem=5G", "--mem-per-cpu=3G", "--mem=0", "--mem-per-gpu=4G"],
        &[
            "",
            "",
            "--gres=gpu:1",
            "--gres=gpu:a:1,gpu:b:1",
            "--gpus=3",
            "--gpus-per-task=1",
            "--gpus=2 --cpus-per-gpu=3",
        ],
        &["", "", "", "--exclusive", "--exclusive=user", "-C [c|g]", "-w g1", "-x c1", "--contiguous", "--spread-job"],
        &["", "", "", "-p high", "-p low,high", "--array=1-4%2", "--time-min=10", "--no-requeue"],
    ];
    loop {
        let options: Vec<&str> = CHOICES.iter().map(|choices| *random.pick(choices)).collect();
        let options = format!("-t{} {}", random.between(1, 30) * 10, options.join(" "));
        let submission = submit(scene, random.pick::<&str>(&["ada", "bob", "cy"]), &options);
        if let (None, Some(job)) = (submission.refusal, submission.job) {
            return job;
        }
    }
}

fn some_queue(seed: u64) -> (Scene, Simulation, Random) {
    let mut random = Random::new(seed);
    let scene = empty(some_cluster(&mut random));
    let mut simulation = Simulation::new(&scene);
    for _ in 0..25 {
        simulation.enqueue(some_job(&scene, &mut random));
        simulation.schedule();
        simulation.advance_to(simulation.now() + 60 * random.below(5) as i64);
    }
    (scene, simulation, random)
}

fn assert_within_nodes(cluster: &Cluster, together: &[(&Stint, &Job)], seed: u64) {
    for node in 0..cluster.nodes().len() {
        let (kind, mut gpus) = (cluster.kind_of(node), 0);
        let on_node = together
            .iter()
            .filter_map(|&(stint, job)| Some((stint.run.shares.iter().find(|share| share.node == node)?, stint, job)));
        let here: Vec<_> = on_node.collect();
        for (socket, cores) in kind.socket_cores().into_iter().enumerate() {
            assert!(here.iter().map(|(share, ..)| share.cores[socket]).sum::<u16>() <= cores, "seed {seed}: cores");
        }
        assert!(here.iter().map(|(share, ..)| share.memory.0).sum::<u64>() <= kind.memory.0, "seed {seed}: memory");
        for (share, stint, job) in &here {
            assert_eq!(share.gpus & (gpus | !kind.gpu_mask(None)), 0, "seed {seed}: GPUs");
            gpus |= share.gpus;
            match terms(cluster, job, stint.run.partition).sharing {
                Sharing::Exclusive => assert_eq!(here.len(), 1, "seed {seed}: an exclusive node is shared"),
                Sharing::User => assert!(here.iter().all(|(.., other)| other.user == job.user), "seed {seed}: users"),
                Sharing::Shared => {}
            }
        }
    }
}

fn assert_within_limits(together: &[(&Stint, &Job)], seed: u64) {
    let shares = together.iter().flat_map(|(stint, _)| &stint.run.shares);
    assert!(shares.map(|share| u64::from(share.gpu_count())).sum::<u64>() <= GROUP_GPUS, "seed {seed}: group GPUs");
    for (stint, job) in together {
        let own: Vec<_> = together.iter().filter(|(_, other)| other.user == job.user).collect();
        let cpus: u64 = own.iter().flat_map(|(stint, _)| &stint.run.shares).map(|share| u64::from(share.cpus)).sum();
        assert!(cpus <= USER_CPUS && own.len() <= USER_JOBS as usize, "seed {seed}: user limits");
        let siblings = together.iter().filter(|(other, _)| other.job == stint.job).count();
        assert!(siblings <= job.array.and_then(|array| array.throttle).unwrap_or(1) as usize, "seed {seed}: throttle");
    }
}

#[test]
fn no_node_is_over_allocated_and_no_limit_passed() {
    let mut preemptions = 0;
    for seed in 0..60 {
        let (scene, mut simulation, _) = some_queue(seed);
        while simulation.step() {}
        let stints = simulation.stints();
        preemptions += stints.iter().filter(|stint| stint.preempted_by.is_some()).count();
        for moment in stints.iter().map(|stint| stint.run.start) {
            let together = stints.iter().filter(|stint| stint.run.start <= moment && moment < stint.end);
            let together: Vec<_> = together.map(|stint| (stint, simulation.job(stint.job).unwrap())).collect();
            assert_within_nodes(scene.cluster(), &together, seed);
            assert_within_limits(&together, seed);
        }
    }
    assert!(preemptions > 20, "the queues should exercise preemption");
}

#[test]
fn every_job_gets_what_it_asked_for() {
    for seed in 100..160 {
        let (scene, mut simulation, _) = some_queue(seed);
        while simulation.step() {}
        for Stint { job, run, .. } in simulation.stints() {
            let job = simulation.job(job).unwrap();
            let (terms, nodes) = (terms(scene.cluster(), job, run.partition), run.shares.len() as u32);
            let sum = |amount: fn(&jobsmith::cluster::Share) -> u32| run.shares.iter().map(amount).sum::<u32>();
            let context = format!("seed {seed}: {:?} got {run:?}", job.request);
            assert!((terms.min_nodes..=terms.max_nodes).contains(&nodes), "{context}");
            assert!(sum(|share| share.gpu_count()) >= terms.gpus, "{context}");
            assert!(
                sum(|share| share.cpus) >= job.request.tasks.filter(|_| !job.request.overcommit).unwrap_or(1),
                "{context}"
            );
            assert!(
                job.request.required.iter().all(|node| run.shares.iter().any(|share| share.node == *node)),
                "{context}"
            );
            assert!(run.shares.iter().all(|share| !job.request.excluded.contains(&share.node)), "{context}");
        }
    }
}

#[test]
fn the_verdict_agrees_with_the_forecast_and_repeats() {
    for seed in 200..260 {
        let build = || {
            let (scene, simulation, random) = some_queue(seed);
            (Scene::new(scene.cluster().clone(), simulation.into_queue()), random)
        };
        let ((scene, mut random), (again, _)) = (build(), build());
        for _ in 0..8 {
            let jobs = [some_job(&scene, &mut random)];
            let (verdict, forecast) = (outcome(&scene, &jobs[0]), Forecaster::new(&scene, &jobs).finish());
            assert_eq!((&verdict, &forecast), (&outcome(&again, &jobs[0]), &Forecaster::new(&again, &jobs).finish()));
            let context = format!("seed {seed}: {:?}: {verdict:?} but {forecast:?}", jobs[0]);
            match verdict {
                Outcome::Starts(start) => assert_eq!(forecast.start, Some(start.run.start), "{context}"),
                Outcome::Waits(wait) => {
                    assert!(forecast.start != Some(0) && forecast.start.is_none() == wait.never, "{context}")
                }
            }
        }
    }
}
