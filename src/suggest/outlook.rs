//! Forecasts a script and its nearby variants, one small step at a time.

use super::bench::{Bench, Change};
use super::ideas::Idea;
use super::prospect::{self, length};
use super::{Offer, Prospect, Scenes, fit, sooner};
use crate::cluster::{ArrayPart, Job, Origin, User};
use crate::report::{Report, Status};
use crate::scheduler::{self, Forecast, Forecaster, Outcome, Scene};
use crate::script::{Flag, Script};
use crate::units::{Seconds, sort_by_key};

/// How many practice queues a wait is forecast on: the chosen seed and those after it.
pub const SEEDS: usize = 5;
const MAX_OFFERS: usize = 3;
/// A smaller gain is not worth a change.
const LEAST_GAIN: Seconds = 300;

pub struct Outlook {
    bench: Bench,
    scenes: Scenes,
    /// The script as it is, then each variant that passed its vetting.
    trials: Vec<Trial>,
    /// The next comes last.
    todo: Vec<Work>,
    replay: Option<(Forecaster, Question)>,
    done: usize,
    prospect: Prospect,
}

struct Trial {
    script: Script,
    offer: Option<Offer>,
    family: Option<Flag>,
    /// It can be preempted.
    exposed: bool,
    waits: Vec<Option<Seconds>>,
    /// Of all the tasks of an array.
    whole: Option<Forecast>,
}

enum Work {
    Ask(Question),
    Think(Idea),
    Vet(Change),
    /// Runs once all earlier work is done.
    Then(fn(&mut Outlook)),
}

#[derive(Clone, Copy)]
struct Question {
    trial: usize,
    queue: usize,
    extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    FirstTask,
    WholeArray,
    Unthrottled,
}

impl Outlook {
    /// Does none of the work. `scene` and `user` are those of the report.
    pub fn new(report: &Report, scene: &Scene, user: &User, scenes: &Scenes) -> Self {
        let bench = Bench::new(report, scene, user);
        let own = Trial::new(bench.header(&[]));
        let (scenes, prospect) = (scenes.clone(), Prospect::default());
        let mut outlook = Self { bench, scenes, trials: vec![own], todo: Vec::new(), replay: None, done: 0, prospect };
        if report.verdict.status.will_run() {
            let mut work = vec![ask(0, 0, Extent::FirstTask)];
            if let Some(array) = outlook.bench.job().and_then(|job| job.array) {
                work.push(ask(0, 0, Extent::WholeArray));
                work.extend(array.throttle.map(|_| ask(0, 0, Extent::Unthrottled)));
            }
            work.extend((1..outlook.queues()).map(|queue| ask(0, queue, Extent::FirstTask)));
            work.push(Work::Then(Self::sum_up));
            outlook.prospect.basis = prospect::basis(&scene.queue().origin);
            outlook.plan(work);
        } else {
            outlook.todo.push(Work::Then(Self::look_for_fixes));
        }
        outlook
    }

    /// Does a small piece of the work. True once all is done.
    pub fn step(&mut self) -> bool {
        if let Some((mut forecaster, question)) = self.replay.take() {
            // A variant is of no use once it has waited as long as the script itself.
            let screening = question.trial > 0 && question.queue == 0 && question.extent == Extent::FirstTask;
            if forecaster.step() || (screening && forecaster.simulation().now() >= length(self.trials[0].waits[0])) {
                if (question.trial, question.queue, question.extent) == (0, 0, Extent::FirstTask) {
                    self.prospect.preemption = prospect::later_victims(&forecaster);
                }
                self.answer(question, forecaster.forecast());
            } else {
                self.replay = Some((forecaster, question));
            }
        } else if let Some(work) = self.todo.pop() {
            self.done += 1;
            match work {
                Work::Ask(question) => self.begin(question),
                Work::Think(_) if self.bench.is_too_large() => {}
                Work::Think(idea) => {
                    let mut changes = Vec::new();
                    idea(&self.bench, &mut changes);
                    self.plan(changes.into_iter().map(Work::Vet).collect());
                }
                Work::Vet(change) => self.vet(change),
                Work::Then(next) => next(self),
            }
        }
        self.replay.is_none() && self.todo.is_empty()
    }

    pub fn finish(mut self) -> Prospect {
        while !self.step() {}
        self.prospect
    }

    /// Like [`Self::finish`], but looks for no way to start sooner.
    pub fn finish_forecast(mut self) -> Prospect {
        while self.prospect.waits.is_empty() && !self.step() {}
        self.prospect
    }

    /// What is known so far.
    pub fn prospect(&self) -> &Prospect {
        &self.prospect
    }

    /// A rough percentage, of which the first forecast is half.
    pub fn progress(&self) -> u32 {
        match (&self.prospect.forecast, &self.replay) {
            (None, Some((forecaster, _))) => forecaster.progress() / 2,
            _ if self.replay.is_none() && self.todo.is_empty() => 100,
            _ if self.done == 0 => 0,
            _ => 50 + (50 * self.done / (self.done + sooner::IDEAS.len())) as u32,
        }
    }

    /// Puts work before all that is already planned.
    fn plan(&mut self, work: Vec<Work>) {
        self.todo.extend(work.into_iter().rev());
    }

    fn queues(&self) -> usize {
        if matches!(self.bench.scene.queue().origin, Origin::Practice { .. }) { SEEDS } else { 1 }
    }

    fn begin(&mut self, question: Question) {
        let scene = match self.bench.scene.queue().origin {
            Origin::Practice { load, seed } if question.queue > 0 => {
                self.scenes.practice(load, seed.wrapping_add(question.queue as u32))
            }
            _ => self.bench.scene.clone(),
        };
        let submission = scheduler::submit(&scene, &self.trials[question.trial].script, &self.bench.user);
        let Some(job) = submission.job.filter(|_| submission.refusal.is_none()) else {
            return self.answer(question, Forecast::default());
        };
        let array = job.array.map(|array| match question.extent {
            Extent::FirstTask => ArrayPart { tasks: 1, ..array },
            Extent::WholeArray => array,
            Extent::Unthrottled => ArrayPart { throttle: None, ..array },
        });
        let job = Job { array, ..job };
        match scheduler::outcome(&scene, &job) {
            Outcome::Starts(start) if question.extent == Extent::FirstTask => {
                let (first, last_end) = (Some(start.run.start), Some(start.run.end()));
                let run = Some(start.run);
                self.answer(
                    question,
                    Forecast { start: first, run, last_start: first, last_end, ..Forecast::default() },
                );
            }
            _ => self.replay = Some((Forecaster::new(&scene, &[job]), question)),
        }
    }

    fn answer(&mut self, Question { trial, queue, extent }: Question, forecast: Forecast) {
        let array = self.bench.job().and_then(|job| job.array);
        match (extent, array.filter(|_| trial == 0)) {
            (Extent::FirstTask, _) => {
                self.trials[trial].waits.push(forecast.start);
                if (trial, queue) == (0, 0) {
                    self.prospect.headline = prospect::headline(&self.bench, &forecast);
                    self.prospect.forecast = Some(forecast);
                }
            }
            (Extent::WholeArray, Some(array)) => {
                self.prospect.notes = vec![prospect::array(array, &forecast, None)];
                self.prospect.forecast = Some(forecast);
            }
            (Extent::Unthrottled, Some(array)) => {
                let with_limit = self.prospect.forecast.iter();
                self.prospect.notes = with_limit.map(|whole| prospect::array(array, whole, Some(&forecast))).collect();
            }
            _ => self.trials[trial].whole = Some(forecast),
        }
    }

    fn sum_up(&mut self) {
        self.prospect.waits.clone_from(&self.trials[0].waits);
        if self.bench.job().is_some_and(|job| job.held.is_none()) {
            let range = prospect::range(&self.bench.scene.queue().origin, &self.prospect.waits);
            self.prospect.notes.splice(..0, range);
            if self.bench.report.verdict.status == Status::Waits && length(self.prospect.waits[0]) > LEAST_GAIN {
                self.todo.push(Work::Then(Self::shortlist));
                self.plan(sooner::IDEAS.into_iter().map(Work::Think).collect());
            }
        }
    }

    fn vet(&mut self, change: Change) {
        let fixing = !self.bench.report.verdict.status.will_run();
        // A refused job gave the rules little to warn of, so a warning is no sign that the change is to blame.
        let change = Change { may_warn: change.may_warn || (fixing && change.family != Some(Flag::Nodes)), ..change };
        let Some(report) = self.bench.vet(&change) else { return };
        let offered =
            self.trials.iter().filter_map(|trial| trial.offer.as_ref()).any(|it| it.script == report.script.text);
        if offered || (fixing && self.bench.is_fix_of_a_finding(&report.script.text)) {
            return;
        }
        let (family, exposed) = (change.family, prospect::risk(&self.bench, &report).is_some());
        let trial = Trial::new(self.bench.header(&change.settings));
        self.trials.push(Trial { offer: Some(Offer::new(&self.bench, change, &report)), family, exposed, ..trial });
        if !fixing {
            self.todo.push(ask(self.trials.len() - 1, 0, Extent::FirstTask));
        }
    }

    /// Keeps the best of each family of variants, in the order of `key`.
    fn keep_best(&mut self, most: usize, key: &dyn Fn(&Trial) -> Option<(i64, i64)>) {
        let mut variants = self.trials.split_off(1);
        variants.retain(|trial| key(trial).is_some());
        sort_by_key(&mut variants, |trial| key(trial).unwrap_or_default());
        for trial in variants {
            if self.trials.len() <= most && self.trials[1..].iter().all(|kept| kept.family != trial.family) {
                self.trials.push(trial);
            }
        }
    }

    /// Only what gains on the chosen queue is tried on the others.
    fn shortlist(&mut self) {
        let own = length(self.prospect.waits[0]);
        let gains = |wait: &Seconds| own - wait >= LEAST_GAIN.max(own / 10);
        self.keep_best(MAX_OFFERS + 1, &|it| it.waits[0].filter(gains).map(|wait| (wait, it.exposed.into())));
        let mut work = Vec::new();
        for trial in 1..self.trials.len() {
            work.extend((1..self.queues()).map(|queue| ask(trial, queue, Extent::FirstTask)));
            work.extend((self.trials[trial].family == Some(Flag::Array)).then(|| ask(trial, 0, Extent::WholeArray)));
        }
        work.push(Work::Then(Self::offer_sooner));
        self.plan(work);
    }

    fn offer_sooner(&mut self) {
        let total = |trial: &Trial| trial.waits.iter().map(|&wait| length(wait)).sum::<Seconds>();
        let own = total(&self.trials[0]);
        let under_way = |trial: &Trial| length(trial.whole.as_ref().map_or(trial.waits[0], |whole| whole.last_start));
        self.keep_best(MAX_OFFERS, &|trial| (total(trial) < own).then(|| (under_way(trial), total(trial))));
        for Trial { offer, waits, whole, .. } in self.trials.drain(1..) {
            self.prospect.offers.extend(offer.map(|offer| offer.timed(waits, &self.prospect.waits, whole.as_ref())));
        }
    }

    /// While sbatch cannot read a script, its request is not the one that was meant, so the findings go first.
    fn look_for_fixes(&mut self) {
        if self.bench.report.submission.faults.is_empty() {
            self.todo.push(Work::Then(|outlook| {
                outlook.todo.push(Work::Then(Self::offer_fixes));
                outlook.todo.extend((outlook.trials.len() == 1).then_some(Work::Think(fit::turn_all_down)));
            }));
            self.plan(fit::IDEAS.into_iter().map(Work::Think).collect());
        }
    }

    fn offer_fixes(&mut self) {
        self.keep_best(MAX_OFFERS, &|trial| Some((trial.exposed.into(), 0)));
        self.prospect.offers = self.trials.drain(1..).filter_map(|trial| trial.offer).collect();
    }
}

impl Trial {
    fn new(script: Script) -> Self {
        Self { script, offer: None, family: None, exposed: false, waits: Vec::new(), whole: None }
    }
}

fn ask(trial: usize, queue: usize, extent: Extent) -> Work {
    Work::Ask(Question { trial, queue, extent })
}
