//! Typed handles on Leptos' signals, memos and effects. The values behind them are erased, so that one compiled copy of
//! each serves every type, and they need not be `Send`.

use leptos::prelude::*;
use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;
use wasm_bindgen::UnwrapThrowExt;

type Erased = Rc<dyn Any>;
type Slot = StoredValue<Erased, LocalStorage>;
/// Gets the last value, and gives the next unless it is no different.
type Compute = Rc<dyn Fn(&Erased) -> Option<Erased>>;

/// A piece of state. Make it in a [`super::component`]; one made in a [`super::live`] part lasts for one drawing.
pub struct Var<T> {
    slot: Slot,
    changed: Trigger,
    kind: PhantomData<T>,
}

impl<T: 'static> Var<T> {
    pub fn new(value: T) -> Self {
        Self { slot: slot(Rc::new(value)), changed: Trigger::new(), kind: PhantomData }
    }

    /// The value. The live part, effect or derived value that asks follows it from now on.
    pub fn get(self) -> Rc<T> {
        self.changed.track();
        self.peek()
    }

    /// The value, without following it.
    pub fn peek(self) -> Rc<T> {
        typed(read(self.slot))
    }

    /// Does nothing once the component that made this state has gone.
    pub fn set(self, value: T) {
        self.set_shared(Rc::new(value));
    }

    pub fn set_shared(self, value: Rc<T>) {
        write(self.slot, value);
        self.changed.notify();
    }

    /// Sets the value, and wakes nothing if it is the same.
    pub fn change(self, value: T)
    where
        T: PartialEq,
    {
        if *self.peek() != value {
            self.set(value);
        }
    }

    pub fn update(self, change: impl FnOnce(&mut T))
    where
        T: Clone,
    {
        let mut value = T::clone(&self.peek());
        change(&mut value);
        self.set(value);
    }
}

/// A value computed from other state: when it is first read after that state has changed, and only once.
pub struct Derived<T> {
    slot: Slot,
    version: Memo<u32>,
    kind: PhantomData<T>,
}

impl<T: 'static> Derived<T> {
    pub fn new(compute: impl Fn() -> T + 'static) -> Self {
        Self::from_compute(Rc::new(move |_| Some(Rc::new(compute()))))
    }

    /// Wakes its readers only if the value differs from the last.
    pub fn distinct(compute: impl Fn() -> T + 'static) -> Self
    where
        T: PartialEq,
    {
        Self::from_compute(Rc::new(move |last| {
            let value = compute();
            (last.downcast_ref() != Some(&value)).then(|| Rc::new(value) as Erased)
        }))
    }

    fn from_compute(compute: Compute) -> Self {
        let (slot, version) = memo(compute);
        Self { slot, version, kind: PhantomData }
    }

    pub fn get(self) -> Rc<T> {
        typed(current(self.slot, self.version, true))
    }

    pub fn peek(self) -> Rc<T> {
        typed(current(self.slot, self.version, false))
    }
}

/// Runs now, and again whenever state that it read changes, until the component that made it goes.
pub fn effect(run: impl Fn() + 'static) {
    keep_effect(Box::new(run));
}

#[inline(never)]
fn keep_effect(run: Box<dyn Fn()>) {
    slot(Rc::new(render_effect(run)));
}

#[inline(never)]
pub(super) fn render_effect(run: Box<dyn Fn()>) -> RenderEffect<()> {
    RenderEffect::new(move |_| run())
}

#[inline(never)]
fn memo(compute: Compute) -> (Slot, Memo<u32>) {
    let (value, compute) = (slot(Rc::new(())), slot(Rc::new(compute)));
    let version = Memo::new(move |last: Option<&u32>| {
        let version = last.copied().unwrap_or(0);
        let Some(next) = typed::<Compute>(read(compute))(&read(value)) else { return version };
        write(value, next);
        version.wrapping_add(1)
    });
    (value, version)
}

#[inline(never)]
fn current(slot: Slot, version: Memo<u32>, follow: bool) -> Erased {
    if follow {
        version.track();
    }
    version.get_untracked();
    read(slot)
}

#[inline(never)]
fn slot(value: Erased) -> Slot {
    StoredValue::new_local(value)
}

#[inline(never)]
fn read(slot: Slot) -> Erased {
    slot.get_value()
}

#[inline(never)]
fn write(slot: Slot, value: Erased) {
    // The old value is dropped outside the lock, since dropping it may touch other state.
    drop(slot.try_update_value(|old| std::mem::replace(old, value)));
}

fn typed<T: 'static>(value: Erased) -> Rc<T> {
    value.downcast().ok().unwrap_throw()
}

impl<T> Clone for Var<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Var<T> {}

impl<T> Clone for Derived<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Derived<T> {}
