//! `jobsmith check`.

mod json;
mod screen;
mod text;

use super::input::{self, Loaded, Target};
use crate::report::{self, Ending, EndingKind, Report, Usage, analyze};
use crate::suggest::{self, Offer, Outlook, Prospect};
use crate::units::{Mib, Minutes};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The batch script, or - for standard input
    script: PathBuf,
    #[command(flatten)]
    target: Target,
    /// How long the program really runs, such as 90min or 5h, to see how the job ends
    #[arg(long, value_name = "TIME", value_parser = Minutes::from_typed)]
    run_time: Option<Minutes>,
    /// The most memory that the whole job really uses, such as 5G
    #[arg(long, value_name = "SIZE", value_parser = Mib::from_typed)]
    peak_memory: Option<Mib>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// With --json, also look for ways to start sooner, as the plain report does
    #[arg(long, requires = "json")]
    sooner: bool,
}

/// All that is known about one script.
struct Checked<'a> {
    path: &'a Path,
    loaded: Loaded,
    report: Report,
    prospect: Prospect,
    ending: Option<Ending>,
    /// What would let a job that is killed complete.
    remedy: Option<Offer>,
}

/// Clears `passed` if the script has errors, or its job would never start or be killed.
pub fn run(args: &Args, passed: &mut bool) -> Result<String, String> {
    let text = input::read_script(&args.script)?;
    let loaded = args.target.load()?;
    let Loaded { scene, scenes, user, .. } = &loaded;
    let report = analyze(&text, scene, user);
    let outlook = Outlook::new(&report, scene, user, scenes);
    let prospect = if args.json && !args.sooner { outlook.finish_forecast() } else { outlook.finish() };
    let ending = report::ending(&report, scene, Usage { run_time: args.run_time, peak_memory: args.peak_memory });
    let remedy = ending.as_ref().and_then(|ending| suggest::mend_ending(&report, scene, user, ending));
    *passed = !report.has_errors() && ending.as_ref().is_none_or(|ending| ending.kind == EndingKind::Completed);
    let checked = Checked { path: &args.script, loaded, report, prospect, ending, remedy };
    Ok(if args.json { format!("{:#}\n", json::report(&checked)) } else { text::report(&checked) })
}
