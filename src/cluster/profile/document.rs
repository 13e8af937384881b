//! Reads the TOML of any stored format: typed values, a format version, and errors that name file, line and key.
//!
//! Asking a [`Table`] for a key makes that key known. Keys that nobody asked for are reported when the table is
//! dropped, with the nearest known key as a suggestion.

use crate::script::Span;
use crate::units::{digits, sort_by_key, words};
use std::cell::{Cell, RefCell};
use std::fmt;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlValue, TomlStringBuilder};

/// The value of `format` in every file that this release reads and writes.
pub const FORMAT: u32 = 1;
pub const MAX_BYTES: usize = 16 << 20;
pub(super) const MAX_ERRORS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// With its section, as in `partition.max_time`; empty if the text is not TOML.
    pub key: String,
    /// What is wrong, then what to write instead.
    pub message: String,
}

/// ``lab.toml:12: partition.max_tim: Unknown key. Did you mean `max_time`?``
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.key.is_empty() { "" } else { ": " };
        write!(f, "{}:{}: {}{colon}{}", self.file, self.line, self.key, self.message)
    }
}

/// The errors, one a line.
pub fn describe(errors: &[Error]) -> String {
    errors.iter().map(Error::to_string).collect::<Vec<_>>().join("\n")
}

/// Builds a value from a file's top table, or gives every error in line order.
pub fn read<T: Default>(file: &str, text: &str, build: impl Fn(&Table) -> T) -> Result<T, Vec<Error>> {
    let mut value = T::default();
    visit(file, text, &mut |table| value = build(table))?;
    Ok(value)
}

fn visit(file: &str, text: &str, visitor: &mut dyn FnMut(&Table)) -> Result<(), Vec<Error>> {
    let source = Source { file, text, errors: RefCell::default(), reports: Cell::new(0) };
    match (text.len() <= MAX_BYTES).then(|| DeTable::parse(text)) {
        None => source.report(0, "", format!("The file is larger than the limit of {} MiB", MAX_BYTES >> 20)),
        Some(Err(error)) => source.report_syntax(error.span().unwrap_or(0..0), error.message()),
        Some(Ok(entries)) => {
            let mut table = Table::new(&source, Some(entries.get_ref()), String::new(), 0);
            match table.get("format") {
                Some(FORMAT) => visitor(&table),
                other => {
                    let problem = if other > Some(FORMAT) { "This file is for a newer Jobsmith. " } else { "" };
                    table.error("format", format!("{problem}The file must begin with `format = {FORMAT}`"));
                    table.entries = None;
                }
            }
        }
    }
    let mut errors = source.errors.take();
    sort_by_key(&mut errors, |error| (error.line as i64, 0));
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

struct Source<'a> {
    file: &'a str,
    text: &'a str,
    errors: RefCell<Vec<Error>>,
    /// Repeats included, since finding each one's line takes time.
    reports: Cell<usize>,
}

impl Source<'_> {
    fn report(&self, at: usize, key: &str, message: String) {
        let mut errors = self.errors.borrow_mut();
        if self.reports.replace(self.reports.get() + 1) < MAX_ERRORS {
            let line = 1 + self.text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            // The first error about a value is the cause of any others.
            if !errors.iter().any(|error| error.line == line && error.key == key) {
                errors.push(Error { file: self.file.into(), line, key: key.into(), message });
            }
        }
    }

    fn report_syntax(&self, span: Span, problem: &str) {
        let start = self.text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or("");
        let key = line.split_once('=').map_or("", |(key, _)| key.trim());
        let advice = match () {
            () if line.contains(['“', '”', '‘', '’']) => "Use straight quotes (\") in place of curly ones",
            () if line.contains('\u{a0}') => "Use a plain space in place of the no-break space",
            () if line.starts_with("```") => "Remove the lines of backticks around the text",
            () if line.contains('\r') => "Save the file with LF or CRLF line ends",
            () if problem.contains("duplicate") => "Give each key once, and write a repeated section as [[name]]",
            () => "Write `key = value`, with text in \"quotes\" and lists in [brackets]",
        };
        self.report(span.start, key, format!("This is not valid TOML ({problem}). {advice}"));
    }
}

/// One table of a file. A table that the file lacks reads as empty.
pub struct Table<'a> {
    source: &'a Source<'a>,
    entries: Option<&'a DeTable<'a>>,
    /// Empty, or ends in a dot.
    path: String,
    start: usize,
    known: RefCell<Vec<String>>,
}

impl<'a> Table<'a> {
    fn new(source: &'a Source<'a>, entries: Option<&'a DeTable<'a>>, path: String, start: usize) -> Self {
        Self { source, entries, path, start, known: RefCell::default() }
    }

    fn entry(&self, key: &str) -> Option<&'a Spanned<DeValue<'a>>> {
        self.entries?.iter().find(|(name, _)| name.get_ref() == key).map(|(_, value)| value)
    }

    pub fn exists(&self) -> bool {
        self.entries.is_some()
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// Reads a key into `value`, which stays as it is without one. True if it was there and valid.
    pub fn fill(&self, key: &str, value: &mut dyn Value) -> bool {
        self.known.borrow_mut().push(key.into());
        let Some(entry) = self.entry(key) else { return false };
        value.read(Item { entry, text: self.source.text }).map_err(|message| self.error(key, message)).is_ok()
    }

    pub fn get<T: Value + Default>(&self, key: &str) -> Option<T> {
        let mut value = T::default();
        self.fill(key, &mut value).then_some(value)
    }

    /// Like [`Self::get`], but a missing key is an error.
    pub fn need<T: Value + Default>(&self, key: &str) -> T {
        self.require(key);
        self.get(key).unwrap_or_default()
    }

    pub fn require(&self, key: &str) {
        if !self.has(key) {
            self.error(key, format!("This key is missing. Add `{key} = …`"));
        }
    }

    /// A `[section]` or an inline table.
    pub fn table(&self, key: &str) -> Self {
        let mut tables = self.tables(key);
        if tables.len() > 1 {
            self.error(key, format!("There can be only one. Write [{key}] once"));
        }
        tables.pop().unwrap_or_else(|| Self::new(self.source, None, format!("{}{key}.", self.path), self.start))
    }

    /// Each `[[section]]`, or each table in a list.
    pub fn tables(&self, key: &str) -> Vec<Self> {
        self.known.borrow_mut().push(key.into());
        let Some(entry) = self.entry(key) else { return Vec::new() };
        let mut tables = Vec::new();
        for entry in one_or_many(entry) {
            let path = format!("{}{key}.", self.path);
            match entry.get_ref().as_table() {
                Some(entries) => tables.push(Self::new(self.source, Some(entries), path, entry.span().start)),
                None => self.error(key, format!("This must be a table. Write `{key} = {{ key = value }}`")),
            }
        }
        tables
    }

    /// Reports a mistake at a key's line, or at the table's if the key is missing.
    pub fn error(&self, key: &str, message: String) {
        self.error_at(&self.place(key), message);
    }

    pub fn place(&self, key: &str) -> Place {
        Place { key: format!("{}{key}", self.path), at: self.entry(key).map_or(self.start, |entry| entry.span().start) }
    }

    /// Reports a mistake anywhere in the file.
    pub fn error_at(&self, place: &Place, message: String) {
        self.source.report(place.at, &place.key, message);
    }

    /// Refuses line breaks and unseen characters in a key's text, or in a list of texts.
    pub fn keep_plain(&self, key: &str) {
        let unseen = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let texts = self.entry(key).map_or(&[][..], one_or_many).iter().filter_map(|entry| entry.get_ref().as_str());
        if texts.flat_map(str::chars).any(unseen) {
            self.error(key, "This holds a line break or an unseen character. Write plain text on one line".into());
        }
    }
}

fn one_or_many<'a>(entry: &'a Spanned<DeValue<'a>>) -> &'a [Spanned<DeValue<'a>>] {
    entry.get_ref().as_array().map_or(std::slice::from_ref(entry), |list| list)
}

/// Where a key is, for an error that is found later.
#[derive(Clone, Debug, Default)]
pub struct Place {
    key: String,
    at: usize,
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let known = self.known.borrow();
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        let keys = self.entries.into_iter().flatten().map(|(key, _)| key.get_ref().as_ref());
        for key in keys.filter(|key| !known.contains(key)).take(MAX_ERRORS) {
            self.error(key, format!("Unknown key. {}", suggest(key, &known)));
        }
    }
}

/// A sentence that offers the nearest of `choices`, or else lists them.
pub fn suggest(word: &str, choices: &[&str]) -> String {
    const SHOWN: usize = 40;
    let names: Vec<String> = choices.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    match words::closest(word, choices.iter().copied()) {
        Some(name) => format!("Did you mean `{name}`?"),
        None if choices.is_empty() => "Remove it, or define it first".into(),
        None => format!("Use {}{}", if choices.len() > SHOWN { "one such as " } else { "" }, words::list(&names, "or")),
    }
}

pub(super) fn choose(word: &str, names: &[&str]) -> Result<usize, String> {
    let unknown = || format!("`{word}` is not a choice here. {}", suggest(word, names));
    names.iter().position(|name| name.eq_ignore_ascii_case(word)).ok_or_else(unknown)
}

/// One value in a file.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    entry: &'a Spanned<DeValue<'a>>,
    text: &'a str,
}

impl<'a> Item<'a> {
    /// A string's text, or a number, date or boolean as it is written.
    pub fn text(self) -> Result<&'a str, String> {
        match self.entry.get_ref() {
            DeValue::String(text) => Ok(text),
            DeValue::Array(_) | DeValue::Table(_) => Err("This must be one value. Write it without brackets".into()),
            DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str()),
            _ => Ok(self.text.get(self.entry.span()).unwrap_or("")),
        }
    }

    pub fn list(self) -> Result<Vec<Self>, String> {
        let entries = self.entry.get_ref().as_array().ok_or("This must be a list. Write it as [\"a\", \"b\"]")?;
        Ok(entries.iter().map(|entry| Self { entry, ..self }).collect())
    }

    /// The position of the value among `names`.
    pub fn choice(self, names: &[&str]) -> Result<usize, String> {
        choose(self.text()?, names)
    }

    pub fn number(self, most: u64) -> Result<u64, String> {
        let number = digits(self.text()?).filter(|&number| number <= most);
        number.ok_or_else(|| format!("Write a whole number from 0 to {}", words::thousands(most)))
    }
}

/// What a key can hold.
pub trait Value {
    /// The error says what to write instead.
    fn read(&mut self, item: Item) -> Result<(), String>;

    /// As TOML; empty if there is nothing to write.
    fn write(&self) -> String;
}

/// Any text as a TOML string on one line.
pub fn quote(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

impl Value for String {
    fn read(&mut self, item: Item) -> Result<(), String> {
        item.text().map(|text| *self = text.into())
    }

    fn write(&self) -> String {
        quote(self)
    }
}

impl Value for bool {
    fn read(&mut self, item: Item) -> Result<(), String> {
        item.choice(&["false", "true"]).map(|index| *self = index == 1)
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl Value for u32 {
    fn read(&mut self, item: Item) -> Result<(), String> {
        item.number(Self::MAX.into()).map(|number| *self = number as Self)
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl<T: Value + Default> Value for Option<T> {
    fn read(&mut self, item: Item) -> Result<(), String> {
        self.insert(T::default()).read(item)
    }

    fn write(&self) -> String {
        self.as_ref().map(T::write).unwrap_or_default()
    }
}

impl<T: Value + Default> Value for Vec<T> {
    fn read(&mut self, item: Item) -> Result<(), String> {
        self.clear();
        for item in item.list()? {
            let mut value = T::default();
            value.read(item)?;
            self.push(value);
        }
        Ok(())
    }

    fn write(&self) -> String {
        format!("[{}]", self.iter().map(T::write).collect::<Vec<_>>().join(", "))
    }
}
