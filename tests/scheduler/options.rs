//! Options whose meaning depends on the clock or the release, and damaged spellings of all of them.

use crate::{check, cluster, empty, job, submit};
use jobsmith::scheduler::{self, Scene};
use jobsmith::script::{Flag, Options};
use jobsmith::units::{Random, Version};

const NODES: &str = "NodeName=c1 Sockets=2 CoresPerSocket=4 RealMemory=16000 Features=haswell,ib
NodeName=g1 Sockets=2 CoresPerSocket=4 RealMemory=32000 Gres=gpu:v100:4 Features=skylake,v100
PartitionName=main Nodes=ALL Default=YES MaxTime=1-0";

fn release(version: Version) -> Scene {
    let mut cluster = cluster(NODES);
    cluster.config.version = version;
    empty(cluster)
}

#[test]
fn begin_times_count_from_the_clusters_clock() {
    const SIX_PM_ON_2027_01_02: i64 = 1_798_912_800;
    let hours = |text: &str| {
        let mut options = Options::default();
        options.set(Flag::Begin, text).ok()?;
        Some(options.begin(Some(SIX_PM_ON_2027_01_02))? / 3600)
    };
    for (text, expected) in [
        ("now + 2 hours", 2),
        ("NOW+1week", 168),
        ("now-1hour", 0),
        ("tomorrow", 6),
        ("teatime", 22),
        ("23:00", 5),
        ("11:00 pm", 5),
        ("12:00AM", 6),
        ("tomorrowT10:00", 16),
        ("2027-01-04T12:00", 42),
        ("01/04-12:00", 42),
        ("010427", 30),
        ("0101", 363 * 24 + 6),
        ("2020-01-01", 0),
    ] {
        assert_eq!(hours(text), Some(expected), "{text}");
    }
    for text in ["now+1h", "4pm", "25:00", "2030-1-2", "2030-13-01", "+1hour", ""] {
        assert_eq!(hours(text), None, "{text}");
    }
}

#[test]
fn srun_inherits_cpus_per_task_except_in_22_05_and_23_02() {
    for (version, tasks) in [(Version(21, 8), 4), (Version(22, 5), 1), (Version(23, 2), 1), (Version(23, 11), 4)] {
        let scene = release(version);
        let run = scheduler::ideal_run(&scene, &job(&scene, "ada", "--exclusive -c2")).unwrap();
        assert_eq!(run.shares[0].tasks, tasks, "{version}");
    }
}

#[test]
fn all_the_memory_was_the_smallest_nodes_before_22_05() {
    for (version, memory) in [(Version(21, 8), 16_000), (Version(22, 5), 32_000)] {
        let scene = release(version);
        let run = scheduler::ideal_run(&scene, &job(&scene, "ada", "-N2 --mem=0")).unwrap();
        assert_eq!(run.shares[1].memory.0, memory, "{version}");
    }
}

#[test]
fn releases_differ_in_what_they_refuse() {
    check(&release(Version(23, 2)), "--gres=gpu:1 -c2 --cpus-per-gpu=2", "g1:2+1gpu");
    check(&release(Version(21, 8)), "--prefer=ib", "unrecognized option '--prefer=ib'");
    check(&release(Version(24, 11)), "--gres=gpu:1 --gpus-per-node=2", "g1:1+1gpu");
    check(&release(Version(26, 5)), "--gres=gpu:1 --gpus-per-node=2", "Invalid generic resource (gres) specification");
}

#[test]
fn only_the_first_part_of_a_heterogeneous_job_is_read() {
    check(&release(Version::default()), "-n2\n#SBATCH hetjob\n#SBATCH -n3", "c1:2");
}

/// `JOBSMITH_ROUNDS=1000000` turns this into a fuzz run.
#[test]
fn damaged_spellings_never_panic() {
    const ODD: [&str; 14] =
        ["0", "65536", "2147483646", "99999999999999999999", "é", "-", ":", ",", "[", "(", "*", "%", "\"", "T"];
    let spellings: Vec<&str> = include_str!("../slurm/spellings.txt").lines().collect();
    let (scene, mut random, mut accepted) = (release(Version::default()), Random::new(1), 0);
    for _ in 0..std::env::var("JOBSMITH_ROUNDS").map_or(5000, |rounds| rounds.parse().unwrap()) {
        let mut line = [*random.pick(&spellings), *random.pick(&spellings)].join(" ");
        let at = random.below(line.len() as u64) as usize;
        // Half stay whole, so that odd pairs of valid options reach the scheduler.
        if random.chance(50) {
            line.replace_range(at..at + random.below(2) as usize, ODD[random.below(ODD.len() as u64) as usize]);
        }
        let submission = submit(&scene, "ada", &line);
        if let (None, Some(job)) = (submission.refusal, submission.job) {
            scheduler::outcome(&scene, &job);
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
