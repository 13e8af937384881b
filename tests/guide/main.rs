//! The guide, used as the page uses it: answers in, a script and a form out.

#![cfg(not(target_arch = "wasm32"))]

mod clusters;
mod command_line;
mod layout;
mod pasted;
mod properties;
#[path = "../support/mod.rs"]
mod support;
mod text;

use jobsmith::cluster::{Queue, User};
use jobsmith::guide::{self, Change, Context, Field};
use jobsmith::report::analyze;
use jobsmith::rules::Severity;
use jobsmith::scheduler::Scene;
use jobsmith::script::{Flag, Script};

/// A user at the form.
#[derive(Clone)]
struct Visit {
    scene: Scene,
    draft: Change,
}

impl Visit {
    fn open(cluster: &str) -> Self {
        Self::on(Scene::new(support::cluster(cluster), Queue::default()))
    }

    fn on(scene: Scene) -> Self {
        Self { draft: Change { text: guide::example(&scene, &User::default()), ..Change::default() }, scene }
    }

    fn paste(cluster: &str, text: &str) -> Self {
        Self { draft: Change { text: text.into(), ..Change::default() }, ..Self::open(cluster) }
    }

    fn context(&self) -> Context<'_> {
        Context { text: &self.draft.text, scene: &self.scene, user: &self.draft.user, pins: &self.draft.pins }
    }

    fn attempt(&self, field: &str, input: &str) -> Result<Self, String> {
        Ok(Self { draft: guide::answer(&self.context(), field, input)?, scene: self.scene.clone() })
    }

    #[track_caller]
    fn set(&self, field: &str, input: &str) -> Self {
        self.attempt(field, input).unwrap_or_else(|cause| panic!("{field}={input}: {cause}\n{}", self.draft.text))
    }

    /// Answers such as `kind=mpi tasks=8`.
    fn answer(&self, answers: &str) -> Self {
        let pairs = answers.split_whitespace().map(|pair| pair.split_once('=').unwrap());
        pairs.fold(self.clone(), |visit, (field, input)| visit.set(field, input))
    }

    fn fields(&self) -> Vec<Field> {
        guide::form(&self.context()).into_iter().flat_map(|step| step.fields).collect()
    }

    #[track_caller]
    fn field(&self, id: &str) -> Field {
        self.fields()
            .into_iter()
            .find(|field| field.id == id)
            .unwrap_or_else(|| panic!("no {id} in\n{}", self.draft.text))
    }

    fn script(&self) -> Script {
        Script::parse(&self.draft.text, self.scene.cluster().config.version)
    }

    /// Checks directives, given as `nodes=2 partition=`, where an empty value means that there is none.
    #[track_caller]
    fn has(&self, directives: &str) -> &Self {
        for (name, value) in directives.split(' ').map(|pair| pair.split_once('=').unwrap()) {
            assert_eq!(
                self.script().value(Flag::named(name).unwrap()).unwrap_or(""),
                value,
                "{name} in\n{}",
                self.draft.text
            );
        }
        self
    }

    /// Errors and warnings, but for those about stand-ins.
    fn complaints(&self) -> Vec<String> {
        let findings = analyze(&self.draft.text, &self.scene, &self.draft.user).findings.into_iter();
        let complaints = findings.filter(|finding| finding.severity != Severity::Note && finding.code != "placeholder");
        complaints.map(|finding| format!("{}: {}", finding.code, finding.message)).collect()
    }

    #[track_caller]
    fn is_sound(&self) -> &Self {
        assert_eq!(self.complaints(), [""; 0], "{}", self.draft.text);
        self
    }

    fn switch(&self, cluster: &str) -> Self {
        let scene = Self::open(cluster).scene;
        Self { draft: guide::switch(&Context { scene: &scene, ..self.context() }, &self.scene), scene }
    }
}
