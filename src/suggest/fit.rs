//! Changes that let a job run which would be refused, wait for ever or be killed.

use super::bench::{Bench, Change, Settings};
use super::dial::{Dial, dials};
use super::ideas::{self, Idea, set};
use super::{Offer, Outlook, Scenes};
use crate::cluster::{Partition, User};
use crate::report::{Ending, Report};
use crate::rules::known_names;
use crate::scheduler::{Cause, Scene};
use crate::script::Flag;
use crate::units::sort_by_key;
use crate::units::words::list;

/// Those that change the request least come first.
pub(super) const IDEAS: [Idea; 10] = [
    ideas::other_partition,
    ideas::other_qos,
    other_account,
    drop_obstacle,
    ideas::less_choosy,
    ideas::other_gpu,
    ideas::other_layout,
    turn_one_down,
    keep_the_time,
    ideas::allow_preemption,
];

/// Changes after which the job is accepted and can start, best first. Empty if it can as it is.
pub fn make_it_fit(report: &Report, scene: &Scene, user: &User) -> Vec<Offer> {
    if report.verdict.status.will_run() {
        return Vec::new();
    }
    Outlook::new(report, scene, user, &Scenes::new(scene.cluster().clone())).finish().offers
}

fn refused_flag(bench: &Bench) -> Option<Flag> {
    match bench.report.submission.inadmissible.as_ref()?.cause {
        Cause::Value(flag) => Some(flag),
        _ => None,
    }
}

fn other_account(bench: &Bench, changes: &mut Vec<Change>) {
    let price = "That account is charged.";
    let change = |name| Change::new(format!("Use the account `{name}`"), price, vec![set(Flag::Account, name)]);
    changes
        .extend(known_names(&bench.scene, &bench.user, Flag::Account).into_iter().take(ideas::MAX_MOVES).map(change));
}

/// Removes an option that the cluster refuses or that nothing can satisfy.
fn drop_obstacle(bench: &Bench, changes: &mut Vec<Change>) {
    use Flag::*;
    let harmless = |flag: &Flag| !matches!(flag, Array | Constraint | Nodelist | Exclude);
    let suspects = [Partition, Qos, Reservation, Tmp, SocketsPerNode, CoresPerSocket, ThreadsPerCore, Contiguous];
    let refused = refused_flag(bench).filter(|flag| harmless(flag) && !suspects.contains(flag));
    for flag in refused.into_iter().chain(suspects).filter(|&flag| bench.options.has(flag)) {
        changes.push(Change::new(format!("Remove `{flag}`"), "", vec![(flag, None)]));
    }
}

/// The smallest cut comes first.
fn turn_one_down(bench: &Bench, changes: &mut Vec<Change>) {
    let cut = |dial: Dial| Some((dial, dial.largest(bench, &Vec::new(), 1, &|settings| bench.fits(settings))?));
    let mut cuts: Vec<(Dial, u64)> = dials(bench).into_iter().filter_map(cut).collect();
    sort_by_key(&mut cuts, |(dial, amount)| (-((amount * 1000 / dial.value) as i64), 0));
    changes.extend(cuts.into_iter().map(|(dial, amount)| dial.change(bench, amount)));
}

/// A smaller job in a partition that allows its time limit, for when its own does not.
fn keep_the_time(bench: &Bench, changes: &mut Vec<Change>) {
    let (cluster, time) = (bench.scene.cluster(), bench.options.time());
    let allows = |partition: &Partition| partition.max_time.is_none_or(|most| Some(most) >= time);
    let too_long = bench.job().is_some_and(|job| !allows(&cluster.partitions[job.partitions[0]]));
    let Some(&tasks) = dials(bench).iter().find(|dial| too_long && dial.flag == Flag::Ntasks) else { return };
    let smaller = ideas::moves(bench, &allows).take(ideas::MAX_MOVES).find_map(|mut change| {
        change.settings.extend([(Flag::Nodes, None), (Flag::NtasksPerNode, None)]);
        let most = tasks.largest(bench, &change.settings, tasks.value / 4, &|settings| bench.fits(settings))?;
        let cut = tasks.change(bench, most);
        change.settings.extend(cut.settings);
        Some(Change {
            label: format!("{} and ask for {}", change.label, tasks.words(most)),
            price: cut.price,
            ..change
        })
    });
    changes.extend(smaller);
}

/// For a job with several faults: turns everything down, then each amount up again as far as it goes.
pub(super) fn turn_all_down(bench: &Bench, changes: &mut Vec<Change>) {
    let mut bases = vec![Change::default()];
    [drop_obstacle, ideas::less_choosy].iter().for_each(|idea| idea(bench, &mut bases));
    let dials = dials(bench);
    let lowest = |dials: &[Dial], kept: &Settings| -> Settings {
        let mut settings = Vec::new();
        dials.iter().for_each(|dial| settings.extend(dial.at(bench, 1)));
        [&settings[..], kept].concat()
    };
    let Some(mut change) = bases.into_iter().find(|base| bench.fits(&lowest(&dials, &base.settings))) else { return };
    let mut amounts = Vec::new();
    for (index, dial) in dials.iter().enumerate() {
        let others = lowest(&dials[index + 1..], &change.settings);
        if !bench.fits(&others) {
            let Some(amount) = dial.largest(bench, &others, 1, &|settings| bench.fits(settings)) else { return };
            change.settings.extend(dial.at(bench, amount));
            amounts.push(dial.words(amount));
        }
    }
    if !amounts.is_empty() {
        let ask = if change.label.is_empty() { "Ask" } else { " and ask" };
        change.label += &format!("{ask} for {}", list(&amounts, "and"));
        changes.push(change);
    }
}

/// A request that the program's real needs fit in, with room to spare if the cluster allows it, and in another
/// partition if need be. `None` if the job completes, or if no such request would run.
pub fn mend_ending(report: &Report, scene: &Scene, user: &User, ending: &Ending) -> Option<Offer> {
    let bench = Bench::new(report, scene, user);
    let mut moves = vec![Change::default()];
    ideas::other_partition(&bench, &mut moves);
    for (base, tenths) in moves.iter().flat_map(|base| [(base, 12), (base, 10)]) {
        let (mut settings, mut amounts) = (base.settings.clone(), Vec::new());
        for dial in dials(&bench) {
            let need = match (ending.time_needed, ending.memory_needed) {
                (Some(time), _) if dial.flag == Flag::Time => time.0.into(),
                (_, Some((need, have))) if dial.is_memory() => {
                    dial.value.saturating_mul(need.0).div_ceil(have.0.max(1))
                }
                _ => continue,
            };
            let roomy = need.min(u32::MAX.into()) * tenths / 10;
            let step = if dial.is_memory() && roomy > 2048 { 1024 } else { dial.step(roomy) };
            let amount = if tenths == 10 { roomy } else { roomy.next_multiple_of(step) }.min(u32::MAX.into());
            settings.extend(dial.at(&bench, amount));
            amounts.push(dial.words(amount));
        }
        let ask = if base.label.is_empty() { "Ask".into() } else { format!("{} and ask", base.label) };
        let change =
            Change { may_warn: true, ..Change::new(format!("{ask} for {}", list(&amounts, "and")), "", settings) };
        if let Some(mended) = bench.vet(&change).filter(|_| !amounts.is_empty()) {
            return Some(Offer { gain: "Completes".into(), ..Offer::new(&bench, change, &mended) });
        }
    }
    None
}
