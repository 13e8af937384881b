//! What the job costs, who can preempt it, and how it ends.

use super::forecast::offer;
use super::shared;
use crate::report::{Cost, EndingKind, Usage, ending};
use crate::suggest::mend_ending;
use crate::ui::state::app;
use crate::ui::view::{El, Var, dom, el, live};
use crate::ui::widgets::{Tone, bullets, field, input, notice, sentence};
use crate::units::{Mib, Minutes};

pub fn run_pane() -> El {
    let typing = Var::new(None);
    live(move || {
        let report = app().report.get();
        let Some(cost) = report.cost.as_ref().filter(|_| report.verdict.status.will_run()) else {
            return el("p.hint").text("Once the job can run, this shows what it costs and how it ends.");
        };
        let preemption = (!report.preemption.is_empty()).then(|| {
            let later = shared().forecast.get().prospect.preemption.clone().unwrap_or_default();
            part("Preemption").child(bullets("ul.plain.stack.tight", &report.preemption)).child(sentence("p", &later))
        });
        el("div.run").child(el("div.stack").child(figures(cost)).maybe(preemption)).child(how_it_ends(typing))
    })
}

fn part(title: &str) -> El {
    el("div.stack.tight").add("h3", title)
}

fn figures(cost: &Cost) -> El {
    let figure = |(amount, unit): &(String, String)| el("li").add("strong", amount).text(" ").add("span", unit);
    let figures = cost.figures.iter().map(figure).fold(el("ul.plain.figures"), El::child);
    part("Cost").child(figures).child(bullets("ul.plain.stack.tight", &cost.notes))
}

/// A field's error waits until the user has left it; `typing` is the one that they are in.
fn how_it_ends(typing: Var<Option<usize>>) -> El {
    let typed = shared().usage.get();
    let given = |index: usize| Some(typed[index].trim()).filter(|text| !text.is_empty());
    let (time, memory) = (given(0).map(Minutes::from_typed).transpose(), given(1).map(Mib::from_typed).transpose());
    let ask = |index: usize, id, label, hint, error: Option<&String>| {
        let control = input(&typed[index]).on("change", move |_| typing.set(None)).on("input", move |event| {
            typing.change(Some(index));
            shared().usage.update(|usage| usage[index] = dom::value(event));
        });
        field(id, label, hint, error.filter(|_| *typing.get() != Some(index)).map_or("", String::as_str), control)
    };
    let fields = el("div.usage")
        .child(ask(0, "run-time", "Real run time", "Such as 5 h.", time.as_ref().err()))
        .child(ask(1, "peak-memory", "Peak memory", "In all, such as 5 GB.", memory.as_ref().err()));
    let usage = Usage { run_time: time.unwrap_or_default(), peak_memory: memory.unwrap_or_default() };
    let (report, scene) = (app().report.get(), app().scene.get());
    let result = ending(&report, &scene, usage).map(|ending| {
        let completes = ending.kind == EndingKind::Completed;
        let remedy = (!completes).then(|| match mend_ending(&report, &scene, &app().user.get(), &ending) {
            Some(remedy) => offer(&remedy, &report, "ending"),
            None => sentence("p", "No partition open to you allows that much. Split the work, or save checkpoints."),
        });
        let words = el("div.stack.tight").add("strong", &ending.headline).child(sentence("p", &ending.why.join(" ")));
        notice(if completes { Tone::Good } else { Tone::Error }, words.add("samp", &ending.slurm).maybe(remedy))
    });
    part("How it ends")
        .child(sentence("p.hint", "What does the program really need? After a trial, `seff JOBID` tells."))
        .child(fields)
        .child(el("div").id("ending").attr("tabindex", "-1").attr("aria-live", "polite").maybe(result))
}
