//! Asking a shipped cluster about a job, and staging the jobs around it.

use crate::support::{cluster, member_of, script};
use jobsmith::cluster::policy::{Level, Notice};
use jobsmith::cluster::{Cluster, Job, Load, Queue, Run, User};
use jobsmith::guide::{self, Change, Context, Export};
use jobsmith::report::{self, EndingKind, Report, Status, Usage};
use jobsmith::scheduler::{self, Forecast, Forecaster, Outcome, Scene, Simulation, Victim};
use jobsmith::units::{Mib, Minutes, Seconds};
use std::rc::Rc;

pub const MINUTE: Seconds = 60;
pub const GIB: u64 = 1024;

/// A cluster at one moment, and the user who asks.
#[derive(Clone)]
pub struct Site {
    pub scene: Scene,
    pub user: User,
}

impl Site {
    pub fn empty(id: &str) -> Self {
        Self::with_queue(cluster(id), Queue::default())
    }

    pub fn practice(id: &str, load: Load, seed: u32) -> Self {
        let cluster = cluster(id);
        Self::with_queue(cluster.clone(), jobsmith::practice::queue(&cluster, load, seed))
    }

    pub fn with_queue(cluster: Rc<Cluster>, queue: Queue) -> Self {
        Self { scene: Scene::new(cluster, queue), user: User::default() }
    }

    pub fn cluster(&self) -> &Rc<Cluster> {
        self.scene.cluster()
    }

    pub fn in_group(&self, group: &str) -> Self {
        Self { user: User { name: self.user.name.clone(), ..member_of(&[group]) }, ..self.clone() }
    }

    /// With a job of `owner`, who is in every group, started `age` ago.
    #[track_caller]
    pub fn running(&self, owner: &str, options: &str, age: Seconds) -> Self {
        let groups = self.cluster().site.groups.iter().map(|group| group.name.clone()).collect();
        let job = Self { user: User { name: owner.into(), groups }, ..self.clone() }.ask(options).job().clone();
        let mut simulation = Simulation::new(&self.scene);
        assert!(simulation.start_now(job, age), "no room for {options}");
        Self { scene: Scene::new(self.cluster().clone(), simulation.into_queue()), ..self.clone() }
    }

    pub fn ask(&self, options: &str) -> Answer {
        self.ask_script(&script(options))
    }

    /// What leaves the page after these answers to the guide, written as `field=input` and joined by commas.
    #[track_caller]
    pub fn build(&self, answers: &str) -> Export {
        let mut draft =
            Change { text: guide::example(&self.scene, &self.user), pins: Vec::new(), user: self.user.clone() };
        for (field, input) in answers.split(", ").filter_map(|answer| answer.split_once('=')) {
            draft =
                guide::answer(&self.context(&draft), field, input).unwrap_or_else(|cause| panic!("{field}: {cause}"));
        }
        guide::export(&self.context(&draft))
    }

    fn context<'a>(&'a self, draft: &'a Change) -> Context<'a> {
        Context { text: &draft.text, scene: &self.scene, user: &draft.user, pins: &draft.pins }
    }

    pub fn ask_script(&self, text: &str) -> Answer {
        Answer { report: report::analyze(text, &self.scene, &self.user), site: self.clone() }
    }
}

pub struct Answer {
    pub report: Report,
    site: Site,
}

impl Answer {
    pub fn status(&self) -> Status {
        self.report.verdict.status
    }

    #[track_caller]
    pub fn job(&self) -> &Job {
        assert_eq!(self.report.submission.refusal, None, "{}", self.report.script.text);
        self.report.submission.job.as_ref().unwrap()
    }

    /// What sbatch prints.
    #[track_caller]
    pub fn refusal(&self) -> &str {
        assert_eq!(self.status(), Status::Refused, "{}", self.report.script.text);
        &self.report.submission.refusal.as_ref().unwrap().message
    }

    #[track_caller]
    fn start(&self) -> &scheduler::Start {
        match &self.report.outcome {
            Some(Outcome::Starts(start)) => start,
            _ => panic!("{}{:?}", self.report.script.text, self.report.verdict),
        }
    }

    #[track_caller]
    pub fn run(&self) -> &Run {
        &self.start().run
    }

    #[track_caller]
    pub fn victims(&self) -> &[Victim] {
        &self.start().victims
    }

    /// The status and Slurm's reason.
    #[track_caller]
    pub fn wait(&self) -> (Status, String) {
        match &self.report.outcome {
            Some(Outcome::Waits(wait)) => (self.status(), wait.reason.code()),
            _ => panic!("{}{:?}", self.report.script.text, self.report.verdict),
        }
    }

    #[track_caller]
    pub fn partition(&self) -> &str {
        &self.site.cluster().partitions[self.run().partition].name
    }

    #[track_caller]
    pub fn candidates(&self) -> Vec<&str> {
        self.job().partitions.iter().map(|&id| self.site.cluster().partitions[id].name.as_str()).collect()
    }

    /// Nodes, CPUs, MB and GPUs in all.
    #[track_caller]
    pub fn size(&self) -> (usize, u32, u64, u32) {
        let add = |(nodes, cpus, memory, gpus), share: &jobsmith::cluster::Share| {
            (nodes + 1, cpus + share.cpus, memory + share.memory.0, gpus + share.gpu_count())
        };
        self.run().shares.iter().fold((0, 0, 0, 0), add)
    }

    #[track_caller]
    pub fn hosts(&self) -> String {
        self.site.cluster().host_list(&self.run().shares.iter().map(|share| share.node).collect::<Vec<_>>())
    }

    /// The nodes that could take a part of the job, were they empty.
    #[track_caller]
    pub fn eligible_nodes(&self) -> Vec<usize> {
        let (job, empty) = (self.job(), self.site.scene.emptied());
        let fits = job.partitions.iter().flat_map(|&partition| scheduler::node_fits(&empty, job, partition));
        let mut nodes: Vec<usize> = fits.filter(|fit| fit.shortfalls.is_empty()).map(|fit| fit.node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    #[track_caller]
    pub fn eligible(&self) -> String {
        self.site.cluster().host_list(&self.eligible_nodes())
    }

    #[track_caller]
    pub fn forecast(&self) -> Forecast {
        Forecaster::new(&self.site.scene, std::slice::from_ref(self.job())).finish()
    }

    pub fn ending(&self, run_time: Option<Minutes>, peak_memory: Option<Mib>) -> EndingKind {
        report::ending(&self.report, &self.site.scene, Usage { run_time, peak_memory }).unwrap().kind
    }

    /// The site's notice that has these words, which the user is also shown as a finding.
    #[track_caller]
    pub fn notice(&self, words: &str) -> &Notice {
        let notices = &self.report.submission.notices;
        let shown =
            self.report.findings.iter().any(|finding| {
                format!("{}. {}", finding.message, finding.hint.as_deref().unwrap_or("")).contains(words)
            });
        assert!(shown, "no finding says {words}: {:#?}", self.report.findings);
        notices.iter().find(|notice| notice.message.contains(words)).unwrap_or_else(|| panic!("{notices:#?}"))
    }

    pub fn warnings(&self) -> usize {
        self.report.submission.notices.iter().filter(|notice| notice.level != Level::Note).count()
    }

    /// Whether some one-click fix gives a script with this text that will run.
    pub fn offers(&self, text: &str) -> bool {
        let fixes = self.report.findings.iter().flat_map(|finding| &finding.fixes);
        let fixed = fixes.map(|fix| jobsmith::script::apply(&self.report.script.text, &fix.edits));
        let fitted = jobsmith::suggest::make_it_fit(&self.report, &self.site.scene, &self.site.user);
        let mut scripts = fixed.chain(fitted.into_iter().map(|offer| offer.script));
        scripts.any(|script| script.contains(text) && self.site.ask_script(&script).status().will_run())
    }
}

pub const NO_FIT: &str = "Requested node configuration is not available";
pub const TOO_LONG: &str = "Requested time limit is invalid (missing or exceeds some limit)";

pub fn waits(reason: &str) -> (Status, String) {
    (Status::Waits, reason.into())
}

pub fn never(reason: &str) -> (Status, String) {
    (Status::Never, reason.into())
}
