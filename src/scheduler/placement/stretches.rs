//! Slurm's default choice of nodes: best fit over stretches of neighbours.

use super::Offer;
use super::select::{Picking, totals};
use crate::cluster::NodeId;

/// Neighbours in node order that all offer something and have the same rank.
struct Stretch<'a> {
    offers: &'a [Offer],
    /// The totals leave out required nodes, which are taken already.
    cpus: i64,
    gpus: i64,
    nodes: i64,
    first_required: Option<usize>,
}

pub(super) fn pick(picking: &mut Picking, offers: &[Offer], required: &[NodeId]) {
    let spare = |offer: &&Offer| required.binary_search(&offer.node).is_err();
    let contiguous = picking.demand.contiguous;
    let runs = offers.chunk_by(|a, b| a.node + 1 == b.node && (a.rank == b.rank || contiguous));
    let mut stretches: Vec<Stretch> = Vec::new();
    for offers in runs {
        let first_required = if required.is_empty() { None } else { offers.iter().position(|offer| !spare(&offer)) };
        let left: Vec<Offer> = first_required.map_or(Vec::new(), |_| offers.iter().filter(spare).copied().collect());
        let left = if first_required.is_some() { &left } else { offers };
        let (cpus, gpus) = totals(left);
        if !left.is_empty() {
            stretches.push(Stretch { offers, cpus, gpus, nodes: left.len() as i64, first_required });
        }
    }
    let heaviest = if required.is_empty() { None } else { weight_that_suffices(picking, &stretches) };
    while picking.wants_more() {
        let covers = |stretch: &Stretch| picking.covered_by(stretch.cpus, stretch.gpus, stretch.nodes);
        let usable = |s: &Stretch| !contiguous || (covers(s) && (required.is_empty() || s.first_required.is_some()));
        let order = |stretch: &Stretch| {
            let fit = if covers(stretch) { (false, stretch.cpus) } else { (true, -stretch.cpus) };
            let needless = heaviest.is_some_and(|heaviest| stretch.offers[0].weight() > heaviest);
            (needless, stretch.first_required.is_none(), stretch.offers[0].rank, fit)
        };
        let best = stretches.iter().enumerate().filter(|(_, s)| usable(s)).min_by_key(|(_, stretch)| order(stretch));
        let Some((index, _)) = best else { return };
        let Stretch { offers, first_required, .. } = stretches.remove(index);
        if let Some(at) = first_required {
            picking.take_in_order(&mut offers[at..].iter().chain(offers[..at].iter().rev()).filter(spare));
        } else {
            take_from(picking, offers);
        }
        if contiguous {
            return;
        }
    }
}

/// Slurm adds heavier nodes only until there are enough, so the neighbours of a required node may be left out.
fn weight_that_suffices(picking: &Picking, stretches: &[Stretch]) -> Option<i64> {
    let (mut weight, mut sum) = (i64::MIN, (0, 0, 0));
    while !picking.covered_by(sum.0, sum.1, sum.2) {
        weight = stretches.iter().map(|stretch| stretch.offers[0].weight()).filter(|&next| next > weight).min()?;
        for stretch in stretches.iter().filter(|stretch| stretch.offers[0].weight() == weight) {
            sum = (sum.0 + stretch.cpus, sum.1 + stretch.gpus, sum.2 + stretch.nodes);
        }
    }
    Some(weight)
}

/// If one more node is all that the job aims for, the smallest that covers the rest; else nodes in order.
fn take_from(picking: &mut Picking, offers: &[Offer]) {
    let last = picking.short_of(picking.demand.aim) <= 1;
    let covering = offers.iter().filter(|offer| last && picking.covered_by(offer.cpus.into(), offer.gpus.into(), 1));
    match covering.min_by_key(|offer| offer.cpus) {
        Some(offer) => picking.take(offer),
        None => picking.take_in_order(&mut offers.iter()),
    }
}
