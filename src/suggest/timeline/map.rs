//! How full the nodes of one kind are at one moment.

use super::Timeline;
use crate::cluster::{NodeId, NodeState, Share};
use crate::units::Seconds;
use crate::units::words::{count, thousands};

/// A larger group is drawn with several nodes to a cell.
const MAX_CELLS: usize = 1200;

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub cells: Vec<Cell>,
    /// How many nodes a cell stands for.
    pub nodes_per_cell: usize,
    /// `250 of 272 GPUs in use, 3 nodes idle`.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// In percent, rounded up.
    pub used: u32,
    pub ours: bool,
    /// Down, drained or under maintenance.
    pub closed: bool,
}

/// A node's cores or GPUs at one moment.
#[derive(Default)]
pub(super) struct Load {
    pub all: u32,
    pub used: u32,
    pub ours: u32,
    pub jobs: u32,
    pub has_ours: bool,
}

impl Timeline {
    pub(super) fn load(&self, node: NodeId, moment: Seconds) -> Load {
        let mut load = Load { all: self.units(node, &Share::default()).0, ..Load::default() };
        for (stint, share) in self.shares_on(node).filter(|(stint, _)| (stint.run.start..stint.end).contains(&moment)) {
            let (held, ours) = (self.units(node, share).1, self.is_ours(stint));
            (load.used, load.jobs) = ((load.used + held).min(load.all), load.jobs + 1);
            (load.ours, load.has_ours) = (load.ours + if ours { held } else { 0 }, load.has_ours || ours);
        }
        load
    }

    pub(super) fn is_closed(&self, node: NodeId, moment: Seconds) -> bool {
        let queue = self.scene.queue();
        let mut works = queue.reservations.iter().filter(|it| it.maintenance && (it.start..it.end).contains(&moment));
        queue.node(node).state != NodeState::Up || works.any(|it| it.nodes.binary_search(&node).is_ok())
    }

    /// What a node is measured in.
    pub fn unit(&self, node: NodeId) -> &'static str {
        if self.in_gpus(node) { "GPU" } else { "core" }
    }

    pub fn map(&self, group: usize, moment: Seconds) -> Map {
        let nodes = &self.groups[group].nodes;
        let nodes_per_cell = nodes.len().div_ceil(MAX_CELLS);
        let (mut cells, mut totals, mut idle, mut closed) = (Vec::new(), [0u64; 2], 0u32, 0u32);
        for members in nodes.chunks(nodes_per_cell) {
            let (mut cell, mut used, mut all) = (Cell { closed: true, ..Cell::default() }, 0, 0);
            for &node in members {
                let (load, is_closed) = (self.load(node, moment), self.is_closed(node, moment));
                (used, all) = (used + u64::from(load.used), all + u64::from(load.all));
                (cell.ours, cell.closed) = (cell.ours || load.has_ours, cell.closed && is_closed);
                (idle, closed) = (idle + u32::from(load.jobs == 0 && !is_closed), closed + u32::from(is_closed));
            }
            totals = [totals[0] + used, totals[1] + all];
            cells.push(Cell { used: (used * 100).div_ceil(all.max(1)) as u32, ..cell });
        }
        let mut summary = format!("{} of {} in use", thousands(totals[0]), count(totals[1], self.unit(nodes[0])));
        for (nodes, state) in [(idle, "idle"), (closed, "out of service")] {
            if nodes > 0 {
                summary += &format!(", {} {state}", count(nodes, "node"));
            }
        }
        Map { cells, nodes_per_cell, summary }
    }
}
