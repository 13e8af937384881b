//! The script being worked on: what it says in the guide's terms, and the small edits that answers are made of.

use super::body::Body;
use super::recipe::{Launch, RUNTIMES, Recipe};
use super::{Change, Context, Kind};
use crate::cluster::{Cluster, Effect, Site, User};
use crate::scheduler::Scene;
use crate::script::{Argument, Edit, Flag, Memory, Options, Script, apply};
use crate::units::Mib;

/// The order in which directives are written. Any other comes last.
const ORDER: [Flag; 20] = {
    use Flag::*;
    [
        JobName,
        Account,
        Partition,
        Qos,
        Array,
        Nodes,
        Ntasks,
        NtasksPerNode,
        CpusPerTask,
        Gres,
        Constraint,
        Mem,
        MemPerCpu,
        MemPerGpu,
        Time,
        Comment,
        Output,
        Error,
        MailType,
        MailUser,
    ]
};

pub const MEMORY_FLAGS: [Flag; 3] = [Flag::Mem, Flag::MemPerCpu, Flag::MemPerGpu];

#[derive(Clone)]
pub struct Sheet<'a> {
    pub scene: &'a Scene,
    pub cluster: &'a Cluster,
    pub site: &'a Site,
    pub user: User,
    pub pins: Vec<String>,
    pub script: Script,
    pub options: Options,
    pub body: Body,
}

impl<'a> Sheet<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        let cluster = context.scene.cluster();
        let mut sheet = Self {
            scene: context.scene,
            cluster,
            site: &cluster.site,
            user: context.user.clone(),
            pins: context.pins.into(),
            script: Script::default(),
            options: Options::default(),
            body: Body::default(),
        };
        sheet.load(context.text);
        sheet
    }

    fn load(&mut self, text: &str) {
        self.script = Script::parse(text, self.cluster.config.version);
        self.options = Options::read(&self.script, self.cluster.config.version).0;
        self.body = Body::read(&self.script, &self.site.software);
    }

    pub fn finish(self) -> Change {
        Change { text: self.script.text, pins: self.pins, user: self.user }
    }

    pub fn edit(&mut self, edits: &[Edit]) {
        if !edits.is_empty() {
            self.load(&apply(&self.script.text, edits));
        }
    }

    /// An option's value as written, valid or not; empty without one.
    pub fn text(&self, flag: Flag) -> &str {
        self.script.value(flag).unwrap_or("")
    }

    /// Gives an option a value. An empty value removes it.
    pub fn set(&mut self, flag: Flag, value: &str) {
        self.put(flag, Some(value).filter(|value| !value.is_empty()));
    }

    pub fn switch(&mut self, flag: Flag, on: bool) {
        if !(on && self.options.has(flag)) {
            self.put(flag, on.then_some(""));
        }
    }

    /// `None` removes the option, and an empty value makes it a switch.
    pub fn put(&mut self, flag: Flag, value: Option<&str>) {
        let Some(value) = value else { return self.edit(&self.script.remove(flag)) };
        let value = Some(value).filter(|value| !value.is_empty() || flag.argument() == Argument::Required);
        let mut edits = self.script.set(flag, value);
        if self.script.directive(flag).is_none() {
            let rank = |flag| ORDER.iter().position(|&other| other == flag).unwrap_or(ORDER.len());
            let later = self.script.directives.iter().find(|other| rank(other.flag) > rank(flag));
            let line = later.map(|later| self.script.lines[self.script.line_at(later.span.start)].span.start);
            // A value may sit on the line after its option, and nothing may come between the two.
            let splits = |at: &usize| self.script.directives.iter().any(|other| other.span.contains(at));
            if let Some(at) = line.filter(|at| !splits(at)) {
                edits = vec![Edit::insert(at, edits[0].text.trim_start())];
            }
        }
        self.edit(&edits);
    }

    pub fn set_count(&mut self, flag: Flag, count: u32) {
        self.set(flag, &count.to_string());
    }

    /// Writes one of the memory options, and removes the other two.
    pub fn set_memory(&mut self, flag: Flag, amount: Mib) {
        self.set(flag, &amount.to_slurm());
        MEMORY_FLAGS.into_iter().filter(|&other| other != flag).for_each(|other| self.put(other, None));
    }

    /// Turns a site option on or off, in the one `--comment`.
    pub fn set_site_option(&mut self, key: &str, value: Option<&str>) {
        let comment = self.site.comment_with(self.text(Flag::Comment), key, value);
        self.set(Flag::Comment, &comment);
    }

    /// Regenerates the launch section, which must be a recipe, for the options as they now are.
    pub fn set_recipe(&mut self, mut recipe: Recipe) {
        recipe.gpus = self.options.wants_gpus();
        recipe.array = self.options.has(Flag::Array);
        recipe.comments = self.script.is_annotated();
        recipe.mps &= recipe.gpus;
        // A command that is typed with its container is read back in two parts, and must not get the container twice.
        if recipe.commands.iter().any(|command| RUNTIMES.iter().any(|runtime| command.starts_with(runtime))) {
            recipe.container = None;
        }
        recipe.shared = recipe.gpus && (recipe.mps || self.site.effect_in(Effect::Mps, &self.options).is_some());
        self.edit(&[Edit::replace(self.body.launch.clone(), recipe.write())]);
    }

    /// Brings a recipe in step with the options. The user's own commands stay as they are.
    pub fn refresh_recipe(&mut self) {
        if let Some(recipe) = self.body.recipe.clone() {
            self.set_recipe(recipe);
        }
    }

    pub fn is_pinned(&self, id: &str) -> bool {
        self.pins.iter().any(|pin| pin == id)
    }

    pub fn pin(&mut self, id: &str, pinned: bool) {
        self.pins.retain(|pin| pin != id);
        self.pins.extend(pinned.then(|| id.into()));
    }

    /// The recipe's kind. For the user's own commands, the kind that the request looks like.
    pub fn kind(&self) -> Kind {
        let (gpus, size) = (self.options.wants_gpus(), Size::of(&self.options));
        let counts_tasks = self.options.has(Flag::Ntasks) || self.options.has(Flag::NtasksPerNode);
        let launch = match self.body.recipe.as_ref().map(|recipe| recipe.launch) {
            Some(launch) if launch != Launch::Ranks || counts_tasks => launch,
            _ if gpus && self.body.mentions("torchrun") && size.tasks == size.nodes => Launch::Torch,
            _ => [Launch::Direct, Launch::Threads, Launch::Ranks, Launch::Hybrid]
                [2 * usize::from(size.tasks > 1) + usize::from(size.cpus > 1)],
        };
        match launch {
            Launch::Direct | Launch::Threads if self.options.has(Flag::Array) => Kind::Array,
            Launch::Direct | Launch::Threads if gpus => Kind::Gpu,
            Launch::Direct => Kind::Serial,
            Launch::Threads => Kind::OpenMp,
            Launch::Ranks | Launch::Hybrid | Launch::GpuRanks if gpus => Kind::GpuMpi,
            Launch::Ranks => Kind::Mpi,
            Launch::Hybrid | Launch::GpuRanks => Kind::Hybrid,
            Launch::Torch => Kind::PyTorch,
            Launch::Steps => Kind::Steps,
            Launch::Session => Kind::Interactive,
        }
    }

    /// Several processes share each GPU, under the site's MPS or the script's own.
    pub fn shares_gpus(&self) -> bool {
        self.runs_own_mps() || self.site.effect_in(Effect::Mps, &self.options).is_some()
    }

    pub fn runs_own_mps(&self) -> bool {
        self.body.recipe.as_ref().is_some_and(|recipe| recipe.mps)
    }

    /// The recipe gives each task one GPU.
    pub fn has_gpu_per_task(&self) -> bool {
        let launch = self.body.recipe.as_ref().map(|recipe| recipe.launch);
        matches!(launch, Some(Launch::GpuRanks | Launch::Steps)) && self.options.wants_gpus() && !self.shares_gpus()
    }
}

/// A request's counts, with 1 for what it leaves open.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub tasks: u32,
    /// For each task.
    pub cpus: u32,
    pub nodes: u32,
    /// On each node.
    pub gpus: u32,
}

impl Size {
    pub fn of(options: &Options) -> Self {
        let (tasks, each) = (options.count(Flag::Ntasks), options.count(Flag::NtasksPerNode));
        let least = tasks.zip(each).map_or(1, |(tasks, each)| tasks.div_ceil(each));
        let nodes = options.nodes().map_or(least, |(low, _)| low).max(1);
        let tasks = tasks.unwrap_or(nodes.saturating_mul(each.unwrap_or(1)));
        let by_task = options.gpu_count(Flag::GpusPerTask).saturating_mul(tasks.div_ceil(nodes));
        let gpus = options.gpu_count(Flag::GpusPerNode).max(options.gpu_count(Flag::Gpus).div_ceil(nodes)).max(by_task);
        Self { tasks, cpus: options.cpus_per_task().unwrap_or(1).max(1), nodes, gpus }
    }

    pub fn node_tasks(self) -> u32 {
        self.tasks.div_ceil(self.nodes)
    }

    pub fn node_cpus(self) -> u32 {
        self.node_tasks().saturating_mul(self.cpus)
    }

    /// How many of what a memory option counts there are on a node.
    pub fn on_node(self, flag: Flag) -> u32 {
        match flag {
            Flag::MemPerCpu => self.node_cpus().max(1),
            Flag::MemPerGpu => self.gpus.max(1),
            _ => 1,
        }
    }
}

/// The memory option that a request uses, with its amount.
pub fn memory_of(options: &Options) -> Option<(Flag, Mib)> {
    Some(match options.memory()? {
        Memory::PerNode(amount) => (Flag::Mem, amount),
        Memory::PerCpu(amount) => (Flag::MemPerCpu, amount),
        Memory::PerGpu(amount) => (Flag::MemPerGpu, amount),
        Memory::All => (Flag::Mem, Mib(0)),
    })
}
