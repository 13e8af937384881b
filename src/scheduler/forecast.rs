//! When new jobs really start, found by replaying the queue in small steps.

use super::{Outcome, Scene, Simulation, outcome};
use crate::cluster::{Job, JobId, Run};
use crate::units::Seconds;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forecast {
    /// When the first job or array task starts; `None` if the replay does not get there.
    pub start: Option<Seconds>,
    /// Where it then runs.
    pub run: Option<Run>,
    /// When the last one starts, and when all have reached their limit.
    pub last_start: Option<Seconds>,
    pub last_end: Option<Seconds>,
    /// Waiting cannot help.
    pub never: bool,
}

#[derive(Clone, Debug)]
pub struct Forecaster {
    simulation: Simulation,
    slots: Range<usize>,
    ids: Vec<JobId>,
    never: bool,
    begun: bool,
    done: bool,
    waiting_at_first: usize,
}

impl Forecaster {
    /// The jobs are submitted together, in this order.
    pub fn new(scene: &Scene, jobs: &[Job]) -> Self {
        let never = jobs.iter().any(|job| matches!(outcome(scene, job), Outcome::Waits(wait) if wait.never));
        let mut simulation = Simulation::new(scene);
        let first = simulation.state.slots.len();
        let ids = jobs.iter().map(|job| simulation.enqueue(job.clone())).collect();
        let waiting_at_first = simulation.state.waiting.len();
        Self { simulation, slots: first..first + jobs.len(), ids, never, begun: false, done: never, waiting_at_first }
    }

    /// Does a small piece of the work. True once the forecast is complete.
    pub fn step(&mut self) -> bool {
        if !self.done {
            let goes_on = if self.begun {
                self.simulation.step()
            } else {
                self.simulation.schedule();
                true
            };
            let state = &self.simulation.state;
            let stuck = |slot: &super::state::Slot| slot.waiting == 0 || slot.entry.job().held.is_some();
            (self.begun, self.done) = (true, !goes_on || state.slots[self.slots.clone()].iter().all(stuck));
        }
        self.done
    }

    pub fn finish(&mut self) -> Forecast {
        while !self.step() {}
        self.forecast()
    }

    /// A percentage, by how much of the queue has started.
    pub fn progress(&self) -> u32 {
        let left = if self.done { 0 } else { self.simulation.state.waiting.len() };
        100 - (100 * left / self.waiting_at_first.max(1)).min(100) as u32
    }

    /// The ids that the jobs have in the simulation.
    pub fn ids(&self) -> &[JobId] {
        &self.ids
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn forecast(&self) -> Forecast {
        let state = &self.simulation.state;
        let all = state.ended.iter().map(|(active, ..)| active).chain(&state.running);
        let ours: Vec<_> = all.filter(|active| self.slots.contains(&active.slot)).collect();
        let first = ours.iter().min_by_key(|active| (active.run.start, active.slot));
        let complete = state.slots[self.slots.clone()].iter().all(|slot| slot.waiting == 0);
        Forecast {
            start: first.map(|active| active.run.start),
            run: first.map(|active| active.run.clone()),
            last_start: ours.iter().map(|active| active.run.start).max().filter(|_| complete),
            last_end: ours.iter().map(|active| active.end).max().filter(|_| complete),
            never: self.never,
        }
    }
}
