//! Scripts that work get no error and no warning. They are in `working.txt`, with a line of dashes between two.

use crate::{findings, scene, summary};
use jobsmith::rules::Severity;

pub fn scripts() -> impl Iterator<Item = &'static str> {
    include_str!("working.txt").split("-----\n")
}

#[test]
fn working_scripts_raise_no_alarm() {
    let (scene, mut alarms) = (scene("test"), String::new());
    for script in scripts() {
        let mut found = findings(script, &scene);
        found.retain(|finding| finding.severity > Severity::Note);
        if !found.is_empty() {
            alarms += &format!("\n{script}{}", summary(&found));
        }
    }
    assert!(alarms.is_empty(), "{alarms}");
}

#[test]
fn windows_files_are_analysed_in_full() {
    let scene = scene("test");
    let codes = |text: &str| findings(text, &scene).iter().map(|finding| finding.code).collect::<Vec<_>>();
    for script in scripts().chain(["#!/bin/bash\n#SBATCH --mem=16 -N 2\nconda activate x\n./solve \\\n -v &\n"]) {
        let mut found = codes(&format!("\u{feff}{}", script.replace('\n', "\r\n")));
        let before = found.len();
        found.retain(|code| !["byte-order-mark", "line-ends"].contains(code));
        assert_eq!((before - found.len(), found), (2, codes(script)), "{script}");
    }
}
