//! Reads the files and options that the commands share.

use crate::capture::{self, MAX_CAPTURE_BYTES, snapshot};
use crate::cluster::profile::{self, shipped};
use crate::cluster::{Cluster, Load, Queue, User};
use crate::scheduler::Scene;
use crate::script::MAX_SCRIPT_BYTES;
use crate::suggest::Scenes;
use crate::units::{Mib, duration_in_words, words};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

static STDIN_READ: AtomicBool = AtomicBool::new(false);

/// The cluster, its queue and who submits.
#[derive(clap::Args)]
pub struct Target {
    /// A shipped cluster, or a file with a profile or a capture
    #[arg(long, value_name = "ID|FILE")]
    cluster: String,
    /// empty, quiet, typical, busy, or a file with a capture or a snapshot [default: the capture's own, else empty]
    #[arg(long, value_name = "LOAD|FILE")]
    queue: Option<String>,
    /// Picks the practice queue
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Who submits the job
    #[arg(long, value_name = "NAME", default_value_t = User::default().name)]
    user: String,
    /// A Unix group that the user is in; may be repeated
    #[arg(long = "group", value_name = "NAME")]
    groups: Vec<String>,
}

pub struct Loaded {
    pub scene: Scene,
    pub scenes: Scenes,
    pub user: User,
    /// What a capture lacked, and what was assumed instead.
    pub notes: Vec<String>,
    /// How old a real queue is, in a sentence.
    pub age: Option<String>,
}

impl Target {
    pub fn load(&self) -> Result<Loaded, String> {
        let mut notes = Vec::new();
        let (cluster, own_queue) = read_cluster(&self.cluster, &mut notes)?;
        let cluster = Rc::new(cluster);
        let scenes = Scenes::new(cluster.clone());
        let (scene, taken) = match (&self.queue, own_queue) {
            (None, Some(queue)) => (Scene::new(cluster, queue), saved(&self.cluster)),
            (None, None) => (scenes.practice(Load::Empty, self.seed), None),
            (Some(name), _) => match Load::named(name) {
                Some(load) => (scenes.practice(load, self.seed), None),
                None => {
                    let (queue, taken) = read_queue(name, &cluster, &mut notes)?;
                    (Scene::new(cluster, queue), taken)
                }
            },
        };
        let minutes = taken.and_then(|taken| taken.elapsed().ok()).map(|age| age.as_secs().cast_signed() / 60);
        let age = minutes.map(|minutes| format!("The queue was saved {} ago.", duration_in_words(minutes * 60)));
        Ok(Loaded { scene, scenes, user: User { name: self.user.clone(), groups: self.groups.clone() }, notes, age })
    }
}

fn read_cluster(name: &str, notes: &mut Vec<String>) -> Result<(Cluster, Option<Queue>), String> {
    if let Some(cluster) = shipped::cluster(name) {
        return Ok((cluster, None));
    }
    let ids: Vec<&str> = shipped::PROFILES.iter().map(|(id, _)| *id).collect();
    let text = read_named(name, "cluster", &ids)?;
    if name.ends_with(".toml") || profile::is_profile(&text) {
        let lines = |errors: Vec<profile::ProfileError>| errors.iter().map(ToString::to_string).collect::<Vec<_>>();
        return Ok((profile::read(name, &text).map_err(|errors| lines(errors).join("\nerror: "))?, None));
    }
    let capture = capture::read(&text).map_err(|cause| format!("{name}: {cause}"))?;
    notes.extend(capture.notes);
    Ok((capture.cluster, Some(capture.queue)))
}

/// A capture's own time stamps lack their time zone, so its age comes from the file.
fn saved(name: &str) -> Option<SystemTime> {
    Path::new(name).metadata().ok()?.modified().ok()
}

/// The queue, and when it was taken.
fn read_queue(name: &str, cluster: &Cluster, notes: &mut Vec<String>) -> Result<(Queue, Option<SystemTime>), String> {
    let mut text = read_named(name, "queue", &Load::ALL.map(Load::name))?;
    if !snapshot::is_snapshot(&text) {
        let capture = capture::read(&text).map_err(|cause| format!("{name}: {cause}"))?;
        notes.extend(capture.notes);
        text = snapshot::write(&capture.cluster, &capture.queue);
    }
    let queue = snapshot::read(&text, cluster).map_err(|cause| format!("{name}: {cause}"))?;
    let stamp = snapshot::taken(&text).and_then(|seconds| u64::try_from(seconds).ok());
    let taken = stamp.and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds)));
    Ok((queue, taken.or_else(|| saved(name))))
}

/// Reads a file that was named where one of `built_in` could have stood.
fn read_named(name: &str, what: &str, built_in: &[&str]) -> Result<String, String> {
    if name != "-" && !Path::new(name).exists() {
        let advice = match words::closest(name, built_in.iter().copied()) {
            Some(near) => format!("Did you mean {near}?"),
            None => format!("Name a file, or one of {}", built_in.join(", ")),
        };
        return Err(format!("There is no {what} or file named {name}. {advice}"));
    }
    read_text(Path::new(name), MAX_CAPTURE_BYTES, &format!("{what} file"))
}

/// A script keeps its byte-order mark, since sbatch refuses it.
pub fn read_script(path: &Path) -> Result<String, String> {
    let bytes = read_bytes(path, MAX_SCRIPT_BYTES, "script")?;
    let mark = if encoding_rs::Encoding::for_bom(&bytes).is_some() { "\u{feff}" } else { "" };
    Ok(format!("{mark}{}", encoding_rs::UTF_8.decode(&bytes).0))
}

/// The bytes of a file, or of standard input for `-`. `what` names the kind of file in errors.
fn read_bytes(path: &Path, limit: usize, what: &str) -> Result<Vec<u8>, String> {
    let (name, limit) = (path.display(), limit as u64);
    let unreadable = |error| format!("Cannot read the {what} {name}: {error}");
    let too_large = || format!("The {what} {name} is larger than the limit of {}", Mib(limit >> 20));
    let source: Box<dyn Read> = if path == Path::new("-") {
        if STDIN_READ.swap(true, Ordering::Relaxed) {
            return Err("Only one file can come from standard input".into());
        }
        Box::new(std::io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > limit {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// A file, or standard input for `-`, as text: UTF-8, unless a byte-order mark says otherwise.
pub fn read_text(path: &Path, limit: usize, what: &str) -> Result<String, String> {
    let text = encoding_rs::UTF_8.decode(&read_bytes(path, limit, what)?).0.into_owned();
    if text.trim_ascii().is_empty() { Err(format!("The {what} {} is empty", path.display())) } else { Ok(text) }
}
