//! What a script's commands start, as opposed to what its directives set aside.

use super::call::Launcher;
use super::{Context, Facts};
use crate::script::shell::Shell;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The most processes that `srun` or `mpirun` starts at once; 0 without either.
    pub ranks: u32,
    /// The most threads that a program is told to use; 0 if none is told.
    pub threads: u32,
    /// The commands, without comments.
    pub code: String,
}

pub fn launch(context: &Context) -> Launch {
    let shell = Shell::read(context.script);
    let job = Facts::new(context, &shell);
    let launched = job.work().filter(|call| call.launcher != Launcher::None).filter_map(|call| job.launched(call));
    Launch { ranks: launched.max().unwrap_or(0), threads: job.threads().unwrap_or(0), code: job.code }
}
