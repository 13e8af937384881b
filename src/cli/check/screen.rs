//! Text for a terminal: wrapped, coloured where that is wanted, and free of control characters.

use clap::builder::styling::Style;
use std::io::IsTerminal;

const WIDTH: usize = 100;

pub struct Screen {
    pub text: String,
    colour: bool,
}

impl Screen {
    pub fn new() -> Self {
        let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self { text: String::new(), colour: std::io::stdout().is_terminal() && !refused }
    }

    /// A script is somebody's text, and must not steer the terminal. Each character keeps one column.
    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        let style = if self.colour { style } else { Style::new() };
        let shown = |c: char| match c {
            '\t' => ' ',
            _ if c.is_control() => char::REPLACEMENT_CHARACTER,
            _ => c,
        };
        self.text += &format!("{style}{}{style:#}", text.chars().map(shown).collect::<String>());
        self
    }

    pub fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    /// Ends the line with a paragraph, whose further lines start in the same column as its first.
    pub fn paragraph(&mut self, column: usize, style: Style, text: &str) {
        let mut line = String::new();
        for word in text.split(' ') {
            if !line.is_empty() && column + line.chars().count() + 1 + word.chars().count() > WIDTH {
                self.put(style, &std::mem::take(&mut line)).end_line();
                self.text += &" ".repeat(column);
            }
            line += if line.is_empty() { "" } else { " " };
            line += word;
        }
        self.put(style, &line).end_line();
    }
}
