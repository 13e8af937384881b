//! Answers that are one directive each and bear on nothing else: names, logs, mail, arrays and dependencies.

use super::{is_yes, words_of};
use crate::guide::sheet::Sheet;
use crate::script::{ArraySpec, Dependency, Flag, Options};
use crate::units::{digits, words};

const MAX_NAME_BYTES: usize = 200;
const LOGS: [Flag; 2] = [Flag::Output, Flag::Error];

/// The file that a log pattern could lead to, or why Slurm would not use the pattern as it is typed.
pub fn log_example(pattern: &str, job_name: &str, user: &str) -> Result<String, String> {
    if pattern.contains('\\') {
        return Err(
            "Slurm drops backslashes from a log's name and then fills in no `%j`. Use `/` between folders".into()
        );
    }
    if pattern.starts_with('~') || pattern.ends_with('/') {
        return Err(
            "Slurm needs a file's name here, and does not expand `~`. Write a path such as `/home/%u/%j.out`".into()
        );
    }
    let (mut name, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once('%') {
        let after = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let filling = match after.as_bytes().first() {
            Some(b'x') if job_name.contains('/') => {
                return Err(
                    "The log's name holds the job's name (`%x`), so a `/` in that would be read as a folder".into()
                );
            }
            Some(b'%') => "%",
            Some(b'x') => job_name,
            Some(b'u') => user,
            Some(b'j' | b'J' | b'A') => "12345",
            Some(b'a' | b'b') => "1",
            Some(b'n' | b't') => "0",
            Some(b'N') => "node1",
            Some(b's') => "batch",
            _ => {
                return Err(
                    "In a log's name `%` starts a pattern, such as `%j` for the job's id. Write `%%` for the sign"
                        .into(),
                );
            }
        };
        name.extend([before, filling]);
        rest = &after[1..];
    }
    Ok(name + rest)
}

impl Sheet<'_> {
    pub(super) fn answer_text(&mut self, field: &str, input: &str) -> Result<bool, String> {
        let [indexes, limit] = self.array().map(String::from);
        match field {
            "name" if input.len() > MAX_NAME_BYTES => {
                return Err("Shorten the name: it becomes part of a file's name".into());
            }
            "name" => {
                if LOGS.iter().any(|&log| self.text(log).contains("%x")) {
                    log_example("%x", input, "")?;
                }
                self.set(Flag::JobName, input);
            }
            "output" | "error" => {
                log_example(input, self.text(Flag::JobName), "")?;
                self.set(LOGS[usize::from(field == "error")], input);
            }
            "mail" => {
                let events = words_of(&input.to_ascii_uppercase()).join(",");
                if !events.is_empty() && Options::default().set(Flag::MailType, &events).is_err() {
                    return Err("Choose among BEGIN, END, FAIL, REQUEUE, TIME_LIMIT_90, ALL and NONE".into());
                }
                self.set(Flag::MailType, &events);
            }
            "mail-user" if input.contains(' ') || input.starts_with('-') => {
                return Err("Enter an address, such as ada@example.edu".into());
            }
            "mail-user" => self.set(Flag::MailUser, input),
            "reservation" => self.set(Flag::Reservation, input),
            "requeue" => self.set_requeue(is_yes(input)?),
            "dependency" => {
                let text = if digits(input).is_some() { format!("afterok:{input}") } else { input.into() };
                Dependency::parse(&text).ok_or("Enter a job's id, or a condition such as `afterany:12345`")?;
                self.set(Flag::Dependency, &text);
            }
            "array" if digits(input).is_some() => self.set_checked_array(&format!("1-{input}"), &limit)?,
            "array" => self.set_checked_array(&input.replace(' ', ""), &limit)?,
            "array-limit" if !input.is_empty() && digits(input).is_none() => return Err("Enter a whole number".into()),
            "array-limit" => self.set_checked_array(&indexes, input)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The array's indexes, and its limit on copies at once.
    pub fn array(&self) -> [&str; 2] {
        self.text(Flag::Array).split_once('%').unwrap_or((self.text(Flag::Array), "")).into()
    }

    fn set_checked_array(&mut self, indexes: &str, limit: &str) -> Result<(), String> {
        let text =
            if limit.is_empty() || indexes.contains('%') { indexes.into() } else { format!("{indexes}%{limit}") };
        let array =
            ArraySpec::parse(&text).ok_or("Enter how many copies, such as 100, or their indexes, such as 0-99")?;
        let highest = self.cluster.config.max_array_size.saturating_sub(1);
        if array.last > highest {
            return Err(format!("The highest index that this cluster allows is {}", words::thousands(highest.into())));
        }
        if array.first == 0 && self.array_input() == "line" {
            return Err("A file's lines are counted from 1, so start the indexes at 1".into());
        }
        self.set_array(&text);
        self.refresh_recipe();
        Ok(())
    }

    /// Logs of an array are named by its id and the index.
    pub(super) fn set_array(&mut self, indexes: &str) {
        if self.options.has(Flag::Array) == indexes.is_empty() {
            let (old, new) = if indexes.is_empty() { ("%A_%a", "%j") } else { ("%j", "%A_%a") };
            for log in LOGS {
                self.set(log, &self.text(log).replace(old, new));
            }
        }
        self.set(Flag::Array, indexes);
    }
}
