//! Jobsmith builds Slurm job scripts and shows what a cluster will do with them.
//!
//! The modules are listed in layers: each imports only from those before it. Everything but the two shells is pure
//! and touches no DOM, file, clock or global random source.

pub mod units;

pub mod script;

pub mod cluster;

pub mod scheduler;

pub mod practice;

pub mod capture;

pub mod guide;

pub mod rules;

pub mod report;

pub mod suggest;

pub mod lessons;

pub mod store;

#[cfg(target_arch = "wasm32")]
pub mod ui;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
