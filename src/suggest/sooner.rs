//! The nearby requests that might start sooner.

use super::bench::{Bench, Change};
use super::dial::{Dial, dials};
use super::ideas::{self, Idea, set};
use crate::script::{Flag, Memory};
use crate::units::Mib;

/// Among offers with the same gain, the earlier kind wins.
pub(super) const IDEAS: [Idea; 10] = [
    |bench, changes| turn_down(bench, changes, &|dial| (dial.flag == Flag::Time).then_some((dial.value / 12).max(10))),
    ideas::less_choosy,
    ideas::other_gpu,
    |bench, changes| turn_down(bench, changes, &|dial| dial.is_memory().then_some((dial.value / 4).max(256))),
    ideas::other_layout,
    ideas::other_partition,
    ideas::other_qos,
    ideas::allow_preemption,
    one_gpu_jobs,
    |bench, changes| turn_down(bench, changes, &|dial| (dial.flag == Flag::CpusPerTask).then_some(dial.value / 2)),
];

/// The most of an amount that starts now, or else half of it. `least` picks the dial, and says what is still nearby.
fn turn_down(bench: &Bench, changes: &mut Vec<Change>, least: &dyn Fn(Dial) -> Option<u64>) {
    for dial in dials(bench) {
        let Some(least) = least(dial).map(|least| least.next_multiple_of(dial.step(least))) else { continue };
        let half = dial.value / 2 / dial.step(dial.value / 2) * dial.step(dial.value / 2);
        let now = dial.largest(bench, &Vec::new(), least, &|settings| bench.starts_now(settings));
        changes.extend(now.or((half >= least).then_some(half)).map(|amount| dial.change(bench, amount)));
    }
}

/// An array of 1-GPU jobs in place of one job with several.
fn one_gpu_jobs(bench: &Bench, changes: &mut Vec<Change>) {
    let options = &bench.options;
    let is_gpus = |dial: &Dial| matches!(dial.flag, Flag::Gres | Flag::Gpus | Flag::GpusPerNode);
    let one_node = options.nodes().is_none_or(|(_, most)| most == 1) && !options.has(Flag::Array);
    let Some(gpus) = dials(bench).into_iter().find(is_gpus).filter(|gpus| one_node && gpus.value <= 64) else { return };
    let jobs = gpus.value as u32;
    let mut settings = vec![set(Flag::Array, &format!("1-{jobs}"))];
    settings.extend(gpus.at(bench, 1));
    let mut shared = vec![Flag::Ntasks, Flag::NtasksPerNode];
    shared.retain(|&flag| options.count(flag) > Some(1));
    shared.extend(shared.is_empty().then_some(Flag::CpusPerTask));
    for flag in shared {
        settings.extend(options.count(flag).map(|all| set(flag, &all.div_ceil(jobs).to_string())));
    }
    if let Some(Memory::PerNode(all)) = options.memory() {
        settings.push(set(Flag::Mem, &Mib(all.0.div_ceil(jobs.into())).to_slurm()));
    }
    // Jobs that write to one log would overwrite each other.
    for flag in [Flag::Output, Flag::Error] {
        let is_own = |name: &&str| ["%a", "%j", "%J", "/dev/"].iter().any(|mark| name.contains(mark));
        settings.extend(options.text(flag).filter(|name| !is_own(name)).map(|name| set(flag, &format!("{name}.%a"))));
    }
    let price = "Only for work that splits: you must make each job pick its part by `$SLURM_ARRAY_TASK_ID`.";
    changes.push(Change { may_warn: true, ..Change::new(format!("Run {jobs} jobs of 1 GPU"), price, settings) });
}
