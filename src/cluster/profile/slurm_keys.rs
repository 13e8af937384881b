//! The keys that mirror Slurm's own configuration. Nodes, partitions and QOS are still known by name here.

use super::document::Place;
use super::form::{Form, Many, Maybe, Name, One, Section};
use super::values::{Factor, Listed, Optional, Weights, WholeWeights};
use crate::cluster::{
    Access, Association, Config, GpuSet, Limits, MAX_GPUS, NodeKind, Partition, PowerSaving, PriorityWeights, Qos, Site,
};
use std::slice;

/// A whole file.
#[derive(Default)]
pub(super) struct Profile {
    pub site: Site,
    pub config: Config,
    /// Empty if the nodes are in the order of their sections.
    pub node_order: Hosts,
    pub nodes: Vec<Nodes>,
    pub partitions: Vec<PartitionEntry>,
    pub qos: Vec<Qos>,
    pub associations: Vec<Members>,
    pub switches: Vec<SwitchEntry>,
}

/// A host list, and where it stands.
#[derive(Default)]
pub(super) struct Hosts {
    pub list: String,
    pub place: Place,
}

impl Hosts {
    fn needed(&mut self, key: &'static str, form: &mut dyn Form) {
        form.needed(key, &mut self.list);
        self.place = form.place(key);
    }
}

impl Section for Profile {
    fn keys(&mut self, form: &mut dyn Form) {
        super::site_keys::identity(&mut self.site, form);
        form.key("node_order", &mut self.node_order.list);
        self.node_order.place = form.place("node_order");
        form.section("slurm", &mut One(&mut self.config));
        form.section("nodes", &mut Many(&mut self.nodes));
        form.check("nodes", !self.nodes.is_empty(), "The cluster has no nodes. Add a [[nodes]] section");
        form.section("partition", &mut Many(&mut self.partitions));
        form.check(
            "partition",
            !self.partitions.is_empty(),
            "The cluster has no partition. Add a [[partition]] section",
        );
        super::site_keys::habits(&mut self.site, form);
        form.section("qos", &mut Many(&mut self.qos));
        form.section("switch", &mut Many(&mut self.switches));
        form.section("association", &mut Many(&mut self.associations));
    }
}

impl Section for Config {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("version", &mut self.version);
        form.key("counts_threads", &mut self.counts_threads);
        form.key("tracks_memory", &mut self.tracks_memory);
        form.key("whole_nodes", &mut self.whole_nodes);
        form.key("least_loaded", &mut self.least_loaded);
        form.key("default_memory", &mut Optional(&mut self.default_memory));
        form.key("max_memory", &mut Optional(&mut self.max_memory));
        form.key("default_cpus_per_gpu", &mut self.default_cpus_per_gpu);
        form.key("default_memory_per_gpu", &mut self.default_memory_per_gpu);
        form.key("enforce_partition_limits", &mut self.enforce_partition_limits);
        form.key("enforce_associations", &mut self.enforce_associations);
        form.key("enforce_limits", &mut self.enforce_limits);
        form.key("preempt_type", &mut self.preempt_type);
        form.key("preempt_mode", &mut self.preempt_mode);
        form.key("preempt_exempt", &mut self.preempt_exempt);
        form.key("requeue", &mut self.requeue);
        form.key("backfill", &mut self.backfill);
        form.key("backfill_window", &mut self.backfill_window);
        form.key("backfill_resolution", &mut self.backfill_resolution);
        form.check("backfill_resolution", self.backfill_resolution > 0, "Write at least \"1 s\"");
        form.key("backfill_depth", &mut self.backfill_depth);
        form.key("max_array_size", &mut self.max_array_size);
        form.key("gres_types", &mut self.gres_types);
        form.key("licenses", &mut Listed(&mut self.licenses));
        form.section("priority", &mut Maybe(&mut self.priority));
        let mut power = self.power_saving.map(|power| [power.idle, power.boot]);
        form.section("power_saving", &mut Maybe(&mut power));
        self.power_saving = power.map(|[idle, boot]| PowerSaving { idle, boot });
    }
}

/// The two times of power saving.
impl Section for [crate::units::Seconds; 2] {
    fn keys(&mut self, form: &mut dyn Form) {
        form.needed("idle", &mut self[0]);
        form.needed("boot", &mut self[1]);
    }
}

impl Section for PriorityWeights {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("age", &mut self.age);
        form.key("max_age", &mut self.max_age);
        form.key("association", &mut self.association);
        form.key("fair_share", &mut self.fair_share);
        form.key("job_size", &mut self.job_size);
        form.key("favor_small", &mut self.favor_small);
        form.key("partition", &mut self.partition);
        form.key("qos", &mut self.qos);
        form.key("tres", &mut WholeWeights(&mut self.tres));
    }
}

#[derive(Default)]
pub(super) struct Nodes {
    pub names: Hosts,
    pub kind: NodeKind,
}

impl Section for Nodes {
    fn keys(&mut self, form: &mut dyn Form) {
        let kind = &mut self.kind;
        self.names.needed("names", form);
        form.key("label", &mut kind.label);
        form.key("sockets", &mut kind.sockets);
        form.needed("cores_per_socket", &mut kind.cores_per_socket);
        form.key("threads", &mut kind.threads);
        form.key("reserved_cores", &mut kind.reserved_cores);
        form.needed("memory", &mut kind.memory);
        form.section("gpu", &mut Many(&mut kind.gpus));
        form.key("gres", &mut Listed(&mut kind.gres));
        form.key("features", &mut kind.features);
        form.key("weight", &mut kind.weight);
        form.key("tmp_disk", &mut kind.tmp_disk);

        let cores = u64::from(kind.sockets) * u64::from(kind.cores_per_socket);
        let gpus = kind.gpus.iter().fold(0, |sum: u32, set| sum.saturating_add(set.count));
        let mut bound = kind.gpus.iter().flat_map(|set| &set.sockets);
        let is_word = |name: &String| !name.is_empty() && !name.contains([' ', ',', '&', '|']);
        form.check("sockets", kind.sockets > 0, "Write 1 or more");
        form.check("cores_per_socket", kind.cores_per_socket > 0, "Write 1 or more");
        form.check("cores_per_socket", cores <= 0xffff, "A node can have 65,535 cores at most");
        form.check("threads", (1..=256).contains(&kind.threads), "Write the threads in one core, from 1 to 256");
        form.check("reserved_cores", u64::from(kind.reserved_cores) < cores.max(1), "Leave a core for the jobs");
        form.check("gpu", gpus <= MAX_GPUS, "A node can have 64 GPUs at most");
        form.check("gpu", bound.all(|&socket| socket < kind.sockets), "Count the GPUs' sockets from 0");
        form.check("features", kind.features.iter().all(is_word), "Write one word for each, as in [\"a\", \"b\"]");
    }

    fn blank() -> Self {
        Self { kind: NodeKind { sockets: 1, threads: 1, weight: 1, ..NodeKind::default() }, ..Self::default() }
    }
}

impl Section for GpuSet {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("model", &mut self.model);
        form.needed("count", &mut self.count);
        form.key("memory", &mut self.memory);
        form.key("label", &mut self.label);
        form.key("sockets", &mut self.sockets);
        let is_type = self.model.as_ref().is_none_or(|model| !model.is_empty() && !model.contains([' ', ',', ':']));
        form.check("model", is_type, "Write the type as in --gres, such as \"a100\"; `label` takes the card's name");
        form.check("count", self.count > 0, "Write 1 or more");
    }
}

#[derive(Default)]
pub(super) struct PartitionEntry {
    pub partition: Partition,
    pub nodes: Hosts,
    pub qos: String,
    /// A QOS of its own, which takes its name.
    pub limits: Option<Limits>,
    pub preempted_by: Option<Vec<String>>,
    pub default_place: Place,
}

impl Section for PartitionEntry {
    fn keys(&mut self, form: &mut dyn Form) {
        let partition = &mut self.partition;
        form.needed("name", &mut partition.name);
        form.defines("name", Name::Partition, &partition.name);
        form.key("about", &mut partition.about);
        self.nodes.needed("nodes", form);
        form.key("default", &mut partition.default);
        self.default_place = form.place("default");
        form.key("state", &mut partition.state);
        form.key("default_time", &mut partition.default_time);
        form.key("max_time", &mut partition.max_time);
        form.key("min_nodes", &mut partition.min_nodes);
        form.key("max_nodes", &mut partition.max_nodes);
        form.key("max_cpus_per_node", &mut partition.max_cpus_per_node);
        form.key("default_memory", &mut Optional(&mut partition.default_memory));
        form.key("max_memory", &mut Optional(&mut partition.max_memory));
        form.key("default_cpus_per_gpu", &mut partition.default_cpus_per_gpu);
        form.key("default_memory_per_gpu", &mut partition.default_memory_per_gpu);
        form.key("sharing", &mut partition.sharing);
        form.key("least_loaded", &mut partition.least_loaded);
        form.key("requires_reservation", &mut partition.requires_reservation);
        form.key("tier", &mut partition.tier);
        form.key("job_factor", &mut partition.job_factor);
        form.key("preempt_mode", &mut Optional(&mut partition.preempt_mode));
        form.key("preempted_by", &mut self.preempted_by);
        form.refers("preempted_by", Name::Partition, self.preempted_by.as_deref().unwrap_or(&[]));
        form.key("grace", &mut partition.grace);
        form.key("qos", &mut self.qos);
        form.refers("qos", Name::Qos, slice::from_ref(&self.qos));
        form.section("limits", &mut Maybe(&mut self.limits));
        if self.limits.is_some() {
            form.check("limits", self.qos.is_empty(), "Give either `qos` or `limits`, not both");
            form.defines("limits", Name::Qos, &partition.name);
        }
        access(form, "allow_groups", "deny_groups", &mut partition.groups);
        access(form, "allow_accounts", "deny_accounts", &mut partition.accounts);
        access(form, "allow_qos", "deny_qos", &mut partition.job_qos);
        form.key("billing", &mut Weights(&mut partition.billing));
        form.key("bills_largest", &mut partition.bills_largest);
    }

    fn blank() -> Self {
        Self { partition: Partition { tier: 1, job_factor: 1, ..Partition::default() }, ..Self::default() }
    }
}

fn access(form: &mut dyn Form, allow: &'static str, deny: &'static str, access: &mut Access) {
    let (mut only, mut except) = match std::mem::take(access) {
        Access::All => (None, None),
        Access::Only(names) => (Some(names), None),
        Access::Except(names) => (None, Some(names)),
    };
    form.key(allow, &mut only);
    form.key(deny, &mut except);
    form.check(deny, only.is_none() || except.is_none(), "Give either the allow list or the deny list, not both");
    *access = only.map(Access::Only).or(except.map(Access::Except)).unwrap_or_default();
}

impl Section for Limits {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("max_time", &mut self.max_wall);
        form.key("total", &mut self.group);
        form.key("per_account", &mut self.per_account);
        form.key("per_user", &mut self.per_user);
        form.key("per_job", &mut self.per_job);
        form.key("per_node", &mut self.per_node);
        form.key("minimum", &mut self.minimum);
        form.key("jobs_total", &mut self.group_jobs);
        form.key("jobs_per_account", &mut self.jobs_per_account);
        form.key("jobs_per_user", &mut self.jobs_per_user);
        form.key("submit_total", &mut self.group_submit);
        form.key("submit_per_account", &mut self.submit_per_account);
        form.key("submit_per_user", &mut self.submit_per_user);
    }
}

impl Section for Qos {
    fn keys(&mut self, form: &mut dyn Form) {
        form.needed("name", &mut self.name);
        form.defines("name", Name::Qos, &self.name);
        form.key("priority", &mut self.priority);
        self.limits.keys(form);
        form.key("deny_on_limit", &mut self.deny_on_limit);
        form.key("over_partition", &mut self.over_partition);
        form.key("over_partition_time", &mut self.over_partition_time);
        form.key("preempts", &mut self.preempts);
        form.refers("preempts", Name::Qos, &self.preempts);
        form.key("preempt_mode", &mut Optional(&mut self.preempt_mode));
        form.key("preempt_exempt", &mut self.preempt_exempt);
        form.key("grace", &mut self.grace);
        form.key("usage_factor", &mut Factor(&mut self.usage_factor));
    }
}

/// An account itself, or its users who have the same terms.
#[derive(Default)]
pub(super) struct Members {
    pub users: Vec<String>,
    /// With no user.
    pub terms: Association,
}

impl Section for Members {
    fn keys(&mut self, form: &mut dyn Form) {
        let terms = &mut self.terms;
        form.needed("account", &mut terms.account);
        form.key("users", &mut self.users);
        form.key("parent", &mut terms.parent);
        form.key("partition", &mut terms.partition);
        form.key("qos", &mut terms.qos);
        form.key("default_qos", &mut terms.default_qos);
        form.key("priority", &mut terms.priority);
        terms.limits.keys(form);
    }
}

#[derive(Default)]
pub(super) struct SwitchEntry {
    pub name: String,
    pub level: u32,
    pub nodes: Hosts,
}

impl Section for SwitchEntry {
    fn keys(&mut self, form: &mut dyn Form) {
        form.needed("name", &mut self.name);
        form.key("level", &mut self.level);
        self.nodes.needed("nodes", form);
    }
}
