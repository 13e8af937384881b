//! The Build view: the steps, the verdict, the previews, the script, and what to do with it.

mod about;
mod editor;
mod export;
mod fields;
mod findings;
mod form;
mod import;
mod placement;
mod spotlight;
mod steady;
mod steps;
mod verdict;

use super::state::app;
use super::view::{Derived, El, Var, component, dom, el, live};
use super::widgets::{bare_button, tabs};
use super::{lessons, queue};
use crate::guide::{self, Export};
use editor::Editor;
use form::Form;
use spotlight::Spotlight;
use std::rc::Rc;

/// What the parts of the view share.
#[derive(Clone, Copy)]
struct Board {
    light: Spotlight,
    form: Form,
    editor: Editor,
    export: Derived<Export>,
    pane: Var<Pane>,
}

/// What a narrow screen shows. A wide one shows all three.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pane {
    Steps,
    Preview,
    Script,
}

const PANES: [(Pane, &str); 3] = [(Pane::Steps, "Questions"), (Pane::Preview, "Preview"), (Pane::Script, "Script")];
const PREVIEWS: [&str; 3] = ["Placement", "Queue", "Cost and ending"];

pub fn page() -> El {
    let form = Form::new();
    let light = Spotlight::new(form);
    let export = Derived::new(|| app().guided(&app().draft.get(), guide::export));
    let board = Board { light, form, editor: Editor::new(light), export, pane: Var::new(Pane::Steps) };
    import::listen(board);
    steady::hold_script();
    live(move || {
        let results = el("div.results")
            .id("results")
            .child(component(move || previews(light)))
            .child(component(move || script(board)));
        el("div.build")
            .attr("data-pane", PANES[*board.pane.get() as usize].1)
            .add("h1.unseen", "Build a job script")
            .child(el("div.banner").child(component(lessons::banner)))
            .child(live(move || steps::view(board)))
            .child(component(move || verdict::card(board)))
            .child(results.child(live(move || export::closing(board))))
            .child(pane_switch(board.pane))
    })
}

fn pane_switch(shown: Var<Pane>) -> El {
    let mut switch = el("nav.pane-switch").label("Parts of the builder");
    for (pane, name) in PANES {
        switch.push(bare_button("button").attr_if("aria-current", "true", pane == *shown.get()).text(name).on_click(
            move || {
                shown.set(pane);
                dom::reveal("main");
            },
        ));
    }
    switch
}

fn previews(light: Spotlight) -> El {
    let tab = Var::new(0);
    live(move || {
        let chosen = *tab.get();
        let panel = el("div.panel")
            .id("preview")
            .attr("role", "tabpanel")
            .attr("aria-labelledby", &format!("preview-{chosen}"));
        let panel = panel.child(match chosen {
            0 => placement::pane(light),
            1 => component(queue::queue_pane),
            _ => component(queue::run_pane),
        });
        let tabs = tabs("preview", "Preview", &PREVIEWS, chosen, Rc::new(move |index| tab.set(index)));
        el("section.card.previews").id("previews").add("h2.unseen", "Preview").child(tabs).child(panel)
    })
}

fn script(board: Board) -> El {
    let list = live(move || findings::list(board));
    el("section.card.script")
        .id("script-card")
        .child(live(move || export::toolbar(board)))
        .child(board.editor.view(board))
        .child(list)
}
