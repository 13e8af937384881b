//! A cluster as data: nodes, partitions, limits, the queue, and the site's policy. Makes no scheduling decision.

mod config;
mod job;
mod limits;
mod node;
mod partition;
pub mod policy;
pub mod profile;
mod queue;
mod request;
mod site;

pub use config::{Config, Enforce, PowerSaving, PreemptMode, PreemptType, PriorityWeights};
pub use job::{ArrayPart, Job, JobId, Run, Share, User};
pub use limits::{Association, Limits, Qos, QosId, Resource, Tres};
pub use node::{GpuSet, KindId, MAX_GPUS, MAX_SOCKETS, Node, NodeId, NodeKind, Switch};
pub use partition::{Access, Partition, PartitionId, PartitionState};
pub use queue::{Load, NodeState, NodeStatus, Origin, Queue, Reservation};
pub use request::{GpuRequest, Request};
pub use site::{
    Advice, Ask, Assumption, Effect, Example, GpuStyle, Interactive, Launcher, MemoryStyle, Named, Paths, PracticeMix,
    Program, Site, SiteOption, Software, Source, Style, Topic,
};

use crate::units::hostlist;
use std::collections::HashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    pub config: Config,
    pub kinds: Vec<NodeKind>,
    /// In Slurm's node order, which placement depends on.
    nodes: Vec<Node>,
    by_name: HashMap<String, NodeId>,
    pub partitions: Vec<Partition>,
    pub qos: Vec<Qos>,
    /// With none, every account and QOS is open to everyone.
    pub associations: Vec<Association>,
    /// The network tree; empty without one.
    pub switches: Vec<Switch>,
    pub site: Site,
}

impl Cluster {
    /// The id of this kind of node, which is added if it is new.
    pub fn add_kind(&mut self, kind: NodeKind) -> KindId {
        self.kinds.iter().rposition(|known| *known == kind).unwrap_or_else(|| {
            self.kinds.push(kind);
            self.kinds.len() - 1
        })
    }

    /// Adds a node at the end of the node order. `None` if the name is taken.
    pub fn add_node(&mut self, name: &str, kind: KindId) -> Option<NodeId> {
        if self.by_name.contains_key(name) {
            return None;
        }
        self.by_name.insert(name.into(), self.nodes.len());
        self.nodes.push(Node { name: name.into(), kind });
        Some(self.nodes.len() - 1)
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn kind_of(&self, node: NodeId) -> &NodeKind {
        &self.kinds[self.nodes[node].kind]
    }

    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        self.by_name.get(name).copied()
    }

    /// The nodes of a host list, in node order, each once. The error names the first unknown one.
    pub fn nodes_in(&self, list: &str) -> Result<Vec<NodeId>, String> {
        let names = hostlist::expand(list)?;
        let find = |name: &String| self.node_named(name).ok_or_else(|| format!("No node is named `{name}`"));
        let mut nodes = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        crate::units::sort_by_key(&mut nodes, |&node| (node as i64, 0));
        nodes.dedup();
        Ok(nodes)
    }

    /// `c[01-04],g01`.
    pub fn host_list(&self, nodes: &[NodeId]) -> String {
        hostlist::compress(nodes.iter().map(|&node| self.nodes[node].name.as_str()))
    }

    pub fn partition_named(&self, name: &str) -> Option<PartitionId> {
        self.partitions.iter().position(|partition| partition.name == name)
    }

    pub fn default_partition(&self) -> Option<PartitionId> {
        self.partitions.iter().position(|partition| partition.default)
    }

    /// The feature that picks out these GPUs by `--constraint`: of those that every node with such cards has and no
    /// other node has, the one named like their type, or else the first.
    pub fn gpu_feature(&self, gpus: &GpuSet) -> Option<&str> {
        let has_them = |kind: &NodeKind| kind.gpus.iter().any(|set| set.model == gpus.model && set.label == gpus.label);
        let marks = |feature: &&String| self.kinds.iter().all(|kind| kind.features.contains(feature) == has_them(kind));
        let mut features = self.kinds.iter().find(|kind| has_them(kind))?.features.iter().filter(marks);
        let namesake = features.clone().find(|&feature| Some(feature) == gpus.model.as_ref());
        namesake.or(features.next()).map(String::as_str)
    }

    /// QOS names ignore case.
    pub fn qos_named(&self, name: &str) -> Option<QosId> {
        self.qos.iter().position(|qos| qos.name.eq_ignore_ascii_case(name))
    }
}
