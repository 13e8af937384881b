//! The profiles that are kept in this browser.

use super::work::{Work, build_on};
use super::{Desk, step};
use crate::ui::share::shelf::{self, Shelf};
use crate::ui::state::app;
use crate::ui::view::{El, el, nothing};
use crate::ui::widgets::button;

pub fn profiles(desk: Desk) -> El {
    let kept = shelf::list(Shelf::Profiles);
    let mut list = el("ul.plain.stack.tight");
    for (name, text) in &kept {
        let mut buttons = el("div.row");
        for verb in ["Use", "Edit", "Remove"] {
            let button = button("small", verb).label(&format!("{verb} {name}"));
            let (name, text) = (name.clone(), text.clone());
            buttons.push(button.on_click(move || match verb {
                "Use" => build_on(&text, None),
                "Edit" => desk.show(Work { kept_as: name.clone(), ..desk.work.peek().replaced_by(&text) }),
                _ => {
                    shelf::forget(Shelf::Profiles, &name);
                    desk.show(desk.work.peek().replaced_by(&text));
                    app().say(&format!("Removed {name}. It is open above, in case you want it back."));
                }
            }));
        }
        list.push(el("li.row.spread").key(name).add("strong", name).child(buttons));
    }
    if kept.is_empty() { nothing() } else { step("Kept in this browser", list) }
}
