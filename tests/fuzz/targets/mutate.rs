//! Changes that mostly keep an input readable, so that extreme values get past the parsers.

use jobsmith::script::{Argument, Flag};
use jobsmith::units::Random;
use std::ops::Range;

const NUMBERS: &str = "0 0 0 1 1 2 3 7 9 64 65 100 101 255 1000 4096 65535 65536 1000000 4000000 2147483646 \
    2147483648 4294967294 4294967295 4294967296 1099511627776 9223372036854775807 18446744073709551615 -1 \
    -9223372036854775808";
/// In each, `N` stands for one of [`NUMBERS`].
const VALUES: &str = "N N N N N N N-N N-N:N N,N 0-N%N NG NT N.N N:N:N N-N:N:N unlimited gpu:N gpu:a100:N gres/gpu:N \
    shard:N cpu=N mem=N matlab:N n[1-N] afterok:N afterany:102 singleton now+Ndays B:USR1@N ib*N [a|b] (a&b)|c \
    plane=N cyclic user nomultithread enforce-binding all none true false root (null) é";
const MARKS: [&str; 24] = [
    "é", "–", "“", "\u{a0}", "\u{feff}", "\u{202e}", "😀", "\r", "\n", "\t", "\0", " ", "\"", "'", "\\", "#", "$(",
    "${", "`", "<<E", "[", "=", ",", "|",
];

/// The text with one change. Lines and words may come from `other`.
pub fn mutate(text: &str, other: &str, random: &mut Random) -> String {
    let (in_word, in_line) = (|c: char| !" \n\x0c=\"|".contains(c), |c: char| !"\n\x0c".contains(c));
    let (place, new) = match random.below(20) {
        0..9 => (run(text, |c| c.is_ascii_digit(), random), one_of(NUMBERS, random).into()),
        9 => (run(text, in_word, random), value(random)),
        10 => (run(text, in_word, random), other[run(other, in_word, random)].into()),
        11..13 => (run(text, in_line, random), String::new()),
        13..15 => {
            let end = run(text, in_line, random).end;
            (end..end, format!("\n{}", &other[run(other, in_line, random)]))
        }
        15 => {
            let word = run(text, |c| c.is_alphanumeric(), random);
            let at = *random.pick(&[word.start, word.end]);
            (at..at, String::from(*random.pick(&MARKS)))
        }
        _ => {
            let at = text.rfind("#SBATCH").and_then(|at| Some(at + text[at..].find('\n')?)).unwrap_or(text.len());
            let flag = *random.pick(Flag::ALL);
            let value = if flag.argument() == Argument::No { String::new() } else { format!("={}", value(random)) };
            (at..at, format!("\n#SBATCH {flag}{value}"))
        }
    };
    [&text[..place.start], &new, &text[place.end..]].concat()
}

fn one_of(words: &'static str, random: &mut Random) -> &'static str {
    random.pick::<&str>(&words.split(' ').collect::<Vec<_>>())
}

fn value(random: &mut Random) -> String {
    one_of(VALUES, random)
        .chars()
        .map(|c| if c == 'N' { one_of(NUMBERS, random).into() } else { c.to_string() })
        .collect()
}

/// One of the longest stretches of such characters.
fn run(text: &str, within: impl Fn(char) -> bool, random: &mut Random) -> Range<usize> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| within(c)) {
        match runs.last_mut() {
            Some(last) if last.end == at => last.end += c.len_utf8(),
            _ => runs.push(at..at + c.len_utf8()),
        }
    }
    if runs.is_empty() { 0..0 } else { random.pick(&runs).clone() }
}
