//! The shipped lessons against `answers.json`, where an answer is a set of replacements in the starting script.

use crate::{file, is_solved, marks, read};
use jobsmith::lessons::{Lesson, read_index};
use serde_json::Value;

fn lessons() -> Vec<(String, Lesson)> {
    let ids = read_index("index.toml", &file("public/lessons/index.toml")).expect("a sound index");
    ids.into_iter().map(|id| (id.clone(), read(&file(&format!("public/lessons/{id}.toml"))))).collect()
}

fn answers(id: &str, lesson: &Lesson, kind: &str) -> Vec<String> {
    let all: Value = serde_json::from_str(include_str!("answers.json")).expect("JSON");
    let apply = |answer: &Value| {
        answer.as_object().expect("replacements").iter().fold(lesson.script.clone(), |script, (old, new)| {
            assert!(script.contains(old), "{id} has no {old}");
            script.replacen(old, new.as_str().expect("text"), 1)
        })
    };
    let scripts: Vec<String> = all[id][kind].as_array().into_iter().flatten().map(apply).collect();
    assert!(scripts.len() >= 2, "{id} needs two {kind} answers");
    scripts
}

#[test]
fn the_index_lists_every_lesson_and_each_teaches() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/public/lessons")).expect("the folder");
    assert_eq!(files.count(), lessons().len() + 1);
    for (id, lesson) in lessons() {
        assert!(lesson.hints.len() >= 2 && !lesson.explanation.is_empty() && !lesson.about.is_empty(), "{id}");
    }
}

#[test]
fn each_lesson_is_solved_in_two_ways() {
    for (id, lesson) in lessons() {
        for script in answers(&id, &lesson, "right") {
            assert!(is_solved(&lesson, &script), "{id}\n{script}{:#?}", marks(&lesson, &script));
        }
    }
}

#[test]
fn the_starting_script_and_near_misses_fail() {
    for (id, lesson) in lessons() {
        for script in answers(&id, &lesson, "wrong").iter().chain([&lesson.script, &String::new()]) {
            assert!(!is_solved(&lesson, script), "{id}\n{script}");
        }
    }
}

#[test]
fn an_unmet_goal_says_what_the_script_has_instead() {
    let now = |id: &str| {
        let lesson = read(&file(&format!("public/lessons/{id}.toml")));
        marks(&lesson, &lesson.script).into_iter().filter(|mark| !mark.met).map(|mark| mark.now).collect::<Vec<_>>()
    };
    assert_eq!(now("tasks-or-threads"), ["8 tasks", "1 CPU"]);
    assert_eq!(now("killed-at-four-hours"), ["Killed after 4 h", "4 h"]);
    assert_eq!(now("backfill"), ["Waits in the queue"]);
}
