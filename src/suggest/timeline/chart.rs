//! One node's row of the chart: time runs across, and a job is as tall as its part of the node.

use super::Timeline;
use crate::cluster::{NodeId, NodeState, Share};
use crate::scheduler::Stint;
use crate::units::Seconds;

/// The width and the height of a row.
pub const SCALE: u32 = 1000;
/// A row with more is drawn as the outline of its load.
const MAX_BARS: usize = 96;
const OUTLINE_STEPS: Seconds = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    pub bars: Vec<Bar>,
}

/// A rectangle in a row, in parts of [`SCALE`] from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub role: Role,
    pub left: u32,
    pub right: u32,
    pub top: u32,
    pub bottom: u32,
    /// It ends because it is preempted.
    pub preempted: bool,
    pub title: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ours,
    Running,
    Planned,
    Backfilled,
    /// Down, drained or reserved.
    Closed,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Ours, Self::Running, Self::Planned, Self::Backfilled, Self::Closed];

    /// One word, for a class name.
    pub fn name(self) -> &'static str {
        ["ours", "running", "planned", "backfilled", "closed"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Your job", "Running now", "Planned", "Backfills", "Out of service"][self as usize]
    }
}

impl Timeline {
    pub fn row(&self, node: NodeId) -> Row {
        let (cluster, queue) = (self.scene.cluster(), self.scene.queue());
        let mut bars = Vec::new();
        let closed = |from, to, title: &str| self.bar(Role::Closed, from..to, 0..1, 1, title.into());
        match queue.node(node).state {
            NodeState::Up => {}
            NodeState::Drained => bars.push(closed(0, self.horizon, "Drained: it takes no new job")),
            NodeState::Down => bars.push(closed(0, self.horizon, "Down")),
        }
        for reservation in queue.reservations.iter().filter(|it| it.nodes.binary_search(&node).is_ok()) {
            bars.push(closed(
                reservation.start,
                reservation.end,
                if reservation.maintenance { "Maintenance" } else { "Reserved" },
            ));
        }
        if self.on_node[node].len() > MAX_BARS {
            self.outline(node, &mut bars);
        } else {
            self.stack(node, &mut bars);
        }
        bars.retain(|bar| bar.left < bar.right || bar.preempted);
        Row { name: cluster.nodes()[node].name.clone(), bars }
    }

    /// The node's GPUs if they are what counts, else its cores: how many there are, and how many a share holds.
    pub(super) fn units(&self, node: NodeId, share: &Share) -> (u32, u32) {
        let kind = self.scene.cluster().kind_of(node);
        if self.in_gpus(node) {
            (kind.gpu_count(), share.gpu_count())
        } else {
            (kind.cores().max(1), share.core_count())
        }
    }

    pub(super) fn in_gpus(&self, node: NodeId) -> bool {
        self.counts_gpus && self.scene.cluster().kind_of(node).gpu_count() > 0
    }

    /// Gives each job the first lanes that are free when it starts. Jobs with no GPU share one more lane.
    fn stack(&self, node: NodeId, bars: &mut Vec<Bar>) {
        let lanes = self.units(node, &Share::default()).0;
        let spare = u32::from(self.shares_on(node).any(|(_, share)| self.units(node, share).1 == 0));
        let mut free_from = vec![Seconds::MIN; lanes as usize];
        for (stint, share) in self.shares_on(node) {
            let (mut wanted, mut pieces) = (self.units(node, share).1, Vec::new());
            pieces.extend((wanted == 0).then_some(lanes..lanes + 1));

            for (lane, free_from) in (0..).zip(&mut free_from) {
                if wanted > 0 && *free_from <= stint.run.start {
                    (*free_from, wanted) = (stint.end, wanted - 1);
                    match pieces.last_mut() {
                        Some(piece) if piece.end == lane => piece.end += 1,
                        _ => pieces.push(lane..lane + 1),
                    }
                }
            }
            for piece in pieces {
                let bar = self.bar(
                    self.role(stint),
                    stint.run.start..stint.end,
                    piece,
                    lanes + spare,
                    self.describe(stint, share),
                );
                bars.push(Bar { preempted: stint.preempted_by.is_some() && stint.end < self.horizon, ..bar });
            }
        }
    }

    fn outline(&self, node: NodeId, bars: &mut Vec<Bar>) {
        for step in 0..OUTLINE_STEPS {
            let time = self.horizon * step / OUTLINE_STEPS..self.horizon * (step + 1) / OUTLINE_STEPS;
            let load = self.load(node, time.start);
            let others = if step == 0 { Role::Running } else { Role::Planned };
            for (role, lanes) in [(Role::Ours, 0..load.ours), (others, load.ours..load.used)] {
                let title = self.node_in_words(node, time.start);
                bars.extend((!lanes.is_empty()).then(|| self.bar(role, time.clone(), lanes, load.all, title)));
            }
        }
    }

    fn role(&self, stint: &Stint) -> Role {
        match stint {
            _ if self.is_ours(stint) => Role::Ours,
            Stint { backfilled: true, .. } => Role::Backfilled,
            _ if stint.run.start <= 0 => Role::Running,
            _ => Role::Planned,
        }
    }

    fn bar(
        &self,
        role: Role,
        time: std::ops::Range<Seconds>,
        lanes: std::ops::Range<u32>,
        of: u32,
        title: String,
    ) -> Bar {
        let across = |moment: Seconds| (moment.clamp(0, self.horizon) * Seconds::from(SCALE) / self.horizon) as u32;
        let (left, down) = (across(time.start), |lane: u32| lane.min(of) * SCALE / of);
        let right =
            if time.start < time.end && time.end > 0 { across(time.end).max(left + 1).min(SCALE) } else { left };
        Bar { role, left, right, top: down(lanes.start), bottom: down(lanes.end), preempted: false, title }
    }
}
