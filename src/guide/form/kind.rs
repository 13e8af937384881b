//! The kind of program, and the plain questions for someone who is not sure.

use super::Form;
use crate::guide::Control::*;
use crate::guide::Kind;
use crate::guide::answer::UNSURE;

const QUESTIONS: [[&str; 3]; 3] = [
    ["unsure-gpu", "Does it use a graphics card?", "Its documentation would mention GPUs or CUDA."],
    ["unsure-mpi", "Is it started with mpirun or mpiexec?", "Its documentation would mention MPI."],
    ["unsure-threads", "Can you tell it how many cores to use?", "Look for a setting called threads or workers."],
];

impl Form<'_> {
    pub(super) fn kind(&mut self) {
        let (sheet, kind) = (self.sheet, self.kind);
        let (custom, unsure) = (sheet.body.recipe.is_none(), sheet.is_pinned(UNSURE));
        self.step("kind", "What kind of program?", false, if custom { "Custom" } else { kind.label() }.into());
        let field =
            self.launch("kind", Cards, "How does your program run?", "This sets the request and the launch line.");
        for kind in Kind::ALL.into_iter().filter(|kind| sheet.has_gpus() || !kind.needs_gpus()) {
            field.offer(kind.name(), kind.label(), kind.about());
        }
        field.offer(UNSURE, "Not sure", "Answer a few plain questions").value(if unsure {
            UNSURE
        } else {
            kind.name()
        });
        if custom {
            field.offer("custom", "Custom", "Your own commands").value(if unsure { UNSURE } else { "custom" });
            let rest = "Choosing a kind changes the request and leaves your commands alone.";
            field.echo = format!("The request suits this kind: {}. {rest}", kind.label());
            let hint = "Your set-up lines stay, and the others become comments.";
            self.launch("rewrite", Toggle, "Replace my commands with a recipe", hint).rare(true);
        }
        if !unsure {
            return;
        }
        let states =
            [(sheet.has_gpus(), kind.needs_gpus()), (true, kind.is_mpi()), (!kind.needs_gpus(), kind.is_threaded())];
        for ([id, question, hint], (_, yes)) in QUESTIONS.into_iter().zip(states).filter(|(_, (asked, _))| *asked) {
            let field = self.ask(id, Choice, question, hint).value(if yes { "yes" } else { "no" });
            field.offer("no", "No, or not sure", "").offer("yes", "Yes", "");
        }
        self.ask("unsure-result", Note, &format!("Your kind: {}", kind.label()), kind.about());
    }
}
