//! The questions that depend on the site: who is asking, where the job queues, and the site's own options.

use super::Form;
use super::resources::typed;
use crate::cluster::{Access, Ask, Effect, PreemptType};
use crate::guide::Control::*;
use crate::guide::Kind;
use crate::script::Flag;
use crate::units::Mib;

impl Form<'_> {
    pub(super) fn account(&mut self) {
        let (sheet, site, cluster) = (self.sheet, self.sheet.site, self.sheet.cluster);
        self.step("account", "Cluster and account", false, sheet.text(Flag::Account).into());
        if cluster.associations.iter().any(|own| own.user.as_ref().is_some_and(|user| *user != sheet.user.name)) {
            self.ask("user", Text, "Your user name", "It decides your accounts and limits.").value(&sheet.user.name);
        }
        if site.style.account != Ask::Never || sheet.options.has(Flag::Account) {
            let hint = Some(site.style.account_hint.as_str()).filter(|hint| !hint.is_empty());
            let hint = hint.unwrap_or("The account that the job is charged to.");
            let field = self.option("account", Text, Flag::Account, "Which project pays?", hint);
            for account in &site.accounts {
                field.offer(&account.name, &account.name, &account.about);
            }
            for own in sheet.associations() {
                field.offer(&own.account, &own.account, "");
            }
            field.more = site.style.account == Ask::Auto && field.choices.len() < 2;
            field.empty_means(if site.style.account == Ask::Always { "" } else { "Your default account" });
            if site.is_example_account(&field.value) {
                field.echo("This account is only an example. Replace it with your own.");
            }
        }
        let closed = cluster.partitions.iter().filter_map(|partition| match &partition.groups {
            Access::Only(groups) => Some((partition, groups)),
            _ => None,
        });
        if closed.clone().next().is_some() || !site.groups.is_empty() {
            let hint = "Some partitions are for members only. `groups` on the cluster lists yours.";
            let field = self.ask("groups", Multi, "Which groups are you in?", hint);
            for group in &site.groups {
                field.offer(&group.name, &group.name, &group.about);
            }
            for (partition, groups) in closed {
                for group in groups {
                    field.offer(group, group, &format!("Opens {}", partition.name));
                }
            }
            field.value(&sheet.user.groups.join(",")).offer_own().rare(site.groups.is_empty());
        }
    }

    pub(super) fn partition_and_qos(&mut self) {
        let (sheet, cluster, free) = (self.sheet, self.sheet.cluster, self.free.partition);
        let by_site = sheet.site_picks_partition();
        if !by_site || sheet.options.has(Flag::Partition) {
            let hint = "A partition is a group of nodes with its own limits.";
            let field = self.option("partition", Choice, Flag::Partition, "Which queue?", hint);
            let default = cluster.default_partition().filter(|_| field.value.is_empty());
            if let Some(partition) = cluster.partition_named(&field.value).or(default).map(|id| &cluster.partitions[id])
            {
                let limit = partition.max_time.map(|time| format!("Up to {time}"));
                let risk = sheet.is_preemptible(partition).then_some("Jobs here can be preempted");
                let parts: Vec<_> = [limit.as_deref(), risk].into_iter().flatten().collect();
                field.value(&partition.name).echo = parts.join(". ");
            }
            field.offer("", if by_site { "Let the site choose" } else { "Choose for me" }, "");
            for partition in cluster.partitions.iter().filter(|partition| !by_site && sheet.may_use(partition)) {
                field.offer(&partition.name, &partition.name, &partition.about);
            }
            field.offer_own().derived(free).rare(cluster.partitions.len() < 2);
        }
        let style = sheet.site.style.qos;
        let open: Vec<&String> = match cluster.associations.is_empty() {
            true => cluster.qos.iter().map(|qos| &qos.name).collect(),
            false => sheet.associations().flat_map(|own| &own.qos).collect(),
        };
        if sheet.options.has(Flag::Qos) || (style != Ask::Never && (style != Ask::Auto || open.len() > 1)) {
            let field = self.option(
                "qos",
                Choice,
                Flag::Qos,
                "Which quality of service?",
                "A QOS is a set of limits with a priority.",
            );
            field.offer("", "Your default", "");
            for name in open {
                let limit = cluster.qos_named(name).and_then(|id| cluster.qos[id].limits.max_wall);
                field.offer(name, name, &limit.map_or(String::new(), |time| format!("Up to {time}")));
            }
            field.offer_own();
        }
    }

    pub(super) fn site(&mut self) {
        let (sheet, site, gpus) = (self.sheet, self.sheet.site, self.size.gpus > 0);
        let partition =
            sheet.cluster.partition_named(sheet.text(Flag::Partition)).or(sheet.cluster.default_partition());
        let at_risk = sheet.cluster.config.preempt_type == PreemptType::Qos
            || partition.is_some_and(|id| sheet.is_preemptible(&sheet.cluster.partitions[id]));
        self.step("site", "Preemption and site options", false, String::new());
        for option in &site.options {
            let (id, value) = (format!("option-{}", option.key), option.value_in(sheet.text(Flag::Comment)));
            if option.effect == Effect::Mps && !gpus && value.is_none() {
                continue;
            }
            let control = if option.effect == Effect::RamDisk { Text } else { Toggle };
            let field = self.option(&id, control, Flag::Comment, &option.label, &option.about).on(value.is_some());
            if control == Text {
                field.value(&value.and_then(Mib::from_slurm).map(typed).unwrap_or_default());
                field.empty_means("None").offer(&option.value, &option.value, "");
            }
        }
        if site.option_with(Effect::Requeue).is_none() && self.kind != Kind::Interactive {
            let hint = "After preemption or a node's failure, the script runs again from the top.";
            let field = self.option("requeue", Toggle, Flag::Requeue, "Return to the queue if stopped", hint);
            if sheet.cluster.config.requeue && !sheet.options.has(Flag::NoRequeue) {
                field.echo("This cluster does so even without the option.");
            }
        }
        if let Some(recipe) = sheet.body.recipe.as_ref().filter(|recipe| !recipe.commands.is_empty()) {
            let hint = "For a program that saves its state on SIGTERM and resumes from it. Near the time limit it is \
                        told to save, and the job queues again.";
            self.launch("checkpoint", Toggle, "Save and continue later", hint).on(recipe.checkpoint).flag =
                Flag::Signal.to_string();
            if gpus && site.option_with(Effect::Mps).is_none() {
                let hint = "The script starts NVIDIA MPS, so that several processes use one GPU at once. For one node.";
                self.launch("mps", Toggle, "Share a GPU between processes (MPS)", hint).on(recipe.mps).rare(true);
            }
        }
        let hint = "A job's id: this one starts once that has succeeded. `afterany:ID` starts it however that ends.";
        self.option("dependency", Text, Flag::Dependency, "Wait for another job", hint).empty_means("None").rare(true);
        let hint = "Nodes set aside for a course or a project.";
        self.option("reservation", Text, Flag::Reservation, "Reservation", hint).empty_means("None").rare(true);
        if let Some(step) = self.steps.last_mut() {
            let chosen = step.fields.iter().filter(|field| !field.value.is_empty());
            let chosen: Vec<&str> = chosen.map(|field| field.question.as_str()).collect();
            step.folded = chosen.is_empty() && site.options.is_empty() && !at_risk;
            step.summary = if chosen.is_empty() { "None chosen".into() } else { chosen.join("; ") };
        }
    }
}
