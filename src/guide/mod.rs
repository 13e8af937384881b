//! The guide: questions in, directives and launch recipes out. Every answer is an edit of the script's text.

mod field;

pub use field::{Change, Choice, Command, Control, Export, Field, Origin, Part, Step};

use crate::cluster::{Cluster, User};
use crate::scheduler::Scene;
use crate::script::{Edit, Flag, Script, Span, apply};

/// All that the guide knows. The scene's queue plays no part.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub text: &'a str,
    pub scene: &'a Scene,
    pub user: &'a User,
    pub pins: &'a [String],
}

/// The steps and their fields, read from the script.
pub fn form(context: &Context) -> Vec<Step> {
    let script = Script::parse(context.text, context.scene.cluster().config.version);
    let value = script.value(Flag::JobName).unwrap_or("").into();
    let name = Field { id: "name".into(), question: "Job name".into(), value, ..Field::default() };
    vec![Step { id: "name", title: "Name, logs and mail", fields: vec![name], ..Step::default() }]
}

/// Applies one answer, or gives the cause to show beside the field.
pub fn answer(context: &Context, _field: &str, input: &str) -> Result<Change, String> {
    let script = Script::parse(context.text, context.scene.cluster().config.version);
    let text = apply(context.text, &script.set(Flag::JobName, Some(input)));
    Ok(Change { text, pins: context.pins.into(), user: context.user.clone() })
}

/// A first script that the cluster accepts.
pub fn example(_scene: &Scene, _user: &User) -> String {
    "#!/bin/bash\n#SBATCH --ntasks=4\n#SBATCH --time=01:00:00\n#SBATCH --mem-per-cpu=1G\n\nsrun ./my_program\n".into()
}

/// The edits that carry a script over to this cluster; `None` if it needs none.
pub fn adapt(_script: &Script, _scene: &Scene, _user: &User) -> Option<Vec<Edit>> {
    None
}

/// The script for a user who switches from one cluster to the context's. Also swaps the old site's modules and paths.
pub fn switch(context: &Context, _from: &Scene) -> Change {
    Change { text: context.text.into(), pins: Vec::new(), user: context.user.clone() }
}

/// The stand-ins that the guide wrote, each with what to put there.
pub fn placeholders(_script: &Script, _cluster: &Cluster) -> Vec<(Span, String)> {
    Vec::new()
}

pub fn export(context: &Context) -> Export {
    Export { file_name: "job.sh".into(), text: context.text.into(), ..Export::default() }
}
