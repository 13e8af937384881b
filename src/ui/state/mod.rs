//! The page's one shared state, and the actions that change it. The draft is the truth: all else is derived from it.

mod history;
mod venue;

pub use venue::{Venue, read_index};

use super::platform;
use super::view::{Derived, Var};
use super::widgets::Tone;
use crate::cluster::profile::Index;
use crate::cluster::{Cluster, User};
use crate::guide;
use crate::report::{Report, analyze};
use crate::scheduler::Scene;
use crate::script::MAX_SCRIPT_BYTES;
use crate::store::{Draft, QueueChoice, Source};
use history::{History, Moment};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::spawn_local;

pub struct App {
    pub index: Index,
    /// Change it through the actions below; setting it directly is for what undo should pass over.
    pub draft: Var<Draft>,
    pub venue: Var<Venue>,
    pub user: Derived<User>,
    /// The cluster with the chosen queue.
    pub scene: Derived<Scene>,
    pub report: Derived<Report>,
    pub view: Var<View>,
    pub message: Var<Option<Message>>,
    pub history: Var<History>,
    /// Counts the changes, so that a cluster that loads slowly cannot replace a later choice.
    loads: Cell<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Build,
    Lessons,
    AddCluster,
}

/// A passing word on what has just happened.
pub struct Message {
    pub text: String,
    pub tone: Tone,
    pub offers_undo: bool,
}

thread_local! {
    static APP: OnceCell<&'static App> = const { OnceCell::new() };
}

/// The state, which exists before any view is drawn.
#[inline(never)]
pub fn app() -> &'static App {
    APP.with(|app| *app.get().unwrap_throw())
}

impl App {
    pub fn start(index: Index, draft: Draft, venue: Venue) {
        platform::keep_for_rescue(&draft.script);
        let (draft, venue) = (Var::new(draft), Var::new(venue));
        let user = Derived::distinct(move || draft.get().user.clone());
        let script = Derived::distinct(move || draft.get().script.clone());
        let queue = Derived::distinct(move || (draft.get().queue.clone(), draft.get().seed));
        let scene = Derived::new(move || venue.get().scene(&queue.get().0, queue.get().1));
        let report = Derived::new(move || {
            let (script, scene, user) = (script.get(), scene.get(), user.get());
            platform::timed("analysis", || analyze(&script, &scene, &user))
        });
        let (view, message, history) = (Var::new(View::Build), Var::new(None), Var::new(History::default()));
        let state = Self { index, draft, venue, user, scene, report, view, message, history, loads: Cell::new(0) };
        APP.with(|app| _ = app.set(Box::leak(Box::new(state))));
    }

    pub fn cluster(&self) -> Rc<Cluster> {
        self.venue.get().cluster.clone()
    }

    /// Asks the guide about a draft on the cluster that is shown.
    pub fn guided<T>(&self, draft: &Draft, ask: impl FnOnce(&guide::Context) -> T) -> T {
        ask(&context(draft, &self.venue.get().empty()))
    }

    /// Replaces the script, as one step of undo, and says what was done, with a button that undoes it.
    pub fn edit_and_say(&self, script: String, done: &str) {
        if self.typed(Draft { script, ..self.copy() }, "") {
            self.tell(done, Tone::Good, true);
        }
    }

    /// Changes any part of the draft, as one step of undo.
    pub fn change(&'static self, change: impl FnOnce(&mut Draft)) {
        let mut draft = self.copy();
        change(&mut draft);
        self.open(draft);
    }

    /// Replaces the whole draft, as one step of undo, once its cluster and queue have loaded. An empty script becomes
    /// the cluster's example. If the cluster cannot be loaded, the user is told and nothing changes.
    pub fn open(&'static self, draft: Draft) {
        self.open_and_say(draft, String::new());
    }

    /// Like [`App::open`], and says what was done, with a button that undoes it.
    pub fn open_and_say(&'static self, draft: Draft, done: String) {
        self.load(draft, Box::new(move |draft, venue| self.arrive(draft, venue, &done)));
    }

    /// Moves to another cluster. A script that the user has worked on comes along; an untouched example does not.
    pub fn switch_cluster(&'static self, cluster: Source) {
        let draft = Draft { queue: first_queue(&self.index, &cluster), cluster, lesson: None, ..self.copy() };
        self.load(
            draft,
            Box::new(|draft, venue| {
                // The user may have gone on typing while the cluster loaded.
                let mut draft = Draft { cluster: draft.cluster, queue: draft.queue, lesson: None, ..self.copy() };
                let old = self.venue.peek();
                if draft.script == example(&old, &draft.user) {
                    draft.script.clear();
                    return self.arrive(draft, venue, "");
                }
                let change = guide::switch(&context(&draft, &venue.empty()), &old.empty());
                let done = format!("Moved your script to {}.", venue.cluster.site.name);
                self.arrive(draft.changed_by(change), venue, &done);
            }),
        );
    }

    fn load(&'static self, draft: Draft, then: Box<dyn FnOnce(Draft, Rc<Venue>)>) {
        let (ticket, known) = (self.loads.get().wrapping_add(1), self.venue.peek());
        self.loads.set(ticket);
        if known.serves(&draft) {
            return then(draft, known);
        }
        spawn_local(async move {
            match Venue::load(&draft, &self.index, Some(known)).await {
                _ if self.loads.get() != ticket => {}
                Ok(venue) => then(draft, Rc::new(venue)),
                Err(cause) => self.complain(&cause),
            }
        });
    }

    fn arrive(&self, mut draft: Draft, venue: Rc<Venue>, done: &str) {
        if draft.script.is_empty() {
            draft.script = example(&venue, &draft.user);
        }
        let changed = self.typed(draft, "");
        if venue.source == self.draft.peek().cluster {
            self.move_to(venue);
        }
        if changed && !done.is_empty() {
            self.tell(done, Tone::Good, true);
        }
    }

    fn move_to(&self, venue: Rc<Venue>) {
        if !Rc::ptr_eq(&venue, &self.venue.peek()) {
            self.venue.set_shared(venue);
        }
    }

    /// Sets a draft of the same cluster and queue. Changes typed in the same `place`, one after another, are one step
    /// of undo. Tells whether anything changed.
    pub fn typed(&self, draft: Draft, place: &str) -> bool {
        if draft.script.len() > MAX_SCRIPT_BYTES {
            self.complain(&format!("That script is too large: the limit is {} MiB.", MAX_SCRIPT_BYTES >> 20));
            return false;
        }
        if draft == *self.draft.peek() {
            return false;
        }
        self.history.update(|history| history.record(self.now(), &draft, place));
        self.show(draft);
        true
    }

    /// Ends the step of undo that typing is adding to.
    pub fn finish_typing(&self) {
        self.history.update(|history| history.typing_in.clear());
    }

    /// Undoes the last step, or redoes the last that was undone.
    pub fn travel(&self, back: bool) {
        let mut then = None;
        self.history.update(|history| then = history.travel(self.now(), back));
        let Some(then) = then else { return };
        self.move_to(then.venue);
        self.show(Draft::clone(&then.draft));
    }

    fn show(&self, draft: Draft) {
        platform::keep_for_rescue(&draft.script);
        self.draft.set(draft);
        // Its Undo button would now undo something else.
        if Option::as_ref(&self.message.peek()).is_some_and(|message| message.offers_undo) {
            self.message.set(None);
        }
    }

    fn now(&self) -> Moment {
        Moment { draft: self.draft.peek(), venue: self.venue.peek() }
    }

    /// The draft as it is now, to make the next one from.
    pub fn copy(&self) -> Draft {
        Draft::clone(&self.draft.peek())
    }

    pub fn say(&self, text: &str) {
        self.tell(text, Tone::Good, false);
    }

    /// Says what went wrong. It stays until it is dismissed.
    pub fn complain(&self, text: &str) {
        self.tell(text, Tone::Error, false);
    }

    pub fn tell(&self, text: &str, tone: Tone, offers_undo: bool) {
        self.message.set(Some(Message { text: text.into(), tone, offers_undo }));
    }
}

pub fn example(venue: &Venue, user: &User) -> String {
    guide::example(&venue.empty(), user)
}

/// The live queue where the site keeps one, else a typical day.
pub fn first_queue(index: &Index, cluster: &Source) -> QueueChoice {
    match cluster {
        Source::Site(id) if index.snapshots.iter().any(|(name, _)| name == id) => QueueChoice::Live,
        _ => QueueChoice::Practice(crate::cluster::Load::Typical),
    }
}

fn context<'a>(draft: &'a Draft, scene: &'a Scene) -> guide::Context<'a> {
    guide::Context { text: &draft.script, scene, user: &draft.user, pins: &draft.pins }
}

impl Draft {
    /// The draft after an answer to the guide.
    pub fn changed_by(self, change: guide::Change) -> Self {
        Self { script: change.text, pins: change.pins, user: change.user, ..self }
    }
}
