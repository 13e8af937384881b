//! Scripts that the guide did not write.

use crate::Visit;
use jobsmith::guide;

const SCRIPT: &str = "#!/bin/bash
# My run
#SBATCH -J flow   # keep this
#SBATCH -N 2 --ntasks-per-node 8
#SBATCH -t 2:00:00 --mem-per-cpu=1000

module load gcc
module load openmpi  # ours
cd /data/run
for step in 1 2; do
  srun --label ./flow \"$step\"
done
echo done
";

#[test]
fn a_pasted_script_fills_the_form() {
    let visit = Visit::paste("workshop", SCRIPT);
    let values = ["kind", "name", "tasks", "nodes", "time", "memory", "modules", "folder", "command"]
        .map(|id| visit.field(id).value);
    assert_eq!(
        values,
        ["custom", "flow", "16", "2", "2 h", "1000 MB", "gcc openmpi", "/data/run", "srun --label ./flow \"$step\""]
    );
}

#[test]
fn an_answer_changes_only_its_own_bytes() {
    let edits = [
        ("name", "my flow", "-J flow", "-J \"my flow\""),
        ("time", "3h", "2:00:00", "03:00:00"),
        ("memory", "2 GB", "=1000", "=2G"),
        ("modules", "gcc openmpi hdf5", "openmpi  #", "openmpi hdf5  #"),
        ("modules", "openmpi", "module load gcc\n", ""),
        ("folder", "/data/my run", "/data/run", "\"/data/my run\""),
        ("command", "srun ./other", "srun --label ./flow \"$step\"", "srun ./other"),
    ];
    for line_end in ["\n", "\r\n"] {
        let (script, spell) = (SCRIPT.replace('\n', line_end), |text: &str| text.replace('\n', line_end));
        for (field, input, old, new) in edits {
            assert_eq!(
                Visit::paste("workshop", &script).set(field, input).draft.text,
                script.replace(&spell(old), new)
            );
        }
    }
}

#[test]
fn an_edited_launch_section_is_left_alone() {
    let text = Visit::open("workshop").draft.text.replace("srun ", "srun --label ");
    let visit = Visit::paste("workshop", &text);
    assert_eq!(visit.field("kind").value, "custom");
    assert_eq!(visit.answer("kind=gpu").has("gres=gpu:1").script().body(), visit.script().body());
    assert!(visit.attempt("checkpoint", "yes").is_err());
}

#[test]
fn a_line_added_to_the_set_up_keeps_the_recipe() {
    let text = Visit::open("workshop").draft.text.replace("module purge\n", "module purge\nexport MINE=1\n");
    let visit = Visit::paste("workshop", &text).answer("kind=mpi");
    assert!(visit.draft.text.contains("export MINE=1\n") && visit.draft.text.ends_with("\nsrun ./my_simulation\n"));
}

#[test]
fn rewriting_keeps_the_old_commands_as_comments() {
    let visit = Visit::paste("workshop", SCRIPT).answer("rewrite=yes");
    assert_eq!(visit.field("kind").value, "mpi");
    assert!(SCRIPT.lines().all(|line| visit.draft.text.contains(line)), "{}", visit.draft.text);
}

#[test]
fn the_export_has_plain_line_ends_and_no_mark() {
    let saved = format!("\u{feff}{}", SCRIPT.trim_end().replace('\n', "\r\n"));
    assert_eq!(guide::export(&Visit::paste("workshop", &saved).context()).text, SCRIPT);
}
