//! The site's rules, applied to a job's options before Slurm sees them.

use super::{Cluster, Effect, SiteOption, User};
use crate::script::{Flag, Memory, Options};
use crate::units::{Mib, Minutes, words};

/// If every condition holds, the action is taken.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    pub when: When,
    pub action: Action,
    /// Changes that would satisfy the rule.
    pub fix: Vec<Setting>,
    /// The site does not state this rule.
    pub assumed: bool,
}

/// An option with its value; `None` is any value in a condition, and removes the option in a fix.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub flag: Flag,
    pub value: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Refuses a job that lacks the option, with these words after the refusal.
    Require(Flag, String),
    Say(Level, String),
    /// Offers the job to these partitions, unless it names its own. A later route replaces an earlier one.
    Route(Vec<String>),
    Set(Vec<Setting>),
}

impl Default for Action {
    fn default() -> Self {
        Self::Set(Vec::new())
    }
}

/// Conditions on a job. One that is empty or `None` always holds; in a list, one match is enough.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct When {
    pub has: Vec<Setting>,
    /// None of these is given.
    pub lacks: Vec<Setting>,
    /// The option's value is not a full path.
    pub relative: Vec<Flag>,
    /// The job names this partition, was routed to it, or gets it by default.
    pub partition: Vec<String>,
    /// The site option with this key is on.
    pub option: Vec<String>,
    /// The user is in this Unix group.
    pub group: Vec<String>,
    pub gpus: Option<bool>,
    /// The job asks for this GPU type, or for this feature alone.
    pub model: Vec<String>,
    pub time_over: Option<Minutes>,
    pub time_up_to: Option<Minutes>,
    pub cpus_over: Option<u32>,
    pub cpus_up_to: Option<u32>,
    /// Over all the job's nodes.
    pub memory_over: Option<Mib>,
    pub tasks_not_multiple_of: Option<u32>,
    pub cpus_per_gpu_over: Option<u32>,
    pub memory_per_gpu_over: Option<Mib>,
}

/// What a rule of the site has to say about a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub level: Level,
    pub message: String,
    /// The option that it is about, which the script may lack.
    pub flag: Option<Flag>,
    /// Changes that together would satisfy the rule; may be empty.
    pub fix: Vec<Setting>,
    /// The site does not state this rule.
    pub assumed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    Refusal,
}

/// Runs the rules in order. They may change the options, as a submit filter does.
pub fn apply(cluster: &Cluster, user: &User, options: &mut Options) -> Vec<Notice> {
    let mut notices = comment_notices(cluster, options);
    if cluster.site.effect_in(Effect::Requeue, options).is_some() {
        set(options, Flag::Requeue, Some(""));
    }
    let mut size = Size::of(options);
    for rule in &cluster.site.rules {
        if !rule.when.holds(cluster, user, options, &size) {
            continue;
        }
        let mut say = |level, message, flag| {
            notices.push(Notice { level, message, flag, fix: rule.fix.clone(), assumed: rule.assumed });
        };
        match &rule.action {
            Action::Require(flag, advice) if !options.has(*flag) => {
                let message = format!("{} refuses a job without {flag}. {advice}", cluster.site.name);
                say(Level::Refusal, message.trim_end().into(), Some(*flag));
            }
            Action::Say(level, message) => say(*level, message.clone(), rule.when.subject(options)),
            Action::Route(partitions) if options.routed || !options.has(Flag::Partition) => {
                set(options, Flag::Partition, Some(&partitions.join(",")));
                options.routed = true;
            }
            Action::Set(settings) => {
                settings.iter().for_each(|setting| set(options, setting.flag, setting.value.as_deref()));
                size = Size::of(options);
            }
            Action::Require(..) | Action::Route(_) => {}
        }
    }
    notices
}

/// The profile's reader has checked the value.
fn set(options: &mut Options, flag: Flag, value: Option<&str>) {
    if value.is_none_or(|value| options.set(flag, value).is_err()) {
        options.unset(flag);
    }
}

impl Setting {
    fn is_in(&self, options: &Options) -> bool {
        let chosen_by_site = self.flag == Flag::Partition && options.routed;
        let matches = |text: &str| self.value.as_deref().is_none_or(|value| value == text);
        !chosen_by_site && options.text(self.flag).is_some_and(matches)
    }
}

impl When {
    fn holds(&self, cluster: &Cluster, user: &User, options: &Options, size: &Size) -> bool {
        let any = |names: &[String], test: &dyn Fn(&str) -> bool| names.is_empty() || names.iter().any(|it| test(it));
        let comment = options.text(Flag::Comment).unwrap_or("");
        let is_on = |key: &str| cluster.site.options.iter().any(|it| it.key == key && it.value_in(comment).is_some());
        let default = cluster.default_partition().map_or("", |id| &cluster.partitions[id].name);
        let partitions = options.text(Flag::Partition).unwrap_or(default);
        let first = partitions.split(',').find_map(|name| cluster.partition_named(name));
        let default_time = first.map(|id| &cluster.partitions[id]).and_then(|it| it.default_time.or(it.max_time));
        let time = || options.time().or(default_time).unwrap_or(Minutes::UNLIMITED);
        (self.has.is_empty() || self.has.iter().any(|setting| setting.is_in(options)))
            && !self.lacks.iter().any(|setting| setting.is_in(options))
            && (self.relative.is_empty() || self.relative_path(options).is_some())
            && any(&self.partition, &|name| partitions.split(',').any(|named| named == name))
            && any(&self.option, &is_on)
            && any(&self.group, &|name| user.groups.iter().any(|group| group == name))
            && any(&self.model, &|name| asks_for_model(options, name))
            && self.gpus.is_none_or(|wanted| wanted == (size.gpus > 0))
            && self.time_over.is_none_or(|limit| time() > limit)
            && self.time_up_to.is_none_or(|limit| time() <= limit)
            && self.cpus_over.is_none_or(|limit| size.cpus > limit.into())
            && self.cpus_up_to.is_none_or(|limit| size.cpus <= limit.into())
            && self.memory_over.is_none_or(|limit| size.memory > limit.0)
            && self.tasks_not_multiple_of.is_none_or(|step| !size.tasks.is_multiple_of(step.into()))
            && self.cpus_per_gpu_over.is_none_or(|limit| size.passes_per_gpu(size.cpus, limit.into()))
            && self.memory_per_gpu_over.is_none_or(|limit| size.passes_per_gpu(size.memory, limit.0))
    }

    fn relative_path(&self, options: &Options) -> Option<Flag> {
        self.relative.iter().copied().find(|&flag| options.text(flag).is_some_and(|path| !path.starts_with('/')))
    }

    /// The option to look at when these conditions hold.
    fn subject(&self, options: &Options) -> Option<Flag> {
        use Flag::*;
        let given = |applies: bool, flags: &[Flag]| flags.iter().copied().find(|&flag| applies && options.has(flag));
        let cpus = self.cpus_over.or(self.cpus_up_to).or(self.cpus_per_gpu_over).is_some();
        (self.has.iter().find(|setting| setting.is_in(options)).map(|setting| setting.flag))
            .or(self.relative_path(options))
            .or(given(self.time_over.or(self.time_up_to).is_some(), &[Time]))
            .or(given(self.memory_over.or(self.memory_per_gpu_over).is_some(), &[Mem, MemPerCpu, MemPerGpu]))
            .or(given(self.tasks_not_multiple_of.is_some(), &[Ntasks, NtasksPerNode, Nodes]))
            .or(given(cpus, &[CpusPerGpu, CpusPerTask, Ntasks, NtasksPerNode]))
            .or(given(!self.partition.is_empty() && !options.routed, &[Partition]))
            .or(given(!self.option.is_empty(), &[Comment]))
            .or(self.lacks.first().map(|setting| setting.flag))
            .or(given(self.gpus == Some(true), &GPU_FLAGS))
    }
}

const GPU_FLAGS: [Flag; 5] = [Flag::Gres, Flag::Gpus, Flag::GpusPerNode, Flag::GpusPerTask, Flag::GpusPerSocket];

fn asks_for_model(options: &Options, name: &str) -> bool {
    let typed = |&flag: &Flag| options.gpus(flag).iter().any(|gpus| gpus.model.as_deref() == Some(name));
    options.text(Flag::Constraint) == Some(name) || GPU_FLAGS.iter().any(typed)
}

/// A job's totals as a submit filter sees them: from the options alone, before any default.
struct Size {
    tasks: u64,
    cpus: u64,
    gpus: u64,
    memory: u64,
}

impl Size {
    fn of(options: &Options) -> Self {
        let count = |flag| options.count(flag).map(u64::from);
        let gpus = |flag| u64::from(options.gpu_count(flag));
        let per_node = count(Flag::NtasksPerNode);
        let least_nodes = count(Flag::Ntasks).zip(per_node).map_or(1, |(tasks, each)| tasks.div_ceil(each));
        let nodes = options.nodes().map_or(least_nodes, |(low, _)| low.into());
        let tasks = count(Flag::Ntasks).unwrap_or(nodes * per_node.unwrap_or(1));
        let by_task = tasks.saturating_mul(gpus(Flag::GpusPerTask));
        let by_node = nodes * gpus(Flag::GpusPerNode).max(gpus(Flag::GpusPerSocket));
        let gpus = gpus(Flag::Gpus).max(by_node).max(by_task);
        let by_gpu = gpus.saturating_mul(count(Flag::CpusPerGpu).unwrap_or(0));
        let cpus = tasks.saturating_mul(options.cpus_per_task().unwrap_or(1).into()).max(by_gpu);
        let memory = match options.memory() {
            Some(Memory::PerNode(each)) => each.0.saturating_mul(nodes),
            Some(Memory::PerCpu(each)) => each.0.saturating_mul(cpus),
            Some(Memory::PerGpu(each)) => each.0.saturating_mul(gpus),
            Some(Memory::All) | None => 0,
        };
        Self { tasks, cpus, gpus, memory }
    }

    fn passes_per_gpu(&self, total: u64, limit: u64) -> bool {
        self.gpus > 0 && total > limit.saturating_mul(self.gpus)
    }
}

/// Warns of pairs in `--comment` that look meant for the site but would do nothing.
fn comment_notices(cluster: &Cluster, options: &Options) -> Vec<Notice> {
    let (site, comment) = (&cluster.site, options.text(Flag::Comment).unwrap_or(""));
    let named = |key: &str| site.options.iter().find(|option| option.key == key);
    let mut notices = Vec::new();
    for (key, value) in SiteOption::pairs(comment).take(site.options.len() * 2) {
        let known = || words::closest(key.trim(), site.options.iter().map(|option| option.key.as_str()));
        let Some(option) = named(key).or_else(|| named(known().filter(|_| !value.is_empty())?)) else { continue };
        let right = if option.accepts(value.trim()) { value.trim() } else { &option.value };
        let message = match named(&option.needs) {
            _ if option.key != key || !option.accepts(value) => {
                format!("{} does not know `{key}={value}`. Write `{}={right}`", site.name, option.key)
            }
            Some(needed) if needed.value_in(comment).is_none() => {
                format!("`{key}` works only beside `{}={}`", needed.key, needed.value)
            }
            _ => continue,
        };
        let mended = site.comment_with(&site.comment_with(comment, key, None), &option.key, Some(right));
        let mended = if option.key == key { site.comment_with(comment, key, Some(right)) } else { mended };
        let fix = vec![Setting { flag: Flag::Comment, value: Some(mended) }];
        notices.push(Notice { level: Level::Warning, message, flag: Some(Flag::Comment), fix, assumed: false });
    }
    notices
}
