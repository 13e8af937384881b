//! What a capture lacked or what was not understood, told once for each kind.

use crate::units::words;

const EXAMPLES: usize = 3;
const LONGEST_EXAMPLE: usize = 60;

#[derive(Default)]
pub(super) struct Notes(Vec<Note>);

struct Note {
    text: &'static str,
    examples: Vec<String>,
    more: bool,
}

impl Notes {
    pub fn add(&mut self, text: &'static str) {
        self.about(text, "");
    }

    /// Adds a note, with the name of one more thing that it is about.
    pub fn about(&mut self, text: &'static str, example: &str) {
        let index = self.0.iter().position(|note| note.text == text).unwrap_or_else(|| {
            self.0.push(Note { text, examples: Vec::new(), more: false });
            self.0.len() - 1
        });
        let note = &mut self.0[index];
        if note.more || example.is_empty() {
            return;
        }
        let example: String = example.chars().take(LONGEST_EXAMPLE).collect();
        if !note.examples.contains(&example) {
            note.more = note.examples.len() == EXAMPLES;
            note.examples.push(if note.more { "others".into() } else { example });
        }
    }

    pub fn into_sentences(self) -> Vec<String> {
        let sentence = |note: &Note| match note.examples[..] {
            [] => format!("{}.", note.text),
            _ => format!("{}: {}.", note.text, words::list(&note.examples, "and")),
        };
        self.0.iter().map(sentence).collect()
    }
}
