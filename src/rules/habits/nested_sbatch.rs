//! When a script submits another, options after the script's name go to that script and not to sbatch. And sbatch
//! prints a sentence, not a job id, unless it is given `--parsable`.

use crate::rules::prelude::*;

/// Ways to cut the id out of sbatch's sentence.
const CUTS: &str = "## awk cut sed grep =~ // read [3] [-1] :20";

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let uses_sentence = job.mentions("after") && !job.mentions(CUTS);
    for call in job.calls.iter().filter(|call| call.name == "sbatch") {
        let script = call.words.iter().position(|word| word.text.ends_with(".sh")).unwrap_or(call.words.len());
        let is_sbatchs = |text: &str| {
            listed("--dependency --array --partition --gres --mem --job-name", text.split('=').next().unwrap_or(""))
        };
        if let Some(word) = call.words[script..].iter().find(|word| is_sbatchs(&word.text)) {
            out.add(Warning, &word.span, "After the script's name, this goes to the script and sbatch never sees it")?;
        } else if call.command.substituted && !call.command.piped && !call.has("--parsable") && uses_sentence {
            out.add(Warning, call.span(), "This gives “Submitted batch job 123”, not the job's id")?
                .fix("Add `--parsable`", insert(call.words[0].span.end, " --parsable"));
        }
    }
    None
}
