//! What holds for every script: the cases, the working scripts, and seeded mixtures and mutilations of them.

use crate::{cases, findings, scene, summary, working};
use jobsmith::report::SCHEDULER_CODES;
use jobsmith::rules::{Finding, Severity, explain};
use jobsmith::scheduler::Scene;
use jobsmith::script::{Script, apply};
use jobsmith::units::{Random, Version};

fn samples() -> Vec<String> {
    cases::all().into_iter().map(|case| case.script).chain(working::scripts().map(String::from)).collect()
}

/// The directives of two scripts above the commands of one of them.
fn mixture(random: &mut Random, samples: &[String]) -> String {
    let (first, second) = (random.pick(samples), random.pick(samples));
    let header: String = first.split_inclusive('\n').filter(|line| line.starts_with("#SBATCH")).collect();
    second.replacen('\n', &format!("\n{header}"), 1)
}

/// What is wrong with the fixes for a script, in words.
fn faulty_fixes(script: &str, scene: &Scene) -> String {
    let before = findings(script, scene);
    let errors = |all: &[Finding]| all.iter().filter(|it| it.severity == Severity::Error).map(|it| it.code).collect();
    let known: Vec<&str> = errors(&before);
    // The controller names one obstacle at a time, so a job that it already refuses may show the next.
    let refused = jobsmith::report::analyze(script, scene, &Default::default()).submission.inadmissible.is_some()
        || known.iter().any(|code| SCHEDULER_CODES.contains(code));
    let mut faults = String::new();
    for finding in &before {
        for fix in &finding.fixes {
            let fixed = apply(script, &fix.edits);
            let after = findings(&fixed, scene);
            let alike = |all: &[Finding]| {
                all.iter().filter(|it| (it.code, &it.message) == (finding.code, &finding.message)).count()
            };
            let is_new = |code: &&str| !(known.contains(code) || refused && SCHEDULER_CODES.contains(code));
            let remaining: Vec<&str> = errors(&after);
            if alike(&after) >= alike(&before)
                || remaining.iter().any(is_new)
                || remaining.len() > known.len() + usize::from(refused)
            {
                faults += &format!(
                    "\n{}, \"{}\": {script:?}\n  gives {fixed:?}\n{}",
                    finding.code,
                    fix.label,
                    summary(&after)
                );
            }
        }
    }
    faults
}

#[test]
fn every_fix_removes_its_finding_and_adds_no_error() {
    let mut faults: String = cases::all().iter().map(|case| faulty_fixes(&case.script, &scene(case.cluster))).collect();
    let (samples, mut random) = (samples(), Random::new(5));
    let scenes = ["test", "test", "test", "old", "workshop", "g2", "pat"].map(scene);
    for _ in 0..600 {
        faults += &faulty_fixes(&mixture(&mut random, &samples), random.pick(&scenes));
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn half_typed_scripts_get_well_formed_findings_and_every_fault_is_explained() {
    let (samples, scene, mut random) = (samples(), scene("test"), Random::new(7));
    let pieces: Vec<&str> = "\" ' ` \\ $ ${ $( (( ) } < << > & | ; # = - -- \n \r é – “ % 0 4294967296 : , [ ~/"
        .split(' ')
        .chain([" "])
        .collect();
    for _ in 0..3000 {
        let mut script = mixture(&mut random, &samples);
        for _ in 0..random.between(1, 4) {
            let places: Vec<usize> = (0..=script.len()).filter(|&at| script.is_char_boundary(at)).collect();
            let from = random.below(places.len() as u64) as usize;
            let to = (from + *random.pick(&[0, 0, 1, 3, 1000])).min(places.len() - 1);
            script.replace_range(
                places[from]..places[to],
                if random.chance(70) { random.pick::<&str>(&pieces) } else { "" },
            );
        }
        let report = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            jobsmith::report::analyze(&script, &scene, &Default::default())
        }));
        let report = report.unwrap_or_else(|_| panic!("{script:?}"));
        for finding in &report.findings {
            let spans = finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| &edit.span);
            assert!(spans.chain([&finding.span]).all(|span| script.get(span.clone()).is_some()), "{script:?}");
        }
        let explained = report.findings.iter().any(|finding| finding.severity == Severity::Error);
        assert!(explained || report.submission.faults.is_empty(), "{script:?}");
        let parsed = Script::parse(&script, Version::default());
        explain(&parsed, random.below(parsed.lines.len() as u64 + 1) as usize);
    }
}
