//! Tasks, CPUs, nodes and GPUs.

use super::Form;
use crate::guide::Control::*;
use crate::guide::{Kind, Part, gpus};
use crate::script::{ArraySpec, Constraint, Flag};
use crate::units::words::count;

impl Form<'_> {
    pub(super) fn layout(&mut self) {
        use Kind::*;
        let (sheet, kind, size, free) = (self.sheet, self.kind, self.size, self.free);
        let summary = format!("{} with {}", count(size.tasks, "task"), count(size.cpus, "CPU"));
        self.step("layout", "Tasks, CPUs and nodes", kind == Serial && size.tasks == 1 && size.cpus == 1, summary);
        if sheet.options.has(Flag::Array) {
            self.array();
        }
        if kind.is_mpi() || kind == Interactive || (size.tasks > 1 && !matches!(kind, PyTorch | Steps)) {
            let hint = match sheet.has_gpu_per_task() {
                true => "Each is one task, and gets one GPU.",
                false => "Slurm calls each one a task, and MPI calls it a rank.",
            };
            self.option("tasks", Number, Flag::Ntasks, "How many processes?", hint)
                .value(&size.tasks.to_string())
                .lights(Part::Tasks);
        }
        if kind == PyTorch {
            self.option(
                "nodes",
                Number,
                Flag::Nodes,
                "How many nodes?",
                "Each is one computer, and runs one torchrun.",
            )
            .lights(Part::Nodes);
        }
        let (question, hint) = match kind {
            OpenMp => ("How many threads?", "Each gets one CPU, all on one node."),
            Hybrid => ("How many threads in each process?", "Each gets one CPU. A process never spans nodes."),
            PyTorch => ("How many CPUs on each node?", "They load the data for that node's GPUs."),
            Gpu => ("How many CPUs?", "They keep the GPUs supplied with work."),
            _ => ("How many CPUs for each task?", "More than one helps only if the program has threads."),
        };
        let field = self.option("cpus", Number, Flag::CpusPerTask, question, hint);
        field.empty_means("1").lights(Part::Cpus).rare(kind == Mpi);
        if size.tasks > 1 {
            field.echo = format!("{} in all", count(u64::from(size.tasks) * u64::from(size.cpus), "CPU"));
        }
        if kind.needs_gpus() {
            field.derived(free.cpus);
        }
        if kind != PyTorch && (size.tasks > 1 || sheet.options.has(Flag::Nodes)) {
            self.nodes();
        }
        self.features();
        self.node_choice();
    }

    fn nodes(&mut self) {
        let (sheet, size, free) = (self.sheet, self.size, self.free.nodes);
        let hint = "A node is one computer. An even layout on few nodes is usually best.";
        let field = self.option("nodes", Number, Flag::Nodes, "How many nodes?", hint);
        field.spans.extend(sheet.script.directive(Flag::NtasksPerNode).map(|directive| directive.span.clone()));
        if size.nodes == 1 && sheet.options.has(Flag::Nodes) {
            field.echo = format!("{} on one node", count(size.node_cpus(), "CPU"));
        } else if sheet.options.has(Flag::NtasksPerNode) {
            let most = if size.tasks.is_multiple_of(size.nodes) { "" } else { "Up to " };
            field.echo =
                format!("{most}{} and {} on each", count(size.node_tasks(), "task"), count(size.node_cpus(), "CPU"));
        }
        field.lights(Part::Nodes).empty_means("Slurm chooses").derived(free);
    }

    fn array(&mut self) {
        let [indexes, limit] = self.sheet.array();
        let hint = "A number, or indexes such as `0-99`. Each copy is a job with all that you ask for here.";
        let field = self.option("array", Text, Flag::Array, "How many copies?", hint).value(indexes);
        if let Some(array) = ArraySpec::parse(indexes) {
            field.echo = format!("{}, numbered {} to {}", count(array.tasks, "job"), array.first, array.last);
        }
        let field = self.option(
            "array-limit",
            Number,
            Flag::Array,
            "How many at once, at most?",
            "A limit leaves room for your other jobs.",
        );
        field.value(limit).empty_means("No limit").rare(true);
    }

    fn features(&mut self) {
        let (sheet, chosen, kinds) = (self.sheet, self.sheet.features(), &self.sheet.cluster.kinds);
        if kinds.iter().all(|kind| kind.features.is_empty()) && !sheet.options.has(Flag::Constraint) {
            return;
        }
        let hint = "Each one leaves fewer nodes to choose from.";
        let field = self.option("features", Multi, Flag::Constraint, "Which features must the nodes have?", hint);
        for feature in &sheet.site.features {
            field.offer(&feature.name, &feature.name, &feature.about);
        }
        for name in kinds.iter().flat_map(|kind| &kind.features) {
            field.offer(name, name, "");
        }
        field.value(&chosen.join(",")).offer_own().lights(Part::Nodes).rare(true);
        let expression = sheet.text(Flag::Constraint);
        if chosen.len() > 1 {
            let field = self.ask("features-join", Choice, "All of them, or any?", "Slurm writes these as `&` and `|`.");
            field.offer("all", "All of them", "").offer("any", "Any of them", "").rare(true);
            field.value(if expression.contains('|') { "any" } else { "all" });
        }
        let field = self.ask("constraint", Text, "The same, as an expression", "For a mix, such as `(a|b)&c`.");
        field.value(expression).empty_means("Any node").rare(true);
    }

    fn node_choice(&mut self) {
        let fields = [
            (Text, Flag::Nodelist, "Nodes to use", "By name, such as `node[01-02]`. The job waits for these."),
            (Text, Flag::Exclude, "Nodes to avoid", "By name, such as a node that keeps failing."),
            (Toggle, Flag::Exclusive, "Keep whole nodes to myself", "The job holds every CPU and GPU of its nodes."),
        ];
        for (control, flag, question, hint) in fields {
            self.option(flag.long(), control, flag, question, hint).lights(Part::Nodes).rare(true);
        }
        if self.sheet.cluster.kinds.iter().any(|kind| kind.threads > 1) {
            let on = self.sheet.text(Flag::Hint) == "nomultithread";
            let hint = "Here Slurm counts each hardware thread as a CPU. Heavy arithmetic runs better on whole cores.";
            self.option("whole-cores", Toggle, Flag::Hint, "A whole core for each CPU", hint)
                .on(on)
                .lights(Part::Cpus)
                .rare(true);
        }
    }

    pub(super) fn gpus(&mut self) {
        let (sheet, kind, size) = (self.sheet, self.kind, self.size);
        let request = gpus::request(&sheet.options);
        if !sheet.has_gpus() && request.is_none() {
            return;
        }
        let (flag, number) = request.map_or((Flag::Gres, 0), |(flag, _)| (flag, sheet.options.gpu_count(flag)));
        let (question, holders) = match flag {
            Flag::Gpus => ("How many GPUs in all?", 1),
            Flag::GpusPerTask => ("How many GPUs for each task?", size.tasks),
            Flag::GpusPerSocket => ("How many GPUs on each socket?", size.nodes),
            _ if size.tasks > 1 || kind == Kind::PyTorch => ("How many GPUs on each node?", size.nodes),
            _ => ("How many GPUs?", size.nodes),
        };
        let total = number.saturating_mul(holders);
        let summary = if total > 0 { count(total, "GPU") } else { "No GPU".into() };
        self.step("gpus", "GPUs", total == 0 && !matches!(kind, Kind::Steps | Kind::Interactive), summary);
        let field = if kind == Kind::Steps && !sheet.shares_gpus() {
            self.option("step-gpus", Toggle, flag, "Give each program its own GPU", "Each sees only its own.")
                .on(total > 0)
        } else {
            let field = self.option("gpus", Number, flag, question, "A job sees no GPU unless it asks for one.");
            field.value(&if number > 0 { number.to_string() } else { String::new() }).empty_means("None")
        };
        if size.nodes > 1 && total > 0 {
            field.echo = format!("{} in all, on {}", count(total, "GPU"), count(size.nodes, "node"));
        }
        field.lights(Part::Gpus);
        if total > 0 {
            self.gpu_type(flag, total);
        }
    }

    fn gpu_type(&mut self, flag: Flag, total: u32) {
        let sheet = self.sheet;
        let (models, chosen) = (gpus::models(sheet.cluster), sheet.gpu_model());
        let flag = if models.iter().any(|model| model.by_feature) { Flag::Constraint } else { flag };
        let field = self.option("gpu-type", Choice, flag, "Which type?", "");
        field.hint = "Your data must fit in the GPU's own memory. Allowing any type starts soonest.".into();
        field.value(&chosen).offer("", "Any type", "").lights(Part::Gpus);
        for model in models.iter().filter(|model| !model.name.is_empty()) {
            let name = model.title();
            let label = model.set.memory.map_or(name.into(), |memory| format!("{name}, {memory}"));
            field.offer(model.name, &label, &format!("Up to {} on a node", model.most));
        }
        let constraint = Constraint::parse(sheet.text(Flag::Constraint)).unwrap_or_default();
        let kinds = sheet.cluster.kinds.iter().filter(|kind| constraint.each.matches(&kind.features));
        let typed = gpus::request(&sheet.options).and_then(|(_, gres)| gres.model);
        let sets = kinds.flat_map(|kind| &kind.gpus).filter(|set| typed.is_none() || set.model == typed);
        let memories = sets.filter_map(|set| set.memory);
        field.offer_own().echo = match memories.clone().min().zip(memories.max()) {
            Some((least, most)) if least < most => format!("{least} to {most} of memory on each GPU"),
            Some((each, _)) if total > 1 => format!("{each} of memory on each GPU, {} in all", each.times(total)),
            Some((each, _)) => format!("{each} of GPU memory"),
            None => String::new(),
        };
    }
}
