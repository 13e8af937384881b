//! A partition, feature, GPU type, device, QOS, account or node that this cluster does not have, or not for
//! you. Capitals matter.

use crate::rules::prelude::*;

use crate::rules::known_names;
use crate::script::{Constraint, quote};
use crate::units::{hostlist, words::list};

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (cluster, value) = (job.cluster, |flag| job.options.text(flag).unwrap_or(""));
    let known = |flag| known_names(job.context.scene, job.context.user, flag);
    let mut look = |flag, noun, names: &mut dyn Iterator<Item = &str>, known: &[&str]| {
        let name = names.take(100).find(|name| !known.contains(name));
        name.map_or(Some(()), |name| report(job, out, flag, noun, name, known))
    };
    if job.has(Flag::Partition) && !job.options.routed {
        look(
            Flag::Partition,
            "partition",
            &mut value(Flag::Partition).split(',').filter(|it| !it.is_empty()),
            &known(Flag::Partition),
        )?;
    }
    for flag in [Flag::Constraint, Flag::Prefer] {
        look(flag, "feature", &mut Constraint::parse(value(flag)).iter().flat_map(Constraint::names), &known(flag))?;
    }
    for &flag in GPU_FLAGS {
        let entries = job.options.gres(flag);
        look(
            flag,
            "GPU type",
            &mut entries.iter().filter(|it| it.is_gpu()).filter_map(|it| it.model.as_deref()),
            &known(Flag::Gres),
        )?;
        let others =
            cluster.kinds.iter().flat_map(|kind| &kind.gres).map(|it| &it.name).chain(&cluster.config.gres_types);
        let devices: Vec<&str> = others.map(String::as_str).chain(["gpu"]).collect();
        look(flag, "device", &mut entries.iter().map(|it| it.name.as_str()), &devices)?;
    }
    for (flag, noun) in [(Flag::Qos, "QOS of yours"), (Flag::Account, "account of yours")] {
        if job.refuses(flag) {
            look(flag, noun, &mut value(flag).split(','), &known(flag))?;
        }
    }
    for flag in [Flag::Nodelist, Flag::Exclude].into_iter().filter(|&flag| job.refuses(flag)) {
        let (names, known) = (hostlist::expand(value(flag)).ok()?, cluster.nodes().iter().map(|it| it.name.as_str()));
        let mut unknown = names.iter().map(String::as_str).filter(|name| cluster.node_named(name).is_none());
        look(flag, "node", &mut unknown, &known.collect::<Vec<_>>())?;
    }
    None
}

fn report(job: &Facts, out: &mut Out, flag: Flag, noun: &str, name: &str, known: &[&str]) -> Done {
    const LISTED: usize = 8;
    let Some((directive, value)) = job.given(flag).filter(|_| !name.is_empty()) else { return Some(()) };
    let finding = out.add(Error, &directive.span, &format!("On this cluster, no {noun} is named `{name}`"))?;
    let lower = name.to_ascii_lowercase();
    let longer = || known.iter().copied().find(|it| noun == "GPU type" && (it.contains(&lower) || lower.contains(it)));
    let names: Vec<String> = known.iter().take(LISTED + 1).map(|name| format!("`{name}`")).collect();
    let mut offer = |label: &str, value: String| {
        finding.change(label, replace(&directive.value_span, &quote::directive(&value)));
    };
    let near = closest(name, known.iter().copied()).or_else(longer);
    let at = value.rfind(name).filter(|_| value.matches(name).count() == 1);
    let with = |other: &str| at.map(|at| format!("{}{other}{}", &value[..at], &value[at + name.len()..]));
    if let Some((near, mended)) = near.and_then(|near| Some((near, with(near)?))) {
        offer(&format!("Use `{near}`"), mended);
    }
    match noun {
        "GPU type" if value.contains(&format!("{name}:")) => {
            offer("Take any GPU", value.replacen(&format!("{name}:"), "", 1))
        }
        "device" if digits(value).is_some() => offer("Ask for GPUs", format!("gpu:{value}")),
        "device" | "GPU type" => {}
        _ => drop(finding.change(&format!("Remove `{flag}`"), job.script.remove(flag))),
    }
    match near {
        Some(near) => finding.hint(&format!("Did you mean `{near}`?")),
        None if job.cluster.partition_named(name).is_some() => finding.hint("That is a partition: use `--partition`"),
        None if (1..=LISTED).contains(&names.len()) => finding.hint(&format!("Try {}", list(&names, "or"))),
        None => finding,
    };
    Some(())
}
