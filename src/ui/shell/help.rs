//! Help: the few words that Slurm expects everyone to know, and how the page works.

use crate::ui::state::app;
use crate::ui::view::{El, Var, el, live};
use crate::ui::widgets::{Icon, dialog, icon_button, prose};

const TOPICS: [(&str, &[(&str, &str)]); 3] = [
    (
        "Slurm's words",
        &[
            ("Job", "One run of your script. You hand it over with `sbatch`, and it waits until there is room."),
            ("Node", "One computer in the cluster. Only programs written for it, as with MPI, can use several."),
            ("Task", "One running copy of your program, also called a rank. Most programs need just one."),
            ("CPU", "One core, or one thread of a core. Give a task more CPUs if it runs threads."),
            ("Partition", "A group of nodes with its own queue and limits."),
            ("Account, QOS", "The project that the job counts against, and a set of limits and privileges."),
            ("Backfill", "A short job may start early in a gap, if that delays no job ahead of it."),
            ("Preemption", "A job with more right to a node stops yours, which may then be queued again."),
        ],
    ),
    (
        "This page",
        &[
            (
                "The script",
                "The questions, the fixes and your typing all change the same text. Every preview comes from it.",
            ),
            ("Your own script", "Open, paste or drop one to check it. Point at a line to learn what it does."),
            (
                "The verdict",
                "It is simulated from the cluster's profile and the chosen queue. The real cluster has the last word.",
            ),
            ("Your data", "Nothing that you type leaves this browser, and no job is submitted."),
        ],
    ),
    (
        "Keys",
        &[
            ("`Ctrl+Z`", "Undo any change. Add `Shift` to redo. On a Mac, use `Cmd` for `Ctrl`."),
            ("`Ctrl+S`", "Download the script."),
        ],
    ),
];

pub fn button() -> El {
    let open = Var::new(false);
    let button = icon_button("quiet", Icon::HELP, "Help").on_click(move || open.set(true));
    el("div").child(button).child(live(move || dialog(open, "Help", &content)))
}

fn content() -> El {
    let help = &app().index.help;
    let link = el("a").attr("href", help).attr("target", "_blank").text("Get help from this site's staff");
    let mut content = el("div.stack").maybe((!help.is_empty()).then_some(link));
    for (title, terms) in TOPICS {
        let term = |list: El, (term, meaning): &(&str, &str)| {
            list.child(prose(el("dt"), term)).child(prose(el("dd"), meaning))
        };
        content = content.add("h3", title).child(terms.iter().fold(el("dl.terms"), term));
    }
    content.add("p.hint", concat!("Jobsmith ", env!("CARGO_PKG_VERSION"), ", free software under the MIT licence."))
}
