//! `jobsmith snapshot`: the queue of a capture, without names, for a site to publish.

use super::import::read_capture;
use crate::capture::snapshot;
use std::path::PathBuf;
use std::time::SystemTime;

#[derive(clap::Args)]
pub struct Args {
    /// The output of scontrol and sacctmgr; - reads standard input
    capture: PathBuf,
}

pub fn run(args: &Args) -> Result<String, String> {
    let capture = read_capture(&args.capture)?;
    // A capture's own time stamps lack their time zone, so its age comes from the file.
    let saved = args.capture.metadata().and_then(|file| file.modified()).unwrap_or_else(|_| SystemTime::now());
    let taken = saved.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs().cast_signed());
    Ok(snapshot::write_dated(&capture.cluster, &capture.queue, taken))
}
