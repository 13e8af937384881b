//! How the page's views are written: plain functions that return an [`El`], kept up to date by Leptos' effects.
//!
//! Each `view!` tree and each signal type compiles to code of its own, which the first load cannot afford. Here all
//! views share one element type and all state shares one signal type. Knows nothing of Slurm.

pub mod dom;
mod element;
mod mount;
mod reactive;

pub use element::{El, component, el, live, nothing, text};
pub use mount::mount;
pub use reactive::{Derived, Var, effect};
