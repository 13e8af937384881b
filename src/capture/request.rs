//! What a queued job asked for, as far as `scontrol show job` tells.

use super::record::Record;
use super::{Reader, values};
use crate::cluster::{GpuRequest, Request};
use crate::script::{Constraint, Memory, Sharing};
use crate::units::Mib;

impl Reader {
    pub(super) fn request(&mut self, job: &Record, running: bool) -> Request {
        let asked = job.get("ReqTRES").or_else(|| job.get("TRES")).unwrap_or("");
        let asked = |name| values::count(values::item(asked, name)?);
        let nodes = job.text("NumNodes");
        let (shown, most) = nodes.split_once('-').map_or((nodes, None), |(low, high)| (low, values::count(high)));
        let shown = values::count(shown);
        let min_nodes = asked("node").or(shown).unwrap_or(1).max(1);
        let part = |key, index| values::count(job.text(key).split(':').nth(index)?).filter(|&number| number > 0);
        let mut request = Request {
            min_nodes,
            // Once a job runs, its range is no longer shown.
            max_nodes: most
                .or(shown.filter(|&shown| running && shown == min_nodes && shown > 1))
                .map(|n| n.max(min_nodes)),
            tasks_per_node: part("NtasksPerN:B:S:C", 0),
            tasks_per_socket: part("NtasksPerN:B:S:C", 2),
            tasks_per_core: part("NtasksPerN:B:S:C", 3),
            // `NumCPUs` may be rounded up, and is lower only where `MaxMemPerCPU` has cut the total.
            min_cpus: [asked("cpu"), job.text("NumCPUs").split('-').next().and_then(values::count)]
                .into_iter()
                .flatten()
                .min()
                .unwrap_or(1),
            min_node_cpus: job.amount("MinCPUsNode"),
            memory: memory(job),
            bind_to_gpus: job.yes("GresEnforceBind"),
            constraint: self.constraint(job, "Features"),
            prefer: self.constraint(job, "Prefer"),
            required: self.nodes_in(job.get("ReqNodeList")),
            excluded: self.nodes_in(job.get("ExcNodeList")),
            sharing: match job.get("Exclusive").ok_or_else(|| job.get("OverSubscribe").or_else(|| job.get("Shared"))) {
                Ok("NODE") | Err(Some("NO" | "0" | "EXCLUSIVE")) => Sharing::Exclusive,
                Ok("USER") | Err(Some("USER")) => Sharing::User,
                _ => Sharing::Shared,
            },
            min_sockets: part("ReqB:S:C:T", 1).or_else(|| job.number("Socks/Node")).unwrap_or(0),
            min_cores_per_socket: part("ReqB:S:C:T", 2).unwrap_or(0),
            threads_per_core: part("ReqB:S:C:T", 3),
            tmp_disk: job.memory("MinTmpDiskNode").unwrap_or_default(),
            contiguous: job.yes("Contiguous"),
            spread: job.yes("SpreadJob"),
            time: job.minutes("TimeLimit"),
            min_time: job.limit("TimeMin"),
            reservation: job.get("Reservation").map(Into::into),
            licenses: values::licenses(job.text("Licenses")),
            ..Request::default()
        };
        add_devices(&mut request, job);
        add_tasks(&mut request, job);
        request
    }

    fn constraint(&mut self, job: &Record, key: &str) -> Option<Constraint> {
        let text = job.get(key)?;
        Constraint::parse(text).or_else(|| {
            self.notes.about("Constraints of queued jobs that could not be read are left out", text);
            None
        })
    }
}

fn memory(job: &Record) -> Option<Memory> {
    let per_gpu = || Some(Memory::PerGpu(Mib(per_gpu(job, "MemPerTres")?.into())));
    let memory = per_gpu()
        .or_else(|| job.memory("MinMemoryCPU").map(Memory::PerCpu))
        .or_else(|| job.memory("MinMemoryNode").map(Memory::PerNode))?;
    Some(if matches!(memory, Memory::PerCpu(Mib(0)) | Memory::PerNode(Mib(0))) { Memory::All } else { memory })
}

/// The number in `gres/gpu:4`.
fn per_gpu(job: &Record, key: &str) -> Option<u32> {
    values::count(job.get(key)?.rsplit([':', '=']).next()?).filter(|&number| number > 0)
}

fn add_devices(request: &mut Request, job: &Record) {
    for key in ["TresPerJob", "TresPerNode", "Gres", "TresPerSocket", "TresPerTask"] {
        for (gres, _) in job.get(key).map(values::devices).unwrap_or_default() {
            let count = gres.count.min(1 << 24) as u32;
            if gres.name == "cpu" && key == "TresPerTask" {
                request.cpus_per_task = Some(count.max(1));
            } else if gres.is_gpu() && count > 0 {
                let gpus = &mut request.gpus;
                let index = gpus.iter().position(|gpus| gpus.model == gres.model).unwrap_or(gpus.len());
                if index == gpus.len() {
                    gpus.push(GpuRequest { model: gres.model, ..GpuRequest::default() });
                }
                *match key {
                    "TresPerJob" => &mut gpus[index].total,
                    "TresPerSocket" => &mut gpus[index].per_socket,
                    "TresPerTask" => &mut gpus[index].per_task,
                    _ => &mut gpus[index].per_node,
                } = count;
            } else if count > 0 && matches!(key, "TresPerNode" | "Gres") {
                request.gres.push(gres);
            }
        }
    }
}

/// A task count and CPUs per task are printed whether or not they were given. They count as given where they differ
/// from what the rest implies, or where `TresPerTask` shows the CPUs.
fn add_tasks(request: &mut Request, job: &Record) {
    request.cpus_per_task = job.positive("CPUs/Task").filter(|&cpus| cpus > 1).or(request.cpus_per_task);
    request.cpus_per_gpu = per_gpu(job, "CpusPerTres");
    let implied = request.min_nodes.saturating_mul(request.tasks_per_node.unwrap_or(1));
    let per_task = request.gpus.iter().any(|gpus| gpus.per_task > 0);
    request.tasks = job.positive("NumTasks").filter(|&tasks| tasks != implied || per_task);
    let one_task_each = request.min_node_cpus <= request.cpus_per_task.unwrap_or(1);
    request.overcommit = one_task_each && request.tasks.is_some_and(|tasks| tasks > request.min_cpus);
}
