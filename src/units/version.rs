//! Slurm release numbers.

use std::fmt;

/// A Slurm release, such as 24.11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl Version {
    /// Reads `24.11` or `24.11.5`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('.').map(|part| u8::try_from(super::digits(part)?).ok());
        Some(Self(parts.next()??, parts.next()??))
    }
}

impl Default for Version {
    /// The release that the scheduler is checked against.
    fn default() -> Self {
        Self(24, 11)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0, self.1)
    }
}
