//! What the next scheduling pass does with one new job, read off a prepared scene without changing it.

use super::backfill::Booking;
use super::entry::Entry;
use super::limits::Size;
use super::pass::Closings;
use super::placement::place;
use super::priority::Turn;
use super::state::Visit;
use super::{LimitHit, Measure, Outcome, PartitionBar, Reason, Scene, Wait};
use crate::cluster::{Job, JobId};
use crate::units::sort_by_key;
use std::rc::Rc;

/// `job` is one that [`super::submit`] admitted.
pub fn outcome(scene: &Scene, job: &Job) -> Outcome {
    let (state, world) = (scene.state(), scene.world());
    let entry = Entry::new(world, Job { id: state.last_id.saturating_add(1), ..job.clone() });
    let mut visits: Vec<Visit> = (0..job.partitions.len()).map(|choice| Visit::new(world, &entry, 0, choice)).collect();
    sort_by_key(&mut visits, |visit| visit.turn.key());

    let (mut closings, mut earlier) = (Closings::new(state), scene.closings().log.iter().peekable());
    let (mut reasons, mut active) = (Vec::new(), Vec::new());
    for (index, visit) in visits.iter_mut().enumerate() {
        while let Some((turn, closing)) = earlier.next_if(|(turn, _)| *turn < visit.turn) {
            closings.close(state, *turn, closing.clone());
        }
        let sidelined = state.sidelined(&entry, visit.choice).or((job.eligible > 0).then_some(Reason::BeginTime));
        reasons.push(if let Some(reason) = sidelined {
            // A partition turns an account or QOS away only once the job's count and time limits are met.
            match (&reason, state.obstacle(&entry, visit, &state.up)) {
                (Reason::Partition(PartitionBar::Account | PartitionBar::Qos), Reason::Limit(hit))
                    if !matches!(hit.measure, Measure::Resource(_)) =>
                {
                    Reason::Limit(hit)
                }
                _ => reason,
            }
        } else if closings.is_closed(visit.partition) {
            active.push(index);
            behind_others(scene, &entry, visit)
        } else {
            active.push(index);
            match state.main_attempt(&entry, visit, &closings.left) {
                Ok((start, _)) => return Outcome::Starts(start),
                Err(reason) => {
                    closings.after(state, visit.turn, entry.bid(world, visit.choice), &reason);
                    // A job with `--prefer` is visited twice, and so finds the partition closed by itself.
                    if reason == Reason::Resources && job.request.prefer.is_some() { Reason::Priority } else { reason }
                }
            }
        });
    }
    for &index in &active {
        let visit = &mut visits[index];
        let blocked = matches!(reasons[index], Reason::Licenses | Reason::Reservation | Reason::Limit(_));
        if !blocked && reaches(scene, visit.turn) && state.promising(&entry, visit).is_some() {
            let plan = promised_before(scene, visit.turn);
            match state.backfill_attempt(&entry, visit, plan) {
                Some(Ok((start, _))) => return Outcome::Starts(start),
                Some(Err(hit)) => reasons[index] = Reason::Limit(hit),
                None => {}
            }
        }
        if matches!(reasons[index], Reason::Resources | Reason::Priority)
            && let Some(hit) = limit_when_placed(scene, &entry, visit)
        {
            reasons[index] = Reason::Limit(hit);
        }
    }

    let hopeful = |&index: &usize| !is_hopeless(scene, &entry, &visits[index], &reasons[index]);
    let hopeful: Vec<usize> = (0..visits.len()).filter(hopeful).collect();
    let shown = hopeful
        .iter()
        .copied()
        .find(|&index| reasons[index] != Reason::Priority)
        .or(hopeful.first().copied())
        .unwrap_or(0);
    let visit = &visits[shown];
    Outcome::Waits(Wait {
        reason: reasons.swap_remove(shown),
        partition: visit.partition,
        never: hopeful.is_empty(),
        ahead: ahead(scene, visit),
    })
}

/// Behind a closed partition the reason is `Priority`, unless submission or backfill has found a more lasting one.
fn behind_others(scene: &Scene, entry: &Entry, visit: &mut Visit) -> Reason {
    let state = scene.state();
    match state.obstacle(entry, visit, &state.up) {
        Reason::Resources | Reason::NodesTaken => Reason::Priority,
        reason => reason,
    }
}

/// A limit that the bare request keeps to, but that the nodes it would be given break.
fn limit_when_placed(scene: &Scene, entry: &Entry, visit: &Visit) -> Option<LimitHit> {
    let (world, bid) = (scene.world(), entry.bid(scene.world(), visit.choice));
    bid.rules.first()?;
    scene.state().limit_hit(
        entry,
        bid,
        Size::Held(&place(&world.cluster, &bid.demand, &world.idle, &bid.candidates.and(&scene.state().up))?),
    )
}

/// Whether backfill gets as far as this turn.
pub(super) fn reaches(scene: &Scene, turn: Turn) -> bool {
    let (state, config) = (scene.state(), &scene.cluster().config);
    let (before, depth) =
        (&state.waiting[..state.waiting.partition_point(|visit| visit.turn < turn)], config.backfill_depth as usize);
    config.backfill
        && (before.len() < depth || before.iter().filter(|visit| state.takes_part(visit)).take(depth).count() < depth)
}

pub(super) fn promised_before(scene: &Scene, turn: Turn) -> &[Rc<Booking>] {
    let plan = scene.plan();
    &plan[..plan.partition_point(|booking| booking.turn < turn)]
}

/// Whether the job could not start in this partition even on an empty cluster.
fn is_hopeless(scene: &Scene, entry: &Entry, visit: &Visit, reason: &Reason) -> bool {
    let (emptied, bid) = (scene.emptied(), entry.bid(scene.world(), visit.choice));
    let empty = emptied.state();
    match reason {
        Reason::Held(code) if code.starts_with("JobHeld") => true,
        Reason::Partition(bar) => *bar != PartitionBar::Closed,
        _ if bid.bar.is_some() || empty.limit_hit(entry, bid, Size::Asked(&bid.demand.terms)).is_some() => true,
        _ => !matches!(empty.launch(entry, bid, &bid.candidates), Some(Ok(_))),
    }
}

fn ahead(scene: &Scene, ours: &Visit) -> Vec<JobId> {
    let (state, members) = (scene.state(), &scene.world().members[ours.partition]);
    let overlaps: Vec<bool> = scene.world().members.iter().map(|other| other.and(members).len() > 0).collect();
    let (mut seen, mut ahead) = (vec![false; state.slots.len()], Vec::new());
    for visit in
        state.waiting.iter().take_while(|visit| visit.turn < ours.turn).filter(|visit| overlaps[visit.partition])
    {
        let job = state.slots[visit.slot].entry.job();
        if job.held.is_none() && !std::mem::replace(&mut seen[visit.slot], true) {
            ahead.push(job.id);
        }
    }
    ahead
}
