//! What Slurm does with a job: admission, placement, priority, backfill, preemption and the forecast.
//! It returns typed facts; sentences for people are made further down.

mod admission;
mod attempt;
mod backfill;
mod entry;
mod fits;
mod forecast;
mod limits;
mod next_pass;
mod outcome;
mod pass;
mod placement;
mod preemption;
mod priority;

mod scene;
mod simulation;
mod state;
mod terms;
mod trial;
mod watch;
mod world;

pub use admission::{partition_bar, submit};
pub use backfill::Booking;
pub use fits::{ideal_run, node_fits};
pub use forecast::{Forecast, Forecaster};
pub use limits::billing;
pub use next_pass::outcome;
pub use outcome::*;
pub use preemption::{Exposure, exposure};
pub use priority::priority;
pub use scene::Scene;
pub use simulation::Simulation;
pub use terms::{Terms, terms};
