//! A goal: a sentence for the learner, and conditions on what their script does rather than on how it is spelt.

use super::attempt::Attempt;
use super::measure::MEASURES;
use crate::cluster::PreemptMode;
use crate::cluster::profile::document::{Table, suggest};
use crate::report::{EndingKind, Status};
use crate::scheduler::exposure;
use crate::script::Flag;

#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub text: String,
    /// For each condition, its row in the table of its kind and what it asks.
    amounts: Vec<(usize, (u64, u64))>,
    facts: Vec<(usize, bool)>,
    names: Vec<(usize, Vec<String>)>,
}

/// How a script fares against one goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub text: String,
    pub met: bool,
    /// What the script has instead; may be empty.
    pub now: String,
}

/// A key, and how to tell whether it holds, with a few words on what the script does instead.
type Fact = (&'static str, fn(&Attempt) -> (bool, String));
type Names = (&'static str, fn(&Attempt, &[String]) -> (bool, String));

const FACTS: &[Fact] = &[
    ("starts_now", |it| (it.report.verdict.status == Status::Starts, it.report.verdict.headline.clone())),
    ("completes", |it| {
        it.ending.as_ref().map(|end| (end.kind == EndingKind::Completed, end.headline.clone())).unwrap_or_default()
    }),
    ("preemptible", |it| (fate(it).is_some(), String::new())),
    ("requeued", |it| (fate(it) == Some(PreemptMode::Requeue), String::new())),
];

const NAMES: &[Names] = &[
    ("partition", |it, names| {
        let name = &it.cluster.partitions[it.run.partition].name;
        (names.contains(name), format!("`{name}`"))
    }),
    ("site_options", |it, keys| {
        let comment = it.report.submission.options.text(Flag::Comment).unwrap_or("");
        let is_on =
            |key: &String| it.cluster.site.options.iter().any(|it| it.key == *key && it.value_in(comment).is_some());
        (keys.iter().all(is_on), String::new())
    }),
    ("uses", |it, texts| {
        let missing = texts.iter().find(|text| !it.launch.code.contains(text.as_str()));
        (missing.is_none(), missing.map(|text| format!("no `{text}`")).unwrap_or_default())
    }),
    ("without", |it, codes| {
        let found = it.report.findings.iter().find(|finding| codes.iter().any(|code| code == finding.code));
        (
            found.is_none(),
            found
                .map(|found| format!("see line {}", it.report.script.line_at(found.span.start) + 1))
                .unwrap_or_default(),
        )
    }),
];

fn fate(attempt: &Attempt) -> Option<PreemptMode> {
    exposure(attempt.cluster, attempt.job, attempt.run.partition).map(|exposure| exposure.fate)
}

impl Goal {
    pub(super) fn read(table: &Table, knows_program: bool) -> Self {
        let mut goal = Self { text: table.need("text"), amounts: Vec::new(), facts: Vec::new(), names: Vec::new() };
        for (row, (key, unit, _)) in MEASURES.iter().enumerate() {
            let range = table
                .get::<String>(key)
                .and_then(|text| unit.range(&text).map_err(|cause| table.error(key, cause)).ok());
            goal.amounts.extend(range.map(|range| (row, range)));
        }
        for (row, (key, _)) in FACTS.iter().enumerate() {
            goal.facts.extend(table.get(key).map(|wanted| (row, wanted)));
        }
        for (row, (key, _)) in NAMES.iter().enumerate() {
            goal.names.extend(table.get(key).map(|names| (row, names)));
        }
        let codes: Vec<&str> = crate::rules::codes().collect();
        if let Some(code) =
            table.get::<Vec<String>>("without").iter().flatten().find(|code| !codes.contains(&code.as_str()))
        {
            table.error("without", format!("No finding has the code `{code}`. {}", suggest(code, &codes)));
        }
        if table.has("completes") && !knows_program {
            table.error("completes", "Add a [program] section with `run_time` or `peak_memory`".into());
        }
        if goal.amounts.len() + goal.facts.len() + goal.names.len() == 0 {
            table.error("text", "This goal checks nothing. Add a condition, such as `tasks = 4`".into());
        }
        goal
    }

    /// A job that would never run meets no goal.
    pub(super) fn mark(&self, attempt: Option<&Attempt>) -> Mark {
        let shortfall = attempt.map_or(Some(String::new()), |attempt| self.shortfall(attempt));
        Mark { text: self.text.clone(), met: shortfall.is_none(), now: shortfall.unwrap_or_default() }
    }

    /// Words on the first condition that fails.
    fn shortfall(&self, attempt: &Attempt) -> Option<String> {
        for &(row, (low, high)) in &self.amounts {
            let amount = MEASURES[row].2(attempt);
            if amount < low || amount > high {
                return Some(MEASURES[row].1.show(amount));
            }
        }
        let facts = self.facts.iter().map(|&(row, wanted)| (FACTS[row].1(attempt), wanted));
        let names = self.names.iter().map(|(row, names)| (NAMES[*row].1(attempt, names), true));
        facts.chain(names).find(|((holds, _), wanted)| holds != wanted).map(|((_, words), _)| words)
    }
}
