//! What a capture lacked or what was not understood, told once for each kind.

use crate::cluster::{Assumption, Topic};
use crate::units::words;

const EXAMPLES: usize = 3;
const LONGEST_EXAMPLE: usize = 60;

#[derive(Default)]
pub(super) struct Notes {
    /// What the next notes are about; `None` for the queue.
    pub topic: Option<Topic>,
    notes: Vec<Note>,
}

struct Note {
    topic: Option<Topic>,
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
        let index = self.notes.iter().position(|note| note.text == text).unwrap_or_else(|| {
            self.notes.push(Note { topic: self.topic, text, examples: Vec::new(), more: false });
            self.notes.len() - 1
        });
        let note = &mut self.notes[index];
        if note.more || example.is_empty() {
            return;
        }
        let example: String = example.chars().take(LONGEST_EXAMPLE).collect();
        if !note.examples.contains(&example) {
            note.more = note.examples.len() == EXAMPLES;
            note.examples.push(if note.more { "others".into() } else { example });
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        self.notes.iter().map(Note::sentence).collect()
    }

    /// The notes about the cluster itself, for its profile.
    pub fn assumptions(&self) -> Vec<Assumption> {
        self.notes.iter().filter_map(|note| Some(Assumption { topic: note.topic?, text: note.sentence() })).collect()
    }
}

impl Note {
    fn sentence(&self) -> String {
        match self.examples[..] {
            [] => format!("{}.", self.text),
            _ => format!("{}: {}.", self.text, words::list(&self.examples, "and")),
        }
    }
}
