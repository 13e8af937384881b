//! One question of the guide, drawn as the control that it asks for.

use super::Board;
use super::form::Form;
use super::spotlight::Target;
use crate::guide::{Choice, Control, Field, Origin};
use crate::ui::view::{El, dom, el, nothing};
use crate::ui::widgets::{bare_button, input, link, prose, select, sentence, verbatim};
use web_sys::Event;

/// More suggestions than this go into the field's own drop-down list.
const MOST_CHIPS: usize = 6;
/// Choices whose labels are longer than this, in all, go into a menu.
const PILL_LETTERS: usize = 34;

pub fn view(field: &Field, board: Board) -> El {
    let (form, id) = (board.form, format!("field-{}", field.id));
    let entry = form.entry(field);
    let (text, error) = entry.as_ref().map_or((&*field.value, ""), |entry| (&entry.text, &entry.error));
    let about = format!("{id}-about");
    let named = |control: El| {
        control.id(&id).attr("aria-describedby", &about).attr_if("aria-invalid", "true", !error.is_empty())
    };
    let title = |title: El| prose(title, &field.question).text(" ").add("code.flag", &field.flag);
    let labelled =
        |selector, control| el(selector).child(title(el("label.field-label").attr("for", &id))).child(named(control));
    let group = |selector| {
        let group = el("fieldset.field").id(&id).attr("aria-describedby", &about);
        group.child(title(el("legend.field-label"))).child(options(el(selector), field, form))
    };
    let short = field.choices.iter().map(|choice| choice.label.len() + 3).sum::<usize>() <= PILL_LETTERS;
    let question = match field.control {
        Control::Cards => group("div.cards"),
        Control::Multi => group("div.ticks"),
        Control::Choice if short => group("div.pills"),
        Control::Choice => labelled("div.field", menu(field).on("change", answer(form, field, dom::value))),
        Control::Number => labelled("div.field.count", typed(input(text).attr("inputmode", "numeric"), field, form)),
        Control::Text => labelled("div.field", typed(input(text), field, form)),
        Control::Lines => {
            let rows = text.split('\n').count().clamp(2, 8) as i64;
            labelled("div.field", typed(verbatim(el("textarea")).number("rows", rows).value(text), field, form))
        }
        Control::Toggle => {
            let tick = named(el("input").attr("type", "checkbox")).flag("checked", !field.value.is_empty());
            let tick =
                tick.on("change", answer(form, field, |event| if dom::checked(event) { "yes" } else { "" }.into()));
            el("div.field.toggle").child(el("label.check").child(tick).child(title(el("span.field-label"))))
        }
        Control::Note => el("div.field.remark").child(sentence("p.field-label", &field.question)),
    };
    let question = question.key(&field.id).attr("data-question", &field.id).child(notes(field, error, form).id(&about));
    let question =
        question.child(suggestions(field, form)).class("lit", board.light.lit.get().fields.contains(&field.id));
    board.light.aim(question, Target::Field(field.id.clone()))
}

/// An error takes the place of the other notes, so that it hardly moves what the user is about to click.
fn notes(field: &Field, error: &str, form: Form) -> El {
    let notes = el("div.notes").child(el("div").attr("role", "alert").child(sentence("p.field-error", error)));
    if !error.is_empty() {
        return notes;
    }
    let id = field.id.clone();
    let origin = match field.origin {
        Origin::Asked => nothing(),
        Origin::Derived => el("span.badge").text("worked out for you"),
        Origin::Pinned => link("Work it out for me").on_click(move || form.answer(&id, String::new(), true)),
    };
    let chosen = field.choices.iter().find(|choice| field.control == Control::Choice && choice.value == field.value);
    notes
        .child(sentence("p.hint", &field.hint))
        .child(sentence("p.echo", chosen.map_or("", |choice| &choice.about)))
        .child(el("p.echo").child(sentence("span", &field.echo)).text(" ").child(origin))
}

/// A handler that gives the field a whole answer.
fn answer(form: Form, field: &Field, read: fn(&Event) -> String) -> impl Fn(&Event) + 'static {
    let id = field.id.clone();
    move |event| form.answer(&id, read(event), true)
}

fn typed(control: El, field: &Field, form: Form) -> El {
    let (id, one_line) = (field.id.clone(), field.control != Control::Lines);
    control
        .attr_if("placeholder", &field.placeholder, !field.placeholder.is_empty())
        .attr_if("list", &format!("list-{id}"), one_line && field.choices.len() > MOST_CHIPS)
        .on("input", move |event| form.answer(&id, dom::value(event), false))
        .on("blur", move |_| form.finish())
        .on("keydown", move |event| _ = (one_line && dom::key(event) == "Enter").then(|| form.finish()))
}

fn suggestions(field: &Field, form: Form) -> El {
    if field.choices.is_empty() || !matches!(field.control, Control::Number | Control::Text | Control::Lines) {
        return nothing();
    }
    if field.choices.len() > MOST_CHIPS {
        let option = |choice: &Choice| el("option").attr("value", &choice.value).text(&choice.about);
        return field.choices.iter().map(option).fold(el("datalist").id(&format!("list-{}", field.id)), El::child);
    }
    let mut chips = el("div.chips").attr("role", "group").label("Suggestions");
    for Choice { value, label, about } in &field.choices {
        let chip = bare_button("button").attr("value", value).attr_if("title", about, !about.is_empty());
        chips.push(chip.text(label).on("click", answer(form, field, dom::value)));
    }
    chips
}

/// A value that the script has and the menu lacks is shown as it is.
fn menu(field: &Field) -> El {
    let mut options: Vec<_> = field.choices.iter().map(|choice| (choice.value.clone(), choice.label.clone())).collect();
    if !options.iter().any(|(value, _)| *value == field.value) {
        options.push((
            field.value.clone(),
            if field.value.is_empty() { &field.placeholder } else { &field.value }.clone(),
        ));
    }
    select(&options, &field.value)
}

/// Radio buttons, or tick boxes for a field that takes several values.
fn options(mut list: El, field: &Field, form: Form) -> El {
    let several = field.control == Control::Multi;
    let ticked: Vec<&str> =
        if several { field.value.split(',').filter(|value| !value.is_empty()).collect() } else { vec![&field.value] };
    for Choice { value, label, about } in &field.choices {
        let on = ticked.contains(&value.as_str());
        let others = ticked.iter().copied().filter(|other| several && other != value);
        let result = others.chain((!(several && on)).then_some(value.as_str())).collect::<Vec<_>>().join(",");
        let id = field.id.clone();
        let input = el("input").attr("type", if several { "checkbox" } else { "radio" }).attr("name", &field.id);
        let input = input
            .attr("value", value)
            .flag("checked", on)
            .on("change", move |_| form.answer(&id, result.clone(), true));
        let about = if field.control == Control::Choice { "" } else { about };
        list.push(
            el("label.check")
                .key(value)
                .child(input)
                .child(el("span").child(sentence("span.name", label)).text(" ").child(sentence("span.hint", about))),
        );
    }
    list
}
