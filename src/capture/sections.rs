//! Cuts a capture into its settings, records and table rows, in one pass and whatever their order.

use super::notes::Notes;
use super::record::{Record, split_word};
use super::values::timestamp;

/// The most partitions, QOS, switches or reservations.
const MAX_RECORDS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Node,
    Job,
    Partition,
    NodeSet,
    Reservation,
    Switch,
    License,
}

/// The key that begins a record of each section.
const OPENERS: [(&str, Section); 7] = [
    ("NodeName", Section::Node),
    ("JobId", Section::Job),
    ("PartitionName", Section::Partition),
    ("NodeSet", Section::NodeSet),
    ("ReservationName", Section::Reservation),
    ("SwitchName", Section::Switch),
    ("LicenseName", Section::License),
];

#[derive(Clone, Copy)]
pub(super) enum Table {
    Qos,
    Associations,
    Users,
}

#[derive(Default)]
pub(super) struct Sections<'a> {
    pub settings: Record<'a>,
    records: [Vec<&'a str>; OPENERS.len()],
    /// Each row with its table's header.
    rows: [Vec<(&'a str, &'a str)>; 3],
    as_of: Option<i64>,
    /// What to say about output that is recognised but cannot be used.
    strays: Vec<&'static str>,
}

impl<'a> Sections<'a> {
    pub fn split(text: &'a str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        let mut sections = Self::default();
        let (mut open, mut table, mut end) = (None, None, 0);
        for raw in text.split_inclusive('\n') {
            let (start, line) = (end, raw.trim_ascii());
            end += raw.len();
            let (key, value, rest) = split_word(line);
            if let Some(section) = opened_by(key, rest) {
                sections.records[section as usize].push(raw);
                open = Some((section, start));
            } else if !key.is_empty() && !key.contains(['|', '#']) {
                if let Some((section, start)) = open
                    && let Some(record) = sections.records[section as usize].last_mut()
                {
                    *record = &text[start..end];
                }
                let alone = rest.is_empty() || rest.trim_ascii_start().starts_with('#');
                if alone && !matches!(open, Some((Section::Job, _))) && key != "JobDefaults" {
                    sections.add_setting(key, value);
                }
            } else if !line.is_empty() && !line.starts_with('#') {
                sections.add_other(line, &mut table);
            }
        }
        sections.settings.fields.reverse();
        sections.settings.any_case = true;
        sections.check()?;
        Ok(sections)
    }

    fn add_setting(&mut self, key: &'a str, value: &'a str) {
        let value = value.split('#').next().unwrap_or("").trim_ascii().trim_matches('"');
        self.settings.fields.push((key, value));
    }

    fn add_other(&mut self, line: &'a str, table: &mut Option<(Table, &'a str)>) {
        let bars = |line: &str| line.bytes().filter(|&byte| byte == b'|').count();
        if let Some(stamp) = line.strip_prefix("Configuration data as of") {
            self.as_of = timestamp(stamp);
        } else if let Some(kind) = table_headed(line) {
            *table = Some((kind, line));
        } else if let Some((kind, header)) = table.filter(|(_, header)| bars(header) == bars(line)) {
            self.rows[kind as usize].push((header, line));
        } else if let Some((key, value)) = line.split_once('=').filter(|(key, _)| !key.trim_ascii().contains(' ')) {
            self.add_setting(key.trim_ascii(), value);
        } else if let Some(stray) = stray(line).filter(|stray| !self.strays.contains(stray)) {
            self.strays.push(stray);
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.of(Section::Node).is_empty() {
            let hint: String = self.strays.iter().map(|stray| format!(". {stray}")).collect();
            return Err(format!("This text describes no nodes. Include the output of `scontrol show node`{hint}"));
        }
        let counts = self.records[Section::Partition as usize..].iter().map(Vec::len);
        if counts.chain([self.rows[Table::Qos as usize].len()]).any(|count| count > MAX_RECORDS) {
            return Err(
                "The capture has more than the limit of 10,000 partitions, QOS, switches or reservations".into()
            );
        }
        Ok(())
    }

    pub fn of(&self, section: Section) -> &[&'a str] {
        &self.records[section as usize]
    }

    pub fn rows(&self, table: Table) -> impl Iterator<Item = Record<'a>> {
        let record = |(header, row): &(&'a str, &'a str)| Record {
            fields: header.split('|').zip(row.split('|')).collect(),
            any_case: true,
        };
        self.rows[table as usize].iter().map(record)
    }

    /// The moment of the capture: when the configuration was shown, or else its latest time stamp of the past.
    pub fn clock(&self) -> Option<i64> {
        let latest = |text: &&str| {
            let record = Record::shown(text);
            let stamp = |key| timestamp(record.get(key)?);
            let running = || Some(stamp("StartTime")? + record.duration("RunTime").filter(|&run| run > 0)?);
            ["SubmitTime", "LastSchedEval", "LastBusyTime", "SlurmdStartTime"]
                .map(stamp)
                .into_iter()
                .max()?
                .max(running())
        };
        self.as_of.or_else(|| self.of(Section::Node).iter().chain(self.of(Section::Job)).filter_map(latest).max())
    }

    pub fn note_strays(&self, notes: &mut Notes) {
        self.strays.iter().for_each(|stray| notes.add(stray));
    }
}

fn opened_by(key: &str, rest: &str) -> Option<Section> {
    let &(_, section) = OPENERS.iter().find(|(name, _)| name.len() == key.len() && name.eq_ignore_ascii_case(key))?;
    match section {
        // A reservation lists its cores under this key, and a node its reservation under the next.
        Section::Node if rest.trim_ascii_start().starts_with("CoreIDs=") => None,
        Section::Reservation if rest.is_empty() => None,
        _ => Some(section),
    }
}

fn table_headed(line: &str) -> Option<Table> {
    let has = |name| line.contains('|') && line.split('|').any(|column| column == name);
    if has("Account") && has("User") {
        Some(Table::Associations)
    } else if has("User") && has("Def Acct") {
        Some(Table::Users)
    } else {
        has("Name").then_some(Table::Qos)
    }
}

fn stray(line: &str) -> Option<&'static str> {
    let has = |word| line.split_ascii_whitespace().any(|found| found == word);
    if has("PARTITION") || has("NODELIST") || has("JOBID") {
        Some("The columns of sinfo and squeue are not read; use `scontrol show node` and `scontrol -d show job`")
    } else if has("GrpTRES") {
        Some("A table of sacctmgr is cut to fit the screen and is not read; run it with -P")
    } else if has("include") || has("Include") {
        (line.split(' ').count() == 2).then_some("Files that slurm.conf includes are not opened; paste them in as well")
    } else if has("\"meta\":") || has("meta:") {
        Some("JSON and YAML are not read; run the commands without --json or --yaml")
    } else {
        None
    }
}
