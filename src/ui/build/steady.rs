//! Holds the script still on the screen while the verdict and the picture above it grow and shrink.

use super::editor;
use crate::ui::state::app;
use crate::ui::view::{Var, dom};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::{Closure, wasm_bindgen};
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    type ResizeObserver;

    #[wasm_bindgen(constructor)]
    fn new(on_resize: &Closure<dyn Fn()>) -> ResizeObserver;

    #[wasm_bindgen(method)]
    fn observe(this: &ResizeObserver, element: &Element);

    #[wasm_bindgen(method)]
    fn disconnect(this: &ResizeObserver);
}

struct Watch {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

const ABOVE: [&str; 2] = ["verdict-card", "previews"];

/// Lasts as long as the component that calls it.
pub fn hold_script() {
    // The gap opens above the script when there is no scrolling left to give back.
    let (last, gap) = (Cell::new(0), Cell::new(0));
    let on_resize = Closure::<dyn Fn()>::new(move || {
        let height = ABOVE.into_iter().filter_map(dom::by_id).map(|above| above.offset_height()).sum::<i32>();
        let grown = height - last.replace(height);
        let Some(results) = dom::by_id("results") else { return };
        let scrolled_to_script =
            dom::by_id(ABOVE[1]).is_some_and(|previews| results.scroll_top() > previews.offset_height());
        let held = app().history.peek().typing_in == editor::ID || scrolled_to_script;
        let wanted = results.scroll_top() + if held { grown - gap.get() } else { 0 };
        gap.set((-wanted).max(0));
        if let Some(script) = dom::by_id("script-card") {
            _ = script.style().set_property("margin-top", &format!("{}px", gap.get()));
        }
        if held {
            results.set_scroll_top(wanted);
        }
    });
    let watch =
        Rc::downgrade(&Var::new(Watch { observer: ResizeObserver::new(&on_resize), _on_resize: on_resize }).peek());
    dom::after_drawing(move || {
        let Some(watch) = watch.upgrade() else { return };
        ABOVE.into_iter().filter_map(dom::by_id).for_each(|above| watch.observer.observe(&above));
    });
}
