//! Nodes against time, a page of nodes at once.

use super::player::Player;
use crate::report::names::when;
use crate::suggest::timeline::{Bar, Focus, PAGE, Role, SCALE, Timeline};
use crate::ui::view::{El, Var, component, dom, el, live, nothing};
use crate::ui::widgets::{bullets, button, select};
use crate::units::digits;
use crate::units::words::thousands;

pub fn view(player: Player, timeline: &Timeline, controls: El) -> El {
    let focus = *player.focus.get();
    let (mut rows, mut roles, mut preempted) = (el("div.lanes"), Vec::new(), false);
    for &node in timeline.nodes(focus) {
        let row = timeline.row(node);
        roles.extend(row.bars.iter().map(|bar| bar.role));
        preempted |= row.bars.iter().any(|bar| bar.preempted);
        let lane = row.bars.iter().map(bar).fold(el("div.lane"), El::child);
        let name = el("span.lane-name")
            .class("has-ours", row.bars.iter().any(|bar| bar.role == Role::Ours))
            .attr("title", &row.name)
            .add("bdi", &row.name);
        rows.push(el("div.track").child(name).child(lane));
    }
    let rows = rows.child(live(move || player.with(&|timeline| playhead(player, timeline))));
    let ticks =
        timeline.ticks().iter().fold(el("div.time-axis"), |ticks, tick| ticks.child(el("span").add("span", tick)));
    let about = "Jobs on each node against time. The same follows in words.";
    let picture =
        el("div").attr("role", "img").label(about).child(rows).child(el("div.track").child(el("span")).child(ticks));

    let mut legend = el("ul.plain.row.queue-legend");
    for role in Role::ALL.into_iter().filter(|role| roles.contains(role)) {
        legend.push(el("li").child(el("span.job").class(role.name(), true)).text(role.label()));
    }
    let legend = legend.maybe(preempted.then(|| el("li").child(el("span.job.running.preempted")).text("Preempted")));
    let scale =
        timeline.nodes(focus).first().map(|&node| format!("Height: share of the node's {}s", timeline.unit(node)));
    let legend = legend.add("li", &scale.unwrap_or_default());
    el("div.stack.tight.timeline")
        .child(el("div.row.spread").add("h3", "Timeline").child(pager(player, timeline, focus)))
        .child(controls)
        .child(picture)
        .child(legend)
        .child(component(move || in_words(player)))
}

fn bar(bar: &Bar) -> El {
    let percent = |parts: u32| format!("{}.{}%", parts * 100 / SCALE, parts * 1000 / SCALE % 10);
    let [top, right, bottom, left] = [bar.top, SCALE - bar.right, SCALE - bar.bottom, bar.left].map(percent);
    let job = el("span.job").class(bar.role.name(), true).class("preempted", bar.preempted).attr("title", &bar.title);
    job.style(&format!("inset:{top} {right} {bottom} {left}"))
}

fn playhead(player: Player, timeline: &Timeline) -> El {
    let time = *player.time.get();
    let line = el("span").style(&format!("--at:{}", time * 1000 / timeline.horizon)).add("span", &when(time));
    el("div.track.playhead").child(el("span")).child(el("div").child(line))
}

/// Picks the kind of node, and the page of them.
fn pager(player: Player, timeline: &Timeline, focus: Focus) -> El {
    let kinds: Vec<_> =
        timeline.groups.iter().enumerate().map(|(index, group)| (index.to_string(), group.title())).collect();
    let kinds = select(&kinds, &focus.group.to_string()).label("Nodes to show").on("change", move |event| {
        player.focus.set(Focus { group: digits(&dom::value(event)).unwrap_or(0) as usize, page: 0 });
    });
    let (first, shown) = (focus.page * PAGE, timeline.nodes(focus).len());
    let turn = |sign: &str, label: &str, page: usize| {
        let (next, look) = (Focus { page, ..focus }, button("small quiet", sign).label(label));
        let exists = !timeline.nodes(next).is_empty();
        look.attr_if("aria-disabled", "true", !exists)
            .on_click(move || player.focus.change(if exists { next } else { focus }))
    };
    let pages = (timeline.groups.get(focus.group).is_some_and(|group| group.nodes.len() > PAGE)).then(|| {
        el("div.pages")
            .child(turn("‹", "Earlier nodes", focus.page.wrapping_sub(1)))
            .add("span.hint", &format!("{}–{}", thousands(first as u64 + 1), thousands((first + shown) as u64)))
            .child(turn("›", "Later nodes", focus.page + 1))
    });
    el("div.row.node-pager").child(kinds).maybe(pages)
}

/// The chart at the scrubber's time, as a table that is only filled while it is open.
fn in_words(player: Player) -> El {
    let open = Var::new(false);
    let table = move |timeline: &Timeline| {
        let (time, cluster) = (*player.time.get(), timeline.cluster());
        let mut body = el("tbody");
        for &node in timeline.nodes(*player.focus.get()) {
            let name = el("th").attr("scope", "row").text(&cluster.nodes()[node].name);
            let jobs = bullets("ul.plain.hint", &timeline.jobs_in_words(node, time));
            body.push(el("tr").child(name).child(el("td").text(&timeline.node_in_words(node, time)).child(jobs)));
        }
        el("table").add("caption", &format!("These nodes {}", when(time))).child(body)
    };
    el("details")
        .on("toggle", move |event| open.set(dom::property(&dom::target(event), "open").is_truthy()))
        .add("summary", "The timeline in words")
        .child(live(move || if *open.get() { player.with(&table) } else { nothing() }))
}
