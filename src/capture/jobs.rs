//! The jobs that run or wait.

use super::record::Record;
use super::{Reader, values};
use crate::cluster::{ArrayPart, Job, Run};
use crate::script::{ArraySpec, Dependency};
use crate::units::{Minutes, sort_by_key};

/// The beginnings of reasons that no other job's end will lift.
const STANDING: &str =
    "JobHeld JobHold BadConstraints DependencyNever Invalid launch_failed Burst Fed DeadLine Inactive";
/// Words in the reasons of limits on use over time.
const BUDGETS: [&str; 4] = ["Minutes", "GrpWall", "RunMin", "UsageThreshold"];

impl Reader {
    pub(super) fn jobs(&mut self, texts: &[&str]) {
        let mut ids: Vec<(u32, &str)> = Vec::new();
        for text in texts {
            let id = super::record::split_word(text.trim_ascii_start()).1;
            ids.extend(values::count(id).filter(|&id| id < 1 << 31).map(|id| (id, *text)));
        }
        sort_by_key(&mut ids, |&(id, _)| (id.into(), 0));
        ids.dedup_by_key(|(id, _)| *id);
        for (id, text) in ids {
            let record = Record::shown(text);
            match record.text("JobState") {
                "RUNNING" | "CONFIGURING" | "RESIZING" | "SIGNALING" | "STOPPED" => self.add_job(id, &record, true),
                "PENDING" | "REQUEUED" | "REQUEUE_HOLD" | "SPECIAL_EXIT" => self.add_job(id, &record, false),
                "SUSPENDED" => self.notes.about("Suspended jobs are taken to hold only their memory", record.name()),
                "" => self.notes.about("Jobs whose description is cut short are left out", record.name()),
                _ => {}
            }
        }
    }

    fn add_job(&mut self, id: u32, record: &Record, running: bool) {
        let names = record.text("Partition").split(',');
        let partitions: Vec<_> = names.filter_map(|name| self.cluster.partition_named(name)).collect();
        let Some(&partition) = partitions.first() else {
            return self.notes.about("Jobs in partitions that are not shown are left out", record.text("Partition"));
        };
        let submitted = self.moment(record, "SubmitTime").unwrap_or(0).min(0);
        let dependency = record.get("Dependency").filter(|_| !running).map(Dependency::parse);
        let reason = record.text("Reason");
        let stuck = record.number("Priority") == Some(0) || dependency == Some(None) || self.is_standing(reason);
        let mut job = Job {
            id,
            name: record.text("JobName").into(),
            user: record.text("UserId").split('(').next().unwrap_or("").into(),
            account: record.text("Account").into(),
            qos: record.text("QOS").split(',').next().and_then(|name| self.cluster.qos_named(name)),
            partitions,
            request: self.request(record, running),
            priority: record.amount("Priority"),
            submitted,
            eligible: self.moment(record, "EligibleTime").unwrap_or(submitted),
            requeue: record.yes("Requeue"),
            array: array_part(record),
            dependency: dependency.flatten().unwrap_or_default(),
            held: (stuck && !running).then(|| record.get("Reason").unwrap_or("JobHeldAdmin").into()),
            run: None,
        };
        if job.account.is_empty() {
            job.account.clone_from(&job.user);
        }
        if reason != "BeginTime" {
            job.eligible = job.eligible.min(0);
        }
        if running {
            let limit = job.request.time.or(self.cluster.partitions[partition].max_time).unwrap_or(Minutes::UNLIMITED);
            let began = self.moment(record, "StartTime").filter(|_| record.get("SuspendTime").is_none());
            let start = began.or_else(|| Some(-record.duration("RunTime")?)).unwrap_or(0).min(0);
            let shares = self.shares(record, &job.request);
            if shares.is_empty() {
                return;
            }
            job.run = Some(Run { partition, start, limit, shares });
        }
        self.queue.jobs.push(job);
    }

    /// Whether a reason rests on something that the scheduler cannot work out again from this capture.
    fn is_standing(&self, reason: &str) -> bool {
        let (by_qos, by_association) =
            (reason.starts_with("QOS") || reason.starts_with("Max"), reason.starts_with("Assoc"));
        STANDING.split(' ').any(|start| reason.starts_with(start))
            || BUDGETS.iter().any(|word| (by_qos || by_association) && reason.contains(word))
            || (by_qos && self.cluster.qos.is_empty())
            || (by_association && self.cluster.associations.is_empty())
    }
}

fn array_part(record: &Record) -> Option<ArrayPart> {
    let array = record.number("ArrayJobId")?;
    // A long list is cut off with dots; the tasks before them are counted.
    let indexes = record.text("ArrayTaskId");
    let spec = ArraySpec::parse(indexes).or_else(|| ArraySpec::parse(indexes.rsplit_once(',')?.0));
    let throttle = record.positive("ArrayTaskThrottle").or_else(|| values::count(indexes.split_once('%')?.1));
    Some(ArrayPart { array, tasks: spec.map_or(1, |spec| spec.tasks), throttle: throttle.filter(|&most| most > 0) })
}
