//! Lights up a question, its script lines and its part of the picture together. The questions tie the three.

use super::form::Form;
use crate::guide::{Field, Part};
use crate::script::Span;
use crate::ui::state::app;
use crate::ui::view::{Derived, El, Var};

#[derive(Clone, PartialEq)]
pub enum Target {
    Field(String),
    Line(usize),
    Parts(&'static [Part]),
}

#[derive(Default, PartialEq)]
pub struct Lit {
    pub fields: Vec<String>,
    pub spans: Vec<Span>,
    pub parts: Vec<Part>,
}

/// The pointer leads, and the light returns to the keyboard's focus when it leaves.
#[derive(Clone, Copy)]
pub struct Spotlight {
    pub pointed: Var<Option<Target>>,
    pub focused: Var<Option<Target>>,
    pub lit: Derived<Lit>,
}

impl Spotlight {
    pub fn new(form: Form) -> Self {
        let (pointed, focused) = (Var::new(None), Var::new(None));
        let lit = Derived::distinct(move || {
            let (mut lit, pointed, focused) = (Lit::default(), pointed.get(), focused.get());
            let Some(target) = Option::as_ref(&pointed).or(Option::as_ref(&focused)) else { return lit };
            for field in form.steps.get().iter().flat_map(|step| &step.fields).filter(|field| belongs(field, target)) {
                lit.fields.push(field.id.clone());
                lit.parts.extend(field.part);
                lit.spans.extend(field.spans.iter().cloned());
            }
            lit
        });
        Self { pointed, focused, lit }
    }

    /// Makes an element aim the light while it is pointed at or holds the focus.
    pub fn aim(self, element: El, target: Target) -> El {
        let aim = |light: Var<Option<Target>>, target: Option<Target>| move |_: &_| light.change(target.clone());
        element
            .on("mousemove", aim(self.pointed, Some(target.clone())))
            .on("mouseleave", aim(self.pointed, None))
            .on("keydown", aim(self.pointed, None))
            .on("focusin", aim(self.focused, Some(target)))
            .on("focusout", aim(self.focused, None))
    }
}

pub fn belongs(field: &Field, target: &Target) -> bool {
    match target {
        Target::Field(id) => field.id == *id,
        Target::Line(line) => {
            app().report.get().script.lines.get(*line).is_some_and(|line| touches(&field.spans, &line.span))
        }
        Target::Parts(parts) => field.part.is_some_and(|part| parts.contains(&part)),
    }
}

pub fn touches(spans: &[Span], line: &Span) -> bool {
    spans.iter().any(|span| span.start < line.end && line.start < span.end)
}
