//! `jobsmith check`.

mod json;

use super::input::{self, Target};
use crate::report::analyze;
use crate::scheduler::Forecaster;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The batch script, or - for standard input
    script: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// Clears `passed` if the script has errors or would never start.
pub fn run(args: &Args, passed: &mut bool) -> Result<String, String> {
    let text = input::read_script(&args.script)?;
    let loaded = args.target.load()?;
    let report = analyze(&text, &loaded.scene, &loaded.user);
    *passed = !report.has_errors();
    let job = report.submission.job.clone().filter(|_| report.outcome.is_some());
    let forecast = job.map(|job| Forecaster::new(&loaded.scene, &[job]).finish());
    let name =
        args.script.file_name().filter(|&name| name != "-").map_or("sbatch".into(), |name| name.to_string_lossy());
    Ok(format!("{:#}\n", json::report(&name, &report, &loaded, forecast.as_ref())))
}
