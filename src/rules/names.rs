//! The names that a cluster knows.

use crate::cluster::{Cluster, User};
use crate::scheduler::Scene;
use crate::script::Flag;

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
