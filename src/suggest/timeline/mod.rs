//! The queue played forward, as data for a map of the cluster and a chart of nodes against time.

mod chart;
mod map;
mod story;

pub use chart::{Bar, Role, Row, SCALE};
pub use map::{Cell, Map};
pub use story::Moment;

use crate::cluster::{Cluster, Job, JobId, NodeId, Share};
use crate::report::names::{self, FAR_FUTURE};
use crate::scheduler::{Forecaster, Scene, Simulation, Stint};
use crate::units::{Minutes, Seconds, sort_by_key};

/// How many nodes the chart shows at once.
pub const PAGE: usize = 12;
const MAX_GROUPS: usize = 24;
const HOUR: Seconds = 3600;
/// The minutes between two marks on the time axis.
const TICKS: [Seconds; 11] = [60, 120, 240, 360, 720, 1440, 2880, 7 * 1440, 14 * 1440, 60 * 1440, 365 * 1440];

/// Makes a [`Timeline`] in small steps.
pub struct Playback {
    scene: Scene,
    forecaster: Forecaster,
    counts_gpus: bool,
    /// Once the job's start is known, the replay goes on to the chart's right edge.
    rest: Option<(Simulation, Seconds)>,
}

impl Playback {
    /// Without a job, the queue plays on its own.
    pub fn new(scene: &Scene, job: Option<&Job>) -> Self {
        let (forecaster, counts_gpus) = match job {
            Some(job) => (Forecaster::new(scene, std::slice::from_ref(job)), !job.request.gpus.is_empty()),
            None => (Forecaster::new(scene, &[]), false),
        };
        Self { scene: scene.clone(), forecaster, counts_gpus, rest: None }
    }

    /// Does a small piece of the work, and gives the timeline once it is complete.
    pub fn step(&mut self) -> Option<Timeline> {
        let Some((simulation, horizon)) = &mut self.rest else {
            if self.forecaster.step() {
                self.rest = Some((self.forecaster.simulation().clone(), self.horizon()));
            }
            return None;
        };
        if simulation.now() < *horizon && simulation.step() {
            return None;
        }
        let ours = self.forecaster.ids().first().copied();
        Some(Timeline::new(&self.scene, simulation.stints(), ours, *horizon, self.counts_gpus))
    }

    /// A rough percentage.
    pub fn progress(&self) -> u32 {
        let rest = self.rest.as_ref().map_or(0, |(simulation, horizon)| simulation.now().min(*horizon) * 50 / horizon);
        self.forecaster.progress() / 2 + rest as u32
    }

    /// Far enough to show the job's start and its end or, if it is long, a good part of it.
    fn horizon(&self) -> Seconds {
        let forecast = self.forecaster.forecast();
        let wanted = match forecast.last_start.or(forecast.start) {
            Some(start) => forecast.last_end.unwrap_or(FAR_FUTURE).min(start + (start / 2).max(22 * HOUR)) + HOUR / 4,
            None => 24 * HOUR,
        };
        let tick = tick(wanted.max(4 * HOUR));
        (wanted.max(4 * HOUR) + tick - 1) / tick * tick
    }
}

fn tick(horizon: Seconds) -> Seconds {
    60 * TICKS.into_iter().find(|minutes| minutes * 60 * 6 >= horizon).unwrap_or(TICKS[TICKS.len() - 1])
}

pub struct Timeline {
    scene: Scene,
    /// By start, and of those that run now the longest first, which keeps the gaps in a row together.
    stints: Vec<Stint>,
    /// By node, the indexes of its stints and of their shares on it.
    on_node: Vec<Vec<(usize, usize)>>,
    ours: Option<JobId>,
    /// GPU nodes are measured in GPUs, since that is what the job waits for.
    counts_gpus: bool,
    /// Where the time axis ends.
    pub horizon: Seconds,
    /// Every node, by kind.
    pub groups: Vec<Group>,
}

pub struct Group {
    name: String,
    pub nodes: Vec<NodeId>,
}

impl Group {
    /// `68 L40S nodes`.
    pub fn title(&self) -> String {
        names::nodes_called(self.nodes.len(), &self.name)
    }
}

/// A page of the chart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub group: usize,
    pub page: usize,
}

impl Timeline {
    fn new(scene: &Scene, mut stints: Vec<Stint>, ours: Option<JobId>, horizon: Seconds, counts_gpus: bool) -> Self {
        let cluster = scene.cluster();
        stints.retain(|stint| stint.run.start < horizon && stint.end >= 0);
        sort_by_key(&mut stints, |stint| (stint.run.start.max(0), -stint.end));
        let mut on_node = vec![Vec::new(); cluster.nodes().len()];
        for (index, stint) in stints.iter().enumerate() {
            stint.run.shares.iter().enumerate().for_each(|(share, held)| on_node[held.node].push((index, share)));
        }
        let mut groups: Vec<Group> = Vec::new();
        let group_of = |kind| {
            let name = if groups.len() < MAX_GROUPS { names::kind(kind) } else { "other".into() };
            groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
                groups.push(Group { name, nodes: Vec::new() });
                groups.len() - 1
            })
        };
        let group_of: Vec<usize> = cluster.kinds.iter().map(group_of).collect();
        cluster.nodes().iter().enumerate().for_each(|(id, node)| groups[group_of[node.kind]].nodes.push(id));
        groups.retain(|group| !group.nodes.is_empty());
        Self { scene: scene.clone(), stints, on_node, ours, counts_gpus, horizon, groups }
    }

    pub fn cluster(&self) -> &Cluster {
        self.scene.cluster()
    }

    fn is_ours(&self, stint: &Stint) -> bool {
        Some(stint.job) == self.ours
    }

    fn shares_on(&self, node: NodeId) -> impl Iterator<Item = (&Stint, &Share)> {
        self.on_node[node].iter().map(|&(stint, share)| (&self.stints[stint], &self.stints[stint].run.shares[share]))
    }

    /// The marks on the time axis, evenly spaced from now to the horizon.
    pub fn ticks(&self) -> Vec<String> {
        let tick = tick(self.horizon);
        let label = |moment: Seconds| match moment {
            0 => "now".into(),
            _ if tick < 24 * HOUR => format!("{} h", moment / HOUR),
            _ => Minutes((moment / 60) as u32).to_string(),
        };
        (0..=self.horizon / tick).map(|index| label(index * tick)).collect()
    }

    /// The page that shows a node.
    pub fn focus_on(&self, node: NodeId) -> Focus {
        let find = |(group, members): (usize, &Group)| {
            Some(Focus { group, page: members.nodes.binary_search(&node).ok()? / PAGE })
        };
        self.groups.iter().enumerate().find_map(find).unwrap_or_default()
    }

    /// The page on which the user's job lands, or else the first.
    pub fn home(&self) -> Focus {
        let first = self.stints.iter().find(|stint| self.is_ours(stint)).and_then(|stint| stint.run.shares.first());
        first.map_or(Focus::default(), |share| self.focus_on(share.node))
    }

    /// Empty past the last page.
    pub fn nodes(&self, focus: Focus) -> &[NodeId] {
        self.groups.get(focus.group).and_then(|group| group.nodes.chunks(PAGE).nth(focus.page)).unwrap_or_default()
    }
}
