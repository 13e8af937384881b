//! `jobsmith import`: a cluster's profile, from its capture.

use super::input::read_text;
use crate::capture::{self, Capture};
use crate::cluster::profile;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = format!("To make a capture, run this on a login node:\n  {}", capture::COMMAND))]
pub struct Args {
    /// The output of scontrol and sacctmgr, or a slurm.conf; - reads standard input
    capture: PathBuf,
    /// Leave out users' names, for a profile that you will publish
    #[arg(long)]
    no_users: bool,
}

pub fn run(args: &Args) -> Result<String, String> {
    let Capture { cluster, .. } = read_capture(&args.capture)?;
    let text = profile::write(&if args.no_users { profile::without_people(&cluster, None) } else { cluster });
    for error in profile::read("profile", &text).err().unwrap_or_default() {
        eprintln!(
            "warning: the profile needs mending before use. Line {}, {}: {}",
            error.line, error.key, error.message
        );
    }
    Ok(text)
}

/// Reads a capture, and tells its notes on standard error.
pub(super) fn read_capture(path: &Path) -> Result<Capture, String> {
    let text = read_text(path, capture::MAX_CAPTURE_BYTES, "capture")?;
    let capture = capture::read(&text).map_err(|error| format!("{}: {error}", path.display()))?;
    for note in &capture.notes {
        eprintln!("note: {note}");
    }
    Ok(capture)
}
