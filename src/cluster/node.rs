//! Nodes and their hardware.

use crate::script::Gres;
use crate::units::Mib;

/// An index into [`super::Cluster::nodes`].
pub type NodeId = usize;
/// An index into [`super::Cluster::kinds`].
pub type KindId = usize;

/// A node with more sockets is treated as having one.
pub const MAX_SOCKETS: usize = 8;
/// The most GPUs, or MIG slices, on one node.
pub const MAX_GPUS: u32 = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    pub kind: KindId,
}

/// What identical nodes have in common. Sockets, cores and threads are each at least 1, with 65,535 cores at most.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeKind {
    /// What the site calls these nodes, such as "Large memory"; may be empty.
    pub label: String,
    pub sockets: u32,
    pub cores_per_socket: u32,
    /// CPUs in a core.
    pub threads: u32,
    /// Cores kept for the system.
    pub reserved_cores: u32,
    /// What jobs can have, after any memory kept for the system.
    pub memory: Mib,
    /// In the order of the GPUs' indexes, with [`MAX_GPUS`] at most in all.
    pub gpus: Vec<GpuSet>,
    /// Generic resources that are not GPUs.
    pub gres: Vec<Gres>,
    pub features: Vec<String>,
    pub weight: u32,
    pub tmp_disk: Mib,
}

/// The GPUs of one model on a node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GpuSet {
    /// The GRES type, if the site uses types.
    pub model: Option<String>,
    pub count: u32,
    /// The sockets that these GPUs are bound to, shared out evenly in order; empty if they are not bound.
    pub sockets: Vec<u32>,
    /// The card's name for people, such as "GTX 980"; may be empty.
    pub label: String,
    pub memory: Option<Mib>,
}

/// A network switch, with every node below it.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub name: String,
    /// 0 for a leaf.
    pub level: u32,
    /// In node order.
    pub nodes: Vec<NodeId>,
}

impl NodeKind {
    /// The cores that jobs can have.
    pub fn cores(&self) -> u32 {
        (self.sockets * self.cores_per_socket).saturating_sub(self.reserved_cores)
    }

    /// The CPUs (hardware threads) that jobs can have.
    pub fn cpus(&self) -> u32 {
        self.cores() * self.threads
    }

    /// The cores that jobs can have on each socket. The system's cores are the last of each socket, last socket first.
    pub fn socket_cores(&self) -> [u16; MAX_SOCKETS] {
        let sockets = if self.sockets as usize > MAX_SOCKETS { 1 } else { self.sockets.max(1) };
        let share = |socket: u32| self.cores() / sockets + u32::from(socket < self.cores() % sockets);
        std::array::from_fn(|socket| if (socket as u32) < sockets { share(socket as u32) as u16 } else { 0 })
    }

    pub fn gpu_count(&self) -> u32 {
        self.gpus.iter().map(|set| set.count).sum()
    }

    /// The indexes of the GPUs of a model (`None` for any), as bits.
    pub fn gpu_mask(&self, model: Option<&str>) -> u64 {
        let (mut mask, mut first) = (0, 0);
        for set in &self.gpus {
            if model.is_none() || model == set.model.as_deref() {
                mask |= u64::MAX.unbounded_shr(MAX_GPUS.saturating_sub(set.count)).unbounded_shl(first);
            }
            first += set.count;
        }
        mask
    }
}
