//! Writes `docs/rules.md` from each rule's opening comment and its first case. Run with `UPDATE=1` to save it.

use crate::{cases, findings, scene};
use std::fs;

const GROUPS: [&str; 5] = ["header", "site", "values", "habits", "request"];
const OPENING: &str = "# Findings

Jobsmith checks a script as you type, and so does `jobsmith check`. Each finding has a stable code and one of three
severities.

| Severity | Meaning |
|---|---|
| error | The job is refused, never starts or cannot work |
| warning | Slurm accepts the job, but it probably will not do what was meant |
| note | Worth knowing; the job may well be right |

A fix is offered only if it adds no error on the chosen cluster. Jobsmith reads the script alone: it cannot see inside
your programs, files that the script sources, or options on the sbatch command line. The commands of a script in
another language than bash, sh, ksh or zsh are not checked. A rule reports ten findings at most.

This page is generated from `src/rules/` by `UPDATE=1 cargo test --test rules reference`.
";
const SCHEDULER: [(&str, &str); 3] = [
    ("slurm-refuses", "The controller refuses the job: it passes a limit, or names something that you cannot use."),
    ("cannot-fit", "No set of nodes could hold the job, even on an empty cluster."),
    ("never-starts", "Slurm accepts the job, but a limit keeps it waiting for ever."),
];

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn opening_comment(source: &str) -> String {
    source.lines().map_while(|line| line.strip_prefix("//! ")).collect::<Vec<_>>().join("\n")
}

fn entry(code: &str, about: &str) -> String {
    let cases = cases::all();
    let case = cases.iter().find(|case| case.code == code && case.expected != "quiet").expect("a case that fires");
    let found = findings(&case.script, &scene(case.cluster));
    let finding = found.iter().find(|finding| finding.code == code).expect("its finding");
    let shown = case.script.strip_prefix("#!/bin/bash\n").unwrap_or(&case.script);
    let example =
        if shown.contains(['\r', '\0', '\u{feff}']) { String::new() } else { format!("```sh\n{shown}```\n\n") };
    format!("\n### {code}\n\n{about}\n\n{example}> {}: {}\n", finding.severity.name(), finding.message)
}

#[test]
fn the_reference_is_current() {
    let mut page = String::from(OPENING);
    for group in GROUPS {
        let list = read(&format!("src/rules/{group}/mod.rs"));
        page += &format!("\n## {}\n", opening_comment(&list).trim_end_matches('.'));
        for code in jobsmith::rules::codes().filter(|code| list.contains(&format!("\"{code}\""))) {
            page += &entry(code, &opening_comment(&read(&format!("src/rules/{group}/{}.rs", code.replace('-', "_")))));
        }
    }
    page += "\n## What the scheduler will not run\n";
    assert_eq!(SCHEDULER.map(|it| it.0), jobsmith::report::SCHEDULER_CODES);
    page.extend(SCHEDULER.map(|(code, about)| entry(code, about)));
    if std::env::var_os("UPDATE").is_some() {
        fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md"), &page).expect("a writable docs folder");
    }
    assert!(read("docs/rules.md") == page, "run UPDATE=1 cargo test --test rules reference");
}
