//! The profile being worked on, and what can be done with it. It outlasts the view, and its text outlasts the page.

use crate::capture::{self, snapshot};
use crate::cluster::{Cluster, Load, profile};
use crate::store::{Draft, QueueChoice, Source};
use crate::ui::platform::storage;
use crate::ui::share::shelf::{self, Shelf};
use crate::ui::state::{View, app, example};
use crate::units::words;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

const UNFINISHED: &str = "unfinished profile";

thread_local! {
    static LAST: RefCell<Option<Work>> = const { RefCell::new(None) };
}

#[derive(Clone, Default)]
pub struct Work {
    /// `None` until something has been brought in.
    pub text: Option<Arc<str>>,
    /// The text that the last thing brought in replaced.
    pub earlier: Option<Arc<str>>,
    /// The name under which it is kept; empty if it is not.
    pub kept_as: String,
    pub queue: Option<RealQueue>,
    /// What the capture lacked.
    pub notes: Vec<String>,
    /// The captured cluster if it names its users, until the text is edited. It is never stored.
    pub with_people: Option<Rc<Cluster>>,
}

#[derive(Clone)]
pub struct RealQueue {
    pub snapshot: Arc<str>,
    /// A sentence.
    pub about: String,
}

impl Work {
    pub fn resume() -> Self {
        LAST.take().unwrap_or_else(|| Self { text: storage::get(UNFINISHED).map(Into::into), ..Self::default() })
    }

    /// The error says why the text would not outlast the page.
    pub fn remember(&self) -> Result<(), &'static str> {
        LAST.set(Some(self.clone()));
        self.text.as_ref().map_or(Ok(()), |text| storage::set(UNFINISHED, text))
    }

    /// Starts on another profile.
    pub fn replaced_by(&self, text: &str) -> Self {
        let earlier = self.text.clone().filter(|earlier| **earlier != *text);
        Self { text: Some(text.into()), earlier, ..Self::default() }
    }

    /// Takes in a capture, a profile, or a snapshot for the profile in hand. `taken` is when the text was saved.
    pub fn taking(&self, text: &str, taken: i64) -> Result<Self, String> {
        if snapshot::is_snapshot(text) {
            let queue = Some(RealQueue { snapshot: text.into(), about: "It has the snapshot's queue.".into() });
            let missing = "This is a queue snapshot. Bring in its cluster's capture or profile first.";
            return self.text.is_some().then(|| Self { queue, ..self.clone() }).ok_or(missing.into());
        }
        if profile::is_profile(text) {
            return Ok(self.replaced_by(text));
        }
        let capture = capture::read(text)?;
        let profile = profile::write(&profile::without_people(&capture.cluster, None));
        let running = capture.queue.jobs.iter().filter(|job| job.run.is_some()).count() as u64;
        let waiting = words::thousands(capture.queue.jobs.len() as u64 - running);
        let about = format!("Its queue has {} and {waiting} waiting.", words::count(running, "running job"));
        Ok(Self {
            queue: Some(RealQueue {
                snapshot: snapshot::write_dated(&capture.cluster, &capture.queue, taken).into(),
                about,
            }),
            notes: capture.notes,
            with_people: profile::has_people(&capture.cluster).then(|| capture.cluster.into()),
            ..self.replaced_by(&profile)
        })
    }

    /// Gives the profile this user's accounts and limits, or everyone's if the name is empty.
    pub fn for_user(&self, name: &str) -> Result<Self, String> {
        let Some(cluster) = &self.with_people else { return Ok(self.clone()) };
        let users = || cluster.associations.iter().filter_map(|association| association.user.as_deref());
        if !name.is_empty() && users().all(|user| user != name) {
            let near = words::closest(name, users()).map(|near| format!(" Did you mean `{near}`?"));
            return Err(format!("The output names no user `{name}`.{}", near.unwrap_or_default()));
        }
        let text = profile::write(&profile::without_people(cluster, Some(name).filter(|name| !name.is_empty())));
        Ok(Self { text: Some(text.into()), ..self.clone() })
    }

    /// Keeps the profile in this browser, under a name that no other profile has there.
    pub fn keep(&mut self, cluster_name: &str) -> Result<(), String> {
        let Some(text) = &self.text else { return Ok(()) };
        let kept = shelf::list(Shelf::Profiles);
        let is_free = |name: &String| {
            kept.iter().all(|(other, theirs)| other != name || *other == self.kept_as || theirs == text)
        };
        let numbered = (2..).map(|number| format!("{cluster_name} {number}"));
        let name = std::iter::once(cluster_name.into()).chain(numbered).find(is_free).unwrap_or_default();
        shelf::keep(Shelf::Profiles, &name, text)?;
        if self.kept_as != name && !self.kept_as.is_empty() {
            shelf::forget(Shelf::Profiles, &self.kept_as);
        }
        self.kept_as = name;
        Ok(())
    }
}

/// Shows the builder on this profile. A script that the user has worked on comes along.
pub fn build_on(text: &Arc<str>, queue: Option<Arc<str>>) {
    let queue = queue.map_or(QueueChoice::Practice(Load::Typical), QueueChoice::Snapshot);
    let mut draft = Draft { cluster: Source::Own(text.clone()), queue, lesson: None, ..app().copy() };
    if draft.script == example(&app().venue.peek(), &draft.user) {
        draft.script.clear();
    }
    app().open(draft);
    app().view.set(View::Build);
}
