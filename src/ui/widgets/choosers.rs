//! Ways to choose one of a few things.

use super::bare_button;
use crate::ui::view::{El, dom, el};
use std::rc::Rc;

pub type Choose = Rc<dyn Fn(usize)>;

/// Buttons side by side, one of them pressed.
pub fn segmented(label: &str, options: &[&str], chosen: usize, choose: Choose) -> El {
    let mut group = el("div.segmented").attr("role", "group").label(label);
    for (index, option) in options.iter().enumerate() {
        let choose = choose.clone();
        let button = bare_button("button").state("aria-pressed", index == chosen).text(option);
        group.push(button.on_click(move || choose(index)));
    }
    group
}

/// Tabs with the ids `ID-0`, `ID-1` and so on, for the panel with the id `ID`. The arrow keys move between them.
pub fn tabs(id: &'static str, label: &str, options: &[&str], chosen: usize, choose: Choose) -> El {
    let mut list = el("div.tabs").attr("role", "tablist").label(label);
    for (index, option) in options.iter().enumerate() {
        let choose = choose.clone();
        let tab = bare_button("button").id(&format!("{id}-{index}")).attr("role", "tab").attr("aria-controls", id);
        let tab = tab.state("aria-selected", index == chosen).attr_if("tabindex", "-1", index != chosen);
        list.push(tab.text(option).on_click(move || choose(index)));
    }
    let count = options.len();
    list.on("keydown", move |event| {
        let next = match dom::key(event).as_str() {
            "ArrowRight" => (chosen + 1) % count,
            "ArrowLeft" => (chosen + count - 1) % count,
            "Home" => 0,
            "End" => count - 1,
            _ => return,
        };
        event.prevent_default();
        choose(next);
        dom::focus(&format!("{id}-{next}"));
    })
}

/// A drop-down of `(value, label)` pairs. Add `.on("change", ..)` and read [`dom::value`].
pub fn select(options: &[(String, String)], chosen: &str) -> El {
    let option = |(value, label): &(String, String)| el("option").attr("value", value).text(label);
    options.iter().map(option).fold(el("select"), El::child).value(chosen)
}
