//! Seeded walks through the form.

use crate::Visit;
use crate::support::CLUSTERS;
use jobsmith::guide::{Control, Field};
use jobsmith::units::Random;

const TEXTS: [&str; 12] = ["", "1", "2", "7", "96", "1000000", "16 GB", "2d", "./run x", "a'b \"c\" #d", "é", "a\nb"];

fn any_answer(random: &mut Random, visit: &Visit) -> (Field, String) {
    let mut fields = visit.fields();
    fields.retain(|field| field.control != Control::Note && field.id != "rewrite");
    let field = if random.chance(15) { visit.field("kind") } else { random.pick(&fields).clone() };
    let input = match field.control {
        Control::Toggle => String::from(*random.pick(&["yes", ""])),
        Control::Cards | Control::Choice | Control::Multi => random.pick(&field.choices).value.clone(),
        _ => String::from(*random.pick(&TEXTS)),
    };
    (field, input)
}

/// Calls `check` with each answer that is accepted, and the visit after it.
fn walk(start: impl Fn(&str) -> Visit, check: impl Fn(&str, &Visit)) {
    for (seed, cluster) in (0..12).zip(CLUSTERS.iter().cycle()) {
        let (mut random, mut visit) = (Random::new(seed), start(cluster));
        for _ in 0..60 {
            let (field, input) = any_answer(&mut random, &visit);
            if let Ok(next) = visit.attempt(&field.id, &input) {
                check(&format!("{cluster} {}={input}\n{}\n{}", field.id, visit.draft.text, next.draft.text), &next);
                visit = next;
            }
        }
    }
}

#[test]
fn a_built_script_stays_a_well_formed_recipe_that_regenerates_to_itself() {
    walk(Visit::open, |case, visit| {
        let fields = visit.fields();
        assert!(visit.script().faults.is_empty() && visit.field("kind").value != "custom", "{case}");
        assert!(fields.iter().all(|field| fields.iter().filter(|other| other.id == field.id).count() == 1), "{case}");
        assert!(fields.iter().flat_map(|field| &field.spans).all(|span| visit.draft.text.get(span.clone()).is_some()));
        for field in
            fields.iter().filter(|field| ["command", "comments", "modules", "folder", "name"].contains(&&*field.id))
        {
            assert_eq!(visit.set(&field.id, &field.value).draft.text, visit.draft.text, "{} after {case}", field.id);
        }
    });
}

#[test]
fn no_answer_loses_a_line_of_the_users_own() {
    let own = ["# notes é", "#SBATCH --nice=5 # be kind", "export A=1", "if true; then", "  rm -f tmp", "fi"];
    let [notes, nice, export, rest @ ..] = own;
    let text = format!("#!/bin/bash\n{notes}\n#SBATCH -n 4 -t 10\n{nice}\n{export}\nsrun ./a\n{}\n", rest.join("\n"));
    walk(
        |cluster| Visit::paste(cluster, &text),
        |case, visit| {
            let kept: Vec<&str> = visit.draft.text.lines().filter(|line| own.contains(line)).collect();
            assert_eq!(kept, own, "{case}");
        },
    );
}
