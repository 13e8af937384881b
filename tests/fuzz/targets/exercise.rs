//! Does with a script all that the page can do, and checks what must hold for any input.

use jobsmith::cluster::User;
use jobsmith::report::{Status, Usage, analyze, ending};
use jobsmith::scheduler::Scene;
use jobsmith::script::{Span, apply};
use jobsmith::suggest::timeline::{Playback, Timeline};
use jobsmith::suggest::{Outlook, Scenes, make_it_fit, mend_ending};
use jobsmith::units::{Mib, Minutes};
use jobsmith::{guide, rules};

/// Long work comes in steps that the page can cancel, so it is enough that each one ends.
const STEPS: usize = 40;

fn assert_inside(text: &str, span: &Span) {
    assert!(text.get(span.clone()).is_some(), "{span:?} is no part of the script");
}

/// The report, its fixes and offers, the forecast and the timeline.
pub fn script(text: &str, scene: &Scene, user: &User) {
    let report = analyze(text, scene, user);
    assert!(report.verdict.status == Status::Starts || !report.verdict.why.is_empty(), "a verdict has no reason");
    report.findings.iter().for_each(|finding| assert_inside(text, &finding.span));
    for fix in report.findings.iter().flat_map(|finding| &finding.fixes).take(3) {
        fix.edits.iter().for_each(|edit| assert_inside(text, &edit.span));
        analyze(&apply(text, &fix.edits), scene, user);
    }
    for line in 0..report.script.lines.len().min(20) {
        rules::explain(&report.script, line);
    }
    guide::adapt(&report.script, scene, user);
    guide::placeholders(&report.script, scene.cluster());
    make_it_fit(&report, scene, user);
    let usage = Usage { run_time: Some(Minutes(90)), peak_memory: Some(Mib(9000)) };
    ending(&report, scene, usage).and_then(|end| mend_ending(&report, scene, user, &end));
    if report.verdict.status.will_run() {
        let mut outlook = Outlook::new(&report, scene, user, &Scenes::new(scene.cluster().clone()));
        (0..STEPS).any(|_| outlook.step());
        let mut playback = Playback::new(scene, report.submission.job.as_ref());
        (0..STEPS).find_map(|_| playback.step()).inspect(draw);
        assert!(outlook.progress() <= 100 && playback.progress() <= 100);
    }
}

fn draw(timeline: &Timeline) {
    timeline.ticks();
    timeline.moments();
    for &node in timeline.nodes(timeline.home()) {
        timeline.row(node);
        timeline.node_in_words(node, 0);
        timeline.jobs_in_words(node, timeline.horizon / 2);
    }
    for group in 0..timeline.groups.len() {
        timeline.map(group, 0);
    }
}

/// The form and the export. Gives the script after those of the `field=text` lines that are accepted.
pub fn form(text: &str, scene: &Scene, user: &User, answers: &str) -> String {
    let mut now = guide::Change { text: text.into(), pins: Vec::new(), user: user.clone() };
    for (field, input) in answers.lines().filter_map(|line| line.split_once('=')).take(8) {
        let context = guide::Context { text: &now.text, scene, user: &now.user, pins: &now.pins };
        now = guide::answer(&context, field, input).unwrap_or(now);
    }
    let context = guide::Context { text: &now.text, scene, user: &now.user, pins: &now.pins };
    for field in guide::form(&context).iter().flat_map(|step| &step.fields) {
        field.spans.iter().for_each(|span| assert_inside(&now.text, span));
    }
    guide::export(&context);
    now.text
}

/// No node holds more than it has.
pub fn queue(scene: &Scene) {
    let cluster = scene.cluster();
    let kinds = (0..cluster.nodes().len()).map(|node| cluster.kind_of(node));
    let mut free: Vec<_> = kinds.map(|kind| (kind.socket_cores(), kind.memory.0, kind.gpu_mask(None))).collect();
    for share in scene.queue().jobs.iter().filter_map(|job| job.run.as_ref()).flat_map(|run| &run.shares) {
        let (cores, memory, gpus) = &mut free[share.node];
        for (free, held) in cores.iter_mut().zip(share.cores) {
            *free = free.checked_sub(held).expect("a socket is overfull");
        }
        if cluster.config.tracks_memory {
            *memory = memory.checked_sub(share.memory.0).expect("a node's memory is overfull");
        }
        assert_eq!(share.gpus & !*gpus, 0, "a GPU is given out twice");
        *gpus &= !share.gpus;
    }
}
