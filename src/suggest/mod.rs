//! What takes more than one look at a script: forecasts, and changes that are tried out before they are offered.

mod scenes;

pub use scenes::Scenes;
