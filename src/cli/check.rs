//! `jobsmith check`.

use super::input;
use crate::script::{MAX_SCRIPT_BYTES, Script};
use crate::units::Version;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The batch script, or - for standard input
    script: PathBuf,
}

/// Clears `passed` if the script has errors or would never start.
pub fn run(args: &Args, passed: &mut bool) -> Result<String, String> {
    let script = Script::parse(&input::read_text(&args.script, MAX_SCRIPT_BYTES, "script")?, Version::default());
    *passed = script.faults.is_empty();
    Ok(script.faults.iter().map(|fault| fault.message.clone() + "\n").collect())
}
