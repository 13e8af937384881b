//! The map and the chart of the queue played forward.

use super::support::{self, CLUSTERS};
use super::{after, report, small};
use jobsmith::cluster::Load;
use jobsmith::scheduler::Scene;
use jobsmith::suggest::Scenes;
use jobsmith::suggest::timeline::{Bar, Focus, PAGE, Playback, Role, SCALE, Timeline};

fn play(scene: &Scene, options: Option<&str>) -> Timeline {
    let job = options.map(|options| report(scene, options).submission.job.unwrap());
    let mut playback = Playback::new(scene, job.as_ref());
    std::iter::repeat_with(|| playback.step()).flatten().next().unwrap()
}

fn story(timeline: &Timeline) -> Vec<String> {
    timeline.moments().iter().map(|moment| format!("{} min: {}", moment.time / 60, moment.text)).collect()
}

#[test]
fn a_short_job_backfills_before_a_wide_one() {
    let timeline = play(&after(&small(), &["-c8 -t 2:00:00", "-n16"]), Some("-c4 -t 60"));
    assert_eq!((timeline.horizon, timeline.ticks().join(" ")), (4 * 3600, "now 1 h 2 h 3 h 4 h".into()));
    let bars = |node| {
        timeline.row(node).bars.iter().map(|it| (it.role, it.left, it.right, it.bottom - it.top)).collect::<Vec<_>>()
    };
    assert_eq!(bars(0), [(Role::Running, 0, 500, SCALE), (Role::Planned, 500, 750, SCALE)]);
    assert_eq!(bars(1), [(Role::Ours, 0, 250, SCALE / 2), (Role::Planned, 500, 750, SCALE)]);
    let expected = ["0 min: Your job backfills into a gap on `c2`.", "60 min: Your job reaches its limit on `c2`."];
    assert_eq!(story(&timeline), expected);
    assert_eq!(timeline.node_in_words(1, 0), "4 of 8 cores in use by 1 job, with yours.");
    let summaries = [0, 90, 150].map(|minute| timeline.map(0, minute * 60).summary);
    assert_eq!(summaries, ["12 of 16 cores in use", "8 of 16 cores in use, 1 node idle", "16 of 16 cores in use"]);
}

#[test]
fn a_borrower_is_seen_to_be_preempted() {
    let scene = after(&small(), &["-c8 -t 2:00:00", "-p spare -w c2 -c8 -t 1-0"]);
    let timeline = play(&scene, Some("-n16"));
    assert!(story(&timeline).contains(&"120 min: Job 2 is preempted by your job on `c2`.".into()));
    let borrower = &timeline.row(1).bars[0];
    assert!(borrower.preempted && borrower.title.contains("preempted in 2 h by your job"), "{borrower:?}");
}

#[test]
fn a_gpu_job_sees_gpu_nodes_in_gpus() {
    let timeline = play(&after(&small(), &["-p gpu --gres=gpu:v100:3"]), Some("-p gpu --gres=gpu:v100:2"));
    assert_eq!((timeline.home(), timeline.nodes(timeline.home())), (Focus { group: 1, page: 0 }, &[2][..]));
    assert_eq!(timeline.map(1, 0).summary, "3 of 4 GPUs in use");
    assert!(!timeline.map(1, 0).cells[0].ours && timeline.map(1, 3600).cells[0].ours);
}

#[test]
fn on_busy_queues_every_node_has_a_page_and_no_two_jobs_overlap() {
    for id in CLUSTERS {
        let scene = Scenes::new(support::cluster(id)).practice(Load::Busy, 1);
        let timeline = play(&scene, None);
        for node in 0..scene.cluster().nodes().len() {
            let (page, bars) = (timeline.nodes(timeline.focus_on(node)), timeline.row(node).bars);
            assert!(page.contains(&node) && page.len() <= PAGE);
            let jobs: Vec<_> = bars.iter().filter(|bar| bar.role != Role::Closed).collect();
            for (index, a) in jobs.iter().enumerate() {
                assert!(a.right <= SCALE && a.top < a.bottom && a.bottom <= SCALE, "{id}: {a:?}");
                // The shortest jobs are drawn one part wide, so that they show.
                let overlaps = |b: &&&Bar| {
                    a.left.max(b.left) + 1 < a.right.min(b.right) && a.top.max(b.top) < a.bottom.min(b.bottom)
                };
                assert_eq!(jobs[..index].iter().find(overlaps), None, "{id}: {a:?}");
            }
        }
    }
}
