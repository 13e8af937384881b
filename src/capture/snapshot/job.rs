//! A job's line in a snapshot. Keys that stand for an sbatch option follow its name or letter.

use super::line::Line;
use crate::capture::values;
use crate::cluster::{ArrayPart, GpuRequest, Job, Request, Run, Share};
use crate::script::{Constraint, Dependency, DependencyKind, Memory, Sharing};
use crate::units::{Mib, Minutes, digits, sort_by_key};

pub(super) fn fields(line: &mut Line, job: &mut Job) {
    let cluster = line.cluster;
    line.count("job", &mut job.id);
    line.text("J", &mut job.name);
    line.text("u", &mut job.user);
    line.text("A", &mut job.account);
    job.qos =
        line.maybe_text("q", job.qos.map(|qos| cluster.qos[qos].name.clone())).and_then(|q| cluster.qos_named(&q));
    let partitions = job.run.as_ref().map_or(&job.partitions[..], |run| std::slice::from_ref(&run.partition));
    let mut names = partitions.iter().map(|&partition| cluster.partitions[partition].name.clone()).collect();
    line.list("p", &mut names);
    job.partitions = names.iter().filter_map(|name| cluster.partition_named(name)).collect();
    line.count("priority", &mut job.priority);
    line.number("submitted", &mut job.submitted);
    let mut delay = job.eligible - job.submitted;
    line.number("delay", &mut delay);
    job.eligible = job.submitted + delay;
    line.flag("requeue", &mut job.requeue);
    job.held = line.maybe_text("held", job.held.take());
    array(line, &mut job.array);
    dependency(line, &mut job.dependency);
    request(line, &mut job.request);
    let mut run = job.run.take().unwrap_or_default();
    line.number("start", &mut run.start);
    let (usual, shown) = (job.request.time.unwrap_or_default(), run.limit);
    run.limit = line.maybe_count("limit", (shown != usual).then_some(shown.0)).map_or(usual, Minutes);
    if let Some(text) = line.maybe_text("on", Some(shares_text(line, &run.shares))) {
        run.shares = text.split(';').flat_map(|part| shares(line, part).unwrap_or_default()).collect();
        sort_by_key(&mut run.shares, |share| (share.node as i64, 0));
        run.shares.dedup_by_key(|share| share.node);
        job.run = Some(Run { partition: job.partitions.first().copied().unwrap_or(0), start: run.start.min(0), ..run });
    }
    line.end();
}

fn array(line: &mut Line, part: &mut Option<ArrayPart>) {
    let array = line.maybe_count("array", part.map(|part| part.array));
    let tasks = line.maybe_count("left", part.map(|part| part.tasks)).unwrap_or(1);
    let throttle = line.maybe_count("throttle", part.and_then(|part| part.throttle));
    *part = array.map(|array| ArrayPart { array, tasks, throttle });
}

fn dependency(line: &mut Line, dependency: &mut Dependency) {
    let spell = |&(kind, id): &(DependencyKind, u32)| match kind {
        DependencyKind::Singleton => "singleton".into(),
        _ => format!("{}:{id}", ["after", "afterany", "afternotok"][kind as usize]),
    };
    let parts: Vec<String> = dependency.on.iter().map(spell).collect();
    let text = line.maybe_text("d", Some(parts.join(if dependency.any { "?" } else { "," })));
    *dependency = text.and_then(|text| Dependency::parse(&text)).unwrap_or_default();
}

fn request(line: &mut Line, request: &mut Request) {
    for (key, count) in [
        ("N", &mut request.min_nodes),
        ("cpus", &mut request.min_cpus),
        ("mincpus", &mut request.min_node_cpus),
        ("sockets-per-node", &mut request.min_sockets),
        ("cores-per-socket", &mut request.min_cores_per_socket),
    ] {
        line.count(key, count);
    }
    request.min_nodes = request.min_nodes.max(1);
    for (key, count) in [
        ("most", &mut request.max_nodes),
        ("n", &mut request.tasks),
        ("per-node", &mut request.tasks_per_node),
        ("per-socket", &mut request.tasks_per_socket),
        ("per-core", &mut request.tasks_per_core),
        ("c", &mut request.cpus_per_task),
        ("cpus-per-gpu", &mut request.cpus_per_gpu),
        ("threads-per-core", &mut request.threads_per_core),
    ] {
        *count = line.maybe_count(key, *count);
    }
    for (key, flag) in [
        ("enforce-binding", &mut request.bind_to_gpus),
        ("contiguous", &mut request.contiguous),
        ("spread-job", &mut request.spread),
        ("use-min-nodes", &mut request.use_min_nodes),
        ("overcommit", &mut request.overcommit),
    ] {
        line.flag(key, flag);
    }
    for (key, time) in [("t", &mut request.time), ("time-min", &mut request.min_time)] {
        *time = line.maybe_count(key, time.map(|time| time.0)).map(Minutes);
    }
    for (key, features) in [("C", &mut request.constraint), ("prefer", &mut request.prefer)] {
        *features =
            line.maybe_text(key, features.take().map(|kept| kept.text)).and_then(|text| Constraint::parse(&text));
    }
    line.nodes("w", &mut request.required);
    line.nodes("x", &mut request.excluded);
    let sharing = line.choice("exclusive", request.sharing as usize, &["", "user", "node"]);
    request.sharing = [Sharing::Shared, Sharing::User, Sharing::Exclusive][sharing];
    request.tmp_disk = amount(line, "tmp", request.tmp_disk);
    request.reservation = line.maybe_text("reservation", request.reservation.take());
    memory(line, &mut request.memory);
    devices(line, request);
}

fn amount(line: &mut Line, key: &str, mib: Mib) -> Mib {
    let mut number = mib.0.cast_signed();
    line.number(key, &mut number);
    Mib(number.unsigned_abs())
}

fn memory(line: &mut Line, memory: &mut Option<Memory>) {
    let (per, mib) = match *memory {
        None => (0, Mib(0)),
        Some(Memory::PerNode(mib)) => (1, mib),
        Some(Memory::PerCpu(mib)) => (2, mib),
        Some(Memory::PerGpu(mib)) => (3, mib),
        Some(Memory::All) => (4, Mib(0)),
    };
    let mib = amount(line, "mem", mib);
    let forms =
        [None, Some(Memory::PerNode(mib)), Some(Memory::PerCpu(mib)), Some(Memory::PerGpu(mib)), Some(Memory::All)];
    *memory = forms[line.choice("per", per, &["", "node", "cpu", "gpu", "all"])];
}

/// GPUs are `model/in total/per node/per socket/per task`.
fn devices(line: &mut Line, request: &mut Request) {
    let spell = |GpuRequest { model, total, per_node, per_socket, per_task }: &GpuRequest| {
        format!("{}/{total}/{per_node}/{per_socket}/{per_task}", model.as_deref().unwrap_or(""))
    };
    let gpus = |text: &String| {
        let mut parts = text.split('/');
        let model = parts.next().filter(|model| !model.is_empty()).map(Into::into);
        let mut count = || values::count(parts.next()?);
        Some(GpuRequest { model, total: count()?, per_node: count()?, per_socket: count()?, per_task: count()? })
    };
    let mut items = request.gpus.iter().map(spell).collect();
    line.list("G", &mut items);
    request.gpus = items.iter().filter_map(gpus).collect();
    items.clear();
    for gres in &request.gres {
        let (colon, model) = gres.model.as_deref().map_or(("", ""), |model| (":", model));
        items.push(format!("{}{colon}{model}:{}", gres.name, gres.count));
    }
    line.list("gres", &mut items);
    request.gres = values::devices(&items.join(",")).into_iter().map(|(gres, _)| gres).collect();
    items = request.licenses.iter().map(|(name, count)| format!("{name}:{count}")).collect();
    line.list("L", &mut items);
    request.licenses = values::licenses(&items.join(","));
}

/// Nodes with like shares are `hosts/CPUs/MB/GPU bits/cores on each socket`.
fn shares_text(line: &Line, shares: &[Share]) -> String {
    let mut parts = Vec::new();
    for alike in shares.chunk_by(|a, b| Share { node: b.node, ..*a } == *b) {
        let (nodes, share): (Vec<_>, _) = (alike.iter().map(|share| share.node).collect(), alike[0]);
        let mut part = format!("{}/{}/{}/{}", line.cluster.host_list(&nodes), share.cpus, share.memory.0, share.gpus);
        let sockets = share.cores.iter().rposition(|&cores| cores > 0).map_or(0, |last| last + 1);
        part.extend(share.cores[..sockets].iter().map(|cores| format!("/{cores}")));
        parts.push(part);
    }
    parts.join(";")
}

fn shares(line: &mut Line, text: &str) -> Option<Vec<Share>> {
    let mut parts = text.split('/');
    let nodes = line.nodes_in(parts.next()?);
    let (cpus, memory, gpus) = (values::count(parts.next()?)?, values::memory(parts.next()?)?, digits(parts.next()?)?);
    let cores = std::array::from_fn(|_| parts.next().and_then(|cores| cores.parse().ok()).unwrap_or(0));
    Some(nodes.into_iter().map(|node| Share { node, cores, cpus, memory, gpus, tasks: 0 }).collect())
}
