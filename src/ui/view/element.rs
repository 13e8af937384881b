//! The description of a piece of the page. Text only ever becomes text nodes and attribute values, never markup.

use std::any::TypeId;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::{Element, Event};

pub(super) type Handler = Rc<dyn Fn(&Event)>;
pub(super) type Hook = Box<dyn FnOnce(&Element)>;

#[must_use]
pub struct El(pub(super) Box<Parts>);

#[derive(Default)]
pub(super) struct Parts {
    pub identity: Identity,
    pub content: Content,
    pub attributes: Vec<(&'static str, String)>,
    pub properties: Vec<(&'static str, JsValue)>,
    pub handlers: Vec<(&'static str, Handler)>,
    pub children: Vec<El>,
    pub then: Option<Hook>,
}

/// A node is updated in place, and so keeps its focus and caret, for as long as this stays the same.
#[derive(Default, PartialEq)]
pub(super) struct Identity {
    pub selector: &'static str,
    pub closure: Option<TypeId>,
    pub key: String,
}

#[derive(Default)]
pub(super) enum Content {
    #[default]
    Element,
    Text(String),
    Live(Box<dyn Fn() -> El>),
    Component(Box<dyn FnOnce() -> El>),
}

/// An element from its tag and classes: `el("p.hint.small")`. Everything inside an `svg` is SVG.
#[inline(never)]
pub fn el(selector: &'static str) -> El {
    let mut element = new(Content::Element, None);
    element.0.identity.selector = selector;
    selector.split('.').skip(1).fold(element, |element, class| element.class(class, true))
}

#[inline(never)]
pub fn text(text: &str) -> El {
    new(Content::Text(text.into()), None)
}

/// Holds the place of something that is not shown now.
#[inline(never)]
pub fn nothing() -> El {
    text("")
}

/// A part that is drawn again whenever state that it read changes. It keeps its first closure when its parent is drawn
/// again, so give it a [`El::key`] if it captures anything but state handles.
pub fn live<F: Fn() -> El + 'static>(view: F) -> El {
    new(Content::Live(Box::new(view)), Some(TypeId::of::<F>()))
}

/// A part with state of its own. `setup` runs once, when the part appears, and the state and effects that it makes
/// last until the part goes.
pub fn component<F: FnOnce() -> El + 'static>(setup: F) -> El {
    new(Content::Component(Box::new(setup)), Some(TypeId::of::<F>()))
}

#[inline(never)]
fn new(content: Content, closure: Option<TypeId>) -> El {
    El(Box::new(Parts { content, identity: Identity { closure, ..Identity::default() }, ..Parts::default() }))
}

impl El {
    #[inline(never)]
    pub fn attr(mut self, name: &'static str, value: &str) -> Self {
        self.0.attributes.push((name, value.into()));
        self
    }

    #[inline(never)]
    pub fn attr_if(self, name: &'static str, value: &str, wanted: bool) -> Self {
        if wanted { self.attr(name, value) } else { self }
    }

    #[inline(never)]
    pub fn number(self, name: &'static str, value: i64) -> Self {
        self.attr(name, &value.to_string())
    }

    /// An ARIA state that is spelt `true` or `false`.
    #[inline(never)]
    pub fn state(self, name: &'static str, on: bool) -> Self {
        self.attr(name, if on { "true" } else { "false" })
    }

    #[inline(never)]
    pub fn id(self, id: &str) -> Self {
        self.attr("id", id)
    }

    /// The accessible name of something that has no visible one.
    #[inline(never)]
    pub fn label(self, label: &str) -> Self {
        self.attr("aria-label", label)
    }

    #[inline(never)]
    pub fn class(self, class: &str, wanted: bool) -> Self {
        if wanted { self.extend("class", " ", class) } else { self }
    }

    /// One declaration, such as `width:40%`. It is set through the CSS object model, which a strict CSP allows.
    #[inline(never)]
    pub fn style(self, declaration: &str) -> Self {
        self.extend("style", ";", declaration)
    }

    fn extend(mut self, name: &'static str, joint: &str, value: &str) -> Self {
        let Some((_, old)) = self.0.attributes.iter_mut().find(|(known, _)| *known == name) else {
            return self.attr(name, value);
        };
        old.push_str(joint);
        old.push_str(value);
        self
    }

    /// What a field shows. The field is only written to if it shows something else, so the caret stays put.
    #[inline(never)]
    pub fn value(mut self, value: &str) -> Self {
        self.0.properties.push(("value", value.into()));
        self
    }

    /// A property such as `checked` or `disabled`.
    #[inline(never)]
    pub fn flag(mut self, name: &'static str, on: bool) -> Self {
        self.0.properties.push((name, on.into()));
        self
    }

    /// Tells this child from its siblings, in a list whose items come and go.
    #[inline(never)]
    pub fn key(mut self, key: &str) -> Self {
        self.0.identity.key = key.into();
        self
    }

    #[inline(never)]
    pub fn text(self, content: &str) -> Self {
        self.child(text(content))
    }

    #[inline(never)]
    pub fn child(mut self, child: El) -> Self {
        self.push(child);
        self
    }

    /// Adds a child that may be absent, without shifting its siblings.
    #[inline(never)]
    pub fn maybe(self, child: Option<El>) -> Self {
        self.child(child.unwrap_or_else(nothing))
    }

    /// Adds `el(selector).text(content)`, unless the content is empty.
    #[inline(never)]
    pub fn add(self, selector: &'static str, content: &str) -> Self {
        self.maybe((!content.is_empty()).then(|| el(selector).text(content)))
    }

    /// [`El::child`] for loops.
    #[inline(never)]
    pub fn push(&mut self, child: El) {
        self.0.children.push(child);
    }

    pub fn on(self, event: &'static str, handler: impl Fn(&Event) + 'static) -> Self {
        self.listen(event, Rc::new(handler))
    }

    pub fn on_click(self, action: impl Fn() + 'static) -> Self {
        self.on("click", move |_| action())
    }

    #[inline(never)]
    fn listen(mut self, event: &'static str, handler: Handler) -> Self {
        self.0.handlers.push((event, handler));
        self
    }

    /// Runs each time that the element has been drawn, with the element in the document.
    pub fn then(mut self, hook: impl FnOnce(&Element) + 'static) -> Self {
        self.0.then = Some(Box::new(hook));
        self
    }
}
