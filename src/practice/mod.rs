//! Seeded practice queues, filled by the scheduler itself. They use whole numbers only, so every platform builds the
//! same queue from the same seed.
//!
//! Running jobs are drawn node by node. Left to choose, the scheduler would pack them tightly and leave whole nodes
//! idle, whereas on a cluster that has run for a while the free CPUs and GPUs are scattered.

mod lanes;
mod shape;

use crate::cluster::{Cluster, Job, Load, NodeId, NodeStatus, Origin, Queue};
use crate::scheduler::{Scene, Simulation, priority};
use crate::units::{Random, Seconds};
use lanes::Lanes;
use shape::Shape;
use std::rc::Rc;

/// Above this many nodes, jobs get wider instead of more numerous, which bounds the work.
const NODES_AT_FULL_DETAIL: usize = 1000;
const MOST_WAITING: usize = 60;
/// Jobs start and end on this grid, so a forecast has fewer moments to visit.
const GRID: Seconds = 600;

pub fn queue(cluster: &Rc<Cluster>, load: Load, seed: u32) -> Queue {
    let Some(level) = (load as usize).checked_sub(1) else { return Queue::default() };
    let mix = &cluster.site.practice;
    let percent = |list: &[u32]| list.get(level).copied().unwrap_or(0);
    let empty = Scene::new(cluster.clone(), Queue { origin: Origin::Practice { load, seed }, ..Queue::default() });
    let mut builder = Builder {
        cluster,
        random: Random::new(u64::from(seed) << 2 | level as u64),
        lanes: Lanes::new(cluster, percent(&mix.fill)),
        simulation: Simulation::new(&empty),
        fill: percent(&mix.fill),
        scale: cluster.nodes().len().div_ceil(NODES_AT_FULL_DETAIL),
        running: 0,
    };
    builder.fill_nodes();
    builder.add_waiting(&empty, (builder.running * percent(&mix.waiting) as usize).div_ceil(100).min(MOST_WAITING));
    builder.finish()
}

struct Builder<'a> {
    cluster: &'a Cluster,
    random: Random,
    lanes: Lanes<'a>,
    simulation: Simulation,
    fill: u32,
    /// The nodes that count as one.
    scale: usize,
    running: usize,
}

impl Builder<'_> {
    fn fill_nodes(&mut self) {
        let mut blocks = Vec::new();
        let mut first = 0;
        while first < self.cluster.nodes().len() {
            let whole = self.takes_whole_nodes(first);
            let nodes = self.block(first, whole);
            first += nodes.len();
            // Shuffled, so that a partition's limit is not always spent on its first nodes.
            let (last, other) = (blocks.len(), self.random.below(blocks.len() as u64 + 1) as usize);
            blocks.push((nodes, whole));
            blocks.swap(last, other);
        }
        // On a slack cluster some of the room is in idle nodes. On a fuller one it is all in holes.
        let idle = 80u32.saturating_sub(self.fill);
        for (nodes, whole) in blocks {
            if !self.random.chance(idle) {
                self.fill_block(&nodes, whole, self.fill * 100 / (100 - idle));
            }
        }
    }

    /// Wide jobs are commoner on a large cluster, and are not drawn for GPUs, which come in sizes of their own.
    fn takes_whole_nodes(&mut self, node: NodeId) -> bool {
        let chance = (15 + self.cluster.nodes().len() / 8).min(65) as u32;
        self.cluster.kind_of(node).gpus.is_empty() && self.random.chance(chance)
    }

    /// Neighbours of one kind and in the same partitions, for the same jobs to span.
    fn block(&mut self, first: NodeId, whole: bool) -> Vec<NodeId> {
        let width = if whole { *self.random.pick(&self.cluster.site.practice.nodes) } else { 1 };
        let nodes = self.cluster.nodes();
        let alike = |&node: &NodeId| nodes[node].kind == nodes[first].kind && self.lanes.alike(node, first);
        (first..nodes.len()).take((width as usize).saturating_mul(self.scale)).take_while(alike).collect()
    }

    /// Cuts the nodes into shapes, and starts a job in each with a chance of `fill` percent.
    fn fill_block(&mut self, nodes: &[NodeId], whole: bool, fill: u32) {
        let mut first_user = None;
        for shape in Shape::cut(self.cluster, nodes[0], whole, &mut self.random) {
            if !self.random.chance(fill) {
                continue;
            }
            for lane in self.lanes.draw(nodes[0], &mut self.random) {
                let Some(mut job) = self.lanes.job(lane, &shape, nodes.len(), &mut self.random) else { continue };
                if self.lanes.keeps_users_apart(lane) {
                    job.user.clone_from(first_user.get_or_insert(job.user.clone()));
                }
                let limit = job.request.time.unwrap_or_default().seconds();
                let age = self.random.below((limit / GRID) as u64) as Seconds * GRID;
                if self.lanes.take_share(lane, &job) && self.simulation.start_on(job, age, nodes) {
                    self.running += 1;
                    break;
                }
            }
        }
    }

    /// Submits further jobs, of the larger kinds. Some take the largest holes, and the rest wait.
    fn add_waiting(&mut self, empty: &Scene, count: usize) {
        let mut submitted = -60 * Seconds::from(self.random.between(1, 5)) * count as Seconds;
        let interval = -submitted / count.max(1) as Seconds;
        for number in 0..count {
            let Some(mut job) = self.draw_waiting(number) else { continue };
            if Simulation::new(empty).start_now(job.clone(), 0) {
                (job.submitted, job.eligible) = (submitted, submitted);
                job.priority = priority(empty, &job);
                self.simulation.enqueue(job);
            }
            submitted += interval;
        }
    }

    fn draw_waiting(&mut self, number: usize) -> Option<Job> {
        let mix = &self.cluster.site.practice;
        let with_gpus = |node: &NodeId| !self.cluster.kind_of(*node).gpus.is_empty();
        // GPUs are in greater demand than their nodes' number suggests.
        let [first, second] = [(); 2].map(|()| self.random.below(self.cluster.nodes().len() as u64) as usize);
        let node = Some(first).filter(with_gpus).unwrap_or(second);
        let whole = !with_gpus(&node);
        let width = if whole { *self.random.pick(&mix.nodes).max(self.random.pick(&mix.nodes)) } else { 1 };
        let shapes = Shape::cut(self.cluster, node, whole, &mut self.random);
        let shape = shapes.iter().max_by_key(|shape| shape.gpus)?;
        let job = self.lanes.draw(node, &mut self.random).into_iter().find_map(|lane| {
            let job = self.lanes.job(lane, shape, (width as usize).saturating_mul(self.scale), &mut self.random)?;
            self.lanes.take_share(lane, &job).then_some(job)
        })?;
        // Someone with no other job, who is therefore within any limit on submitted jobs.
        Some(Job { user: self.lanes.newcomer(number), ..job })
    }

    fn finish(mut self) -> Queue {
        self.simulation.schedule();
        let mut queue = self.simulation.into_queue();
        if let Some(saving) = self.cluster.config.power_saving {
            // Most idle nodes have been so for long enough to be off. A node with a job is awake whatever this says.
            let mut status = || NodeStatus {
                idle_since: -(self.random.below(saving.idle as u64 * 4) as Seconds),
                ..NodeStatus::default()
            };
            queue.nodes = self.cluster.nodes().iter().map(|_| status()).collect();
        }
        queue
    }
}
