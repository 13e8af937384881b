//! What takes more than one look at a script: forecasts, and changes that are tried out before they are offered.
//! Long work comes in small steps, so that a caller can stop between any two.

mod bench;
mod dial;
mod fit;
mod ideas;
mod outlook;
mod prospect;
mod scenes;
mod sooner;
pub mod timeline;

pub use fit::{make_it_fit, mend_ending};
pub use outlook::{Outlook, SEEDS};
pub use prospect::{Offer, Prospect};
pub use scenes::Scenes;
