//! The sizes of the jobs that share a node.

use crate::cluster::{Cluster, NodeId};
use crate::units::{Mib, Random};

/// What a job takes of each of its nodes.
pub(super) struct Shape {
    pub cpus: u32,
    pub gpus: u32,
    pub memory: Mib,
    pub whole: bool,
}

const MOST_ON_A_NODE: usize = 8;

impl Shape {
    /// Shapes that fit on the node together and use up its GPUs, its cores or its memory.
    pub fn cut(cluster: &Cluster, node: NodeId, whole: bool, random: &mut Random) -> Vec<Self> {
        let kind = cluster.kind_of(node);
        let (all_cores, all_gpus) = (kind.cores(), kind.gpu_count());
        let (mut cores, mut gpus, mut memory) = (all_cores, all_gpus, kind.memory.0);
        let mut shapes = Vec::new();
        while cores > 0 && memory > 0 && (gpus > 0 || all_gpus == 0) && shapes.len() < MOST_ON_A_NODE {
            let its_gpus = gpus.min(*random.pick(&cluster.site.practice.gpus));
            let (its_cores, fair_memory) = match all_gpus {
                0 => {
                    let size = if whole { all_cores } else { all_cores / random.pick(&[1, 2, 2, 2, 4, 4, 8, 32]) };
                    let size = size.clamp(1, cores);
                    (size, kind.memory.0 / u64::from(all_cores) * u64::from(size))
                }
                _ => {
                    let size = all_cores * its_gpus / all_gpus / random.pick(&[1, 1, 2, 2, 4]);
                    (size.clamp(1, cores), kind.memory.0 / u64::from(all_gpus) * u64::from(its_gpus))
                }
            };
            // Now and then a job takes more than its part of the memory, and strands the CPUs or GPUs beside it.
            let asked = (fair_memory * random.pick(&[2, 4, 4, 4, 6, 6, 8, 8, 8, 16]) / 8).clamp(1, memory);
            let asked = if asked >= 1024 { asked / 1024 * 1024 } else { asked };
            (cores, gpus, memory) = (cores - its_cores, gpus - its_gpus, (memory - asked) / 1024 * 1024);
            shapes.push(Self { cpus: its_cores * kind.threads, gpus: its_gpus, memory: Mib(asked), whole });
        }
        shapes
    }
}
