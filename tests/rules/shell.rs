//! The reader of a script's commands.

use jobsmith::script::Script;
use jobsmith::script::shell::Shell;
use jobsmith::units::Version;

fn read(body: &str) -> Shell {
    Shell::read(&Script::parse(&format!("#!/bin/bash\n{body}"), Version::default()))
}

/// Each command's words, joined by `|`, with `&` after one in the background.
fn commands(body: &str) -> Vec<String> {
    let shell = read(body);
    assert_eq!(shell.slips, [], "{body}");
    let words = |command: &jobsmith::script::shell::Command| {
        command.words.iter().map(|word| word.text.clone()).collect::<Vec<_>>()
    };
    shell.commands.iter().map(|it| words(it).join("|") + if it.background { "&" } else { "" }).collect()
}

#[test]
fn words_lose_their_quotes_and_keep_their_expansions() {
    assert_eq!(commands("A=1 run 'a b' \"c $d\" e\\ f \\\n g#h 2>&1 >log # i"), ["run|a b|c $d|e f|g#h"]);
    assert_eq!(commands("x=$(cat `ls a`) y=(1 'b)' # it's\n 2)"), ["ls|a", "cat|`ls a`", ""]);
}

#[test]
fn a_background_mark_covers_its_whole_list_or_block() {
    assert_eq!(commands("a; b | c && d & e"), ["a", "b&", "c&", "d&", "e"]);
    assert_eq!(commands("a\nfor i in 1; do b; done &\n{ c; (d) & }"), ["a", "for|i|in|1&", "b&", "c", "d&"]);
}

#[test]
fn patterns_tests_and_functions_are_not_commands() {
    assert_eq!(commands("case $1\nin\n a|b) c ;;\n *) d\nesac"), ["case|$1", "c", "d"]);
    assert_eq!(commands("[[ $a =~ (x|y) && b < c ]] || ((n<<=1))").len(), 2);
    let shell = read("f() { a; }\nfunction g {\n b\n}\nc");
    assert_eq!(shell.functions, ["f", "g"]);
    assert_eq!(shell.commands.iter().map(|it| it.in_function).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn only_variables_that_this_shell_expands_are_listed() {
    let shell = read("run $a \"${b:-$c}\" '$no' \\$no $((d + 1)) <<E <<'F'\n$e\nE\n$no\nF\n");
    let names: Vec<_> = shell.variables.iter().map(|it| (it.name.as_str(), it.guarded)).collect();
    assert_eq!(names, [("a", false), ("b", true), ("c", false), ("d", false), ("e", false)]);
    assert_eq!(shell.texts.len(), 2);
}

#[test]
fn what_is_left_open_is_a_slip() {
    for (body, missing) in
        [("echo 'a", "'"), ("if a; then b", "fi"), ("a $(b", ")"), ("cat <<E\na", "E"), ("a; done", "")]
    {
        assert_eq!(read(body).slips.iter().map(|slip| slip.missing.as_str()).collect::<Vec<_>>(), [missing]);
    }
}
