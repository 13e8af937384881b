//! From a cluster to a profile's text.

use super::document::FORMAT;
use super::slurm_keys::{Hosts, Members, Nodes, PartitionEntry, Profile, SwitchEntry};
use super::{ALL_NODES, form};
use crate::cluster::{Association, Cluster, NodeId, Partition, User};
use std::collections::HashMap;

const PEOPLE_WARNING: &str =
    "# The [[association]] sections name the cluster's users. Think before you publish this file.\n";

/// A profile that reads back as this cluster, with identical nodes in one section and defaults left out.
pub fn write(cluster: &Cluster) -> String {
    let hosts = |nodes: &[NodeId]| Hosts { list: cluster.host_list(nodes), ..Hosts::default() };
    let some = |nodes: &[NodeId]| match nodes.len() == cluster.nodes().len() {
        true => Hosts { list: ALL_NODES.into(), ..Hosts::default() },
        false => hosts(nodes),
    };
    let mut by_kind = vec![Vec::new(); cluster.kinds.len()];
    for (id, node) in cluster.nodes().iter().enumerate() {
        by_kind[node.kind].push(id);
    }
    let in_order: Vec<NodeId> = (0..cluster.nodes().len()).collect();
    let kinds = cluster.kinds.iter().zip(&by_kind).filter(|(_, nodes)| !nodes.is_empty());
    let name = |&id: &usize| cluster.partitions[id].name.clone();
    let partition = |partition: &Partition| PartitionEntry {
        nodes: some(&partition.nodes),
        qos: partition.qos.map(|id| cluster.qos[id].name.clone()).unwrap_or_default(),
        preempted_by: partition.preempted_by.as_ref().map(|ids| ids.iter().map(name).collect()),
        partition: partition.clone(),
        ..PartitionEntry::default()
    };
    let switches = cluster.switches.iter();
    let mut profile = Profile {
        site: cluster.site.clone(),
        config: cluster.config.clone(),
        node_order: if by_kind.concat() == in_order { Hosts::default() } else { hosts(&in_order) },
        nodes: kinds.map(|(kind, nodes)| Nodes { names: hosts(nodes), kind: kind.clone() }).collect(),
        partitions: cluster.partitions.iter().map(partition).collect(),
        qos: cluster.qos.clone(),
        associations: members(&cluster.associations),
        switches: switches
            .map(|it| SwitchEntry { name: it.name.clone(), level: it.level, nodes: some(&it.nodes) })
            .collect(),
    };
    if profile.site.name.is_empty() {
        profile.site.name = "My cluster".into();
    }
    let warning = if has_people(cluster) { PEOPLE_WARNING } else { "" };
    format!("{warning}format = {FORMAT}\n{}", form::write(&mut profile, &mut Profile::default()))
}

/// Only neighbours are grouped, since a user's first association is their default.
fn members(associations: &[Association]) -> Vec<Members> {
    let mut groups: Vec<Members> = Vec::new();
    for association in associations {
        let terms = Association { user: None, ..association.clone() };
        match (groups.last_mut(), &association.user) {
            (Some(last), Some(user)) if !last.users.is_empty() && last.terms == terms => last.users.push(user.clone()),
            (_, user) => groups.push(Members { users: user.iter().cloned().collect(), terms }),
        }
    }
    groups
}

/// Whether the cluster's associations name anyone.
pub fn has_people(cluster: &Cluster) -> bool {
    let anyone = User::default().name;
    cluster.associations.iter().any(|association| association.user.as_ref().is_some_and(|user| *user != anyone))
}

/// The cluster with no user's name in it. The default user takes over the associations of `user`, or else gets a place
/// in every account, on the terms that most of its members have.
pub fn without_people(cluster: &Cluster, user: Option<&str>) -> Cluster {
    let mut cluster = cluster.clone();
    let (mut kept, mut places) = (Vec::new(), HashMap::new());
    // A majority vote in one pass: `leads[i]` is how far the terms in `kept[i]` are ahead.
    let mut leads: Vec<usize> = Vec::new();
    for mut association in std::mem::take(&mut cluster.associations) {
        let mut index = kept.len();
        if let Some(name) = &mut association.user {
            if user.is_some_and(|user| user != name) {
                continue;
            }
            *name = User::default().name;
            let place = format!("{} {}", association.account, association.partition.as_deref().unwrap_or(""));
            index = *places.entry(place).or_insert(index);
        }
        match kept.get_mut(index) {
            None => {
                kept.push(association);
                leads.push(1);
            }
            Some(leader) if *leader == association => leads[index] += 1,
            Some(_) if leads[index] > 0 => leads[index] -= 1,
            Some(leader) => (*leader, leads[index]) = (association, 1),
        }
    }
    cluster.associations = kept;
    cluster
}
