//! The checks at submission, in Slurm's order and with its messages.

use super::entry::Entry;
use super::limits::Size;
use super::placement::has_nodes;
use super::request::{licenses, request};
use super::{
    Cause, LimitHit, Measure, PartitionBar, Refusal, Scene, Scope, Submission, Terms, limits, priority, terms,
};
use crate::cluster::policy::{self, Level};
use crate::cluster::{ArrayPart, Association, Cluster, Enforce, Job, Origin, PartitionId, PartitionState, User};
use crate::script::{ArraySpec, Constraint, Dependency, DependencyKind, FaultKind, Flag, Memory, Options, Script};
use crate::units::sort_by_key;

type Checked = Result<(), Box<Refusal>>;

const BAD_ACCOUNT: &str = "Invalid account or account/partition combination specified";
const BAD_QOS: &str = "Invalid qos specification";
const BAD_NODE: &str = "Invalid node name specified";

/// Takes a script through sbatch, the site's rules and the controller.
pub fn submit(scene: &Scene, script: &Script, user: &User) -> Submission {
    let cluster = &**scene.cluster();
    let (mut options, bad_values) = Options::read(script, cluster.config.version);
    let mut faults = [&script.faults[..], &bad_values].concat();
    sort_by_key(&mut faults, |fault| match fault.kind {
        FaultKind::Conflict(_) => (4, 0),
        FaultKind::StrayWord => (3, 0),
        FaultKind::UnmatchedQuote => (1, 0),
        FaultKind::Empty
        | FaultKind::ByteOrderMark
        | FaultKind::NoShebang
        | FaultKind::NulCharacter
        | FaultKind::DosLineEnds => (0, 0),
        _ => (2, fault.span.start as i64),
    });
    let notices = policy::apply(cluster, user, &mut options);
    let mut job = describe(scene, &options, user);
    let inadmissible = admit(scene, &options, user, &mut job).err().map(|refusal| *refusal);
    let of_sbatch = faults.first().map(|fault| refusal(&fault.message, Cause::Syntax));
    let of_site = notices
        .iter()
        .find(|notice| notice.level == Level::Refusal)
        .map(|notice| refusal(&notice.message, Cause::Site));
    let refusal = of_sbatch.or(of_site).or_else(|| inadmissible.clone());
    Submission { options, faults, notices, refusal, inadmissible, job: (!job.partitions.is_empty()).then_some(job) }
}

fn refusal(message: &str, cause: Cause) -> Refusal {
    Refusal { message: message.into(), detail: None, cause }
}

fn require(holds: bool, flag: Flag, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(refusal(message, Cause::Value(flag)).into()) }
}

/// The user's association with an account, or with their default one.
fn association<'a>(cluster: &'a Cluster, user: &User, account: Option<&str>) -> Option<&'a Association> {
    let mut own = cluster.associations.iter().filter(|association| association.user.as_ref() == Some(&user.name));
    own.find(|association| account.is_none_or(|account| association.account.eq_ignore_ascii_case(account)))
}

/// The job that the options describe, leaving out whatever is invalid.
fn describe(scene: &Scene, options: &Options, user: &User) -> Job {
    let cluster = &**scene.cluster();
    let given = |flag| options.text(flag).filter(|text| !text.is_empty());
    let association = association(cluster, user, given(Flag::Account));
    let only_qos =
        association.and_then(|own| own.default_qos.as_ref().or(own.qos.first().filter(|_| own.qos.len() == 1)));
    let qos =
        given(Flag::Qos).and_then(|list| list.split(',').next()).or(only_qos.map(String::as_str)).unwrap_or("normal");
    let mut partitions: Vec<PartitionId> = Vec::new();
    for partition in
        options.text(Flag::Partition).unwrap_or("").split(',').filter_map(|name| cluster.partition_named(name))
    {
        if !partitions.contains(&partition) {
            partitions.push(partition);
        }
    }
    partitions.extend(cluster.default_partition().filter(|_| !options.has(Flag::Partition)));
    let dependency = given(Flag::Dependency).and_then(Dependency::parse).unwrap_or_default();
    // A practice queue cannot know the user's real jobs, so one that waits for them simply waits.
    let (captured, clock) =
        if let Origin::Captured { clock } = scene.queue().origin { (true, clock) } else { (false, None) };
    let waits_on_unknown = !captured && dependency.on.iter().any(|(kind, _)| *kind != DependencyKind::Singleton);
    let id = scene.state().last_id.saturating_add(1);
    let mut job = Job {
        id,
        name: options.text(Flag::JobName).unwrap_or("").into(),
        user: user.name.clone(),
        account: association.map(|own| own.account.as_str()).or(given(Flag::Account)).unwrap_or(&user.name).into(),
        qos: cluster.qos_named(qos),
        partitions,
        request: request(cluster, options),
        eligible: begin(options, clock),
        requeue: options.has(Flag::Requeue) || (cluster.config.requeue && !options.has(Flag::NoRequeue)),
        array: given(Flag::Array).and_then(ArraySpec::parse).map(|spec| ArrayPart {
            array: id,
            tasks: spec.tasks,
            throttle: spec.throttle,
        }),
        dependency,
        held: options
            .has(Flag::Hold)
            .then_some("JobHeldUser")
            .or(waits_on_unknown.then_some("Dependency"))
            .map(Into::into),
        ..Job::default()
    };
    if !job.partitions.is_empty() {
        let nice =
            options.text(Flag::Nice).map_or(0, |nice| if nice.is_empty() { 100 } else { nice.parse().unwrap_or(0) });
        job.priority = priority(scene, &job).saturating_sub(nice).max(1);
    }
    job
}

fn begin(_options: &Options, _clock: Option<i64>) -> i64 {
    0
}

fn admit(scene: &Scene, options: &Options, user: &User, job: &mut Job) -> Checked {
    check_names(scene.cluster(), options, job)?;
    check_standing(scene.cluster(), options, user, job)?;
    check_partitions(scene, options.routed, user, job)?;
    let known = |(name, count): &(String, u32)| {
        scene.cluster().config.licenses.iter().any(|(known, total)| known == name && total >= count)
    };
    let wanted = licenses(options.text(Flag::Licenses).unwrap_or(""));
    require(wanted.is_some_and(|wanted| wanted.iter().all(known)), Flag::Licenses, "Invalid license specification")?;
    let entry = Entry::new(scene.world(), job.clone());
    check_limits(scene, &entry)?;
    check_references(scene, options, job)?;
    check_fit(scene, &entry)
}

/// Devices, features, nodes and partitions that the cluster must know.
fn check_names(cluster: &Cluster, options: &Options, job: &Job) -> Checked {
    require(!options.text(Flag::Nice).is_some_and(|nice| nice.starts_with('-')), Flag::Nice, "Invalid --nice value")?;
    let known_gres = |name: &str| {
        cluster.config.gres_types.iter().any(|known| known == name)
            || cluster
                .kinds
                .iter()
                .any(|kind| (name == "gpu" && !kind.gpus.is_empty()) || kind.gres.iter().any(|gres| gres.name == name))
    };
    let known = job.request.gres.iter().all(|gres| known_gres(&gres.name))
        && (job.request.gpus.is_empty() || known_gres("gpu"));
    require(known, Flag::Gres, "Invalid generic resource (gres) specification")?;
    for flag in [Flag::Constraint, Flag::Prefer] {
        let exists = |name: &str| cluster.kinds.iter().any(|kind| kind.features.iter().any(|feature| feature == name));
        let valid = |text: &str| {
            text.is_empty() || Constraint::parse(text).is_some_and(|constraint| constraint.names().all(exists))
        };
        let message = if flag == Flag::Prefer {
            "Invalid preferred feature specification"
        } else {
            "Invalid feature specification"
        };
        require(options.text(flag).is_none_or(valid), flag, message)?;
    }
    let within = |text| ArraySpec::parse(text).is_some_and(|spec| spec.last < cluster.config.max_array_size);
    require(options.text(Flag::Array).is_none_or(within), Flag::Array, "Invalid job array specification")?;
    require(options.text(Flag::Nodelist).is_none_or(|list| cluster.nodes_in(list).is_ok()), Flag::Nodelist, BAD_NODE)?;
    let unknown = options
        .text(Flag::Partition)
        .and_then(|list| list.split(',').find(|name| cluster.partition_named(name).is_none()));
    if let Some(name) = unknown {
        let detail = Some(format!("invalid partition specified: {}", if name.is_empty() { "(null)" } else { name }));
        return Err(Box::new(Refusal {
            detail,
            ..refusal("Invalid partition name specified", Cause::Value(Flag::Partition))
        }));
    }
    require(!job.partitions.is_empty(), Flag::Partition, "No partition specified or system default partition")
}

/// The user's right to the account and the QOS.
fn check_standing(cluster: &Cluster, options: &Options, user: &User, job: &Job) -> Checked {
    let given = |flag| options.text(flag).filter(|text| !text.is_empty());
    let own = association(cluster, user, given(Flag::Account));
    // Someone the capture does not list is taken to have the account that they name, if it exists.
    let exists = |account: &str| cluster.associations.iter().any(|known| known.account.eq_ignore_ascii_case(account));
    let guest = association(cluster, user, None).is_none() && given(Flag::Account).is_none_or(exists);
    let checked = cluster.config.enforce_associations && !cluster.associations.is_empty();
    require(!checked || own.is_some() || guest, Flag::Account, BAD_ACCOUNT)?;
    let allowed = |qos: usize| own.is_none_or(|own| own.qos.is_empty() || own.qos.contains(&cluster.qos[qos].name));
    require(cluster.qos.is_empty() || job.qos.map_or(given(Flag::Qos).is_none(), allowed), Flag::Qos, BAD_QOS)
}

/// Why a partition would not run this user's job, if anything stands in the way besides its nodes.
pub fn partition_bar(cluster: &Cluster, job: &Job, user: &User, partition: PartitionId) -> Option<PartitionBar> {
    let part = &cluster.partitions[partition];
    if matches!(part.state, PartitionState::Drain | PartitionState::Inactive) {
        Some(PartitionBar::Closed)
    } else if !part.groups.allows(&user.name) && !user.groups.iter().any(|group| part.groups.allows(group)) {
        Some(PartitionBar::Group)
    } else if part.requires_reservation && job.request.reservation.is_none() {
        Some(PartitionBar::NeedsReservation)
    } else {
        limit_bar(cluster, job, partition, &terms(cluster, job, partition))
    }
}

/// The partition's limits, which leave a job waiting for ever if `EnforcePartLimits` lets it in.
pub(super) fn limit_bar(cluster: &Cluster, job: &Job, partition: PartitionId, terms: &Terms) -> Option<PartitionBar> {
    let (part, request, qos) = (&cluster.partitions[partition], &job.request, job.qos.map(|qos| &cluster.qos[qos]));
    let most_nodes = request.max_nodes.unwrap_or(request.min_nodes);
    let as_written = request.tasks.unwrap_or(1).saturating_mul(request.cpus_per_task.unwrap_or(1));
    let (wanted, mut cpus) = (if terms.cpus_raised { as_written } else { terms.cpus }, 0u32);
    let enough_cpus = |&node: &usize| {
        cpus = cpus.saturating_add(cluster.kind_of(node).cpus());
        cpus >= wanted
    };
    let node_memory = match terms.memory {
        Memory::PerNode(memory) => memory,
        Memory::PerCpu(each) => each.times(terms.node_cpus),
        Memory::PerGpu(_) | Memory::All => Default::default(),
    };
    let too_long = part.max_time.is_some_and(|most| request.min_time.unwrap_or(terms.time) > most);
    let bar = if !part.nodes.iter().any(enough_cpus) {
        PartitionBar::Cpus
    } else if terms.min_nodes as usize > part.nodes.len()
        || part.max_nodes.is_some_and(|most| most_nodes > most)
        || request.max_nodes.is_some_and(|most| most < part.min_nodes)
    {
        PartitionBar::Nodes
    } else if request.required.iter().any(|node| part.nodes.binary_search(node).is_err()) {
        PartitionBar::RequiredNodes
    } else if too_long && !qos.is_some_and(|qos| qos.over_partition_time) {
        PartitionBar::Time
    } else if qos.is_some_and(|qos| !part.job_qos.allows(&qos.name)) {
        PartitionBar::Qos
    } else if !part.accounts.allows(&job.account) {
        PartitionBar::Account
    } else if matches!(part.max_memory.or(cluster.config.max_memory), Some(Memory::PerNode(most)) if node_memory > most)
    {
        PartitionBar::Memory
    } else {
        return None;
    };
    Some(bar)
}

/// Also drops the partitions that the job has no use for, if others remain.
fn check_partitions(scene: &Scene, routed: bool, user: &User, job: &mut Job) -> Checked {
    let cluster = &**scene.cluster();
    let enforce = if routed { Enforce::Any } else { cluster.config.enforce_partition_limits };
    let refuses = |bar: &PartitionBar| {
        enforce != Enforce::No
            || matches!(bar, PartitionBar::Closed | PartitionBar::Group | PartitionBar::NeedsReservation)
    };
    let (mut open, mut barred) = (Vec::new(), Vec::new());
    for &partition in &job.partitions {
        match partition_bar(cluster, job, user, partition).filter(refuses) {
            Some(bar) => barred.push((partition, bar)),
            None => open.push(partition),
        }
    }
    if routed {
        // The site's own list holds partitions that were never the user's; their refusal would explain nothing.
        let reachable = |&(partition, _): &(PartitionId, PartitionBar)| {
            let part = &cluster.partitions[partition];
            part.accounts.allows(&job.account)
                && (part.groups.allows(&user.name) || user.groups.iter().any(|group| part.groups.allows(group)))
        };
        if barred.iter().any(reachable) {
            barred.retain(reachable);
            job.partitions
                .retain(|partition| open.contains(partition) || barred.iter().any(|(other, _)| other == partition));
        }
        let fitting: Vec<_> = open
            .iter()
            .copied()
            .filter(|&partition| super::ideal_run(scene, &Job { partitions: vec![partition], ..job.clone() }).is_some())
            .collect();
        if !fitting.is_empty() {
            open = fitting;
        }
    }
    let Some(&(partition, bar)) = barred.first().filter(|_| open.is_empty() || enforce == Enforce::All) else {
        job.partitions = open;
        return Ok(());
    };
    let message = match bar {
        PartitionBar::Closed => "Required partition not available (inactive or drain)",
        PartitionBar::Group => "User's group not permitted to use this partition",
        PartitionBar::Account => BAD_ACCOUNT,
        PartitionBar::Qos => BAD_QOS,
        PartitionBar::Cpus => "More processors requested than permitted",
        PartitionBar::Nodes => "Node count specification invalid",
        PartitionBar::RequiredNodes => "Requested nodes not in this partition",
        PartitionBar::Time => "Requested time limit is invalid (missing or exceeds some limit)",
        PartitionBar::Memory => "Memory required by task is not available",
        PartitionBar::NeedsReservation => "Access/permission denied",
    };
    Err(refusal(message, Cause::Partition(partition, bar)).into())
}

/// Limits refuse a bare request only under `DenyOnLimit`; those on submitted jobs always do.
fn check_limits(scene: &Scene, entry: &Entry) -> Checked {
    let (world, job) = (scene.world(), entry.job());
    let hit_in = |choice: usize| -> Option<LimitHit> {
        let bid = entry.bid(world, choice);
        let claim = entry.claim(&world.cluster, job.partitions[choice], Size::Asked(&bid.demand.terms));
        let stage = |rule: &limits::Rule| match (&rule.measure, rule.scope) {
            (Measure::SubmittedJobs, _) => 6,
            (Measure::Minutes, _) => 3,
            (_, Scope::Account) => 0,
            (_, Scope::User) => 1,
            (_, Scope::Group) => 2,
            (_, Scope::Job) => 4,
            (_, Scope::Node) => 5,
            (_, Scope::Minimum) => 7,
        };
        let hits = bid.rules.iter().filter_map(|rule| match rule.measure {
            Measure::SubmittedJobs => Some((stage(rule), rule.test(claim, scene.submitted(rule.counter?))?)),
            Measure::RunningJobs => None,
            _ => Some((stage(rule), rule.test(claim, 0).filter(|_| rule.denies)?)),
        });
        hits.min_by_key(|(stage, _)| *stage).map(|(_, hit)| hit)
    };
    let hits: Option<Vec<LimitHit>> = (0..job.partitions.len()).map(hit_in).collect();
    let Some(hit) = hits.and_then(|hits| hits.into_iter().next()) else { return Ok(()) };
    let message = "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
    Err(Box::new(Refusal { detail: Some(hit.code.clone()), ..refusal(message, Cause::Limit(hit)) }))
}

/// Excluded nodes, other jobs and reservations.
fn check_references(scene: &Scene, options: &Options, job: &Job) -> Checked {
    let (cluster, request) = (scene.cluster(), &job.request);
    let both = request.required.iter().any(|node| request.excluded.binary_search(node).is_ok());
    require(
        !both && options.text(Flag::Exclude).is_none_or(|list| cluster.nodes_in(list).is_ok()),
        Flag::Exclude,
        BAD_NODE,
    )?;
    let exists = job.held.is_some() || job.dependency.on.iter().all(|&(_, id)| id < job.id);
    require(
        exists && options.text(Flag::Dependency).is_none_or(|text| Dependency::parse(text).is_some()),
        Flag::Dependency,
        "Job dependency problem",
    )?;
    let Some(name) = &request.reservation else { return Ok(()) };
    let Some(reservation) = scene.queue().reservations.iter().find(|known| known.name == *name) else {
        // Only a capture lists the cluster's reservations.
        return require(
            !matches!(scene.queue().origin, Origin::Captured { .. }),
            Flag::Reservation,
            "Requested reservation is invalid",
        );
    };
    let lists = |names: &[String], name: &String| names.is_empty() || names.contains(name);
    let listed = lists(&reservation.users, &job.user) && lists(&reservation.accounts, &job.account);
    require(listed, Flag::Reservation, "Access denied to requested reservation")
}

/// Whether the empty cluster could hold the job. Slurm skips this for a job that a count or time limit holds back,
/// or whose account the partition turns away.
fn check_fit(scene: &Scene, entry: &Entry) -> Checked {
    let (world, cluster) = (scene.world(), &**scene.cluster());
    let bids = || (0..entry.job().partitions.len()).map(|choice| entry.bid(world, choice));
    for bid in bids() {
        let hit = scene.state().limit_hit(entry, bid, Size::Asked(&bid.demand.terms));
        let part = &cluster.partitions[bid.demand.partition];
        if !part.accounts.allows(&entry.job().account)
            || hit.is_some_and(|hit| !matches!(hit.measure, Measure::Resource(_)))
            || has_nodes(cluster, &bid.demand, &world.idle, &world.members[bid.demand.partition])
        {
            return Ok(());
        }
    }
    let detail = bids().next_back().and_then(|bid| {
        let (demand, nodes) = (&bid.demand, &cluster.partitions[bid.demand.partition].nodes);
        let fits =
            || nodes.iter().map(|&node| &demand.kinds[cluster.nodes()[node].kind]).filter(|fit| fit.has_features);
        fits().next()?;
        if fits().all(|fit| !fit.has_cpus) {
            Some("CPU count per node can not be satisfied".into())
        } else {
            fits().all(|fit| !fit.has_memory).then(|| "Memory specification can not be satisfied".into())
        }
    });
    Err(Box::new(Refusal { detail, ..refusal("Requested node configuration is not available", Cause::NoFit) }))
}
