//! The Queue pane: the timeline, and the scrubber that plays it forward.

use super::task::{Task, progress};
use super::{chart, chooser, map};
use crate::report::names::when;
use crate::suggest::timeline::{Focus, Playback, Timeline};
use crate::ui::state::app;
use crate::ui::view::{El, Var, dom, effect, el, live, nothing};
use crate::ui::widgets::{bare_button, link, prose};
use crate::units::{Seconds, digits};
use gloo::timers::callback::Interval;
use leptos::prelude::window;
use std::cell::Cell;

/// The steps of the scrubber, and the time that playing takes for each.
const FRAMES: Seconds = 240;
const FRAME_MS: u32 = 50;
/// With reduced motion, playing shows a few still pictures instead.
const STILLS: Seconds = 12;
const STILL_MS: u32 = 1500;

#[derive(Clone, Copy)]
pub struct Player {
    timeline: Var<Option<Timeline>>,
    pub time: Var<Seconds>,
    pub focus: Var<Focus>,
    playing: Var<bool>,
    /// The timeline is still that of an earlier script or queue.
    outdated: Var<bool>,
}

impl Player {
    /// A part that is drawn from the timeline, once there is one.
    pub fn with(self, draw: &dyn Fn(&Timeline) -> El) -> El {
        Option::as_ref(&self.timeline.get()).map_or_else(nothing, draw)
    }

    fn horizon(self) -> Seconds {
        Option::as_ref(&self.timeline.peek()).map_or(0, |timeline| timeline.horizon)
    }

    fn seek(self, time: Seconds) {
        self.playing.change(false);
        self.time.set(time);
    }
}

pub fn queue_pane() -> El {
    let player = Player {
        timeline: Var::new(None),
        time: Var::new(0),
        focus: Var::new(Focus::default()),
        playing: Var::new(false),
        outdated: Var::new(true),
    };
    let (task, slow, cancelled) = (Task::default(), Var::new(None), Var::new(false));
    effect(move || if *cancelled.get() { task.stop() } else { replay(player, &task, slow) });
    keep_playing(player);
    let state = live(move || match (*cancelled.get(), *slow.get()) {
        (true, _) => el("p.hint").child(link("Draw the timeline").on_click(move || cancelled.set(false))),
        (_, Some(percent)) => progress("Drawing the timeline", percent, Box::new(move || cancelled.set(true))),
        _ => nothing(),
    });
    let pictures = live(move || {
        el("div.queue-pictures")
            .state("aria-busy", *player.outdated.get())
            .child(live(move || player.with(&|timeline| chart::view(player, timeline, controls(player)))))
            .child(live(move || player.with(&|timeline| moments(player, timeline))))
            .child(live(move || player.with(&|timeline| map::view(player, timeline))))
    });
    el("div.stack.queue").child(live(chooser::view)).child(state).child(pictures)
}

/// The old timeline stays until the new one is ready, unless that takes long.
fn replay(player: Player, task: &Task, slow: Var<Option<u32>>) {
    let (report, scene, mut playback) = (app().report.get(), app().scene.get(), None);
    player.outdated.change(true);
    task.start(Box::new(move |is_slow| {
        let job = report.submission.job.as_ref().filter(|_| report.verdict.status.will_run());
        let playback = playback.get_or_insert_with(|| Playback::new(&scene, job));
        let Some(timeline) = playback.step() else {
            if is_slow {
                slow.change(Some(playback.progress()));
                player.timeline.set(None);
            }
            return false;
        };
        slow.change(None);
        player.outdated.change(false);
        player.seek(0);
        player.focus.set(timeline.home());
        player.timeline.set(Some(timeline));
        true
    }));
}

fn keep_playing(player: Player) {
    let timer = Cell::new(None);
    effect(move || {
        let calm =
            window().match_media("(prefers-reduced-motion: reduce)").ok().flatten().is_some_and(|it| it.matches());
        let (frames, pause) = if calm { (STILLS, STILL_MS) } else { (FRAMES, FRAME_MS) };
        let advance = move || {
            let (horizon, time) = (player.horizon(), *player.time.peek() + player.horizon() / frames);
            player.time.set(time.min(horizon));
            player.playing.change(time < horizon);
        };
        timer.set(player.playing.get().then(|| Interval::new(pause, advance)));
    });
}

/// The play button and the scrubber, which lie over the chart's two columns.
fn controls(player: Player) -> El {
    live(move || {
        player.with(&|timeline| {
            let (time, playing, step) = (*player.time.get(), *player.playing.get(), timeline.horizon / FRAMES);
            let (label, shape) =
                if playing { ("Pause", "M7 5h3v14H7zM14 5h3v14h-3z") } else { ("Play", "M8 5l11 7-11 7z") };
            let shape = el("svg.icon")
                .attr("viewBox", "0 0 24 24")
                .state("aria-hidden", true)
                .child(el("path").attr("d", shape));
            let play = bare_button("button.button.small.play").child(shape).text(label).on_click(move || {
                if !playing && time >= player.horizon() {
                    player.time.set(0);
                }
                player.playing.set(!playing);
            });
            let scrubber = el("input").attr("type", "range").number("max", FRAMES).label("Time");
            let scrubber = scrubber.attr("aria-valuetext", &when(time)).value(&((time + step / 2) / step).to_string());
            let seek = move |event: &_| player.seek(digits(&dom::value(event)).unwrap_or(0) as Seconds * step);
            el("div.track.controls").child(play).child(scrubber.on("input", seek))
        })
    })
}

/// Buttons that jump to what is worth watching.
fn moments(player: Player, timeline: &Timeline) -> El {
    let moments = timeline.moments();
    if moments.is_empty() {
        return nothing();
    }
    let mut list = el("ul.plain.moments");
    for moment in moments {
        let button = bare_button("button").add("span.when", &when(moment.time)).child(prose(el("span"), &moment.text));
        list.push(el("li").child(button.on_click(move || {
            player.seek(moment.time);
            player.focus.change(moment.focus);
        })));
    }
    el("div.stack.tight.queue-moments").add("h3", "Moments to watch").child(list)
}
