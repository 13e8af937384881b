//! What holds for any request on any shipped cluster.

use super::support::{self, CLUSTERS};
use jobsmith::cluster::policy::Level;
use jobsmith::cluster::{Cluster, Load, User};
use jobsmith::report::{Owner, Report, Status, Usage, analyze, ending};
use jobsmith::rules::Severity;
use jobsmith::suggest::{Outlook, Scenes, make_it_fit, mend_ending};
use jobsmith::units::{Mib, Minutes, Random};

const HUGE: [u32; 3] = [70_000, 2_000_000_000, i32::MAX as u32];

/// A request in the site's style. `wild` percent of its numbers are absurd.
fn request(cluster: &Cluster, random: &mut Random, wild: u32) -> String {
    let number = |random: &mut Random, usual: &[u32]| {
        if random.chance(wild) { *random.pick(&HUGE) } else { *random.pick(usual) }
    };
    let mut options = format!("-t {}", number(random, &[30, 240, 720, 1440, 4000]));
    options += &format!(" -n {}", number(random, &[1, 1, 1, 2, 4, 16, 48, 192]));
    options += &format!(" -c {}", number(random, &[1, 1, 2, 4, 8]));
    options += &format!(" --mem-per-cpu={}", number(random, &[500, 2000, 3800, 16_000]));
    if random.chance(50) {
        let model = random.pick(&cluster.kinds).gpus.first().and_then(|gpus| gpus.model.as_ref());
        let model = model.map_or(String::new(), |model| format!("{model}:"));
        options += &format!(" --gres=gpu:{model}{}", number(random, &[1, 2, 4, 8]));
    }
    if random.chance(30) {
        options += &format!(" -N {}", number(random, &[1, 2, 4]));
    }
    if random.chance(10) {
        options += *random.pick(&[" --exclusive", " --array=1-6%2"]);
    }
    match (cluster.site.accounts.first(), cluster.site.style.partition) {
        (Some(account), _) => options += &format!(" -A {}", account.name),
        (_, jobsmith::cluster::Ask::Never) => {}
        _ => options += &format!(" -p {}", random.pick(&cluster.partitions).name),
    }
    support::script(&options)
}

fn site_objections(report: &Report) -> Vec<&str> {
    let objections = report.submission.notices.iter().filter(|notice| notice.level != Level::Note);
    objections.map(|notice| notice.message.as_str()).collect()
}

#[test]
fn each_offer_to_start_sooner_gives_the_forecast_that_it_promised() {
    let (user, mut kept) = (User::default(), 0);
    for (seed, id) in (1..).zip(CLUSTERS) {
        let (scenes, mut random) = (Scenes::new(support::cluster(id)), Random::new(seed));
        let scene = scenes.practice(Load::Busy, 1);
        let requests = std::iter::repeat_with(|| request(scene.cluster(), &mut random, 0)).take(200);
        let reports = requests.map(|text| analyze(&text, &scene, &user));
        for before in reports.filter(|report| report.verdict.status == Status::Waits).take(6) {
            let prospect = Outlook::new(&before, &scene, &user, &scenes).finish();
            for offer in &prospect.offers {
                let (after, about) = (analyze(&offer.script, &scene, &user), format!("{id}: {offer:#?}"));
                assert_eq!(
                    Outlook::new(&after, &scene, &user, &scenes).finish_forecast().waits,
                    offer.waits,
                    "{about}"
                );
                assert!(prospect.waits[0].is_none_or(|wait| offer.waits[0].unwrap() < wait), "{about}");
                assert!(after.verdict.status.will_run() && !offer.price.is_empty(), "{about}");
                assert!(site_objections(&after).iter().all(|it| site_objections(&before).contains(it)), "{about}");
                kept += 1;
            }
        }
    }
    assert!(kept >= 20, "only {kept} offers were made");
}

#[test]
fn each_fix_fits_and_most_misfits_get_one() {
    let (user, mut misfits, mut mended) = (User::default(), 0, 0);
    for (seed, id) in (1..).zip(CLUSTERS) {
        let (scene, mut random) = (super::empty(id), Random::new(seed));
        for _ in 0..25 {
            let before = analyze(&request(scene.cluster(), &mut random, 8), &scene, &user);
            let offers = make_it_fit(&before, &scene, &user);
            misfits += u32::from(!before.verdict.status.will_run());
            mended += u32::from(!offers.is_empty());
            for offer in offers {
                let after = analyze(&offer.script, &scene, &user);
                assert_eq!(after.verdict.status, Status::Starts, "{id}: {offer:#?}");
            }
        }
    }
    assert!(misfits >= 40 && mended * 10 >= misfits * 8, "{mended} of {misfits}");
}

#[test]
fn any_report_is_whole_and_the_same_each_time() {
    let user = User::default();
    for (seed, id) in (1..).zip(CLUSTERS) {
        let (scene, mut random) = (Scenes::new(support::cluster(id)).practice(Load::Typical, 1), Random::new(seed));
        for _ in 0..80 {
            let text = request(scene.cluster(), &mut random, 10);
            let report = analyze(&text, &scene, &user);
            let (status, about) = (report.verdict.status, format!("{id}: {text}"));
            assert_eq!(report, analyze(&text, &scene, &user), "{about}");
            assert!(status == Status::Starts || !report.verdict.why.is_empty(), "{about}");
            assert!(status.will_run() || report.findings.iter().any(|it| it.severity == Severity::Error), "{about}");
            assert!(!status.will_run() || (report.placement.is_some() && report.cost.is_some()), "{about}");
            for node in report.placement.iter().flat_map(|placement| &placement.nodes) {
                let kind = scene.cluster().kind_of(scene.cluster().node_named(&node.name).unwrap());
                let segments = node.sockets.concat();
                assert_eq!(segments.iter().map(|segment| segment.cpus).sum::<u32>(), kind.cpus(), "{about}");
                assert!(segments.iter().any(|segment| matches!(segment.owner, Owner::Task(_))), "{about}");
                assert!(node.memory.job.0 + node.memory.others.0 <= node.memory.total.0, "{about}");
            }
            let usage = Usage { run_time: Some(Minutes::UNLIMITED), peak_memory: Some(Mib(i64::MAX as u64)) };
            let remedy = ending(&report, &scene, usage).and_then(|end| mend_ending(&report, &scene, &user, &end));
            assert_eq!(remedy, None, "{about}");
        }
    }
}
