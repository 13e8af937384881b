//! Exercises as data: a cluster, a queue, a starting script, and goals that are checked against the script's report.

mod attempt;
mod goal;
mod measure;
mod queue;

pub use goal::{Goal, Mark};

use crate::cluster::profile::document::{self, Error, Table};
use crate::cluster::{Load, User, profile};
use crate::report::{Report, Usage};
use crate::scheduler::Scene;
use crate::script::MAX_SCRIPT_BYTES;
use attempt::Attempt;
use queue::OtherJob;

/// The largest lesson file, which leaves room for a script and a profile.
pub const MAX_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    pub title: String,
    /// One sentence for the list.
    pub about: String,
    /// The situation, and what to do.
    pub task: String,
    pub hints: Vec<String>,
    /// Shown once it is solved.
    pub explanation: String,
    /// The id of one of the site's clusters; empty if the lesson brings its own `profile`.
    pub cluster: String,
    pub profile: String,
    pub user: User,
    /// The practice queue, for a lesson that has no jobs of its own.
    pub load: Load,
    pub seed: u32,
    jobs: Vec<OtherJob>,
    pub script: String,
    /// What the program really needs.
    pub usage: Usage,
    pub goals: Vec<Goal>,
}

/// The ids in `lessons/index.toml`, in order.
pub fn read_index(file: &str, text: &str) -> Result<Vec<String>, Vec<Error>> {
    document::read(file, text, |table| table.need("lessons"))
}

impl Lesson {
    pub fn read(file: &str, text: &str) -> Result<Self, Vec<Error>> {
        document::read(file, text, Self::from_table)
    }

    fn from_table(table: &Table) -> Self {
        let text = |key| table.get::<String>(key).unwrap_or_default().replace("\r\n", "\n");
        ["title", "task", "script", "goal"].into_iter().for_each(|key| table.require(key));
        table.keep_plain("title");
        let (program, queue) = (table.table("program"), text("queue"));
        let lesson = Self {
            title: text("title"),
            about: text("about"),
            task: text("task"),
            hints: table.get("hints").unwrap_or_default(),
            explanation: text("explanation"),
            cluster: text("cluster"),
            profile: text("profile"),
            user: User { groups: table.get("groups").unwrap_or_default(), ..User::default() },
            load: Load::named(&queue).unwrap_or_default(),
            seed: table.get("seed").unwrap_or(1),
            jobs: table.tables("job").iter().map(OtherJob::read).collect(),
            script: text("script"),
            usage: Usage { run_time: program.get("run_time"), peak_memory: program.get("peak_memory") },
            goals: table.tables("goal").iter().map(|goal| Goal::read(goal, program.exists())).collect(),
        };
        let in_profile =
            (!lesson.profile.is_empty()).then(|| profile::read("profile", &lesson.profile).err()).flatten();
        let refuse = |wrong: bool, key, message: &str| {
            if wrong {
                table.error(key, message.into());
            }
        };
        refuse(lesson.title.trim().is_empty(), "title", "Give the lesson a title");
        refuse(lesson.cluster.is_empty() == lesson.profile.is_empty(), "cluster", "Give either `cluster` or `profile`");
        refuse(in_profile.is_some(), "profile", &document::describe(&in_profile.unwrap_or_default()));
        refuse(
            table.has("queue") && Load::named(&queue).is_none(),
            "queue",
            &document::suggest(&queue, &Load::ALL.map(Load::name)),
        );
        refuse(table.has("queue") && lesson.has_own_queue(), "queue", "Give either `queue` or [[job]] sections");
        refuse(
            lesson.script.is_empty() || lesson.script.len() > MAX_SCRIPT_BYTES,
            "script",
            "Give a script of up to 4 MiB",
        );
        refuse(lesson.goals.is_empty(), "goal", "Add a [[goal]] section");
        lesson
    }

    /// How a script fares on the lesson's scene: a mark for each goal, then one for having no errors.
    pub fn marks(&self, report: &Report, scene: &Scene) -> Vec<Mark> {
        let attempt = Attempt::new(self, report, scene);
        let mut marks: Vec<Mark> = self.goals.iter().map(|goal| goal.mark(attempt.as_ref())).collect();
        let now = if report.verdict.status.will_run() { String::new() } else { report.verdict.headline.clone() };
        marks.push(Mark { text: "The script has no errors".into(), met: !report.has_errors(), now });
        marks
    }
}
