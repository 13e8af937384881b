//! Ways out: copy and download, a last look at the answers, and the commands that submit the job.

use super::{Board, findings, import, steps};
use crate::guide::Export;
use crate::ui::state::{app, example};
use crate::ui::view::{El, el};
use crate::ui::widgets::{self, Icon, Tone, command, file_button, icon_button, link, notice, prose, sentence};
use crate::ui::{platform, share};

/// The script with everything typed so far.
fn settled(board: Board) -> Export {
    board.editor.commit();
    board.form.finish();
    Export::clone(&board.export.peek())
}

pub fn download(board: Board) {
    let Export { file_name, text, .. } = settled(board);
    let save = text.clone();
    share::export(
        text,
        Box::new(move || {
            platform::download(&file_name, &save);
            match loose_ends(board) {
                Some(ends) => app().tell(&format!("Downloaded `{file_name}`. {ends}"), Tone::Warning, false),
                None => {
                    app().say(&format!("Downloaded `{file_name}`. The commands to submit it are under the script."))
                }
            }
        }),
    );
}

fn copy(board: Board) {
    let Export { text, interactive, commands, .. } = settled(board);
    widgets::copy(commands.first().filter(|_| interactive).map_or(&text, |first| &first.line));
}

/// What should be looked at before the script is submitted.
fn loose_ends(board: Board) -> Option<String> {
    let tally = findings::tally(&app().report.get().findings);
    match board.form.refused() {
        Some(field) => {
            Some(format!("Your answer to “{}” was not understood, so it is not in the script.", field.question))
        }
        None => (!tally.is_empty()).then(|| format!("Look at the script's {tally} before you submit it.")),
    }
}

pub fn toolbar(board: Board) -> El {
    let export = board.export.get();
    let download = icon_button("primary small", Icon::DOWNLOAD, "Download").on_click(move || download(board));
    let copy = icon_button(if export.interactive { "primary small" } else { "small" }, Icon::COPY, "Copy");
    el("div.toolbar.row")
        .add("h2", if export.interactive { "Interactive session" } else { &export.file_name })
        .child(
            widgets::button("quiet small", "Start again")
                .attr("title", "Back to this cluster's example")
                .on_click(start_again),
        )
        .child(file_button("small", "Open", import::open_file))
        .child(copy.on_click(move || self::copy(board)))
        .maybe((!export.interactive).then_some(download))
}

fn start_again() {
    import::replace(example(&app().venue.peek(), &app().user.peek()), "Started again from the example.".into());
}

pub fn closing(board: Board) -> El {
    let mut answers = el("tbody");
    for step in board.form.steps.get().iter().filter(|step| !step.summary.is_empty()) {
        let id = step.id;
        let change = link("Change").label(&format!("Change: {}", step.title)).on_click(move || steps::go_to(id, board));
        let title = el("th").attr("scope", "row").text(step.title);
        answers.push(el("tr").key(id).child(title).child(prose(el("td"), &step.summary)).child(el("td").child(change)));
    }
    let ends = loose_ends(board).map(|ends| notice(Tone::Note, sentence("p", &ends)));
    let review = el("div.stack").add("h2", "Check your request").child(el("table.answers").child(answers)).maybe(ends);

    let export = board.export.get();
    let mut commands = el("ol.plain.stack.tight");
    for step in &export.commands {
        commands.push(el("li").child(sentence("p.hint", &step.about)).child(command(&step.line)));
    }
    let download =
        icon_button("", Icon::DOWNLOAD, &format!("Download {}", export.file_name)).on_click(move || download(board));
    let submit = el("div.stack").add("h2", if export.interactive { "Start the session" } else { "Submit it" });
    el("section.card.closing")
        .child(review)
        .child(submit.maybe((!export.interactive).then_some(download)).child(commands))
}
