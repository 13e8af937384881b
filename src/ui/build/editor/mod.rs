//! The script editor: a plain text field over a coloured copy of its text, with findings in the margin.

mod colours;
mod window;

use super::spotlight::{Spotlight, Target, touches};
use super::{Board, Pane, findings};
use crate::report::Report;
use crate::rules;
use crate::script::Span;
use crate::script::shell::Shell;
use crate::ui::state::app;
use crate::ui::view::{Derived, El, Var, dom, el, live, nothing};
use crate::ui::widgets::{button, prose, verbatim};
use crate::units::words::thousands;
use colours::Colours;
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlTextAreaElement};

pub const ID: &str = "script";
/// A longer script is analysed in the pauses between keystrokes rather than after each.
pub const QUICK_BYTES: usize = 32 << 10;
const PAUSE_MS: u32 = 400;

#[derive(Clone, Copy)]
pub struct Editor {
    light: Spotlight,
    /// A byte of the page that is shown.
    anchor: Var<usize>,
    page: Derived<Span>,
    /// Runs while the field holds text that the draft does not have yet.
    pause: Var<Option<Timeout>>,
}

impl Editor {
    pub fn new(light: Spotlight) -> Self {
        let anchor = Var::new(0);
        let page = Derived::new(move || window::page_at(&app().report.get().script.text, *anchor.get()));
        Self { light, anchor, page, pause: Var::new(None) }
    }

    pub fn view(self, board: Board) -> El {
        let shell = Derived::new(|| Shell::read(&app().report.get().script));
        let sheet =
            el("div.sheet").child(live(move || self.field())).child(live(move || self.lines(&shell.get(), board)));
        el("div.editor").child(live(move || self.pager())).child(sheet).child(live(move || self.explanation()))
    }

    fn field(self) -> El {
        let (report, page, paused) = (app().report.get(), self.page.get(), self.pause.get().is_some());
        let text = window::as_shown(&report.script.text[page.start..page.end]);
        let moved = move |_: &Event| self.follow_caret();
        verbatim(el("textarea").id(ID).label("Job script").attr("aria-describedby", "explanation"))
            .class("ahead", paused)
            .on("input", move |_| self.typed())
            .on("keyup", moved)
            .on("click", moved)
            .on("focus", moved)
            .on("blur", move |_| {
                self.commit();
                self.light.focused.change(None);
                app().finish_typing();
            })
            .on("mousemove", move |event| {
                self.light.pointed.change(self.line_under(dom::number(event, "offsetY")).map(Target::Line))
            })
            .on("mouseleave", move |_| self.light.pointed.change(None))
            .then(move |field| {
                if !paused {
                    show(field.unchecked_ref(), &text);
                }
            })
    }

    fn typed(self) {
        let delayed = app().draft.peek().script.len() > QUICK_BYTES;
        self.pause.set(Some(Timeout::new(PAUSE_MS, move || dom::after_drawing(move || self.commit()))));
        if !delayed {
            self.commit();
        }
    }

    /// Puts what the field holds into the draft.
    pub fn commit(self) {
        let Some(field) = field().filter(|_| self.pause.peek().is_some()) else { return };
        let (mut draft, page) = (app().copy(), self.page.peek());
        draft.script.replace_range(page.start..page.end, &field.value());
        self.pause.set(None);
        app().typed(draft, ID);
    }

    /// Replaces the selection. A browser's own paste takes seconds over a long text.
    pub fn insert(self, text: &str) {
        _ = field().map(|field| field.set_range_text(text));
        self.typed();
        self.commit();
    }

    fn first_line(self) -> usize {
        app().report.peek().script.line_at(self.page.peek().start)
    }

    fn follow_caret(self) {
        let Some(field) = field() else { return };
        let before = js_sys::JsString::from(field.value()).slice(0, caret(&field));
        self.light.pointed.change(None);
        self.light.focused.change(Some(Target::Line(self.first_line() + String::from(before).matches('\n').count())));
    }

    fn line_under(self, y: i32) -> Option<usize> {
        let first = self.first_line();
        let reaches = |line: &usize| dom::by_id(&format!("line-{line}")).is_some_and(|row| row.offset_top() <= y);
        (first..).take_while(reaches).last()
    }

    /// Shows a place in the script, with the caret on it.
    pub fn go_to(self, offset: usize, board: Board) {
        board.pane.set(Pane::Script);
        self.anchor.set(offset);
        dom::after_drawing(move || {
            let (Some(field), report) = (field(), app().report.peek()) else { return };
            let before = report.script.text.get(self.page.peek().start..offset).unwrap_or_default();
            let at = window::units(&window::as_shown(before));
            _ = field.set_selection_range(at, at);
            _ = field.focus();
            dom::reveal(&format!("line-{}", report.script.line_at(offset)));
        });
    }

    fn lines(self, shell: &Shell, board: Board) -> El {
        let (report, page, lit) = (app().report.get(), self.page.get(), self.light.lit.get());
        let Report { script, findings, .. } = &*report;
        let colours = Colours::new(script, shell, findings, Span::clone(&page));
        let (first, mut last) = (script.line_at(page.start), script.line_at(page.end));
        // The field shows an empty line after the last line end.
        last += usize::from(page.end == script.text.len() && script.text.ends_with('\n'));
        let (mut lines, mut room) = (el("div.lines"), findings::MOST_SHOWN);
        let mut findings = findings.iter().skip_while(|finding| script.line_at(finding.span.start) < first).peekable();
        for index in first..=last {
            let span = script.lines.get(index).map_or(0..0, |line| line.span.clone());
            let code =
                colours.write(el("div.code").state("aria-hidden", true), &span).number("data-line", index as i64 + 1);
            let (mut margin, mut worst) = (el("div.margin"), None);
            while let Some(finding) = findings.next_if(|finding| script.line_at(finding.span.start) <= index) {
                worst = worst.max(Some(finding.severity));
                if room > 0 {
                    room -= 1;
                    margin.push(findings::card(finding, script, board));
                }
            }
            let row = el("div.line").id(&format!("line-{index}")).class(worst.map_or("", |worst| worst.name()), true);
            let row = row.class("lit", touches(&lit.spans, &span));
            lines.push(
                row.maybe(worst.map(|_| margin)).maybe(worst.map(|worst| findings::tone(worst).icon())).child(code),
            );
        }
        lines
    }

    pub fn is_paged(self) -> bool {
        self.page.get().len() < app().report.get().script.text.len()
    }

    fn pager(self) -> El {
        let (report, page) = (app().report.get(), self.page.get());
        let script = &report.script;
        if !self.is_paged() {
            return nothing();
        }
        let turn = |label, offset: usize, possible: bool| {
            button("small", label).state("aria-disabled", !possible).on_click(move || self.anchor.set(offset))
        };
        let [first, last, all] = [page.start, page.end, usize::MAX].map(|at| thousands(script.line_at(at) as u64 + 1));
        el("div.pager.row")
            .add("span", &format!("A long script: lines {first} to {last} of {all}. All of it is checked and saved."))
            .child(turn("Earlier lines", page.start.saturating_sub(1), page.start > 0))
            .child(turn("Later lines", window::next_start(&script.text, &page), page.end < script.text.len()))
    }

    fn explanation(self) -> El {
        let line_of =
            |light: Var<Option<Target>>| if let Some(Target::Line(line)) = *light.get() { Some(line) } else { None };
        let (report, pointed) = (app().report.get(), line_of(self.light.pointed));
        let line = pointed.or(line_of(self.light.focused)).filter(|&line| line < report.script.lines.len());
        let meaning =
            line.map(|line| (line, rules::explain(&report.script, line))).filter(|(_, text)| !text.is_empty());
        let shown = match meaning {
            Some((line, text)) => {
                prose(el("span").add("strong", &format!("Line {} ", thousands(line as u64 + 1))), &text)
            }
            None => el("span.hint")
                .text("Point at a line to learn what it does. You can type here, or paste or drop a script."),
        };
        // It is read out as the caret moves from line to line, but not as the pointer does.
        let spoken = pointed.is_none() && line.is_some() && app().history.get().typing_in.is_empty();
        el("p.explanation").id("explanation").attr("aria-live", if spoken { "polite" } else { "off" }).child(shown)
    }
}

fn field() -> Option<HtmlTextAreaElement> {
    dom::by_id(ID).map(JsCast::unchecked_into)
}

fn caret(field: &Element) -> u32 {
    dom::number(field, "selectionStart") as u32
}

/// Writes a change that came from elsewhere, such as a fix or an undo.
fn show(field: &HtmlTextAreaElement, text: &str) {
    let old = field.value();
    if old != text {
        let at = window::caret_after(&old, text, caret(field));
        field.set_value(text);
        // Safari moves the focus to a field whose selection is set.
        if dom::has_focus(ID) {
            _ = field.set_selection_range(at, at);
        }
    }
}
