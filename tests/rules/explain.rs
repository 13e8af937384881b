//! Each line in plain words.

use crate::working;
use jobsmith::rules::explain;
use jobsmith::script::{LineKind, Script};
use jobsmith::units::Version;

#[test]
fn lines_are_explained_with_their_values() {
    let lines = [
        ("#!/bin/bash", "Names the program that runs this script: `/bin/bash`."),
        ("#SBATCH -t 1:30", "`--time`, the job is stopped after this long: 2 min."),
        ("#SBATCH --mem=2G", "A later line replaces it."),
        ("#SBATCH --mem=16G", "`--mem`, memory on each node: 16 GB (16,384 MB)."),
        ("#SBATCH --gres=gpu:a100:2", "2 GPUs of type `a100`."),
        ("#SBATCH -a 1-9:2%2", "5 tasks, from 1 to 9, 2 at a time."),
        ("#SBATCH -o %x.log", "`%x` is the job's name."),
        ("module purge", "Unloads all modules, so that the job starts from a known state."),
        ("#SBATCH -n 2", "Ignored: sbatch reads no directive after the first command."),
        ("export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK", "`$SLURM_CPUS_PER_TASK` is the CPUs of each task."),
        ("srun -c 2 ./solve \\", "Starts `solve` once for each task, on the job's nodes, in the background."),
        ("  --fast &", "Starts `solve` once for each task, on the job's nodes, in the background."),
        ("python <<END", "Runs `python` once, on the job's first node."),
        ("wait", "Text that the command above receives."),
        ("END", "Text that the command above receives."),
    ];
    let script = Script::parse(&lines.map(|line| line.0).join("\n"), Version::default());
    for (index, (line, end)) in lines.iter().enumerate() {
        let text = explain(&script, index);
        assert!(text.ends_with(end), "{line}: {text}");
    }
}

#[test]
fn only_blank_lines_go_unexplained() {
    for text in working::scripts() {
        let script = Script::parse(text, Version::default());
        for (index, line) in script.lines.iter().enumerate() {
            assert_eq!(explain(&script, index).is_empty(), line.kind == LineKind::Blank, "line {index} of {text}");
        }
    }
}
