//! The placement picture: nodes as boxes, CPUs by socket, each task in its colour with its number, GPUs and memory.

use super::spotlight::{Spotlight, Target};
use crate::guide::Part;
use crate::report::{MemoryBar, NodePicture, Owner, Placement, Report, Segment};
use crate::ui::state::app;
use crate::ui::view::{El, el, live};
use crate::ui::widgets::{bullets, fold, prose, sentence};
use crate::units::{Mib, words};

const TASK_COLOURS: [&str; 8] = ["t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7"];
/// More nodes than this are folded away, to leave room for the script.
const NODES_IN_VIEW: usize = 4;
const CPUS_IN_A_ROW: u32 = 32;
/// Where each CPU has a task, and so needs room for a number.
const NUMBERS_IN_A_ROW: u32 = 16;
const MAX_ROWS: u32 = 8;

pub fn pane(light: Spotlight) -> El {
    live(move || {
        let report = app().report.get();
        let picture = report.placement.as_ref().map_or_else(|| nowhere(&report), |found| picture(found, light));
        let defaults: Vec<_> = report.defaults.iter().map(|note| note.text.clone()).collect();
        el("div.stack.tight").child(picture).child(bullets("ul.defaults.hint", &defaults))
    })
}

/// What each kind of node lacks, for a job that has no place.
fn nowhere(report: &Report) -> El {
    if report.misfits.is_empty() {
        return el("p.empty").text("The picture of the job's nodes comes back once Slurm would accept the script.");
    }
    let mut rows = el("tbody");
    for misfit in &report.misfits {
        rows.push(
            el("tr").child(prose(el("th").attr("scope", "row"), &misfit.nodes)).child(prose(el("td"), &misfit.lack)),
        );
    }
    el("table").child(el("thead").child(el("tr").add("th", "Nodes").add("th", "Why the job does not fit"))).child(rows)
}

fn picture(placement: &Placement, light: Spotlight) -> El {
    let grid = |nodes: &[NodePicture]| nodes.iter().map(|shown| node(shown, light)).fold(el("div.nodes"), El::child);
    let (first, rest) = placement.nodes.split_at(placement.nodes.len().min(NODES_IN_VIEW));
    let more = rest.iter().map(|node| node.count).sum::<u32>() + placement.hidden;
    let unseen = (placement.hidden > 0)
        .then(|| el("p.hint").text(&format!("The picture leaves out {}.", words::count(placement.hidden, "node"))));
    let folded = (more > 0).then(|| fold(&words::count(more, "more node"), el("div").child(grid(rest)).maybe(unseen)));
    el("figure.placement.stack.tight")
        .class("hypothetical", placement.hypothetical)
        .child(sentence("figcaption", &placement.sentence))
        .child(grid(first))
        .maybe(folded)
        .child(legend(placement))
}

fn node(node: &NodePicture, light: Spotlight) -> El {
    let alike =
        (node.count > 1).then(|| el("span.badge.note").text(&format!("× {}", words::thousands(node.count.into()))));
    let head = el("div.node-head").add("strong", &node.name).maybe(alike).add("span.hint", &node.hardware);
    let fine =
        node.sockets.iter().flatten().any(|segment| segment.cpus == 1 && matches!(segment.owner, Owner::Task(10..)));
    let sockets = node
        .sockets
        .iter()
        .map(|segments| socket(segments, if fine { NUMBERS_IN_A_ROW } else { CPUS_IN_A_ROW }))
        .fold(el("div.sockets").class("fine", fine), El::child);
    let gpu = |(index, owner): (usize, &Owner)| cell("span.gpu", *owner).text(&format!("GPU {index}"));
    let gpus = node.gpus.iter().enumerate().map(gpu).fold(el("div.gpus"), El::child);
    let linked = |element: El, parts: &'static [Part]| {
        let lit = light.lit.get().parts.iter().any(|part| parts.contains(part));
        light.aim(element.class("lit", lit), Target::Parts(parts))
    };
    el("div.node")
        .class("many", node.count > 1)
        .attr("role", "img")
        .label(&node.sentence.replace('`', ""))
        .child(linked(head.attr("title", &node.hosts), &[Part::Nodes]))
        .child(linked(sockets, &[Part::Tasks, Part::Cpus]))
        .maybe((!node.gpus.is_empty()).then(|| linked(gpus, &[Part::Gpus])))
        .child(linked(memory(node.memory), &[Part::Memory]))
}

/// A socket's CPUs in even rows. A task that runs over the end of a row carries on in the next.
fn socket(segments: &[Segment], row: u32) -> El {
    let cpus = segments.iter().map(|segment| segment.cpus).sum::<u32>().max(1);
    let columns = cpus.div_ceil(cpus.div_ceil(row).min(MAX_ROWS));
    let (mut socket, mut column) = (el("div.socket").style(&format!("--columns:{columns}")), 0);
    for segment in segments {
        let mut left = segment.cpus;
        while left > 0 {
            let width = left.min(columns - column);
            socket.push(piece(segment.owner, width));
            (left, column) = (left - width, (column + width) % columns);
        }
    }
    socket
}

/// CPUs side by side with one owner. Tasks of one CPU come in hundreds, so each is a single element with no style of
/// its own, which the browser draws much sooner.
fn piece(owner: Owner, width: u32) -> El {
    let wide = || cell("span.cpus.wide", owner).style(&format!("--n:{width}"));
    let Owner::Task(rank) = owner else { return wide() };
    let number = rank.to_string();
    let piece = if width == 1 { cell("span.cpus", owner).text(&number) } else { wide().add("span", &number) };
    piece.attr("title", &format!("Task {rank}"))
}

fn cell(selector: &'static str, owner: Owner) -> El {
    match owner {
        Owner::Task(rank) => {
            el(selector).class("task", true).class(TASK_COLOURS[rank as usize % TASK_COLOURS.len()], true)
        }
        other => el(selector).class(["held", "other", "blocked", "free"][kind(other) - 1], true),
    }
}

/// The owner's place in the legend.
fn kind(owner: Owner) -> usize {
    match owner {
        Owner::Task(_) => 0,
        Owner::Job => 1,
        Owner::Other => 2,
        Owner::Blocked => 3,
        Owner::Free => 4,
    }
}

fn memory(MemoryBar { job, others, total }: MemoryBar) -> El {
    let part = |owner, size: Mib| {
        let percent = size.0.saturating_mul(100).div_ceil(total.0.max(1)).min(100);
        cell("span", owner).style(&format!("width:{percent}%"))
    };
    let bar = el("div.bar.free").child(part(Owner::Other, others)).child(part(Owner::Job, job));
    el("div.memory").child(bar).add("span", &format!("Memory: {job} of {total}"))
}

fn legend(placement: &Placement) -> El {
    const ENTRIES: [(Owner, &str); 5] = [
        (Owner::Task(0), "Your tasks, by number"),
        (Owner::Job, "Yours, for all tasks"),
        (Owner::Other, "Other people's jobs"),
        (Owner::Blocked, "Idle, but closed to others"),
        (Owner::Free, "Free"),
    ];
    let mut used = [false, true, false, false, false];
    for node in &placement.nodes {
        let cpus = node.sockets.iter().flatten().map(|segment| &segment.owner);
        cpus.chain(&node.gpus).for_each(|owner| used[kind(*owner)] = true);
    }
    let mut legend = el("ul.legend.plain");
    for (owner, meaning) in ENTRIES.into_iter().filter(|(owner, _)| used[kind(*owner)]) {
        legend.push(el("li").child(cell("span.swatch", owner)).text(meaning));
    }
    legend.add("li", "Each cell is one CPU, grouped by socket")
}
