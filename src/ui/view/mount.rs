//! Puts an [`El`] into the document, and brings it up to date by changing only what differs.

use super::element::{Content, El, Handler, Identity, Parts};
use super::reactive::render_effect;
use gloo::events::EventListener;
use js_sys::Reflect;
use leptos::prelude::{Owner, RenderEffect, document, untrack};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{Element, HtmlElement, Node};

const SVG: &str = "http://www.w3.org/2000/svg";

/// Starts Leptos and shows a view at the end of `parent` for the rest of the page's life.
pub fn mount(parent: &HtmlElement, view: Box<dyn FnOnce() -> El>) {
    let element: Element = parent.clone().into();
    leptos::mount::mount_to(parent.clone(), move || {
        let place = Place { parent: element, svg: false, owner: Owner::new() };
        std::mem::forget((place.create(super::component(view), None), place));
    })
    .forget();
}

/// Where nodes are put, and the nearest component, which owns their state.
#[derive(Clone)]
struct Place {
    parent: Element,
    svg: bool,
    owner: Owner,
}

struct Mounted {
    identity: Identity,
    body: Body,
}

enum Body {
    Text(Node, String),
    Element(Drawn),
    Live { inner: Rc<RefCell<Vec<Mounted>>>, _effect: RenderEffect<()> },
    Component { inner: Box<Mounted>, _owner: Owner },
}

struct Drawn {
    inside: Place,
    attributes: Vec<(&'static str, String)>,
    listeners: Vec<(&'static str, Rc<RefCell<Handler>>, EventListener)>,
    children: Vec<Mounted>,
}

impl Place {
    fn create(&self, mut view: El, before: Option<&Node>) -> Mounted {
        let identity = std::mem::take(&mut view.0.identity);
        let body = match std::mem::take(&mut view.0.content) {
            Content::Text(text) => {
                let node: Node = document().create_text_node(&text).into();
                _ = self.parent.insert_before(&node, before);
                Body::Text(node, text)
            }
            Content::Element => {
                let mut drawn = self.element(identity.selector, before);
                drawn.update(*view.0);
                Body::Element(drawn)
            }
            Content::Live(draw) => self.live(draw, before),
            Content::Component(setup) => {
                let place = Place { owner: self.owner.child(), ..self.clone() };
                let inner = place.create(place.owner.with(|| untrack(setup)), before);
                Body::Component { inner: Box::new(inner), _owner: place.owner }
            }
        };
        Mounted { identity, body }
    }

    fn element(&self, selector: &str, before: Option<&Node>) -> Drawn {
        let tag = selector.split('.').next().unwrap_or(selector);
        let svg = self.svg || tag == "svg";
        let made = if svg { document().create_element_ns(Some(SVG), tag) } else { document().create_element(tag) };
        let inside = Place { parent: made.unwrap_throw(), svg, owner: self.owner.clone() };
        _ = self.parent.insert_before(&inside.parent, before);
        Drawn { inside, attributes: Vec::new(), listeners: Vec::new(), children: Vec::new() }
    }

    fn live(&self, draw: Box<dyn Fn() -> El>, before: Option<&Node>) -> Body {
        let inner = Rc::new(RefCell::new(vec![self.create(super::nothing(), before)]));
        let (place, shown) = (self.clone(), inner.clone());
        let redraw = move || {
            let view = draw();
            let mut shown = shown.borrow_mut();
            let next = shown[0].node().next_sibling();
            place.update(&mut shown, vec![view], next.as_ref());
        };
        Body::Live { inner, _effect: self.owner.with(|| render_effect(Box::new(redraw))) }
    }

    /// Makes a run of siblings, which ends before `end`, match `views`. No node is ever moved, since that drops focus.
    fn update(&self, shown: &mut Vec<Mounted>, views: Vec<El>, end: Option<&Node>) {
        let mut old = Vec::with_capacity(shown.len());
        while let Some(node) = shown.pop() {
            if node.identity.key.is_empty() || views.iter().any(|view| view.0.identity == node.identity) {
                old.push(node);
            } else {
                node.remove();
            }
        }
        for view in views {
            let wanted = &view.0.identity;
            let stale = if wanted.key.is_empty() {
                old.last().map_or(0, |next| usize::from(next.identity.key.is_empty() && next.identity != *wanted))
            } else {
                old.iter().rev().position(|node| node.identity == *wanted).unwrap_or(0)
            };
            let replaces = stale > 0 && wanted.key.is_empty();
            old.drain(old.len() - stale..).for_each(Mounted::remove);
            shown.push(match old.pop_if(|next| !replaces && next.identity == *wanted) {
                Some(node) => node.updated(view),
                None => self.create(view, old.last().map(Mounted::node).as_ref().or(end)),
            });
        }
        old.drain(..).for_each(Mounted::remove);
    }
}

impl Mounted {
    fn node(&self) -> Node {
        match &self.body {
            Body::Text(node, _) => node.clone(),
            Body::Element(drawn) => drawn.inside.parent.clone().into(),
            Body::Live { inner, .. } => inner.borrow()[0].node(),
            Body::Component { inner, .. } => inner.node(),
        }
    }

    fn updated(mut self, view: El) -> Self {
        match (&mut self.body, &view.0.content) {
            (Body::Text(node, old), Content::Text(text)) if old != text => {
                node.set_node_value(Some(text));
                old.clone_from(text);
            }
            (Body::Element(drawn), _) => drawn.update(*view.0),
            _ => {}
        }
        self
    }

    /// The listeners go first, so that none hears the blur that removal causes.
    fn remove(self) {
        let node = self.node();
        drop(self);
        node.unchecked_ref::<Element>().remove();
    }
}

impl Drawn {
    fn update(&mut self, parts: Parts) {
        self.set_attributes(parts.attributes);
        self.set_handlers(parts.handlers);
        self.inside.update(&mut self.children, parts.children, None);
        let element = &self.inside.parent;
        for (name, value) in &parts.properties {
            let name = JsValue::from_str(name);
            if Reflect::get(element, &name).ok().as_ref() != Some(value) {
                _ = Reflect::set(element, &name, value);
            }
        }
        if let Some(hook) = parts.then {
            hook(element);
        }
    }

    fn set_attributes(&mut self, attributes: Vec<(&'static str, String)>) {
        let element = &self.inside.parent;
        for (name, _) in &self.attributes {
            if !attributes.iter().any(|(kept, _)| kept == name) {
                _ = element.remove_attribute(name);
            }
        }
        for (name, value) in attributes.iter().filter(|attribute| !self.attributes.contains(attribute)) {
            if *name == "style" {
                _ = Reflect::set(element, &"style".into(), &value.into());
            } else {
                _ = element.set_attribute(name, value);
            }
        }
        self.attributes = attributes;
    }

    fn set_handlers(&mut self, handlers: Vec<(&'static str, Handler)>) {
        self.listeners.truncate(handlers.len());
        for (index, (event, handler)) in handlers.into_iter().enumerate() {
            if let Some((_, slot, _)) = self.listeners.get(index).filter(|(known, ..)| *known == event) {
                slot.replace(handler);
                continue;
            }
            let slot = Rc::new(RefCell::new(handler));
            let current = slot.clone();
            let call = move |event: &_| {
                let handler = current.borrow().clone();
                handler(event);
            };
            let listener = super::dom::listen(&self.inside.parent, event, Box::new(call));
            self.listeners.truncate(index);
            self.listeners.push((event, slot, listener));
        }
    }
}
