//! Drafts, links and bundles: stored samples stay readable, any text survives, and nothing hides.
#![cfg(not(target_arch = "wasm32"))]

mod formats;
mod links;
mod reveal;

use jobsmith::units::Random;

/// Text made of the pieces that trouble quoting and display.
fn awkward_text(random: &mut Random) -> String {
    const PIECES: [&str; 18] = [
        "a", " ", "\t", "\n", "\r", "\r\n", "\"", "'''", "\\", "#", "$x", "\0", "\u{7f}", "é", "\u{202e}", "🦀", "]]",
        "=",
    ];
    (0..random.below(30)).map(|_| *random.pick(&PIECES)).collect()
}
