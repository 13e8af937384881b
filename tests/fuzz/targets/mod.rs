//! The fuzz targets, which the seeded tests and the coverage-guided run share.
//!
//! An input is text. Where a target needs several files, such as a profile and a script, [`PART`] stands between them.

mod exercise;
mod mutate;
mod samples;

pub use mutate::mutate;

use jobsmith::capture::{self, snapshot};
use jobsmith::cluster::{Load, User, profile};
use jobsmith::lessons::Lesson;
use jobsmith::report::{analyze, listings};
use jobsmith::scheduler::Scene;
use jobsmith::script::{ArraySpec, Constraint, Dependency};
use jobsmith::store::{Bundle, Draft, link, reveal};
use jobsmith::units::{Mib, Minutes, hostlist};
use jobsmith::{guide, practice};
use std::rc::Rc;

const PART: char = '\x0c';

pub struct Target {
    pub name: &'static str,
    /// Valid inputs to start from.
    pub samples: fn() -> Vec<String>,
    /// Panics on a fault. `None` if the input was refused.
    pub run: fn(&str) -> Option<()>,
}

pub const TARGETS: [Target; 7] = [
    Target { name: "script", samples: samples::scripts, run: script },
    Target { name: "profile", samples: samples::profiles, run: profile },
    Target { name: "capture", samples: samples::captures, run: capture },
    Target { name: "snapshot", samples: samples::snapshots, run: snapshot },
    Target { name: "draft", samples: samples::drafts, run: draft },
    Target { name: "lesson", samples: samples::lessons, run: lesson },
    Target { name: "value", samples: samples::values, run: value },
];

pub fn named(name: &str) -> &'static Target {
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("no target is named {name}"))
}

fn parts<const N: usize>(input: &str) -> [&str; N] {
    let mut parts = input.split(PART);
    [(); N].map(|()| parts.next().unwrap_or(""))
}

fn bob() -> User {
    User { name: "bob".into(), groups: vec!["lab".into()] }
}

/// A shipped cluster's id, a script, and answers to the form as `field=text` lines.
fn script(input: &str) -> Option<()> {
    let [id, text, answers] = parts(input);
    let (scene, user) = (samples::scene(id.trim())?, User::default());
    let answered = exercise::form(text, &scene, &user, answers);
    exercise::script(&answered, &scene, &user);
    Some(())
}

/// A profile and a script.
fn profile(input: &str) -> Option<()> {
    let [text, script] = parts(input);
    let cluster = Rc::new(profile::read("fuzz.toml", text).ok()?);
    let written = profile::write(&cluster);
    assert_eq!(profile::read("written.toml", &written).map(|again| profile::write(&again)), Ok(written));
    let queue = practice::queue(&cluster, Load::ALL[input.len() % Load::ALL.len()], 1);
    visit(&Scene::new(cluster, queue), script)
}

/// A capture or a `slurm.conf`, and a script.
fn capture(input: &str) -> Option<()> {
    let [text, script] = parts(input);
    let capture = capture::read(text).ok()?;
    // What `import` and `snapshot` write must go together, unless the capture has names that Slurm would not allow.
    match profile::read("written.toml", &profile::write(&capture.cluster)) {
        Ok(cluster) => {
            let queue = snapshot::read(&snapshot::write(&capture.cluster, &capture.queue), &cluster);
            assert_eq!(queue.map(|queue| queue.jobs.len()), Ok(capture.queue.jobs.len()));
        }
        Err(errors) => {
            let error = errors[0].to_string();
            assert!(["name", "unseen", "without spaces"].iter().any(|word| error.contains(word)), "{error}");
        }
    }
    visit(&Scene::new(Rc::new(capture.cluster), capture.queue), script)
}

/// A snapshot of the sample capture's cluster, and a script.
fn snapshot(input: &str) -> Option<()> {
    let ([text, script], cluster) = (parts(input), samples::campus());
    let queue = snapshot::read(text, &cluster).ok()?;
    let scene = Scene::new(cluster, queue);
    exercise::queue(&scene);
    exercise::script(script, &scene, &bob());
    Some(())
}

/// All that somebody sees of a new cluster.
fn visit(scene: &Scene, script: &str) -> Option<()> {
    exercise::queue(scene);
    listings(scene.cluster());
    for text in [&guide::example(scene, &bob()), script] {
        exercise::form(text, scene, &bob(), "");
        exercise::script(text, scene, &bob());
    }
    Some(())
}

/// A link's fragment, what it inflates to, or a bundle of drafts.
fn draft(input: &str) -> Option<()> {
    if let Some(Ok(bytes)) = link::deflated(input) {
        assert_eq!(link::deflated(&link::fragment(&bytes)), Some(Ok(bytes)));
    } else if let Ok(bundle) = Bundle::read(input) {
        assert_eq!(Bundle::read(&bundle.write()), Ok(bundle));
    } else {
        let draft = link::open(input.as_bytes()).ok()?;
        reveal::pieces(&draft.script);
        assert_eq!(Draft::read("written", &draft.write()), Ok(draft));
    }
    Some(())
}

fn lesson(input: &str) -> Option<()> {
    let lesson = Lesson::read("fuzz.toml", input).ok()?;
    let cluster = match samples::scene(&lesson.cluster) {
        Some(scene) => scene.cluster().clone(),
        None => Rc::new(profile::read("profile", &lesson.profile).ok()?),
    };
    let scene = Scene::new(cluster.clone(), lesson.own_queue(&cluster).ok()?);
    exercise::queue(&scene);
    let marks = lesson.marks(&analyze(&lesson.script, &scene, &lesson.user), &scene);
    assert_eq!(marks.len(), lesson.goals.len() + 1);
    Some(())
}

/// A host list, a constraint, an array, a dependency, or typed memory or time.
fn value(input: &str) -> Option<()> {
    let names = hostlist::expand(input).ok().inspect(|names| assert!(names.len() <= hostlist::MAX_NODES));
    if let Some(names) = names.as_ref().filter(|_| !input.contains(['(', ')'])) {
        assert_eq!(hostlist::expand(&hostlist::compress(names.iter().map(String::as_str))).as_ref(), Ok(names));
    }
    if let Some(constraint) = Constraint::parse(input) {
        assert!(constraint.each.matches(&constraint.names().map(String::from).collect::<Vec<_>>()));
    }
    if let Some(array) = ArraySpec::parse(input) {
        assert!((1..=array.last - array.first + 1).contains(&array.tasks));
    }
    if let Ok(memory) = Mib::from_typed(input) {
        assert_eq!(Mib::from_slurm(&memory.to_slurm()), Some(memory), "{memory}");
    }
    if let Ok(time) = Minutes::from_typed(input) {
        assert_eq!(
            [Minutes::from_slurm(&time.to_slurm()), Minutes::from_typed(&time.to_string()).ok()],
            [Some(time); 2]
        );
    }
    Dependency::parse(input);
    names.map(drop)
}
