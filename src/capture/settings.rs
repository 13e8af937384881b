//! Cluster-wide settings, from `scontrol show config` or `slurm.conf`.

use super::record::Record;
use super::sections::{Section, Sections, Table};
use super::{Reader, values};
use crate::cluster::{Config, Enforce, PowerSaving, PreemptMode, PreemptType, PriorityWeights, Source};
use crate::script::Memory;
use crate::units::{Mib, Minutes, Version};

/// Settings that change what Slurm does in ways that are not modelled: the key, a word in its value, and the note.
const NOT_MODELLED: [(&str, &str, &str); 8] = [
    ("JobSubmitPlugins", "", "The site runs a submit filter, whose rules a capture does not show"),
    ("CliFilterPlugins", "", "The site runs a submit filter, whose rules a capture does not show"),
    ("PrivateData", "jobs", "The site hides other people's jobs, so waits will be longer than forecast"),
    ("PreemptMode", "gang", "Jobs that take turns on the same CPUs (gang scheduling) are not modelled"),
    ("SelectTypeParameters", "cr_socket", "The site hands out whole sockets; whole cores are assumed"),
    ("SelectTypeParameters", "cr_pack_nodes", "CR_Pack_Nodes is not modelled; tasks are dealt evenly"),
    ("SelectTypeParameters", "cr_one_task_per_core", "CR_ONE_TASK_PER_CORE is not modelled; tasks may share a core"),
    ("TopologyPlugin", "block", "Topology blocks are not modelled; any nodes may be combined"),
];

impl Reader {
    pub(super) fn settings(&mut self, sections: &Sections) {
        let settings = &sections.settings;
        let known = ["ClusterName", "SelectType", "SelectTypeParameters"].iter().any(|key| settings.get(key).is_some());
        if !known {
            self.notes.add(
                "There is no `scontrol show config`, so jobs are taken to get whole cores and the memory they ask \
                 for, in order of priority, with backfill and no preemption",
            );
        }
        for (key, word, note) in NOT_MODELLED {
            if settings.get(key).is_some() && settings.mentions(key, word) {
                self.notes.add(note);
            }
        }
        let mut config = config(settings);
        if !known {
            config.enforce_limits = true;
            config.enforce_associations = sections.rows(Table::Associations).next().is_some();
        }
        let first_node =
            || Record::shown(sections.of(Section::Node).iter().find(|node| node.contains("Version="))?).get("Version");
        match settings.get("SLURM_VERSION").or_else(first_node).and_then(Version::parse) {
            Some(version) => config.version = version,
            None => self.notes.add("Slurm's version is not shown; 24.11 is assumed"),
        }
        for license in sections.of(Section::License).iter().map(|text| Record::shown(text)) {
            config.licenses.retain(|(name, _)| name != license.name());
            config.licenses.push((license.name().into(), license.amount("Total")));
        }
        if config.priority.as_ref().is_some_and(|weights| weights.fair_share > 0) {
            self.notes.add("Fair share is not in a capture; a new job's priority is estimated from the waiting jobs");
        }
        self.cluster.config = config;
    }

    pub(super) fn describe_site(&mut self, sections: &Sections) {
        let (site, name) = (&mut self.cluster.site, sections.settings.get("ClusterName").unwrap_or("imported"));
        site.name = name.into();
        site.id = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        site.date = self.clock.and_then(values::date).unwrap_or_default();
        site.sources = vec![Source { title: "Slurm's own description of the cluster".into(), url: String::new() }];
        site.assumptions = self.notes.assumptions();
    }
}

fn config(settings: &Record) -> Config {
    let usual = Config::default();
    let select = |word| settings.mentions("SelectTypeParameters", word);
    let enforced = |word| settings.mentions("AccountingStorageEnforce", word);
    let scheduler = |name| values::count(values::item(settings.text("SchedulerParameters"), name)?).filter(|&n| n > 0);
    let (default_cpus_per_gpu, default_memory_per_gpu) = gpu_defaults(settings);
    Config {
        counts_threads: select("cr_cpu"),
        tracks_memory: select("memory") || settings.get("SelectTypeParameters").is_none(),
        whole_nodes: settings.mentions("SelectType", "linear"),
        least_loaded: select("cr_lln"),
        default_memory: memory_rule(settings, "DefMemPerCPU", "DefMemPerNode"),
        max_memory: memory_rule(settings, "MaxMemPerCPU", "MaxMemPerNode"),
        default_cpus_per_gpu,
        default_memory_per_gpu,
        enforce_partition_limits: match settings.text("EnforcePartLimits").to_ascii_lowercase().as_str() {
            "all" => Enforce::All,
            "any" | "yes" => Enforce::Any,
            _ => Enforce::No,
        },
        enforce_associations: ["assoc", "limits", "qos", "safe", "wckeys", "all"].into_iter().any(enforced),
        enforce_limits: ["limits", "safe", "all"].into_iter().any(enforced),
        preempt_type: match settings.text("PreemptType").to_ascii_lowercase().as_str() {
            "preempt/partition_prio" => PreemptType::Partition,
            "preempt/qos" => PreemptType::Qos,
            _ => PreemptType::None,
        },
        preempt_mode: values::preempt_mode(settings.text("PreemptMode")).unwrap_or(PreemptMode::Off),
        preempt_exempt: settings.duration("PreemptExemptTime").unwrap_or(0),
        requeue: settings.number("JobRequeue") != Some(0),
        priority: settings.mentions("PriorityType", "multifactor").then(|| priority_weights(settings)),
        backfill: !settings.mentions("SchedulerType", "builtin"),
        backfill_window: scheduler("bf_window").map_or(usual.backfill_window, Minutes),
        backfill_resolution: scheduler("bf_resolution").map_or(usual.backfill_resolution, Into::into),
        backfill_depth: scheduler("bf_max_job_test").unwrap_or(usual.backfill_depth),
        max_array_size: settings.number("MaxArraySize").unwrap_or(usual.max_array_size),
        gres_types: settings.list("GresTypes"),
        licenses: values::licenses(settings.text("Licenses")),
        power_saving: settings
            .get("ResumeProgram")
            .and(settings.seconds("SuspendTime"))
            .map(|idle| PowerSaving { idle, boot: settings.seconds("ResumeTimeout").unwrap_or(60) }),
        ..usual
    }
}

fn priority_weights(settings: &Record) -> PriorityWeights {
    PriorityWeights {
        age: settings.amount("PriorityWeightAge"),
        max_age: settings.limit("PriorityMaxAge").unwrap_or(Minutes(7 * 1440)),
        association: settings.amount("PriorityWeightAssoc"),
        fair_share: settings.amount("PriorityWeightFairShare"),
        job_size: settings.amount("PriorityWeightJobSize"),
        favor_small: settings.yes("PriorityFavorSmall"),
        partition: settings.amount("PriorityWeightPartition"),
        qos: settings.amount("PriorityWeightQOS"),
        tres: values::tres(
            settings.text("PriorityWeightTRES"),
            |_, text| Some(values::count(text)?.into()),
            &mut |_| {},
        ),
    }
}

/// A default or a limit, of the cluster or of a partition.
pub(super) fn memory_rule(record: &Record, per_cpu: &str, per_node: &str) -> Option<Memory> {
    let amount = |key| record.memory(key).filter(|amount| amount.0 > 0);
    amount(per_cpu).map(Memory::PerCpu).or_else(|| amount(per_node).map(Memory::PerNode))
}

/// `DefCpuPerGPU` and `DefMemPerGPU`, which `scontrol` shows inside `JobDefaults`.
pub(super) fn gpu_defaults(record: &Record) -> (Option<u32>, Option<Mib>) {
    let value = |key| values::count(record.get(key).or_else(|| values::item(record.get("JobDefaults")?, key))?);
    let positive = |key| value(key).filter(|&number| number > 0);
    (positive("DefCpuPerGPU"), positive("DefMemPerGPU").map(|mib| Mib(mib.into())))
}
