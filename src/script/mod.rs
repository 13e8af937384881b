//! Batch scripts as text: a lossless parse, the table of sbatch options, their values, and edits.
//! Knows nothing of any cluster.

mod constraint;
mod edit;
mod flag;
mod options;
mod parse;
pub mod quote;
pub mod shell;
mod values;

pub use constraint::{Constraint, Features};
pub use edit::{Edit, apply};
pub use flag::{Argument, Flag, Support};
pub use options::{Memory, Options, Sharing};
pub use parse::{Directive, Fault, FaultKind, Line, LineKind, Script, Word, directive_words};
pub use values::{ArraySpec, Dependency, DependencyKind, Gres};

/// A range of bytes in a script's text.
pub type Span = std::ops::Range<usize>;

/// The largest script that is read, which is also Slurm's default limit.
pub const MAX_SCRIPT_BYTES: usize = 4 << 20;
