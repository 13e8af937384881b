//! Every node at the scrubber's time: a square each, filled as far as it is in use.

use super::player::Player;
use crate::report::names::when;
use crate::suggest::timeline::{Cell, Focus, PAGE, Timeline};
use crate::ui::view::{El, dom, el};

use std::fmt::Write;

/// A square's side, and the distance from one to the next.
const SIDE: usize = 10;
const PITCH: usize = 12;

pub fn view(player: Player, timeline: &Timeline) -> El {
    let (time, mut groups) = (*player.time.get(), el("ul.plain.cluster-map"));
    for (index, group) in timeline.groups.iter().enumerate() {
        let map = timeline.map(index, time);

        let folded =
            if map.nodes_per_cell > 1 { format!("; {} to a square", map.nodes_per_cell) } else { String::new() };
        let picture = squares(player, index, &map.cells, map.nodes_per_cell);
        groups.push(el("li").add("strong", &group.title()).add("p.hint", &(map.summary + &folded)).child(picture));
    }
    let key = "Each square is a node, filled as far as it is in use. A dot marks your job.";
    let head = el("div.row.spread").add("h3", &format!("The cluster {}", when(time))).add("p.hint", key);
    el("div.stack.tight.queue-map").child(head).child(groups)
}

/// One path for each sort of mark, however many nodes there are. A click shows that node in the chart.
fn squares(player: Player, group: usize, cells: &[Cell], nodes_per_cell: usize) -> El {
    let columns = if cells.len() > 216 { 4 * PAGE } else { 2 * PAGE };
    let focus = *player.focus.get();
    let mut paths: [String; 5] = Default::default();
    for (index, cell) in cells.iter().enumerate() {
        let (x, y) = (index % columns * PITCH + 1, index / columns * PITCH + 1);
        let [charted, free, used, closed, ours] = &mut paths;
        let square = |path: &mut String, x: usize, y: usize, width: usize, height: usize| {
            _ = write!(path, "M{x} {y}h{width}v{height}h-{width}z");
        };
        if (Focus { group, page: index * nodes_per_cell / PAGE }) == focus {
            square(charted, x - 1, y - 1, PITCH, PITCH);
        }
        square(free, x, y, SIDE, SIDE);
        let height = if cell.used == 100 { SIDE } else { (cell.used as usize * SIDE).div_ceil(100).min(SIDE - 1) };
        if height > 0 {
            square(used, x, y + SIDE - height, SIDE, height);
        }
        if cell.closed {
            _ = write!(closed, "M{} {}l6 6m0-6l-6 6", x + 2, y + 2);
        }
        if cell.ours {
            _ = write!(ours, "M{} {}h0", x + SIDE / 2, y + SIDE / 2);
        }
    }
    let (size, last) = (format!("0 0 {} {}", columns * PITCH, cells.len().div_ceil(columns) * PITCH), cells.len() - 1);
    let mut picture = el("svg").attr("viewBox", &size).state("aria-hidden", true);
    for (class, path) in ["charted", "free", "used", "closed", "ours"].into_iter().zip(&paths) {
        picture.push(el("path").class(class, true).attr("d", path));
    }
    picture.on("click", move |event| {
        let pitch = (dom::number(&dom::target(event), "clientWidth").max(1) as usize).max(columns);
        let [column, row] =
            ["offsetX", "offsetY"].map(|axis| dom::number(event, axis).max(0) as usize * columns / pitch);
        player.focus.set(Focus { group, page: (row * columns + column).min(last) * nodes_per_cell / PAGE });
    })
}
