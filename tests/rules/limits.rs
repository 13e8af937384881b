//! Large and repetitive scripts get a short report.

use crate::{findings, scene};

#[test]
fn repeated_faults_are_capped() {
    let scene = scene("test");
    for line in ["#SBATCH --nonesuch\n", "#SBATCH -t 5\n", "#SBATCH –n 2\n", "x = 1\n", "((((", "$(", "${", "cat <<E\n"]
    {
        let found = findings(&format!("#!/bin/bash\n{}", line.repeat(5000)), &scene);
        assert!(found.len() <= 40, "{line}: {}", found.len());
    }
    let found = findings(&format!("#!/bin/bash\n{}", "x = 1\n".repeat(50)), &scene);
    assert!(found.iter().any(|finding| finding.message.ends_with("(and more like it further down)")));
}
