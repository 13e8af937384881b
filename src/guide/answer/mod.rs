//! Turns an answer into edits of the script, or into the cause of its refusal.

mod kind;
mod program;
mod request;
mod text;

pub use kind::{DEFAULT_COMMANDS, UNSURE, without_array_input};
pub use program::LIST;
pub use text::log_example;

use super::derive::Free;
use super::recipe::Recipe;
use super::sheet::Sheet;
use super::{Change, Context, Kind};
use crate::script::quote;

const MAX_ANSWER_BYTES: usize = 16 << 10;

/// Applies one answer, or gives the cause to show beside the field.
pub fn answer(context: &Context, field: &str, input: &str) -> Result<Change, String> {
    let mut sheet = Sheet::new(context);
    let was_recipe = sheet.body.recipe.is_some();
    sheet.answer(field, input)?;
    if was_recipe && sheet.body.recipe.is_none() {
        return Err("The recipe cannot take this as it stands. Complete it, or edit the script itself".into());
    }
    Ok(sheet.finish())
}

impl Sheet<'_> {
    pub fn answer(&mut self, field: &str, input: &str) -> Result<(), String> {
        if input.len() > MAX_ANSWER_BYTES {
            return Err("This is too long: an answer can have 16 kB".into());
        }
        let input = input.trim();
        if field != "steps" {
            quote::one_line(input)?;
        }
        if self.script.text.trim_ascii().is_empty() {
            self.begin();
        }
        if self.answer_text(field, input)? || self.answer_program(field, input)? {
            return Ok(());
        }
        let (kind, gpus, mut free) = (self.kind(), self.options.wants_gpus(), self.free());
        if !(self.answer_kind(field, input, &mut free)? || self.answer_request(field, input, &mut free)?) {
            return Err(format!("The guide has no field named `{field}`"));
        }
        self.follow(kind, gpus, free);
        Ok(())
    }

    /// Brings derived values, and a recipe with its modules, in step with a changed request.
    fn follow(&mut self, kind: Kind, had_gpus: bool, mut free: Free) {
        let (gpus, software) = (self.options.wants_gpus(), &self.site.software);
        if self.body.recipe.is_some() && (kind, had_gpus) != (self.kind(), gpus) {
            self.refresh_recipe();
            self.swap_modules(&kind.modules(software, had_gpus), &self.kind().modules(software, gpus));
            let wanted = gpus && self.kind() != Kind::Interactive;
            software.gpu_setup.iter().for_each(|line| self.keep_line(line, wanted, false));
        }
        free.gpus &= self.has_gpu_per_task();
        free.cpus &= self.kind().needs_gpus();
        self.settle(free);
    }

    fn recipe(&self) -> Result<Recipe, String> {
        let custom = "This needs a recipe, and the script has commands of your own. Edit them in the script";
        self.body.recipe.clone().ok_or_else(|| custom.into())
    }
}

fn is_yes(input: &str) -> Result<bool, String> {
    match input {
        "yes" => Ok(true),
        "" | "no" => Ok(false),
        _ => Err("Answer yes or no".into()),
    }
}

/// The words of a list, however they are separated.
fn words_of(input: &str) -> Vec<String> {
    input.split([',', ' ']).filter(|word| !word.is_empty()).map(Into::into).collect()
}
