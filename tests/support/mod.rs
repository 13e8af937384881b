//! Helpers that every native test binary shares.

#![allow(dead_code, reason = "each test binary uses its own few")]

use jobsmith::cluster::profile::{self, document, shipped};
use jobsmith::cluster::{Cluster, User};
use std::rc::Rc;

pub const CLUSTERS: [&str; 6] = ["workshop", "torch", "g2", "pat", "grace", "lichtenberg"];

/// A shipped cluster.
pub fn cluster(id: &str) -> Rc<Cluster> {
    read_profile(id, shipped::text(id).unwrap_or_else(|| panic!("no profile is named {id}")))
}

/// The cluster of a profile's text.
pub fn read_profile(id: &str, text: &str) -> Rc<Cluster> {
    Rc::new(profile::read(id, text).unwrap_or_else(|errors| panic!("{}", document::describe(&errors))))
}

/// A script with these options on one directive, and a command that launches every task.
pub fn script(options: &str) -> String {
    format!("#!/bin/bash\n#SBATCH {options}\nsrun ./program\n")
}

pub fn member_of(groups: &[&str]) -> User {
    User { groups: groups.iter().map(|&group| group.into()).collect(), ..User::default() }
}
