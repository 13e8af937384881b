//! What Slurm does with a job: admission, placement, priority, backfill, preemption and the forecast.
//! It returns typed facts; sentences for people are made further down.

mod outcome;

pub use outcome::*;
