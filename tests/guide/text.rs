//! Typed text arrives as it was typed, or is refused with the cause.

use crate::Visit;

#[test]
fn awkward_text_is_read_back_as_typed() {
    let visit = Visit::open("torch").answer("kind=array array-input=line stage=local image=a.sif");
    for text in ["my run", "it's", "say \"hi\"", "#1", "$HOMER", "$(id)`id`", "a\\b", "50%", "é漢", "a;b&c|d", "*"] {
        for field in ["name", "account", "folder", "conda", "venv", "image", "overlay", "array-file", "stage-input"] {
            let answered = visit.set(field, text);
            assert_eq!(
                [answered.field(field).value, answered.field("kind").value],
                [text, "array"],
                "{}",
                answered.draft.text
            );
        }
    }
}

#[test]
fn a_launcher_typed_out_of_habit_is_written_once() {
    assert!(Visit::open("lichtenberg").set("command", "srun ./a").draft.text.ends_with("\nsrun ./a\n"));
}

#[test]
fn refusals_name_the_cause() {
    let visit = Visit::open("workshop");
    let refusals = [
        ("name", "a\nrm -rf x", "one line"),
        ("name", "a/b", "folder"),
        ("output", "logs\\run.out", "backslash"),
        ("output", "50%.out", "`%%`"),
        ("output", "~/run.out", "expand `~`"),
        ("tasks", "4.5", "whole number"),
        ("tasks", "99999999999999999999", "whole number"),
        ("nodes", "5", "needs a task"),
        ("memory", "lots", "16 GB"),
        ("memory", "0", "more than zero"),
        ("time", "1:30", "minutes and seconds"),
        ("partition", "gpus", "`gpu`"),
        ("command", "./a 'b", "not closed"),
        ("command", "srun ./a", "Leave out `srun`"),
        ("exclude", "nowhere", "nowhere"),
    ];
    for (field, input, cause) in refusals {
        let refusal = visit.attempt(field, input).err().unwrap_or_default();
        assert!(refusal.contains(cause), "{field}={input}: {refusal}");
    }
}

#[test]
fn a_command_typed_letter_by_letter_gives_the_same_script() {
    for kind in ["serial", "mpi", "pytorch", "array"] {
        for command in
            ["python fit.py --tag 'a b' > log", "apptainer exec --nv my.sif ./a", "N=1 ./a", "setup.sh && echo done"]
        {
            let start = Visit::open("workshop").set("kind", kind);
            let typed = (1..=command.len())
                .fold(start.clone(), |visit, end| visit.attempt("command", &command[..end]).unwrap_or(visit));
            assert_eq!(typed.draft.text, start.set("command", command).draft.text);
            assert_eq!(typed.field("kind").value, kind, "{}", typed.draft.text);
        }
    }
}
