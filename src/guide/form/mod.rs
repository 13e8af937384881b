//! The questions, with their answers read from the script.

mod cluster;
mod kind;
mod layout;
mod program;
mod resources;

use super::derive::Free;
use super::sheet::{Sheet, Size};
use super::{Choice, Context, Control, Field, Kind, Origin, Part, Step};
use crate::script::Flag;

/// The steps and their fields.
pub fn form(context: &Context) -> Vec<Step> {
    let sheet = &Sheet::new(context);
    let mut form =
        Form { kind: sheet.kind(), size: Size::of(&sheet.options), free: sheet.free(), sheet, steps: Vec::new() };
    form.account();
    form.kind();
    form.layout();
    form.gpus();
    form.resources();
    form.site();
    form.software();
    form.name();
    form.steps
}

struct Form<'a> {
    sheet: &'a Sheet<'a>,
    kind: Kind,
    size: Size,
    free: Free,
    steps: Vec<Step>,
}

impl Form<'_> {
    fn step(&mut self, id: &'static str, title: &'static str, folded: bool, summary: String) {
        self.steps.push(Step { id, title, folded, summary, fields: Vec::new() });
    }

    /// Adds a field to the last step.
    fn ask(&mut self, id: &str, control: Control, question: &str, hint: &str) -> &mut Field {
        let last = self.steps.len() - 1;
        let fields = &mut self.steps[last].fields;
        fields.push(Field { id: id.into(), control, question: question.into(), hint: hint.into(), ..Field::default() });
        let last = fields.len() - 1;
        &mut fields[last]
    }

    /// Adds a field that stands for an option, with the option's value and the site's advice on it.
    fn option(&mut self, id: &str, control: Control, flag: Flag, question: &str, hint: &str) -> &mut Field {
        let sheet = self.sheet;
        let field = self.ask(id, control, question, hint);
        field.flag = flag.to_string();
        field.hint.extend(sheet.site.advice_on(Some(flag)).flat_map(|advice| [" ", advice]));
        field.spans.extend(sheet.script.directive(flag).map(|directive| directive.span.clone()));
        if control == Control::Toggle { field.on(sheet.options.has(flag)) } else { field.value(sheet.text(flag)) }
    }

    /// Adds a field that the launch section answers.
    fn launch(&mut self, id: &str, control: Control, question: &str, hint: &str) -> &mut Field {
        let span = self.sheet.body.launch.clone();
        let end = span.start + self.sheet.script.text[span.clone()].trim_ascii_end().len();
        let field = self.ask(id, control, question, hint);
        field.spans.push(span.start..end);
        field
    }
}

impl Field {
    fn value(&mut self, value: &str) -> &mut Self {
        self.value = value.into();
        self
    }

    fn on(&mut self, on: bool) -> &mut Self {
        self.value(if on { "yes" } else { "" })
    }

    fn echo(&mut self, echo: &str) -> &mut Self {
        self.echo = echo.into();
        self
    }

    fn empty_means(&mut self, placeholder: &str) -> &mut Self {
        self.placeholder = placeholder.into();
        self
    }

    fn offer(&mut self, value: &str, label: &str, about: &str) -> &mut Self {
        if !self.choices.iter().any(|choice| choice.value == value) {
            self.choices.push(Choice { value: value.into(), label: label.into(), about: about.into() });
        }
        self
    }

    /// Offers what the script has as well, so that a menu never hides it.
    fn offer_own(&mut self) -> &mut Self {
        let value = self.value.clone();
        let values = if self.control == Control::Multi { value.split(',').collect() } else { vec![value.as_str()] };
        for value in values.into_iter().filter(|value| !value.is_empty()).take(100) {
            self.offer(value, value, "");
        }
        self
    }

    fn rare(&mut self, more: bool) -> &mut Self {
        self.more = more;
        self
    }

    fn lights(&mut self, part: Part) -> &mut Self {
        self.part = Some(part);
        self
    }

    fn derived(&mut self, free: bool) -> &mut Self {
        self.origin = match free {
            true => Origin::Derived,
            false if self.value.is_empty() => Origin::Asked,
            false => Origin::Pinned,
        };
        self
    }
}
