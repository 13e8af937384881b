//! Why the controller refuses a value, where no rule has said so already.

use super::limits::Obstacle;
use super::names;
use crate::cluster::User;
use crate::rules::known_names;
use crate::scheduler::Scene;
use crate::script::{Flag, Options};

pub(super) fn value(scene: &Scene, user: &User, options: &Options, flag: Flag) -> Obstacle {
    let value = options.text(flag).unwrap_or("");
    let known = known_names(scene, user, flag);
    let mut why = match flag {
        Flag::Nice => "Only an administrator may raise a job's priority.".into(),
        Flag::Account if known.is_empty() => format!("The user `{}` has no account on this cluster.", user.name),
        _ if value.is_empty() => format!("The job needs `{flag}`, since no default applies."),
        Flag::Nodelist | Flag::Exclude => match scene.cluster().nodes_in(value) {
            Err(cause) => names::sentence(cause),
            Ok(_) => "A node is both required and excluded.".into(),
        },
        Flag::Dependency => format!("`{value}` must name a kind and a job that Slurm knows, as in `afterok:1234`."),
        _ => format!("This cluster cannot give you `{flag}={value}`."),
    };
    if !known.is_empty() {
        why += &format!(" It knows {}.", names::quoted(&mut known.into_iter(), "and"));
    }
    Obstacle { why, flags: std::slice::from_ref(&Flag::ALL[flag as usize]) }
}
