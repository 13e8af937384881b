//! A draft: the script, and the little that its text cannot hold.

use crate::cluster::{Load, User};
use std::sync::Arc;

/// Everything that decides what the page shows. The long texts are shared, so a clone costs little.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub script: String,
    pub cluster: Source,
    pub user: User,
    pub queue: QueueChoice,
    /// Seeds the practice queues.
    pub seed: u32,
    /// The guide's derived fields that the user has set by hand.
    pub pins: Vec<String>,
    pub lesson: Option<Source>,
    /// The script may hold text from a link that the user has not been shown.
    pub unread: bool,
}

impl Draft {
    /// An empty script on a typical day.
    pub fn new(cluster: Source) -> Self {
        Self {
            script: String::new(),
            cluster,
            user: User::default(),
            queue: QueueChoice::Practice(Load::Typical),
            seed: 1,
            pins: Vec::new(),
            lesson: None,
            unread: false,
        }
    }

    /// Whether this draft may be saved over `before`. Starting a lesson leaves the work before it as it was, and so
    /// does leaving a profile that the site cannot give back.
    pub fn continues(&self, before: &Self) -> bool {
        self.lesson == before.lesson && (before.cluster.text().is_none() || self.cluster == before.cluster)
    }

    /// Whether someone who has read `text` has seen all that a link could put into this script.
    pub fn is_all_in(&self, text: &str) -> bool {
        let mut shown = text.lines();
        // An export may add comments, to a line or between lines.
        let has_script = self.script.lines().all(|line| shown.any(|shown| shown.starts_with(line)));
        has_script && !self.draws_on_a_link() && self.user.name == User::default().name
    }

    /// Whether text from a link can still find its way into the script, as a profile's preamble does.
    pub fn draws_on_a_link(&self) -> bool {
        matches!(self.cluster, Source::Linked(_)) || matches!(self.lesson, Some(Source::Linked(_)))
    }
}

/// Where a profile or a lesson comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// One of the site's, by id.
    Site(String),
    /// The text of one that the user wrote or opened.
    Own(Arc<str>),
    /// The text of one that came by link: somebody else's, and not the site's.
    Linked(Arc<str>),
}

impl Source {
    /// `None` for one of the site's, which has to be fetched.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Site(_) => None,
            Self::Own(text) | Self::Linked(text) => Some(text),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QueueChoice {
    Practice(Load),
    /// The snapshot that the site keeps beside the page.
    Live,
    /// The text of a snapshot, made from a capture or carried by a link.
    Snapshot(Arc<str>),
}
