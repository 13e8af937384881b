//! The QOS and association limits on a job, in the order in which Slurm tests them.

use super::world::World;
use super::{LimitHit, Measure, Scope, Terms};
use crate::cluster::{Association, Cluster, Job, Limits, Partition, PartitionId, Qos, Resource, Share, Tres};
use crate::script::Memory;
use crate::units::Minutes;

/// One limit on one job.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    holder: String,
    of_qos: bool,
    pub scope: Scope,
    pub measure: Measure,
    pub limit: u64,
    /// The counter that all the jobs under this limit share.
    pub counter: Option<usize>,
    /// A limit that another hides is still counted.
    pub enforced: bool,
    /// A request above it is refused instead of left waiting.
    pub denies: bool,
}

/// What a job would count against limits: its bare request, or the shares chosen for it.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub cluster: &'a Cluster,
    pub job: &'a Job,
    pub partition: PartitionId,
    pub size: Size<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Size<'a> {
    Asked(&'a Terms),
    Held(&'a [Share]),
}

/// The partition's QOS and the job's, the one whose limits prevail first.
fn qos_in_force<'a>(cluster: &'a Cluster, job: &Job, partition: PartitionId) -> impl Iterator<Item = &'a Qos> {
    let of_partition = cluster.partitions[partition].qos;
    let mut ids = [of_partition, job.qos.filter(|_| job.qos != of_partition)];
    if job.qos.is_some_and(|qos| cluster.qos[qos].over_partition) {
        ids.reverse();
    }
    ids.into_iter().flatten().filter(|_| cluster.config.enforce_limits).map(|qos| &cluster.qos[qos])
}

/// The QOS limits that shape a request: its longest time and its most nodes.
pub(super) fn caps(cluster: &Cluster, job: &Job, partition: PartitionId) -> (Option<Minutes>, Option<u32>) {
    let nodes = |tres: fn(&Limits) -> &Tres| {
        let mut all = qos_in_force(cluster, job, partition).flat_map(|qos| tres(&qos.limits));
        all.find(|(resource, _)| *resource == Resource::Nodes).map(|(_, most)| u32::try_from(*most).unwrap_or(u32::MAX))
    };
    let most = [nodes(|l| &l.per_job), nodes(|l| &l.per_user), nodes(|l| &l.per_account), nodes(|l| &l.group)];
    let own = |known: &&Association| known.account == job.account && known.user.as_ref() == Some(&job.user);
    // Only a job without a time needs the search for its association.
    let of_association = || job.request.time.is_none().then(|| cluster.associations.iter().find(own))??.limits.max_wall;
    let wall = qos_in_force(cluster, job, partition).find_map(|qos| qos.limits.max_wall);
    (wall.or_else(of_association), most.into_iter().flatten().min())
}

pub(super) fn rules(world: &World, job: &Job, partition: PartitionId) -> Vec<Rule> {
    let (cluster, mut rules) = (&*world.cluster, Vec::new());
    let denies = qos_in_force(cluster, job, partition).any(|qos| qos.deny_on_limit);
    let mut add = |holder: &str, of_qos: bool, id: &str, limits: &Limits| {
        for (scope, measure, limit) in listed(limits) {
            let hides =
                |rule: &Rule| rule.scope == scope && rule.measure == measure && (rule.of_qos || scope != Scope::Group);
            let who = match scope {
                Scope::Group => Some(""),
                Scope::Account => Some(job.account.as_str()),
                Scope::User => Some(job.user.as_str()),
                _ => None,
            };
            let mut rule = Rule {
                holder: holder.into(),
                of_qos,
                scope,
                measure: measure.clone(),
                limit,
                counter: None,
                enforced: !rules.iter().any(hides),
                denies,
            };
            let model = if let Measure::Resource(Resource::Gpus(Some(model))) = &rule.measure { model } else { "" };
            rule.counter = who.map(|who| world.number(&[&rule.code(), model, id, who].join("\n")));
            rules.push(rule);
        }
    };
    for qos in qos_in_force(cluster, job, partition) {
        add(&qos.name, true, &qos.name, &qos.limits);
    }
    let own = world.association(&job.account, &job.user, &cluster.partitions[partition].name);
    let above = |&index: &usize| {
        let association = &cluster.associations[index];
        let account = if association.user.is_some() { &association.account } else { association.parent.as_ref()? };
        world.association(account, "", "")
    };
    let first = own.or_else(|| world.association(&job.account, "", "")).filter(|_| cluster.config.enforce_limits);
    for index in std::iter::successors(first, above).take(32) {
        let association = &cluster.associations[index];
        add(&association.account, false, &index.to_string(), &association.limits);
    }
    rules
}

fn listed(limits: &Limits) -> Vec<(Scope, Measure, u64)> {
    let counts = [
        (Scope::Group, Measure::RunningJobs, limits.group_jobs),
        (Scope::Account, Measure::RunningJobs, limits.jobs_per_account),
        (Scope::User, Measure::RunningJobs, limits.jobs_per_user),
        (Scope::Job, Measure::Minutes, limits.max_wall.map(|wall| wall.0)),
        (Scope::Group, Measure::SubmittedJobs, limits.group_submit),
        (Scope::Account, Measure::SubmittedJobs, limits.submit_per_account),
        (Scope::User, Measure::SubmittedJobs, limits.submit_per_user),
    ];
    let mut all: Vec<_> =
        counts.into_iter().filter_map(|(scope, measure, most)| Some((scope, measure, most?.into()))).collect();
    for (scope, tres) in [
        (Scope::Minimum, &limits.minimum),
        (Scope::Group, &limits.group),
        (Scope::Job, &limits.per_job),
        (Scope::Node, &limits.per_node),
        (Scope::Account, &limits.per_account),
        (Scope::User, &limits.per_user),
    ] {
        all.extend(tres.iter().map(|(resource, most)| (scope, Measure::Resource(resource.clone()), *most)));
    }
    all
}

impl Rule {
    /// Whether it is tested before any node is looked at.
    pub fn comes_first(&self) -> bool {
        matches!(
            (&self.measure, self.scope),
            (Measure::RunningJobs | Measure::Minutes, _) | (Measure::Resource(Resource::Nodes), Scope::Job)
        )
    }

    /// The hit, if a claim on top of `used` breaks this limit.
    pub fn test(&self, claim: Claim, used: u64) -> Option<LimitHit> {
        let asked = claim.amount(self);
        self.is_broken(used, asked).then(|| self.hit(used, asked))
    }

    pub fn is_broken(&self, used: u64, asked: u64) -> bool {
        self.enforced
            && if self.scope == Scope::Minimum {
                asked < self.limit
            } else {
                asked > 0 && used.saturating_add(asked) > self.limit
            }
    }

    pub fn hit(&self, used: u64, asked: u64) -> LimitHit {
        let (holder, measure) = (self.holder.clone(), self.measure.clone());
        LimitHit { code: self.code(), holder, scope: self.scope, measure, limit: self.limit, used, asked }
    }

    /// Slurm's name for the limit.
    fn code(&self) -> String {
        let (what, limit) = match &self.measure {
            Measure::Resource(Resource::Cpus) => ("Cpu", "Limit"),
            Measure::Resource(Resource::Nodes) => ("Node", "Limit"),
            Measure::Resource(Resource::Memory) if self.scope == Scope::Group => ("Mem", "Limit"),
            Measure::Resource(Resource::Memory) if !self.of_qos => ("Mem", ""),
            Measure::Resource(Resource::Memory) => ("Memory", ""),
            Measure::Resource(Resource::Billing) => ("Billing", ""),
            Measure::Resource(Resource::Gpus(_)) => ("GRES", ""),
            Measure::Minutes => ("WallDuration", "Limit"),
            Measure::RunningJobs => ("Jobs", "Limit"),
            Measure::SubmittedJobs if self.scope == Scope::Group => ("SubmitJobs", "Limit"),
            Measure::SubmittedJobs => ("SubmitJob", "Limit"),
        };
        let by = if self.of_qos { "QOS" } else { "Assoc" };
        match self.scope {
            Scope::Group => [by, "Grp", what, limit].concat(),
            Scope::Minimum if what == "Cpu" => "QOSMinCpuNotSatisfied".into(),
            Scope::Minimum => [by, "Min", what].concat(),
            Scope::Job => [by, "Max", what, "PerJob", limit].concat(),
            Scope::Node => [by, "Max", what, "PerNode"].concat(),
            Scope::Account if what == "SubmitJob" => "MaxSubmitJobsPerAccount".into(),
            Scope::Account => ["Max", what, "PerAccount"].concat(),
            Scope::User if self.of_qos => [by, "Max", what, "PerUser", limit].concat(),
            Scope::User => [by, "Max", what, limit].concat(),
        }
    }
}

impl Claim<'_> {
    pub fn amount(&self, rule: &Rule) -> u64 {
        match (&rule.measure, self.size) {
            (Measure::Resource(resource), Size::Asked(terms)) if rule.scope == Scope::Node => {
                self.total(resource) / u64::from(terms.min_nodes)
            }
            (Measure::Resource(resource), Size::Held(shares)) if rule.scope == Scope::Node => {
                self.total(resource) / shares.len().max(1) as u64
            }
            (Measure::Resource(resource), _) => self.total(resource),
            (Measure::Minutes, Size::Asked(terms)) => self.job.request.min_time.unwrap_or(terms.time).0.into(),
            (Measure::Minutes, Size::Held(_)) => 0,
            (Measure::RunningJobs, _) => 1,
            (Measure::SubmittedJobs, _) => self.job.array.map_or(1, |array| array.tasks).into(),
        }
    }

    pub fn total(&self, resource: &Resource) -> u64 {
        let terms = match self.size {
            _ if *resource == Resource::Billing => {
                return weighted(&self.cluster.partitions[self.partition], &|resource| self.total(resource)) / 1000;
            }
            Size::Held(shares) => return held(self.cluster, shares, resource),
            Size::Asked(terms) => terms,
        };
        match (resource, terms.memory) {
            (Resource::Memory, Memory::PerNode(memory)) => memory.times(terms.min_nodes).0,
            (Resource::Memory, Memory::PerCpu(memory)) => memory.times(terms.cpus).0,
            (Resource::Memory, Memory::PerGpu(memory)) => memory.times(terms.gpus).0,
            (Resource::Memory, Memory::All) => {
                let first = self.cluster.partitions[self.partition].nodes.first();
                first.map_or(0, |&node| self.cluster.kind_of(node).memory.times(terms.min_nodes).0)
            }
            (Resource::Gpus(model), _)
                if model.is_none() || self.job.request.gpus.iter().any(|gpu| gpu.model == *model) =>
            {
                terms.gpus.into()
            }
            (Resource::Gpus(_) | Resource::Billing, _) => 0,
            (Resource::Cpus, _) => terms.cpus.into(),
            (Resource::Nodes, _) => terms.min_nodes.into(),
        }
    }
}

fn held(cluster: &Cluster, shares: &[Share], resource: &Resource) -> u64 {
    let amount = |share: &Share| match resource {
        Resource::Cpus | Resource::Billing => share.cpus.into(),
        Resource::Memory => share.memory.0,
        Resource::Nodes => 1,
        Resource::Gpus(model) => {
            (share.gpus & cluster.kind_of(share.node).gpu_mask(model.as_deref())).count_ones().into()
        }
    };
    shares.iter().map(amount).fold(0, u64::saturating_add)
}

/// What these shares are billed for each unit of time, in thousandths. Without weights a CPU costs one.
pub fn billing(cluster: &Cluster, partition: PartitionId, shares: &[Share]) -> u64 {
    weighted(&cluster.partitions[partition], &|resource| held(cluster, shares, resource))
}

fn weighted(partition: &Partition, amount: &dyn Fn(&Resource) -> u64) -> u64 {
    if partition.billing.is_empty() {
        return amount(&Resource::Cpus).saturating_mul(1000);
    }
    let weights = partition.billing.iter().filter(|(resource, _)| *resource != Resource::Billing);
    let costs = weights.map(|(resource, weight)| {
        amount(resource).saturating_mul(*weight) / if *resource == Resource::Memory { 1024 } else { 1 }
    });
    costs.fold(0, if partition.bills_largest { u64::max } else { u64::saturating_add })
}
