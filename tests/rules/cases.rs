//! Runs the cases in `cases/`. Under a heading `[code]`, each line is `EXPECTED: SCRIPT`, then ` => TEXT` if the first
//! fix must put TEXT into the script. EXPECTED is a severity or `quiet`, with ` on CLUSTER` unless it is `test`.
//!
//! In a script, `⏎` is a line end and a leading `@` stands for `#SBATCH `. It gets a first line unless it starts with
//! `^`, and a command unless it has one.

use crate::{findings, scene, summary};
use jobsmith::report::SCHEDULER_CODES;
use jobsmith::rules::codes;
use jobsmith::script::apply;

const FILES: [&str; 5] = [
    include_str!("cases/header.txt"),
    include_str!("cases/site.txt"),
    include_str!("cases/values.txt"),
    include_str!("cases/habits.txt"),
    include_str!("cases/request.txt"),
];

pub struct Case {
    pub code: &'static str,
    pub expected: &'static str,
    pub cluster: &'static str,
    pub script: String,
    pub fixed: Option<String>,
}

pub fn all() -> Vec<Case> {
    let (mut cases, mut code) = (Vec::new(), "");
    for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix('[') {
            code = heading.trim_end_matches(']');
            continue;
        }
        let (head, rest) = line.split_once(": ").unwrap_or_else(|| panic!("not a case: {line}"));
        let (expected, cluster) = head.split_once(" on ").unwrap_or((head, "test"));
        let (script, fixed) = rest.split_once(" => ").map_or((rest, None), |(script, fixed)| (script, Some(fixed)));
        let command = if script.split('⏎').all(|line| line.starts_with(['@', '#'])) { "./solve\n" } else { "" };
        let script =
            script.strip_prefix('^').map_or_else(|| format!("#!/bin/bash\n{}\n{command}", expand(script)), expand);
        cases.push(Case { code, expected, cluster, script, fixed: fixed.map(expand) });
    }
    cases
}

fn expand(short: &str) -> String {
    let line = |line: &str| line.strip_prefix('@').map_or(line.into(), |rest| format!("#SBATCH {rest}"));
    let lines: Vec<String> = short.split('⏎').map(line).collect();
    lines.join("\n").replace('␍', "\r").replace('␀', "\0").replace("<BOM>", "\u{feff}").replace('⍽', "\u{a0}")
}

#[test]
fn every_case_gets_its_finding_and_fix() {
    let mut failures = String::new();
    for Case { code, expected, cluster, script, fixed } in all() {
        let found = findings(&script, &scene(cluster));
        let finding = found.iter().find(|finding| finding.code == code);
        let result = finding.and_then(|finding| finding.fixes.first()).map(|fix| apply(&script, &fix.edits));
        let as_fixed = fixed.as_ref().is_none_or(|text| result.as_ref().is_some_and(|result| result.contains(text)));
        if finding.map_or("quiet", |finding| finding.severity.name()) != expected || !as_fixed {
            failures += &format!(
                "\n{code}, {expected}: {script:?}\n{}  wanted {fixed:?}\n  fixed {result:?}\n",
                summary(&found)
            );
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_rule_has_a_case_that_fires_and_a_near_miss() {
    let cases = all();
    for code in codes().chain(SCHEDULER_CODES) {
        let has = |quiet| cases.iter().any(|case| case.code == code && (case.expected == "quiet") == quiet);
        assert!(has(true) && has(false), "{code} lacks a case");
    }
    assert!(cases.iter().all(|case| codes().chain(SCHEDULER_CODES).any(|code| code == case.code)));
}
