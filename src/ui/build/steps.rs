//! The numbered steps, in one column.

use super::{Board, about, fields};
use crate::guide::{Control, Step};
use crate::ui::view::{El, component, dom, el};
use crate::ui::widgets::{bare_button, sentence};
use crate::units::words::count;

pub fn view(board: Board) -> El {
    let mut steps = el("section.steps").label("Questions");
    for (index, shown) in board.form.steps.get().iter().enumerate() {
        steps.push(step(shown, index + 1, board));
    }
    steps
}

fn step(step: &Step, number: usize, board: Board) -> El {
    let (form, id) = (board.form, step.id);
    let expanded = form.expanded.get().contains(&id);
    let mut body = el("div.step-body").maybe((number == 1).then(|| component(about::cluster)));
    for field in step.fields.iter().filter(|field| !field.more || expanded || form.entry(field).is_some()) {
        body.push(fields::view(field, board));
    }
    let rare: Vec<_> = step.fields.iter().filter(|field| field.more && field.control != Control::Note).collect();
    let more = rare.first().map(|first| {
        let (label, first) = (count(rare.len() as u64, "more option"), first.id.clone());
        let toggle = bare_button("button.more").key("more").state("aria-expanded", expanded);
        toggle.text(if expanded { "Fewer options" } else { &label }).on_click(move || {
            if expanded {
                form.expanded.update(|steps| steps.retain(|step| *step != id));
            } else {
                form.go_to(&first, board);
            }
        })
    });
    let title = el("h2").add("span.number", &number.to_string()).add("span", step.title);
    let head = el("summary").child(title).child(sentence("span.hint", &step.summary));
    el("details.step")
        .key(id)
        .id(&format!("step-{id}"))
        .attr_if("open", "", !step.folded || *form.active.get() == id)
        .child(head)
        .child(body.maybe(more))
}

/// Shows a step and moves the focus to its first question.
pub fn go_to(step: &'static str, board: Board) {
    board.pane.set(super::Pane::Steps);
    dom::focus_within(format!("#step-{step}"));
}
