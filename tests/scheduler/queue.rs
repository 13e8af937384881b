//! Waiting: reasons, backfill, limits, preemption and the forecast.

use crate::{check, cluster, job, with_jobs};
use jobsmith::cluster::{Limits, PowerSaving, Qos, Reservation, Resource};
use jobsmith::scheduler::{Forecast, Forecaster, Scene, Simulation};

const PAIR: &str = "NodeName=c[1-2] CPUs=8 RealMemory=16000\nPartitionName=main Nodes=ALL Default=YES MaxTime=1-0";
const TIERS: &str = "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE
NodeName=c[1-2] CPUs=8 RealMemory=16000
PartitionName=low Nodes=ALL Default=YES PriorityTier=1
PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF";

fn forecast(scene: &Scene, options: &str) -> Forecast {
    Forecaster::new(scene, &[job(scene, "ada", options)]).finish()
}

fn start_minute(scene: &Scene, options: &str) -> Option<i64> {
    forecast(scene, options).start.map(|start| start / 60)
}

#[test]
fn a_short_job_slips_in_ahead_of_a_wide_one() {
    let scene = with_jobs(cluster(PAIR), &["-c8 -t120", "-N2 -c8 -t60"]);
    assert_eq!((scene.plan()[0].job, &scene.plan()[0].nodes[..]), (2, &[0, 1][..]));
    check(&scene, "-c4 -t100", "c2:4");
    check(&scene, "-c4 -t140", "Priority");
    assert_eq!(start_minute(&scene, "-c4 -t140"), Some(180));
}

#[test]
fn backfill_stops_at_its_depth() {
    let mut shallow = cluster(PAIR);
    shallow.config.backfill_depth = 1;
    check(&with_jobs(shallow, &["-c8 -t120", "-N2 -c8 -t60"]), "-c4 -t100", "Priority");
}

#[test]
fn an_array_is_throttled() {
    let array = forecast(&with_jobs(cluster(PAIR), &[]), "--array=1-10%4 -t30");
    assert_eq!((array.start, array.last_start, array.last_end), (Some(0), Some(3600), Some(5400)));
}

#[test]
fn begin_times_holds_and_singletons_wait() {
    let scene = with_jobs(cluster(PAIR), &[]);
    check(&scene, "--begin=now+2hours", "BeginTime");
    assert_eq!(start_minute(&scene, "--begin=now+2hours"), Some(120));
    check(&scene, "--hold", "JobHeldUser for ever");
    let twins = [job(&scene, "ada", "-J a -t30"), job(&scene, "ada", "-J a -t30 -d singleton")];
    assert_eq!(Forecaster::new(&scene, &twins).finish().last_start, Some(1800));
}

#[test]
fn a_shared_limit_delays_and_a_job_above_it_never_starts() {
    let mut limited = cluster(PAIR);
    let limits = Limits { group: vec![(Resource::Cpus, 6)], ..Limits::default() };
    limited.qos.push(Qos { name: "normal".into(), limits, ..Qos::default() });
    limited.config.enforce_limits = true;
    let scene = with_jobs(limited, &["-c4 -t45"]);
    check(&scene, "-c2", "c1:2");
    check(&scene, "-c3", "QOSGrpCpuLimit");
    assert_eq!(start_minute(&scene, "-c3"), Some(45));
    check(&scene, "-c7", "QOSGrpCpuLimit for ever");
    check(&scene, "--exclusive", "QOSGrpCpuLimit for ever");
    assert!(forecast(&scene, "-c7").never);
}

#[test]
fn a_job_must_end_before_maintenance() {
    let maintenance =
        Reservation { start: 3600, end: 7200, nodes: vec![0, 1], maintenance: true, ..Reservation::default() };
    let queue = jobsmith::cluster::Queue { reservations: vec![maintenance], ..Default::default() };
    let scene = Scene::new(cluster(PAIR).into(), queue);
    check(&scene, "-t50", "c1:1");
    check(&scene, "-t70", "ReqNodeNotAvail,_Reserved_for_maintenance");
    assert_eq!(start_minute(&scene, "-t70"), Some(120));
}

#[test]
fn preemption_is_a_last_resort_and_the_victim_is_requeued() {
    check(&with_jobs(cluster(TIERS), &["-c8 -t600"]), "-p high -c8", "c2:8");
    let scene = with_jobs(cluster(TIERS), &["-c8 -t600", "-c8 -t600"]);
    check(&scene, "-p high -c8", "c1:8 -1");
    let mut simulation = Simulation::new(&scene);
    let id = simulation.enqueue(job(&scene, "ada", "-p high -c8 -t30"));
    simulation.schedule();
    simulation.advance_to(3600);
    let of_victim = simulation.stints().into_iter().filter(|stint| stint.job == 1);
    assert_eq!(
        of_victim.map(|stint| (stint.run.start, stint.preempted_by)).collect::<Vec<_>>(),
        [(0, Some(id)), (1800, None)]
    );
}

#[test]
fn an_exempt_job_is_preempted_when_its_time_is_up() {
    let scene = with_jobs(cluster(&format!("PreemptExemptTime=01:00:00\n{TIERS}")), &["-N2 -c8 -t600"]);
    check(&scene, "-p high -c8", "Resources");
    assert_eq!(start_minute(&scene, "-p high -c8"), Some(60));
}

#[test]
fn a_sleeping_node_must_boot() {
    let mut thrifty = cluster(PAIR);
    thrifty.config.power_saving = Some(PowerSaving { idle: 600, boot: 150 });
    let scene = with_jobs(thrifty, &[]);
    for (idle, start) in [(540, 0), (660, 150)] {
        let mut simulation = Simulation::new(&scene);
        simulation.advance_to(idle);
        assert_eq!(forecast(&Scene::new(scene.cluster().clone(), simulation.into_queue()), "-t10").start, Some(start));
    }
}

#[test]
fn a_captured_job_that_slurm_left_waiting_is_not_taken_as_started() {
    let scene = with_jobs(cluster(PAIR), &["-c8 -t120", "-N2 -c8 -t60", "-c8 -t600"]);
    let mut queue = scene.queue().clone();
    queue.jobs[2].request.time = Some(jobsmith::units::Minutes(30));
    check(&Scene::new(scene.cluster().clone(), queue.clone()), "-c4 -t100", "Priority");
    queue.origin = jobsmith::cluster::Origin::Captured { clock: Some(0) };
    check(&Scene::new(scene.cluster().clone(), queue), "-c4 -t100", "c2:4");
}
