//! The timeline in words.

use super::{Focus, Timeline};
use crate::cluster::{NodeId, Share};
use crate::report::names::{self, FAR_FUTURE, when};
use crate::scheduler::Stint;
use crate::units::words::count;
use crate::units::{Seconds, sort_by_key};

/// How many moments of each sort are told.
const MOMENTS_OF_A_SORT: usize = 2;

/// Something worth watching.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub time: Seconds,
    /// The page of the chart that shows it.
    pub focus: Focus,
    pub text: String,
}

impl Timeline {
    /// The user's job starting and ending, and the first few backfills and preemptions, in order of time.
    pub fn moments(&self) -> Vec<Moment> {
        let mut moments = Vec::new();
        let mut add = |stint: &Stint, time, what: &str| {
            let hosts = names::hosts_of(self.scene.cluster(), &stint.run);
            let text = names::sentence(format!("{} {what} on `{hosts}`", self.name(stint.job)));
            let focus = stint.run.shares.first().map(|share| self.focus_on(share.node)).unwrap_or_default();
            moments.extend((time <= self.horizon).then_some(Moment { time, focus, text }));
        };
        let ours = || self.stints.iter().filter(|stint| self.is_ours(stint));
        if let Some(first) = ours().next() {
            add(first, first.run.start, if first.backfilled { "backfills into a gap" } else { "starts" });
        }
        if let Some(last) = ours().max_by_key(|stint| stint.end).filter(|stint| stint.preempted_by.is_none()) {
            add(last, last.end, "reaches its limit");
        }
        let mut backfills: Vec<&Stint> = self.stints.iter().filter(|it| it.backfilled && !self.is_ours(it)).collect();
        backfills.dedup_by_key(|stint| stint.run.start);
        backfills.iter().take(MOMENTS_OF_A_SORT).for_each(|stint| add(stint, stint.run.start, "backfills into a gap"));
        let mut victims: Vec<&Stint> = self.stints.iter().filter(|stint| stint.preempted_by.is_some()).collect();
        sort_by_key(&mut victims, |it| (i64::from(!self.is_ours(it) && it.preempted_by != self.ours), it.end));
        victims.dedup_by_key(|stint| stint.preempted_by);
        for stint in victims.into_iter().take(MOMENTS_OF_A_SORT) {
            add(stint, stint.end, &format!("is preempted by {}", self.name(stint.preempted_by.unwrap_or(0))));
        }
        sort_by_key(&mut moments, |moment| (moment.time, 0));
        moments
    }

    fn name(&self, job: u32) -> String {
        if Some(job) == self.ours { "your job".into() } else { format!("job {job}") }
    }

    /// One job's part of one node.
    pub(super) fn describe(&self, stint: &Stint, share: &Share) -> String {
        let partition = &self.scene.cluster().partitions[stint.run.partition].name;
        let gpus = if share.gpus == 0 { String::new() } else { format!(", {}", count(share.gpu_count(), "GPU")) };
        let start = if stint.run.start < 0 { "running".into() } else { format!("starts {}", when(stint.run.start)) };
        let end = match stint.preempted_by {
            Some(other) => format!("preempted {} by {}", when(stint.end), self.name(other)),
            None if stint.end >= FAR_FUTURE => "no time limit".into(),
            None => format!("ends {}", when(stint.end)),
        };
        let (name, cpus) = (self.name(stint.job), count(share.cpus, "CPU"));
        names::sentence(format!("{name} in {partition}: {cpus}{gpus}, {}; {start}, {end}", share.memory))
    }

    /// `3 of 4 GPUs in use by 2 jobs`.
    pub fn node_in_words(&self, node: NodeId, moment: Seconds) -> String {
        let load = self.load(node, moment);
        let state = if self.is_closed(node, moment) { "Out of service. " } else { "" };
        if load.jobs == 0 {
            return format!("{state}No job.");
        }
        let (all, jobs) = (count(load.all, self.unit(node)), count(load.jobs, "job"));
        format!("{state}{} of {all} in use by {jobs}{}.", load.used, if load.has_ours { ", with yours" } else { "" })
    }

    /// The jobs on a node at one moment, and the next to start there.
    pub fn jobs_in_words(&self, node: NodeId, moment: Seconds) -> Vec<String> {
        const TOLD: usize = 8;
        let running = self.shares_on(node).filter(|(stint, _)| (stint.run.start..stint.end).contains(&moment));
        let next = self.shares_on(node).find(|(stint, _)| stint.run.start > moment);
        running.take(TOLD).chain(next).map(|(stint, share)| self.describe(stint, share)).collect()
    }
}
