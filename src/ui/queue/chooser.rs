//! Which queue the job meets.

use super::shared;
use crate::cluster::Load;
use crate::store::QueueChoice;
use crate::ui::share;
use crate::ui::state::{app, first_queue};
use crate::ui::view::{El, dom, el};
use crate::ui::widgets::{button, input, segmented, sentence};
use crate::units::digits;
use std::rc::Rc;

pub fn view() -> El {
    let (draft, venue) = (app().draft.get(), app().venue.get());
    let mut choices: Vec<QueueChoice> = Load::ALL.map(QueueChoice::Practice).into();
    let mut names = vec!["Empty", "Quiet", "Typical", "Busy"];
    let captured = venue.real.as_ref().map(|(choice, _)| choice.clone()).filter(|choice| *choice != QueueChoice::Live);
    let live = Some(first_queue(&app().index, &draft.cluster)).filter(|choice| *choice == QueueChoice::Live);
    for (choice, name) in [(captured, if draft.lesson.is_some() { "Lesson" } else { "Captured" }), (live, "Live")] {
        names.extend(choice.is_some().then_some(name));
        choices.extend(choice);
    }
    let chosen = choices.iter().position(|choice| *choice == draft.queue).unwrap_or(Load::Typical as usize);
    let is_real = chosen >= Load::ALL.len() && venue.real.is_some();
    let choose = Rc::new(move |index: usize| app().change(|draft| draft.queue = choices[index].clone()));
    let seeded = !is_real && chosen != Load::Empty as usize;
    let row = el("div.row").child(segmented("Queue", &names, chosen, choose)).maybe(seeded.then(|| seed(draft.seed)));
    let age = Some(share::live::age()).filter(|age| is_real && !age.is_empty()).map(|age| format!(" It was {age}."));
    let basis = shared().forecast.get().prospect.basis.clone() + &age.unwrap_or_default();
    el("div.queue-chooser").child(row).child(sentence("p.hint", &basis))
}

fn seed(seed: u32) -> El {
    let field = input(&seed.to_string()).attr("inputmode", "numeric").on("change", |event| {
        match digits(dom::value(event).trim()).and_then(|seed| u32::try_from(seed).ok()) {
            Some(seed) => app().change(|draft| draft.seed = seed),
            None => app().complain("A seed is a whole number from 0 to 4294967295."),
        }
    });
    let next = button("small", "Another day").on_click(move || app().change(|draft| draft.seed = seed.wrapping_add(1)));
    el("div.row").child(el("label.seed").text("Seed").child(field)).child(next)
}
