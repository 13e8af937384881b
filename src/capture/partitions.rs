//! Partitions and reservations.

use super::conf::{self, Entries};
use super::record::Record;
use super::sections::{Section, Sections};
use super::settings::{gpu_defaults, memory_rule};
use super::{Reader, hosts::in_node_order, values};
use crate::cluster::{Access, NodeId, Partition, PartitionState, Reservation};
use crate::script::Sharing;
use crate::units::hostlist::split_outside;

impl Reader {
    pub(super) fn partitions(&mut self, sections: &Sections) {
        let mut entries = Entries::default();
        let sets: Vec<Record> = sections.of(Section::NodeSet).iter().map(|text| conf::defined(text)).collect();
        for text in sections.of(Section::Partition) {
            let record = entries.read(text, "TotalNodes");
            if let Some(record) = record.filter(|record| self.cluster.partition_named(record.name()).is_none()) {
                let mut partition = self.partition(&record);
                partition.nodes = self.members(record.text("Nodes"), &sets);
                partition.bills_largest = sections.settings.mentions("PriorityFlags", "max_tres");
                if let Some(earlier) = partition.default.then(|| self.cluster.default_partition()).flatten() {
                    self.cluster.partitions[earlier].default = false;
                }
                self.cluster.partitions.push(partition);
            }
        }
        if self.cluster.partitions.is_empty() {
            self.partitions_from_nodes(sections.of(Section::Node));
        }
        if sections.settings.mentions("TopologyPlugin", "tree") && sections.of(Section::Switch).is_empty() {
            self.notes.add("There is no `scontrol show topology`, so the network tree is left out of placement");
        }
    }

    fn partitions_from_nodes(&mut self, nodes: &[&str]) {
        self.notes.add(
            "There is no `scontrol show partition`, so partitions are taken to have no limits, and the first to be \
             the default",
        );
        let partitions = &mut Vec::<Partition>::new();
        let open =
            |name: &str, nodes| Partition { name: name.into(), nodes, tier: 1, job_factor: 1, ..Partition::default() };
        for record in nodes.iter().map(|text| Record::shown(text)) {
            let Some(node) = self.cluster.node_named(record.name()) else { continue };
            for name in record.list("Partitions") {
                if !self.hosts.afford(partitions.len() / 16) {
                    return;
                }
                match partitions.iter_mut().find(|partition| partition.name == name) {
                    Some(partition) => partition.nodes.extend((partition.nodes.last() < Some(&node)).then_some(node)),
                    None => partitions.push(open(&name, vec![node])),
                }
            }
        }
        if partitions.is_empty() {
            partitions.push(open("all", (0..self.cluster.nodes().len()).collect()));
        }
        partitions[0].default = true;
        self.cluster.partitions = std::mem::take(partitions);
    }

    /// The nodes of a list that may also hold `ALL` and the names of node sets.
    fn members(&mut self, list: &str, sets: &[Record]) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        for item in split_outside(list, &[',']) {
            let set = sets.iter().find(|set| set.name() == item);
            let feature = set.and_then(|set| set.get("Feature"));
            let list = set.map_or(Some(item), |set| set.get("Nodes"));
            let all = list.is_some_and(|list| list.eq_ignore_ascii_case("ALL"));
            if (all || feature.is_some()) && self.hosts.afford(self.cluster.nodes().len()) {
                let has =
                    |&node: &NodeId| all || self.cluster.kind_of(node).features.iter().any(|f| Some(&**f) == feature);
                nodes.extend((0..self.cluster.nodes().len()).filter(has));
            }
            nodes.extend(self.nodes_in(list.filter(|_| !all)));
        }
        in_node_order(nodes)
    }

    fn partition(&mut self, record: &Record) -> Partition {
        let name = record.name();
        let qos = record.get("QoS").and_then(|qos| self.cluster.qos_named(qos));
        let shares = |word| record.mentions("OverSubscribe", word) || record.mentions("Shared", word);
        let groups = if record.yes("RootOnly") { Access::Only(vec!["root".into()]) } else { access(record, "Groups") };
        for (applies, note) in [
            (qos.is_none() && record.get("QoS").is_some(), "Partitions whose QOS is not shown are taken to have none"),
            (shares("force"), "Jobs that share CPUs (OverSubscribe=FORCE) are taken to have their own, in"),
            (record.number("MaxCPUsPerSocket").is_some(), "MaxCPUsPerSocket is not modelled, in"),
            (groups != Access::All, "A capture does not show who is in which group; name yours to use"),
        ] {
            if applies {
                self.notes.about(note, name);
            }
        }
        let (default_cpus_per_gpu, default_memory_per_gpu) = gpu_defaults(record);
        let priority = |key| record.number(key).or_else(|| record.number("Priority")).unwrap_or(1).min(65_533);
        let unweighed = &mut |name: &str| self.notes.about("Billing leaves out", name);
        Partition {
            name: name.into(),
            default: record.yes("Default"),
            state: match record.text("State").to_ascii_lowercase().as_str() {
                "down" => PartitionState::Down,
                "drain" => PartitionState::Drain,
                "inactive" => PartitionState::Inactive,
                _ => PartitionState::Up,
            },
            default_time: record.minutes("DefaultTime"),
            max_time: record.limit("MaxTime"),
            min_nodes: record.amount("MinNodes"),
            max_nodes: record.number("MaxNodes"),
            max_cpus_per_node: record.positive("MaxCPUsPerNode"),
            default_memory: memory_rule(record, "DefMemPerCPU", "DefMemPerNode"),
            max_memory: memory_rule(record, "MaxMemPerCPU", "MaxMemPerNode"),
            default_cpus_per_gpu,
            default_memory_per_gpu,
            sharing: match shares("exclusive") || record.mentions("Exclusive", "node") {
                true => Sharing::Exclusive,
                false if record.yes("ExclusiveUser") || record.mentions("Exclusive", "user") => Sharing::User,
                false => Sharing::Shared,
            },
            least_loaded: record.yes("LLN"),
            requires_reservation: record.yes("ReqResv"),
            tier: priority("PriorityTier"),
            job_factor: priority("PriorityJobFactor"),
            preempt_mode: values::preempt_mode(record.text("PreemptMode")),
            grace: record.seconds("GraceTime").unwrap_or(0),
            qos,
            groups,
            accounts: access(record, "Accounts"),
            job_qos: access(record, "Qos"),
            billing: values::tres(record.text("TRESBillingWeights"), values::billing_weight, unweighed),
            ..Partition::default()
        }
    }

    pub(super) fn reservations(&mut self, texts: &[&str]) {
        for record in texts.iter().map(|text| Record::shown(text)) {
            let name = record.name();
            let (Some(start), Some(end)) = (self.moment(&record, "StartTime"), self.moment(&record, "EndTime")) else {
                self.notes.about("Reservations whose times could not be read are left out", name);
                continue;
            };
            if end <= 0 || self.queue.reservations.iter().any(|known| known.name == name) {
                continue;
            }
            if record.get("CoreIDs").is_some() {
                self.notes.about("Reservations of single cores are taken to hold their whole nodes", name);
            }
            if ["hourly", "daily", "week"].iter().any(|word| record.mentions("Flags", word)) {
                self.notes.about("Only the next turn of a repeating reservation is known", name);
            }
            // A group's members are not shown, so its name stands in for them and keeps others out.
            let users = [record.list("Users"), record.list("Groups")].concat();
            let (nodes, maintenance) = (self.nodes_in(record.get("Nodes")), record.mentions("Flags", "maint"));
            let accounts = record.list("Accounts");
            self.queue.reservations.push(Reservation {
                name: name.into(),
                start,
                end,
                nodes,
                maintenance,
                users,
                accounts,
            });
        }
    }
}

fn access(record: &Record, subject: &str) -> Access {
    match (record.list(&format!("Allow{subject}")), record.list(&format!("Deny{subject}"))) {
        (allowed, _) if allowed.iter().any(|name| !name.eq_ignore_ascii_case("ALL")) => Access::Only(allowed),
        (_, denied) if !denied.is_empty() => Access::Except(denied),
        _ => Access::All,
    }
}
