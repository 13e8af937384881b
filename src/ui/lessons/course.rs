//! Fetches lessons, and sets the builder up for one.

use crate::capture::snapshot;
use crate::cluster::Cluster;
use crate::cluster::profile::document::describe;
use crate::lessons::{Lesson, read_index};
use crate::store::{Draft, QueueChoice, Source};
use crate::ui::platform;
use crate::ui::state::{Venue, View, app};
use crate::ui::view::dom;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

/// A lesson, with where it came from.
pub struct Entry {
    pub source: Source,
    pub text: String,
    pub lesson: Lesson,
}

impl Entry {
    pub fn read(source: Source, file: &str, text: String) -> Result<Rc<Self>, String> {
        let lesson = Lesson::read(file, &text).map_err(|errors| describe(&errors))?;
        Ok(Rc::new(Self { source, text, lesson }))
    }

    pub async fn load(source: Source) -> Result<Rc<Self>, String> {
        let (file, text) = match &source {
            Source::Site(id) if !site_ids().await?.contains(id) => {
                return Err(format!("This site has no lesson `{id}`."));
            }
            Source::Site(id) => return Self::fetch(id).await,
            Source::Own(text) | Source::Linked(text) => ("lesson.toml", String::from(&**text)),
        };
        Self::read(source, file, text)
    }

    async fn fetch(id: &str) -> Result<Rc<Self>, String> {
        let path = format!("lessons/{id}.toml");
        let text = platform::site_file(&path).await?;
        Self::read(Source::Site(id.into()), &path, text)
    }

    /// The name that its progress is kept under.
    pub fn key(&self) -> String {
        match &self.source {
            Source::Site(id) => id.clone(),
            _ => format!("own {}", self.lesson.title),
        }
    }

    pub fn download(&self) {
        platform::download(&crate::cluster::profile::file_name(&self.lesson.title), &self.text);
    }

    /// The draft that it starts on, but for a queue of its own.
    fn opening(&self) -> Draft {
        let (lesson, linked) = (&self.lesson, matches!(self.source, Source::Linked(_)));
        let cluster = match lesson.profile.as_str() {
            "" => Source::Site(lesson.cluster.clone()),
            text if linked => Source::Linked(text.into()),
            text => Source::Own(text.into()),
        };
        Draft {
            script: lesson.script.clone(),
            user: lesson.user.clone(),
            queue: QueueChoice::Practice(lesson.load),
            seed: lesson.seed,
            lesson: Some(self.source.clone()),
            unread: linked,
            ..Draft::new(cluster)
        }
    }

    /// The draft that it starts on, given its cluster.
    pub fn draft(&self, cluster: &Rc<Cluster>) -> Result<Draft, String> {
        let mut draft = self.opening();
        if self.lesson.has_own_queue() {
            draft.queue = QueueChoice::Snapshot(snapshot::write(cluster, &self.lesson.own_queue(cluster)?).into());
        }
        Ok(draft)
    }

    /// Loads its cluster, and gives the draft that it starts on.
    pub async fn prepare(&self) -> Result<Draft, String> {
        let venue = Venue::load(&self.opening(), &app().index, Some(app().venue.peek())).await?;
        self.draft(&venue.cluster)
    }
}

async fn site_ids() -> Result<Vec<String>, String> {
    const PATH: &str = "lessons/index.toml";
    read_index(PATH, &platform::site_file(PATH).await?).map_err(|errors| describe(&errors))
}

/// The site's lessons in order, each or why it cannot be read. Those for a cluster that the site lacks are left out.
pub async fn site_lessons() -> Vec<Result<Rc<Entry>, String>> {
    let ids = match site_ids().await {
        Ok(ids) => ids,
        Err(cause) => return vec![Err(cause)],
    };
    let mut entries = Vec::new();
    for id in ids {
        entries.push(Entry::fetch(&id).await);
    }
    let has_cluster =
        |entry: &Rc<Entry>| entry.lesson.cluster.is_empty() || app().index.clusters.contains(&entry.lesson.cluster);
    entries.retain(|entry| entry.as_ref().map_or(true, has_cluster));
    entries
}

/// Shows the builder on a lesson: on its starting script, or on the user's if `resume` is set.
pub fn start(entry: &Rc<Entry>, resume: bool) {
    let entry = entry.clone();
    spawn_local(async move {
        let mut draft = match entry.prepare().await {
            Ok(draft) => draft,
            Err(cause) => return app().complain(&cause),
        };
        if resume {
            let Draft { script, pins, unread, .. } = app().copy();
            (draft.script, draft.pins, draft.unread) = (script, pins, unread);
        }
        app().open(draft);
        app().view.change(View::Build);
        dom::focus("main");
    });
}
