//! The guide: questions in, directives and launch recipes out. The script's text is the truth: the form is read from
//! it, and every answer is an edit of it that leaves the other lines alone.

mod adapt;
mod answer;
mod body;
mod derive;
mod example;
mod export;
mod field;
mod form;
mod gpus;
mod kind;
mod recipe;
mod setup;
mod sheet;

pub use adapt::{adapt, switch};
pub use answer::answer;
pub use example::{example, is_interactive, placeholders};
pub use export::export;
pub use field::{Change, Choice, Command, Control, Export, Field, Origin, Part, Step};
pub use form::form;
pub(crate) use gpus::models as gpu_models;
pub use kind::Kind;

use crate::cluster::User;
use crate::scheduler::Scene;

/// All that the guide knows. The scene's queue plays no part.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub text: &'a str,
    pub scene: &'a Scene,
    pub user: &'a User,
    pub pins: &'a [String],
}
