//! Reading and writing from one description: a [`Section`] lists its keys once, to a [`Form`] that either fills them
//! from a file or prints them.

use super::document::{MAX_ERRORS, Place, Table, Value, suggest};
use crate::units::words;
use std::collections::HashMap;

pub(super) trait Section {
    fn keys(&mut self, form: &mut dyn Form);

    /// What a section with no keys means. Keys that have these values are not written.
    fn blank() -> Self
    where
        Self: Sized + Default,
    {
        Self::default()
    }
}

/// The kinds of thing that one key names and another refers to.
#[derive(Clone, Copy)]
pub(super) enum Name {
    Partition,
    Qos,
    SiteOption,
}

impl Name {
    /// How many a profile may define.
    pub fn most(self) -> usize {
        if matches!(self, Self::SiteOption) { 32 } else { 2000 }
    }
}

pub(super) trait Form {
    fn key(&mut self, key: &'static str, value: &mut dyn Value);

    /// A key that must be there.
    fn needed(&mut self, key: &'static str, value: &mut dyn Value);

    fn section(&mut self, key: &'static str, slot: &mut dyn Slot);

    fn check(&mut self, _key: &str, _holds: bool, _message: &str) {}

    fn defines(&mut self, _key: &str, _kind: Name, _name: &str) {}

    /// Empty names are skipped.
    fn refers(&mut self, _key: &str, _kind: Name, _names: &[String]) {}

    fn place(&self, _key: &str) -> Place {
        Place::default()
    }
}

/// Where the sections of one name are kept.
pub(super) trait Slot {
    fn count(&self) -> Count;

    /// The section to read the next table into.
    fn add(&mut self) -> &mut dyn Section;

    fn get(&mut self, index: usize) -> Option<&mut dyn Section>;

    fn blank(&self) -> Box<dyn Section>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Count {
    One,
    Maybe,
    Many,
}

pub(super) struct One<'a, T>(pub &'a mut T);
pub(super) struct Maybe<'a, T>(pub &'a mut Option<T>);
pub(super) struct Many<'a, T>(pub &'a mut Vec<T>);

macro_rules! slot {
    ($name:ident, |$held:ident| $add:expr, |$index:ident| $get:expr) => {
        impl<T: Section + Default + 'static> Slot for $name<'_, T> {
            fn count(&self) -> Count {
                Count::$name
            }

            fn add(&mut self) -> &mut dyn Section {
                let $held = &mut *self.0;
                $add
            }

            fn get(&mut self, $index: usize) -> Option<&mut dyn Section> {
                let $held = &mut *self.0;
                Some($get?)
            }

            fn blank(&self) -> Box<dyn Section> {
                Box::new(T::blank())
            }
        }
    };
}

slot!(One, |held| held, |index| Some(held).filter(|_| index == 0));
slot!(Maybe, |held| held.insert(T::blank()), |index| held.as_mut().filter(|_| index == 0));
slot!(Many, |held| push::<T>(held, T::blank()), |index| held.get_mut(index));

fn push<T>(list: &mut Vec<T>, item: T) -> &mut T {
    let index = list.len();
    list.push(item);
    &mut list[index]
}

/// Fills a section from a table, and checks that every name that is referred to is defined.
pub(super) fn read(table: &Table, section: &mut dyn Section) {
    let mut names = Names::default();
    section.keys(&mut Reader { table, names: &mut names, failed: false });
    let unknown = names.referred.iter().filter(|(_, kind, name)| !names.known[*kind as usize].contains_key(name));
    for (place, kind, name) in unknown.take(MAX_ERRORS) {
        let choices: Vec<&str> = names.in_order[*kind as usize].iter().map(String::as_str).collect();
        let noun = ["partition", "QOS", "site option"][*kind as usize];
        table.error_at(place, format!("No {noun} is named `{name}`. {}", suggest(name, &choices)));
    }
}

#[derive(Default)]
struct Names {
    known: [HashMap<String, usize>; 3],
    in_order: [Vec<String>; 3],
    referred: Vec<(Place, Name, String)>,
}

struct Reader<'a> {
    table: &'a Table<'a>,
    names: &'a mut Names,
    /// A value could not be read, so a check would only report the same mistake again.
    failed: bool,
}

impl Form for Reader<'_> {
    fn key(&mut self, key: &'static str, value: &mut dyn Value) {
        self.table.keep_plain(key);
        self.failed |= !self.table.fill(key, value) && self.table.has(key);
    }

    fn needed(&mut self, key: &'static str, value: &mut dyn Value) {
        self.table.require(key);
        self.key(key, value);
    }

    fn section(&mut self, key: &'static str, slot: &mut dyn Slot) {
        let tables = if slot.count() == Count::Many { self.table.tables(key) } else { vec![self.table.table(key)] };
        for table in tables.iter().filter(|table| table.exists()) {
            slot.add().keys(&mut Reader { table, names: self.names, failed: false });
        }
    }

    fn check(&mut self, key: &str, holds: bool, message: &str) {
        if !holds && !self.failed {
            self.table.error(key, message.into());
        }
    }

    fn defines(&mut self, key: &str, kind: Name, name: &str) {
        let in_order = &mut self.names.in_order[kind as usize];
        in_order.push(name.into());
        let count = in_order.len();
        let is_new = self.names.known[kind as usize].insert(name.into(), count).is_none();
        let is_word = !name.is_empty() && !name.contains([' ', ',', ';', '=']);
        self.check(key, is_word, "Write a name, without spaces, commas, semicolons or equals signs");
        self.check(key, is_new, "This name is taken by an earlier section. Choose another");
        if count == kind.most() + 1 {
            self.table
                .error(key, format!("A profile can have {} of these at most", words::thousands(count as u64 - 1)));
        }
    }

    fn refers(&mut self, key: &str, kind: Name, names: &[String]) {
        for name in names.iter().filter(|name| !name.is_empty()) {
            self.names.referred.push((self.table.place(key), kind, name.clone()));
        }
    }

    fn place(&self, key: &str) -> Place {
        self.table.place(key)
    }
}

/// A whole file: its keys, then its sections. Sections inside those become inline tables.
pub(super) fn write(section: &mut dyn Section, blank: &mut dyn Section) -> String {
    let mut writer = Writer::after(blank, true);
    section.keys(&mut writer);
    format!("{}\n{}", writer.pairs.join("\n"), writer.sections)
}

#[derive(Default)]
struct Writer {
    top: bool,
    /// The pairs of a blank section.
    unwritten: Vec<String>,
    pairs: Vec<String>,
    sections: String,
}

impl Writer {
    fn after(blank: &mut dyn Section, top: bool) -> Self {
        let mut writer = Self::default();
        blank.keys(&mut writer);
        Self { top, unwritten: writer.pairs, ..Self::default() }
    }
}

impl Form for Writer {
    fn key(&mut self, key: &'static str, value: &mut dyn Value) {
        let text = value.write();
        let pair = format!("{key} = {text}");
        if !text.is_empty() && !self.unwritten.contains(&pair) {
            self.pairs.push(pair);
        }
    }

    fn needed(&mut self, key: &'static str, value: &mut dyn Value) {
        self.pairs.push(format!("{key} = {}", value.write()));
    }

    fn section(&mut self, key: &'static str, slot: &mut dyn Slot) {
        let (count, mut inner, mut inline) = (slot.count(), Self::after(&mut *slot.blank(), false), Vec::new());
        for index in 0.. {
            let Some(section) = slot.get(index) else { break };
            section.keys(&mut inner);
            let pairs = std::mem::take(&mut inner.pairs);
            let header = if count == Count::Many { format!("[{key}]") } else { key.into() };
            match () {
                () if count == Count::One && pairs.is_empty() => {}
                () if self.top => self.sections += &format!("\n[{header}]\n{}\n", pairs.join("\n")),
                () => inline.push(format!("{{ {} }}", pairs.join(", "))),
            }
        }
        match &inline[..] {
            [] => {}
            [only] => self.pairs.push(format!("{key} = {only}")),
            several => self.pairs.push(format!("{key} = [{}]", several.join(", "))),
        }
    }
}
