//! The state of a cluster at one moment. Times are seconds from that moment, so the past is negative.

use super::{Job, NodeId};
use crate::units::Seconds;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queue {
    pub origin: Origin,
    pub jobs: Vec<Job>,
    /// By node id. Nodes past its end are up and awake.
    pub nodes: Vec<NodeStatus>,
    pub reservations: Vec<Reservation>,
}

impl Queue {
    pub fn node(&self, node: NodeId) -> NodeStatus {
        self.nodes.get(node).copied().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Empty,
    Practice {
        load: Load,
        seed: u32,
    },
    /// `clock` is the cluster's wall clock, in seconds since 1970 as if its time zone were UTC.
    Captured {
        clock: Option<i64>,
    },
}

/// How full a practice queue is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Load {
    #[default]
    Empty,
    Quiet,
    Typical,
    Busy,
}

impl Load {
    pub const ALL: [Self; 4] = [Self::Empty, Self::Quiet, Self::Typical, Self::Busy];

    pub fn name(self) -> &'static str {
        ["empty", "quiet", "typical", "busy"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|load| load.name() == name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeStatus {
    pub state: NodeState,
    /// When its last job ended, which decides whether power saving has switched it off.
    pub idle_since: Seconds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeState {
    #[default]
    Up,
    /// Its jobs run on, but it takes no new one.
    Drained,
    Down,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reservation {
    pub name: String,
    pub start: Seconds,
    pub end: Seconds,
    /// In node order.
    pub nodes: Vec<NodeId>,
    pub maintenance: bool,
    /// Who may use it. An empty list asks nothing.
    pub users: Vec<String>,
    pub accounts: Vec<String>,
}
