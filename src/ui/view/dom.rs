//! Small readings of events and of the document.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use js_sys::Reflect;
use leptos::prelude::{document, untrack, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, EventTarget, HtmlElement};

/// A property of any object, or `undefined`.
#[inline(never)]
pub fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

/// A numeric property, rounded towards zero; 0 if there is none.
pub fn number(object: &JsValue, name: &str) -> i32 {
    property(object, name).as_f64().unwrap_or(0.0) as i32
}

/// The element that an event happened to.
pub fn target(event: &Event) -> Element {
    property(event, "target").unchecked_into()
}

/// What the field that an event happened to now holds.
pub fn value(event: &Event) -> String {
    property(&target(event), "value").as_string().unwrap_or_default()
}

pub fn checked(event: &Event) -> bool {
    property(&target(event), "checked").is_truthy()
}

/// The name of the key that was pressed, such as `Enter`.
pub fn key(event: &Event) -> String {
    property(event, "key").as_string().unwrap_or_default()
}

pub fn by_id(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

pub fn has_focus(id: &str) -> bool {
    document().active_element().is_some_and(|element| element.id() == id)
}

/// Runs once the changes made so far have been drawn.
pub fn after_drawing(action: impl FnOnce() + 'static) {
    defer(Box::new(action));
}

#[inline(never)]
fn defer(action: Box<dyn FnOnce()>) {
    Timeout::new(0, action).forget();
}

/// Moves the focus to an element, which may be one that is about to be drawn.
pub fn focus(id: &str) {
    let id = id.to_owned();
    after_drawing(move || _ = by_id(&id).map(|element| element.focus()));
}

/// Listens to the window until the component that asks has gone.
pub fn on_window(event: &'static str, handler: Box<dyn Fn(&Event)>) {
    super::Var::new(listen(&window(), event, handler));
}

#[inline(never)]
pub(super) fn listen(target: &EventTarget, event: &'static str, handler: Box<dyn Fn(&Event)>) -> EventListener {
    // A handler follows no state, even if a drawing sets off its event.
    let handler = move |event: &Event| untrack(|| handler(event));
    EventListener::new_with_options(target, event, EventListenerOptions::enable_prevent_default(), handler)
}

/// Scrolls an element into view, as far from the edges as its `scroll-margin` asks.
pub fn reveal(id: &str) {
    if let Some(element) = by_id(id) {
        element.scroll_into_view();
    }
}

/// Unfolds and shows the element that a selector finds, once it is drawn, and focuses its first control.
pub fn focus_within(selector: String) {
    after_drawing(move || {
        let Ok(Some(element)) = document().query_selector(&selector) else { return };
        if let Ok(Some(fold)) = element.closest("details") {
            _ = fold.set_attribute("open", "");
        }
        element.scroll_into_view();
        let controls = ["[type=radio]:checked", "input,select,textarea", "summary"];
        let control = controls.iter().find_map(|kind| element.query_selector(kind).ok()?);
        _ = control.map(|control| control.unchecked_into::<HtmlElement>().focus());
    });
}
