use crate::awkward_text;
use jobsmith::store::reveal::{Piece, hides_something, pieces};
use jobsmith::units::Random;

fn shown(text: &str) -> String {
    let show = |piece| match piece {
        Piece::Plain(text) => text.to_owned(),
        Piece::Hidden(name) => format!("<{name}>"),
    };
    pieces(text).into_iter().map(show).collect()
}

#[test]
fn ordinary_scripts_hide_nothing() {
    let script = "#!/bin/bash\r\n\n\n#SBATCH -J résumé        # 名前\nif true; then\n\t\techo ok\nfi\n";
    assert!(!hides_something(script));
    assert_eq!(shown(script), script);
}

#[test]
fn characters_without_a_shape_are_named() {
    assert_eq!(shown("echo \u{202e}a\u{200b}b\u{e0041}"), "echo <U+202E>a<U+200B>b<U+E0041>");
    assert_eq!(shown("rm x\r# tidy\u{1b}[2K"), "rm x<U+000D># tidy<U+001B>[2K");
}

#[test]
fn gaps_that_push_text_out_of_view_are_closed() {
    assert_eq!(shown(&format!("ls{}; rm x", " ".repeat(300))), "ls<300 blanks>; rm x");
    assert_eq!(shown(&format!("ls\n{}rm x", "\t".repeat(20))), "ls\n<20 blanks>\nrm x");
    assert_eq!(shown(&format!("ls\n{}rm x", " \r\n".repeat(1000))), "ls\n<1,000 empty lines>\nrm x");
}

#[test]
fn every_visible_character_is_shown_in_order() {
    let visible = |text: &str| text.replace(|c: char| c.is_control() || c == ' ' || c == '\u{202e}', "");
    for seed in 0..500 {
        let text = awkward_text(&mut Random::new(seed));
        let plain = pieces(&text).into_iter().map(|piece| if let Piece::Plain(text) = piece { text } else { "" });
        let plain: String = plain.collect();
        assert_eq!(visible(&plain), visible(&text));
        assert!(!plain.contains(['\0', '\u{7f}', '\u{202e}']), "seed {seed}");
    }
}
