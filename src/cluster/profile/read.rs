//! From a profile's text to a cluster: names become nodes, partitions and QOS.

use super::document::{self, Table, Value};
use super::form::Name;
use super::slurm_keys::{Hosts, Members, Nodes, PartitionEntry, Profile};
use super::{ALL_NODES, ProfileError, form};
use crate::cluster::{Association, Cluster, NodeId, Qos, Switch};
use crate::units::hostlist::{self, MAX_NODES};

/// The most nodes in all partitions and switches together.
const MAX_MEMBERS: usize = 50 * MAX_NODES;

/// The most memory that associations may take once each user has a copy of their terms.
const MAX_ASSOCIATION_BYTES: usize = 128 << 20;

/// The cluster's id is the stem of `file_name`.
pub fn read(file_name: &str, text: &str) -> Result<Cluster, Vec<ProfileError>> {
    let mut cluster = document::read(file_name, text, |table| {
        let mut profile = Profile::default();
        form::read(table, &mut profile);
        assemble(profile, table)
    })?;
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
    cluster.site.id = name.strip_suffix(".toml").unwrap_or(name).into();
    Ok(cluster)
}

fn assemble(profile: Profile, table: &Table) -> Cluster {
    if profile.partitions.len() > Name::Partition.most() || profile.qos.len() > Name::Qos.most() {
        // That is reported already, and looking up so many names would be slow.
        return Cluster::default();
    }
    if profile.associations.iter().map(Members::bytes).fold(0, usize::saturating_add) > MAX_ASSOCIATION_BYTES {
        table.error("association", "There are too many. Import the capture with `--no-users`".into());
        return Cluster::default();
    }
    let mut builder = Builder { cluster: Cluster::default(), table, members: 0 };
    let cluster = &mut builder.cluster;
    (cluster.site, cluster.config, cluster.qos) = (profile.site, profile.config, profile.qos);
    for members in profile.associations {
        let of = |user| Association { user, ..members.terms.clone() };
        cluster.associations.extend(members.users.is_empty().then(|| of(None)));
        cluster.associations.extend(members.users.iter().map(|user| of(Some(user.clone()))));
    }
    // With a node missing, every list that names it would be reported too.
    if builder.add_nodes(profile.nodes).is_some() {
        builder.reorder(&profile.node_order);
        builder.add_partitions(profile.partitions);
        for entry in profile.switches {
            let nodes = builder.nodes(&entry.nodes);
            builder.cluster.switches.push(Switch { name: entry.name, level: entry.level, nodes });
        }
    }
    builder.cluster
}

impl Members {
    /// Roughly the memory of the associations that it stands for.
    fn bytes(&self) -> usize {
        const ALLOCATION: usize = 32;
        let Association { account, parent, partition, qos, default_qos, limits, .. } = &self.terms;
        let limits =
            [&limits.group, &limits.per_account, &limits.per_user, &limits.per_job, &limits.per_node, &limits.minimum];
        let names = [parent, partition, default_qos].into_iter().flatten().chain(qos).chain([account]);
        let of_limits: usize = limits.iter().map(|amounts| amounts.write().len() + amounts.len() * ALLOCATION).sum();
        let each = size_of::<Association>() + of_limits + names.map(|name| name.len() + ALLOCATION).sum::<usize>();
        each.saturating_mul(self.users.len())
    }
}

struct Builder<'a> {
    cluster: Cluster,
    table: &'a Table<'a>,
    members: usize,
}

impl Builder<'_> {
    fn fail<T>(&self, hosts: &Hosts, message: String) -> Option<T> {
        self.table.error_at(&hosts.place, message);
        None
    }

    fn expand(&self, hosts: &Hosts) -> Option<Vec<String>> {
        hostlist::expand(&hosts.list).map_or_else(|message| self.fail(hosts, message), Some)
    }

    fn add_nodes(&mut self, groups: Vec<Nodes>) -> Option<()> {
        for Nodes { names: hosts, kind } in groups {
            let names = self.expand(&hosts)?;
            if names.is_empty() {
                return self.fail(&hosts, "Write the nodes' names, as in \"c[01-16]\"".into());
            }
            if self.cluster.nodes().len() + names.len() > MAX_NODES {
                return self.fail(&hosts, "A cluster can have 100,000 nodes at most".into());
            }
            self.cluster.kinds.push(kind);
            for name in names {
                if self.cluster.add_node(&name, self.cluster.kinds.len() - 1).is_none() {
                    return self.fail(&hosts, format!("`{name}` is named twice. Give each node one section"));
                }
            }
        }
        (!self.cluster.nodes().is_empty()).then_some(())
    }

    fn reorder(&mut self, order: &Hosts) -> Option<()> {
        let names = self.expand(order).filter(|names| !names.is_empty())?;
        let mut ordered = Cluster::default();
        for name in &names {
            ordered.add_node(name, self.cluster.nodes()[self.node(order, name)?].kind);
        }
        if let Some(node) = self.cluster.nodes().iter().find(|node| ordered.node_named(&node.name).is_none()) {
            return self.fail(order, format!("`{}` is left out. List every node", node.name));
        }
        (self.cluster.nodes, self.cluster.by_name) = (ordered.nodes, ordered.by_name);
        Some(())
    }

    fn node(&self, hosts: &Hosts, name: &str) -> Option<NodeId> {
        self.cluster.node_named(name).or_else(|| {
            let known: Vec<NodeId> = (0..self.cluster.nodes().len().min(1000)).collect();
            let known = self.cluster.host_list(&known);
            let known: Vec<&str> = hostlist::split_outside(&known, &[',']).chain([ALL_NODES]).collect();
            self.fail(hosts, format!("No node is named `{name}`. {}", document::suggest(name, &known)))
        })
    }

    /// In node order; empty after an error.
    fn nodes(&mut self, hosts: &Hosts) -> Vec<NodeId> {
        if self.members > MAX_MEMBERS {
            return Vec::new();
        }
        let nodes = match hosts.list.as_str() {
            ALL_NODES => Some((0..self.cluster.nodes().len()).collect()),
            list => self.cluster.nodes_in(list).ok(),
        };
        self.members += nodes.as_ref().map_or(MAX_NODES, Vec::len);
        if nodes.is_none() {
            self.expand(hosts).iter().flatten().all(|name| self.node(hosts, name).is_some());
        } else if self.members > MAX_MEMBERS {
            self.fail::<()>(hosts, "Partitions and switches can list 5,000,000 nodes in all, at most".into());
        }
        nodes.unwrap_or_default()
    }

    fn add_partitions(&mut self, entries: Vec<PartitionEntry>) {
        let mut preemptors = Vec::new();
        for PartitionEntry { mut partition, nodes, qos, limits, preempted_by, default_place } in entries {
            partition.nodes = self.nodes(&nodes);
            let cluster = &mut self.cluster;
            partition.qos = Some(qos).filter(|name| !name.is_empty()).and_then(|name| cluster.qos_named(&name));
            if let Some(limits) = limits {
                partition.qos = Some(cluster.qos.len());
                cluster.qos.push(Qos { name: partition.name.clone(), limits, ..Qos::default() });
            }
            if let Some(first) = partition.default.then(|| cluster.default_partition()).flatten() {
                let message = format!("`{}` is the default already. Keep one", cluster.partitions[first].name);
                self.table.error_at(&default_place, message);
            }
            cluster.partitions.push(partition);
            preemptors.push(preempted_by);
        }
        for (id, names) in preemptors.into_iter().enumerate() {
            let ids = names.map(|names| names.iter().filter_map(|name| self.cluster.partition_named(name)).collect());
            self.cluster.partitions[id].preempted_by = ids;
        }
    }
}
