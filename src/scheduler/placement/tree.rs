//! The choice of nodes under `topology/tree`: the lowest switch that can hold the job, then few leaf switches.

use super::Offer;
use super::select::Picking;
use crate::cluster::Switch;
use crate::units::sort_by_key;

/// `offers` leaves out the required nodes, which are taken already.
pub(super) fn pick(picking: &mut Picking, switches: &[Switch], offers: &[Offer]) {
    let below = |switch: &Switch, offers: &[Offer]| -> Vec<Offer> {
        offers.iter().filter(|offer| switch.nodes.binary_search(&offer.node).is_ok()).copied().collect()
    };
    let holds_picks = |switch: &Switch, picks: &[Offer]| below(switch, picks).len();
    let tops = switches.iter().filter(|switch| holds_picks(switch, &picking.picks) == picking.picks.len());
    let tops = tops.map(|switch| (switch.level, below(switch, offers))).filter(|(_, all)| picking.covered_by_all(all));
    let lightest = |offers: &[Offer]| offers.iter().map(|offer| offer.rank).min();
    let Some((_, mut offers)) = tops.min_by_key(|(level, all)| (lightest(all), u32::MAX - level)) else { return };

    sort_by_key(&mut offers, |offer| (offer.rank, 0));
    for equals in offers.chunk_by(|a, b| a.rank == b.rank) {
        if !picking.covered_by_all(equals) {
            picking.take_in_order(&mut equals.iter());
            continue;
        }
        let leaves = switches.iter().filter(|switch| switch.level == 0);
        let mut leaves: Vec<(&Switch, Vec<Offer>)> = leaves.map(|leaf| (leaf, below(leaf, equals))).collect();
        leaves.retain(|(_, offers)| !offers.is_empty());
        while picking.wants_more() {
            let order = |(leaf, offers): &(&Switch, Vec<Offer>)| {
                let joined = |top: &&Switch| holds_picks(top, &picking.picks) > 0 && top.nodes.contains(&leaf.nodes[0]);
                let distance = switches.iter().filter(joined).map(|top| top.level).min();
                let nodes = offers.len() as i64;
                let enough = picking.covered_by_all(offers) && nodes >= picking.short_of(picking.demand.aim);
                (distance, if enough { (false, nodes) } else { (true, -nodes) })
            };
            let Some((index, _)) = leaves.iter().enumerate().min_by_key(|(_, leaf)| order(leaf)) else { break };
            picking.take_in_order(&mut leaves.remove(index).1.iter());
        }
    }
}
