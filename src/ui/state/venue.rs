//! Loads what a draft only names: its cluster, and the real queue if it has one.

use crate::capture::snapshot;
use crate::cluster::profile::{self, Index};
use crate::cluster::{Cluster, Load};
use crate::scheduler::Scene;
use crate::store::{Draft, QueueChoice, Source};
use crate::suggest::Scenes;
use crate::ui::{platform, share};
use std::rc::Rc;

/// A cluster with its queues.
#[derive(Clone)]
pub struct Venue {
    pub source: Source,
    pub cluster: Rc<Cluster>,
    /// The practice queues, each built once.
    pub scenes: Scenes,
    /// The live or captured queue, with the choice that selects it. It stays while a practice queue is tried.
    pub real: Option<(QueueChoice, Scene)>,
    /// Why the real queue that the draft asks for is not there; empty if nothing is wrong.
    pub queue_problem: String,
}

impl Venue {
    /// Takes from `known` whatever is loaded already.
    pub async fn load(draft: &Draft, index: &Index, known: Option<Rc<Self>>) -> Result<Self, String> {
        let mut venue = match known.filter(|known| known.source == draft.cluster) {
            Some(known) => Self::clone(&known),
            None => {
                let cluster = Rc::new(read_cluster(&draft.cluster, index).await?);
                let (source, scenes) = (draft.cluster.clone(), Scenes::new(cluster.clone()));
                Self { source, cluster, scenes, real: None, queue_problem: String::new() }
            }
        };
        if venue.serves(draft) {
            return Ok(venue);
        }
        let queue = match &draft.queue {
            QueueChoice::Snapshot(text) => snapshot::read(text, &venue.cluster),
            _ => share::live::queue(index, &venue.cluster.site.id, &venue.cluster).await,
        };
        (venue.real, venue.queue_problem) = match queue {
            Ok(queue) => (Some((draft.queue.clone(), Scene::new(venue.cluster.clone(), queue))), String::new()),
            Err(problem) => (None, problem),
        };
        Ok(venue)
    }

    /// Whether the draft can be shown without loading anything.
    pub fn serves(&self, draft: &Draft) -> bool {
        let has_queue = self.real.as_ref().is_some_and(|(choice, _)| *choice == draft.queue);
        self.source == draft.cluster && (has_queue || matches!(draft.queue, QueueChoice::Practice(_)))
    }

    pub fn empty(&self) -> Scene {
        self.scenes.practice(Load::Empty, 1)
    }

    /// A typical day stands in for a real queue that could not be loaded.
    pub fn scene(&self, queue: &QueueChoice, seed: u32) -> Scene {
        match (queue, &self.real) {
            (QueueChoice::Practice(load), _) => self.scenes.practice(*load, seed),
            (_, Some((_, scene))) => scene.clone(),
            (_, None) => self.scenes.practice(Load::Typical, seed),
        }
    }
}

async fn read_cluster(source: &Source, index: &Index) -> Result<Cluster, String> {
    let read = match source {
        Source::Site(id) if !index.clusters.contains(id) => return Err(format!("This site has no cluster `{id}`.")),
        Source::Site(id) => {
            let path = format!("profiles/{id}.toml");
            profile::read(&path, &platform::site_file(&path).await?)
        }
        Source::Own(text) | Source::Linked(text) => profile::read("profile.toml", text),
    };
    read.map_err(|errors| first_error(&errors))
}

pub async fn read_index() -> Result<Index, String> {
    const PATH: &str = "profiles/index.toml";
    Index::read(PATH, &platform::site_file(PATH).await?).map_err(|errors| first_error(&errors))
}

fn first_error(errors: &[profile::ProfileError]) -> String {
    errors.first().map(ToString::to_string).unwrap_or_default()
}
