//! The job that a script's options describe, for one user on one queue.

use super::request::request;
use crate::cluster::{ArrayPart, Association, Cluster, Job, Origin, PartitionId, User};
use crate::scheduler::{Scene, priority};
use crate::script::{ArraySpec, Dependency, DependencyKind, Flag, Options};

/// The user's association with an account, or with their default one.
pub(super) fn association<'a>(cluster: &'a Cluster, user: &User, account: Option<&str>) -> Option<&'a Association> {
    let mut own = cluster.associations.iter().filter(|association| association.user.as_ref() == Some(&user.name));
    own.find(|association| account.is_none_or(|account| association.account.eq_ignore_ascii_case(account)))
}

/// The job that the options describe, leaving out whatever is invalid.
pub(super) fn describe(scene: &Scene, options: &Options, user: &User) -> Job {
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
        eligible: options.begin(clock).unwrap_or(0),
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
