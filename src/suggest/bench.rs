//! Tries changes to a script's options.

use crate::cluster::policy::{Level, Notice};
use crate::cluster::{Job, User};
use crate::report::{Report, SCHEDULER_CODES, analyze};
use crate::rules::{Finding, Severity};
use crate::scheduler::{self, Outcome, Scene, Submission};
use crate::script::{self, Flag, Options, Script};

/// Each change is tried on a copy of the script, so a larger one gets no offers.
const MAX_BYTES: usize = 256 << 10;

/// Options to set (a switch to `""`) or, for `None`, to remove. Of two for one option, the later counts.
pub(super) type Settings = Vec<(Flag, Option<String>)>;

/// A change that may be worth offering.
#[derive(Clone, Default)]
pub(super) struct Change {
    pub label: String,
    pub price: String,
    pub settings: Settings,
    /// Changes of one family are alternatives, of which only the best is offered.
    pub family: Option<Flag>,
    /// The price already says what a new warning would.
    pub may_warn: bool,
}

impl Change {
    pub fn new(label: String, price: &str, settings: Settings) -> Self {
        Self { label, price: price.into(), family: settings.first().map(|(flag, _)| *flag), settings, may_warn: false }
    }
}

/// A script, with all that is needed to judge its variants.
pub(super) struct Bench {
    pub scene: Scene,
    pub user: User,
    pub report: Report,
    /// As written, before the site's rules.
    pub options: Options,
    header: Script,
}

impl Bench {
    pub fn new(report: &Report, scene: &Scene, user: &User) -> Self {
        let version = scene.cluster().config.version;
        let header = Script::parse(&report.script.text[..report.script.body_start], version);
        let options = Options::read(&header, version).0;
        Self { scene: scene.clone(), user: user.clone(), report: report.clone(), options, header }
    }

    pub fn is_too_large(&self) -> bool {
        self.report.script.text.len() > MAX_BYTES
    }

    pub fn job(&self) -> Option<&Job> {
        self.report.submission.job.as_ref()
    }

    /// The script's lines before its first command, with the settings made.
    pub fn header(&self, settings: &[(Flag, Option<String>)]) -> Script {
        let mut edits = Vec::new();
        for (index, (flag, value)) in settings.iter().enumerate() {
            if settings[index + 1..].iter().all(|(later, _)| later != flag) {
                edits.extend(match value.as_deref() {
                    Some(value) => self.header.set(*flag, Some(value).filter(|value| !value.is_empty())),
                    None => self.header.remove(*flag),
                });
            }
        }
        Script::parse(&script::apply(&self.header.text, &edits), self.scene.cluster().config.version)
    }

    /// The changed job, unless it would be refused or the site would newly warn of it.
    pub fn admitted(&self, settings: &[(Flag, Option<String>)]) -> Option<Job> {
        let before = &self.report.submission;
        let Submission { faults, notices, inadmissible, job, .. } =
            scheduler::submit(&self.scene, &self.header(settings), &self.user);
        let objects = |notice: &Notice| match notice.level {
            Level::Refusal => true,
            Level::Warning => before.notices.iter().all(|old| old.message != notice.message),
            Level::Note => false,
        };
        job.filter(|_| inadmissible.is_none() && faults.is_empty() && !notices.iter().any(objects))
    }

    /// Whether the changed job would start at some time.
    pub fn fits(&self, settings: &[(Flag, Option<String>)]) -> bool {
        let hopeless = |job: &Job| matches!(scheduler::outcome(&self.scene, job), Outcome::Waits(wait) if wait.never);
        self.admitted(settings).is_some_and(|job| !hopeless(&Job { held: None, ..job }))
    }

    pub fn starts_now(&self, settings: &[(Flag, Option<String>)]) -> bool {
        self.admitted(settings).is_some_and(|job| matches!(scheduler::outcome(&self.scene, &job), Outcome::Starts(_)))
    }

    /// Whether one of the errors already offers to make this of the script.
    pub fn is_fix_of_a_finding(&self, text: &str) -> bool {
        let errors = self.report.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let mut fixes = errors.take(8).flat_map(|finding| &finding.fixes);
        fixes.any(|fix| script::apply(&self.report.script.text, &fix.edits) == text)
    }

    /// The report on the whole changed script, if it fits and brings no new fault.
    pub fn vet(&self, change: &Change) -> Option<Report> {
        if self.is_too_large() || !self.fits(&change.settings) {
            return None;
        }
        let text = self.header(&change.settings).text + self.report.script.body();
        let report = analyze(&text, &self.scene, &self.user);
        let least = if change.may_warn { Severity::Error } else { Severity::Warning };
        let known = |code| !SCHEDULER_CODES.contains(&code) && self.report.findings.iter().any(|old| old.code == code);
        let is_new = |finding: &Finding| finding.severity >= least && !known(finding.code);
        (text != self.report.script.text && !report.findings.iter().any(is_new)).then_some(report)
    }
}
