//! Stands in for `capture::snapshot` until that exists.

use crate::cluster::{Cluster, Queue};

pub fn read(_: &str, _: &Cluster) -> Result<Queue, String> {
    Err("Snapshots cannot be read yet".into())
}

pub fn taken(_: &str) -> Option<i64> {
    None
}
