//! Why the controller refuses a value: what the cluster lacks, and what it has instead.

use super::limits::Obstacle;
use super::names;
use crate::cluster::{Cluster, User};
use crate::scheduler::Scene;
use crate::script::{ArraySpec, Constraint, Flag, Options};
use crate::units::words::{closest, thousands};

/// The names that an option may hold on this cluster, for this user, each once.
pub fn known_names<'a>(scene: &'a Scene, user: &User, flag: Flag) -> Vec<&'a str> {
    let cluster: &Cluster = scene.cluster();
    let own = || cluster.associations.iter().filter(|association| association.user.as_ref() == Some(&user.name));
    let mut all: Vec<&String> = Vec::new();
    match flag {
        Flag::Partition => all.extend(cluster.partitions.iter().map(|partition| &partition.name)),
        Flag::Account => own().for_each(|association| all.push(&association.account)),
        Flag::Qos if cluster.associations.is_empty() => cluster.qos.iter().for_each(|qos| all.push(&qos.name)),
        Flag::Qos => own().for_each(|association| all.extend(&association.qos)),
        Flag::Constraint | Flag::Prefer => cluster.kinds.iter().for_each(|kind| all.extend(&kind.features)),
        Flag::Reservation => scene.queue().reservations.iter().for_each(|reservation| all.push(&reservation.name)),
        Flag::Licenses => cluster.config.licenses.iter().for_each(|(name, _)| all.push(name)),
        Flag::Gres => cluster.kinds.iter().flat_map(|kind| &kind.gpus).for_each(|gpus| all.extend(&gpus.model)),
        _ => {}
    }
    let mut names = Vec::new();
    for name in all {
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    names
}

/// The first name in an option's value that is not among `known`.
pub fn unknown_name(flag: Flag, value: &str, known: &[&str]) -> Option<String> {
    let constraint = Constraint::parse(value).filter(|_| matches!(flag, Flag::Constraint | Flag::Prefer));
    let named: Vec<&str> = match &constraint {
        Some(constraint) => constraint.names().collect(),
        None => value.split(',').map(|part| part.split(':').next().unwrap_or(part)).collect(),
    };
    named.into_iter().find(|name| !known.contains(name)).map(String::from)
}

pub(super) fn value(scene: &Scene, user: &User, options: &Options, flag: Flag) -> Obstacle {
    let (cluster, value): (&Cluster, _) = (scene.cluster(), options.text(flag).unwrap_or(""));
    let known = known_names(scene, user, flag);
    let lacks = |owner: &str, noun: &str| {
        let choices = names::quoted(&mut known.iter().copied(), "or");
        let (problem, near) = match unknown_name(flag, value, &known) {
            _ if value.is_empty() => (format!("The job needs `{flag}`: no default {noun} applies."), None),
            Some(name) => (format!("{owner} no {noun} `{name}`."), closest(&name, known.iter().copied())),
            None => return format!("Slurm does not accept `{flag}={value}` for this job."),
        };
        match near {
            Some(near) => format!("{problem} Did you mean `{near}`?"),
            None if known.is_empty() => problem,
            None => format!("{problem} Try {choices}."),
        }
    };
    let why = match flag {
        Flag::Partition => lacks("This cluster has", "partition"),
        Flag::Account if known.is_empty() => format!("The user `{}` has no account on this cluster.", user.name),
        Flag::Account => lacks("You have", "account"),
        Flag::Qos => lacks("You have", "QOS"),
        Flag::Constraint | Flag::Prefer => lacks("The nodes have", "feature"),
        Flag::Reservation => lacks("This cluster has", "reservation"),
        Flag::Licenses => lacks("This cluster has", "licence"),
        Flag::Nodelist | Flag::Exclude => match cluster.nodes_in(value) {
            Err(cause) => names::sentence(cause),
            Ok(_) => "A node is both required and excluded.".into(),
        },
        Flag::Array if ArraySpec::parse(value).is_some() => {
            format!("Array indexes stop at {} here.", thousands(cluster.config.max_array_size.saturating_sub(1).into()))
        }
        Flag::Array => format!("`{value}` is no list of indexes. Write a range such as `1-100`, or `1-100%10`."),
        Flag::Dependency => format!("`{value}` must name a kind and a job that Slurm knows, as in `afterok:1234`."),
        Flag::Nice => "Only an administrator may raise a job's priority.".into(),
        _ => format!("This cluster does not accept `{flag}={value}`."),
    };
    Obstacle { why, flags: std::slice::from_ref(&Flag::ALL[flag as usize]) }
}
