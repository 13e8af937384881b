//! The tables of `sacctmgr`: QOS, associations and users.

use super::record::Record;
use super::sections::{Sections, Table};
use super::{Reader, values};
use crate::cluster::{Association, Limits, Qos};
use crate::units::{decimal, sort_by_key};
use std::collections::HashMap;

/// Limits on use over time, which need a history that a capture lacks.
const BUDGETS: [&str; 6] =
    ["GrpTRESMins", "GrpTRESRunMins", "GrpWall", "MaxTRESMins", "MaxTRESRunMinsPA", "MaxTRESRunMinsPU"];

impl Reader {
    pub(super) fn accounting(&mut self, sections: &Sections) {
        for row in sections.rows(Table::Qos) {
            if self.cluster.qos_named(row.text("Name")).is_none() {
                let qos = self.qos(&row);
                self.cluster.qos.push(qos);
            }
        }
        self.associations(sections);
        let keeps_accounts = sections.settings.get("ClusterName").is_none() || self.cluster.config.enforce_associations;
        if keeps_accounts && self.cluster.qos.is_empty() {
            self.notes.add("There is no `sacctmgr -P show qos`, so no QOS limits are assumed");
        }
        if keeps_accounts && self.cluster.associations.is_empty() {
            self.notes.add("There is no `sacctmgr -P show assoc`, so every account and QOS is taken to be open to all");
        }
    }

    fn qos(&mut self, row: &Record) -> Qos {
        let flag = |name: &str| row.text("Flags").split(',').any(|flag| flag.eq_ignore_ascii_case(name));
        for name in ["Relative", "PartitionMaxNodes", "PartitionMinNodes", "RequiresReservation"] {
            if flag(name) {
                self.notes.about("These QOS flags are not modelled", name);
            }
        }
        let factor = row.get("UsageFactor").and_then(|factor| u32::try_from(decimal(factor, 1000)?).ok());
        Qos {
            name: row.text("Name").into(),
            priority: row.amount("Priority"),
            limits: self.limits(row),
            deny_on_limit: flag("DenyOnLimit"),
            over_partition: flag("OverPartQOS"),
            over_partition_time: flag("PartitionTimeLimit"),
            preempts: row.list("Preempt"),
            preempt_mode: values::preempt_mode(row.text("PreemptMode")),
            preempt_exempt: row.duration("PreemptExemptTime"),
            grace: row.duration("GraceTime").unwrap_or(0),
            usage_factor: factor.filter(|&factor| factor != 1000),
        }
    }

    fn limits(&mut self, row: &Record) -> Limits {
        for name in BUDGETS.into_iter().filter(|name| row.get(name).is_some()) {
            self.notes.about("Limits on use over time are taken not to be reached", name);
        }
        let skipped = &mut |name: &str| self.notes.about("Limits on these resources are left out", name);
        let mut tres = |key| values::tres(row.text(key), values::tres_amount, skipped);
        Limits {
            group: tres("GrpTRES"),
            per_account: tres("MaxTRESPA"),
            per_user: tres("MaxTRESPU"),
            per_job: tres("MaxTRES"),
            per_node: tres("MaxTRESPerNode"),
            minimum: tres("MinTRES"),
            max_wall: row.limit("MaxWall"),
            group_jobs: row.number("GrpJobs"),
            jobs_per_account: row.number("MaxJobsPA"),
            jobs_per_user: row.number("MaxJobsPU").or_else(|| row.number("MaxJobs")),
            group_submit: row.number("GrpSubmit"),
            submit_per_account: row.number("MaxSubmitPA"),
            submit_per_user: row.number("MaxSubmitPU").or_else(|| row.number("MaxSubmit")),
        }
    }

    /// Rows come depth first, each account before its users. With `tree`, an account is indented by its depth.
    fn associations(&mut self, sections: &Sections) {
        let cluster_name = sections.settings.get("ClusterName");
        let mut home = cluster_name;
        let (mut path, mut seen) = (Vec::<&str>::new(), HashMap::<String, usize>::new());
        // Without indents: the last account that had no users, and so presumably holds those after it.
        let (mut holder, mut empty) = (None, None);
        for row in sections.rows(Table::Associations) {
            home = home.or(row.get("Cluster"));
            let (account, user) = (row.text("Account").trim_ascii_start(), row.get("User"));
            let elsewhere = row.get("Cluster").zip(home).is_some_and(|(row, home)| !row.eq_ignore_ascii_case(home));
            let key = [account, row.text("User"), row.text("Partition")].join("|");
            if elsewhere || seen.insert(key, 0).is_some() {
                continue;
            }
            let mut parent = None;
            if user.is_none() {
                path.truncate(row.text("Account").len() - account.len());
                holder = empty.filter(|&empty| empty != "root").or(holder);
                let shown = row.get("Par Name").or(path.last().copied());
                if let (None, Some(holder)) = (shown, holder) {
                    self.notes.about("Accounts with no users are taken to hold the accounts listed after them", holder);
                }
                parent = shown.or(holder).or(Some("root")).filter(|_| account != "root");
                path.push(account);
            }
            empty = user.is_none().then_some(account);
            let limits = self.limits(&row);
            self.cluster.associations.push(Association {
                account: account.into(),
                user: user.map(Into::into),
                parent: parent.map(Into::into),
                partition: row.get("Partition").map(Into::into),
                qos: row.list("QOS"),
                default_qos: row.get("Def QOS").map(Into::into),
                priority: row.amount("Priority"),
                limits,
            });
        }
    }

    /// A user's default account is the one in the table of users, or else the one that their latest job is charged to.
    pub(super) fn put_default_accounts_first(&mut self, sections: &Sections) {
        let mut defaults: Vec<(&str, &str)> = self.queue.jobs.iter().map(|job| (&*job.user, &*job.account)).collect();
        defaults.extend(sections.rows(Table::Users).map(|row| (row.text("User"), row.text("Def Acct"))));
        let mut by_user = HashMap::<String, usize>::new();
        for (index, (user, _)) in defaults.iter().enumerate() {
            by_user.insert((*user).into(), index);
        }
        let mut first = HashMap::<String, usize>::new();
        let associations = &mut self.cluster.associations;
        for (index, association) in associations.iter().enumerate() {
            let Some(user) = &association.user else { continue };
            let earlier = &associations[*first.entry(user.clone()).or_insert(index)];
            if earlier.account != association.account && sections.rows(Table::Users).next().is_none() {
                self.notes.add(
                    "There is no `sacctmgr -P show user`, so a user's default account is taken to be that of their \
                     latest job, or else their first",
                );
            }
        }
        sort_by_key(associations, |association| {
            let default = association.user.as_ref().and_then(|user| by_user.get(user));
            (default.is_some_and(|&index| defaults[index].1 != association.account).into(), 0)
        });
    }
}
