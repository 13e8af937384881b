//! Counts how much of a job a set of nodes could take. It serves both "can it ever fit" and "why not now".

use super::case::Case;
use crate::scheduler::{self, NodeFit, Scene, Shortfall};
use crate::units::words::count;
use crate::units::{Mib, sort_by_key};

/// The nodes of these partitions, each once. If the job names all its nodes, only those.
pub(super) fn fits(case: &Case, scene: &Scene, partitions: &[usize]) -> Vec<NodeFit> {
    let required = &case.job.request.required;
    let mut seen = vec![false; case.cluster.nodes().len()];
    let mut fits = Vec::new();
    for &partition in partitions {
        fits.append(&mut scheduler::node_fits(scene, case.job, partition));
    }
    fits.retain(|fit| !std::mem::replace(&mut seen[fit.node], true));
    let is_required = |fit: &NodeFit| required.binary_search(&fit.node).is_ok();
    if names_all_nodes(case) || fits.iter().any(|fit| is_required(fit) && !fit.shortfalls.is_empty()) {
        fits.retain(is_required);
    }
    fits
}

fn names_all_nodes(case: &Case) -> bool {
    !case.job.request.required.is_empty() && case.job.request.required.len() as u32 >= case.terms.max_nodes
}

/// How many of the nodes from [`fits`] must have room.
pub(super) fn needed(case: &Case, fits: &[NodeFit]) -> usize {
    let named = case.job.request.required.len();
    if named > 0 && fits.len() <= named { fits.len() } else { (case.terms.min_nodes as usize).max(1) }
}

/// What a node lacks, in the order in which nodes are ruled out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lack {
    Excluded,
    Features,
    Hardware,
    OutOfService,
    Reserved,
    Gpus,
    NotShared,
    Cpus,
    Memory,
    Promised,
}

impl Lack {
    const ALL: [Self; 10] = {
        use Lack::*;
        [Excluded, Features, Hardware, OutOfService, Reserved, Gpus, NotShared, Cpus, Memory, Promised]
    };

    pub fn of(shortfall: &Shortfall) -> Self {
        match shortfall {
            Shortfall::Excluded => Self::Excluded,
            Shortfall::Features => Self::Features,
            Shortfall::Hardware => Self::Hardware,
            Shortfall::Down | Shortfall::Drained => Self::OutOfService,
            Shortfall::Reserved { .. } => Self::Reserved,
            Shortfall::Gpus { .. } => Self::Gpus,
            Shortfall::NotShared => Self::NotShared,
            Shortfall::Cpus { .. } => Self::Cpus,
            Shortfall::Memory { .. } => Self::Memory,
            Shortfall::Promised { .. } => Self::Promised,
        }
    }
}

/// The step at which too few nodes are left.
pub(super) struct Bottleneck<'a> {
    /// The nodes that had passed every earlier step.
    pub reached: usize,
    /// Those that pass this one too.
    pub passed: usize,
    /// The nearest miss among the others.
    pub nearest: &'a Shortfall,
    /// A shortfall from the last earlier step that ruled out any node.
    pub before: Option<&'a Shortfall>,
}

/// Rules nodes out one lack at a time. `None` if `needed` of them lack nothing.
pub(super) fn bottleneck(fits: &[NodeFit], needed: usize) -> Option<Bottleneck<'_>> {
    let mut steps: [(usize, Option<&Shortfall>); Lack::ALL.len()] = Default::default();
    for fit in fits {
        let Some(first) = fit.shortfalls.iter().min_by_key(|shortfall| Lack::of(shortfall) as u8) else { continue };
        let (failed, nearest) = &mut steps[Lack::of(first) as usize];
        *failed += 1;
        if nearest.is_none_or(|nearest| closeness(first) > closeness(nearest)) {
            *nearest = Some(first);
        }
    }
    let (mut reached, mut before) = (fits.len(), None);
    for (failed, nearest) in steps {
        let Some(nearest) = nearest else { continue };
        if reached - failed < needed {
            return Some(Bottleneck { reached, passed: reached - failed, nearest, before });
        }
        (reached, before) = (reached - failed, Some(nearest));
    }
    None
}

fn closeness(shortfall: &Shortfall) -> i64 {
    match *shortfall {
        Shortfall::Cpus { have, .. } | Shortfall::Gpus { have, .. } => have.into(),
        Shortfall::Memory { have, .. } => have.0 as i64,
        Shortfall::Reserved { from, .. } | Shortfall::Promised { from, .. } => from,
        _ => 0,
    }
}

/// What is needed and what there is, where the shortfall is an amount: `8 GPUs` and `4 GPUs`.
pub(super) fn amounts(shortfall: &Shortfall) -> Option<(String, String)> {
    Some(match shortfall {
        Shortfall::Cpus { need, have } => (count(*need, "CPU"), count(*have, "CPU")),
        Shortfall::Memory { need, have } => {
            let exact = |amount: &Mib| format!("{} MB", crate::units::words::thousands(amount.0));
            let (rounded_need, rounded_have) = (need.to_string(), have.to_string());
            if rounded_need == rounded_have { (exact(need), exact(have)) } else { (rounded_need, rounded_have) }
        }
        Shortfall::Gpus { model, need, have } => {
            let noun = model.as_ref().map_or("GPU".into(), |model| format!("`{model}` GPU"));
            (count(*need, &noun), count(*have, &noun))
        }
        _ => return None,
    })
}

/// Where enough nodes have room for a part of the job, but their parts do not add up: the nodes that count, and what
/// they offer against what is needed.
pub(super) fn short_total(case: &Case, fits: &[NodeFit]) -> Option<(usize, String, String)> {
    for (noun, need) in [("GPU", case.gpus()), ("CPU", case.cpus())] {
        let usable = fits.iter().filter(|fit| fit.shortfalls.is_empty());
        let mut offers: Vec<u32> = usable.map(|fit| if noun == "GPU" { fit.gpus } else { fit.cpus }).collect();
        if offers.len() > case.terms.max_nodes as usize {
            sort_by_key(&mut offers, |&offer| (-i64::from(offer), 0));
            offers.truncate(case.terms.max_nodes as usize);
        }
        let have: u64 = offers.iter().map(|&offer| u64::from(offer)).sum();
        if have < need {
            return Some((offers.len(), count(have, noun), count(need, noun)));
        }
    }
    None
}
