//! The checks at submission, in Slurm's order and with its messages.

mod describe;
mod partitions;
mod request;

pub(super) use partitions::limit_bar;
pub use partitions::partition_bar;

use super::entry::Entry;
use super::limits::Size;
use super::placement::has_nodes;
use super::{Cause, LimitHit, Measure, Refusal, Scene, Scope, Submission, limits, terms};
use crate::cluster::policy::{self, Level};
use crate::cluster::{Cluster, Job, Origin, PreemptType, Request, User};
use crate::script::{ArraySpec, Constraint, Dependency, DependencyKind, FaultKind, Flag, Options, Script};
use crate::units::sort_by_key;
use describe::{association, describe};
use partitions::check_partitions;
use request::licenses;

type Checked = Result<(), Box<Refusal>>;

const BAD_ACCOUNT: &str = "Invalid account or account/partition combination specified";
const BAD_QOS: &str = "Invalid qos specification";
const BAD_TIME: &str = "Requested time limit is invalid (missing or exceeds some limit)";
const BAD_NODE: &str = "Invalid node name specified";

/// Takes a script through sbatch, the site's rules and the controller.
pub fn submit(scene: &Scene, script: &Script, user: &User) -> Submission {
    let cluster = &**scene.cluster();
    let (mut options, bad_values) = Options::read(script, cluster.config.version);
    let mut faults = [&script.faults[..], &bad_values].concat();
    sort_by_key(&mut faults, |fault| match fault.kind {
        FaultKind::Conflict(Flag::Gpus | Flag::GpusPerTask | Flag::GpusPerSocket) => (5, 0),
        FaultKind::BadValue(Flag::Hint) => (4, 0),
        FaultKind::Conflict(_) => (3, 0),
        FaultKind::UnmatchedQuote => (1, 0),
        FaultKind::StrayWord if script.text[fault.span.start..].starts_with(':') => (1, 0),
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

fn admit(scene: &Scene, options: &Options, user: &User, job: &mut Job) -> Checked {
    check_names(scene.cluster(), options, job)?;
    check_standing(scene.cluster(), options, user, job)?;
    check_partitions(scene, options.routed, user, job)?;
    check_extras(scene, options, job)?;
    let known = |(name, count): &(String, u32)| {
        scene.cluster().config.licenses.iter().any(|(known, total)| known == name && total >= count)
    };
    let wanted = licenses(options.text(Flag::Licenses).unwrap_or(""));
    require(wanted.is_some_and(|wanted| wanted.iter().all(known)), Flag::Licenses, "Invalid license specification")?;
    let entry = Entry::new(scene.world(), job.clone());
    check_limits(scene, &entry)?;
    check_references(scene, options, job)?;
    match &job.request.prefer {
        None => check_fit(scene, &entry),
        // Slurm tests a preference as if it were the constraint.
        Some(prefer) => {
            let request = Request { constraint: Some(prefer.clone()), prefer: None, ..job.request.clone() };
            check_fit(scene, &Entry::new(scene.world(), Job { request, ..job.clone() }))
        }
    }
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
        .and_then(|list| list.trim_end_matches(',').split(',').find(|name| cluster.partition_named(name).is_none()));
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

fn check_extras(scene: &Scene, options: &Options, job: &Job) -> Checked {
    let limit = terms(scene.cluster(), job, job.partitions[0]).time;
    let message = "Invalid time-min specification (exceeds job's time or other limits)";
    require(job.request.min_time.is_none_or(|least| least <= limit), Flag::TimeMin, message)?;
    let clock = if let Origin::Captured { clock } = scene.queue().origin { clock } else { None };
    let shortest = job.request.min_time.unwrap_or(limit).seconds();
    // Without the cluster's clock, only a deadline that counts from now can be judged.
    let judged = clock.is_some() || options.text(Flag::Deadline).is_some_and(|text| text.starts_with("now"));
    require(!judged || options.deadline(clock).is_none_or(|left| left >= shortest), Flag::Deadline, BAD_TIME)?;
    let on_preemption = options
        .text(Flag::Signal)
        .and_then(|signal| signal.split_once(':'))
        .is_some_and(|(whom, _)| whom.contains(['R', 'r']));
    let preempts = scene.cluster().config.preempt_type != PreemptType::None;
    require(!on_preemption || preempts, Flag::Signal, "Preemption is required but is disabled on this system")?;
    let constrained = |name: &str| job.request.constraint.iter().flat_map(Constraint::names).any(|known| known == name);
    let subset = |text| Constraint::parse(text).is_some_and(|batch| batch.names().all(constrained));
    let message = "Job --batch option is invalid or not a subset of --constraint";
    require(options.text(Flag::Batch).is_none_or(subset), Flag::Batch, message)?;
    require(!options.has(Flag::Reboot), Flag::Reboot, "Access/permission denied")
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
    let spelled = options.text(Flag::Dependency).unwrap_or("");
    let needs_record =
        |kind| kind == DependencyKind::Failed || (kind == DependencyKind::Ended && spelled.contains("afterok"));
    let exists = job.held.is_some() || job.dependency.on.iter().all(|&(kind, id)| id < job.id || !needs_record(kind));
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
/// whose account or QOS the partition turns away, or that names a node that is out of service or reserved.
fn check_fit(scene: &Scene, entry: &Entry) -> Checked {
    let (world, cluster) = (scene.world(), &**scene.cluster());
    let bids = || (0..entry.job().partitions.len()).map(|choice| entry.bid(world, choice));
    for bid in bids() {
        let hit = scene.state().limit_hit(entry, bid, Size::Asked(&bid.demand.terms));
        let part = &cluster.partitions[bid.demand.partition];
        let named = &bid.demand.required;
        let open = scene.state().allowed(entry, bid, &scene.state().up, 0, bid.demand.terms.time.seconds());
        let out_of_service = named.iter().any(|&node| !open.contains(node));
        if !part.accounts.allows(&entry.job().account)
            || entry.job().qos.is_some_and(|qos| !part.job_qos.allows(&cluster.qos[qos].name))
            || (out_of_service && named.iter().all(|&node| bid.candidates.contains(node)))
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
        let threads = entry.job().request.threads_per_core.unwrap_or(0);
        if nodes.iter().all(|&node| cluster.kind_of(node).threads < threads) {
            Some("Socket, core and/or thread specification can not be satisfied".into())
        } else if fits().all(|fit| !fit.has_cpus) {
            Some("CPU count per node can not be satisfied".into())
        } else {
            fits().all(|fit| !fit.has_memory).then(|| "Memory specification can not be satisfied".into())
        }
    });
    Err(Box::new(Refusal { detail, ..refusal("Requested node configuration is not available", Cause::NoFit) }))
}
