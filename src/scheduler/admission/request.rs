//! From sbatch options to the request that the controller holds.

use crate::cluster::{Cluster, GpuRequest, Request};
use crate::script::{Constraint, Flag, Gres, Options};
use crate::units::{Mib, Minutes, digits};

/// Values that do not parse, or name what the cluster lacks, are left out: admission refuses those.
pub(super) fn request(cluster: &Cluster, options: &Options) -> Request {
    let nodes = |flag| options.text(flag).and_then(|list| cluster.nodes_in(list).ok()).unwrap_or_default();
    let constraint = |flag| Constraint::parse(options.text(flag)?);
    let layout = |part: usize| {
        let count = options.text(Flag::ExtraNodeInfo)?.split(':').nth(part)?.split('-').next()?;
        u32::try_from(digits(count)?).ok().filter(|&count| count > 0)
    };
    let one_thread = options.text(Flag::Hint).is_some_and(|hints| {
        let overruled = options.has(Flag::NtasksPerCore) || options.has(Flag::ExtraNodeInfo);
        !overruled && hints.split(',').any(|hint| !hint.eq_ignore_ascii_case("multithread"))
    });
    let mut request = Request {
        tasks: options.count(Flag::Ntasks),
        tasks_per_node: options.count(Flag::NtasksPerNode),
        tasks_per_socket: options.count(Flag::NtasksPerSocket),
        tasks_per_core: options.count(Flag::NtasksPerCore),
        cpus_per_task: options.cpus_per_task(),
        min_node_cpus: options.count(Flag::Mincpus).unwrap_or(0),
        cpus_per_gpu: options.count(Flag::CpusPerGpu),
        memory: options.memory(),
        gpus: gpus(options),
        bind_to_gpus: options.text(Flag::GresFlags).is_some_and(|flags| flags.contains("enforce-binding")),
        gres: options.gres(Flag::Gres).into_iter().filter(|gres| !gres.is_gpu()).collect(),
        constraint: constraint(Flag::Constraint),
        prefer: constraint(Flag::Prefer),
        required: nodes(Flag::Nodelist),
        excluded: nodes(Flag::Exclude),
        sharing: options.sharing(),
        threads_per_core: options.count(Flag::ThreadsPerCore).or(layout(2)).or(one_thread.then_some(1)),
        min_sockets: options.count(Flag::SocketsPerNode).or(layout(0)).unwrap_or(0),
        min_cores_per_socket: options.count(Flag::CoresPerSocket).or(layout(1)).unwrap_or(0),
        tmp_disk: options.text(Flag::Tmp).and_then(Mib::from_slurm).unwrap_or_default(),
        contiguous: options.has(Flag::Contiguous),
        spread: options.has(Flag::SpreadJob),
        use_min_nodes: options.has(Flag::UseMinNodes),
        overcommit: options.has(Flag::Overcommit) && options.gpu_count(Flag::GpusPerTask) == 0,
        time: options.time(),
        min_time: options.text(Flag::TimeMin).and_then(Minutes::from_slurm),
        reservation: options.text(Flag::Reservation).filter(|name| !name.is_empty()).map(Into::into),
        licenses: licenses(options.text(Flag::Licenses).unwrap_or("")).unwrap_or_default(),
        ..Request::default()
    };
    count_nodes_and_tasks(&mut request, options);
    if request.tasks.is_none() && options.has(Flag::ExtraNodeInfo) {
        request.tasks = Some((0..3).filter_map(layout).fold(request.min_nodes, u32::saturating_mul));
    }
    request
}

/// Reads `matlab:2,ansys`.
pub(super) fn licenses(list: &str) -> Option<Vec<(String, u32)>> {
    let license = |text: &str| {
        let (name, count) = text.split_once([':', '=']).unwrap_or((text, "1"));
        Some((name.into(), u32::try_from(digits(count)?).ok()?))
    };
    list.split([',', ';']).filter(|text| !text.is_empty()).map(license).collect()
}

fn gpus(options: &Options) -> Vec<GpuRequest> {
    let mut requests: Vec<GpuRequest> = Vec::new();
    for flag in [Flag::GpusPerNode, Flag::Gpus, Flag::GpusPerTask, Flag::GpusPerSocket] {
        for Gres { model, count, .. } in options.gpus(flag) {
            let index = requests.iter().position(|request| request.model == model).unwrap_or_else(|| {
                requests.push(GpuRequest { model, ..GpuRequest::default() });
                requests.len() - 1
            });
            let request = &mut requests[index];
            *match flag {
                Flag::GpusPerNode => &mut request.per_node,
                Flag::Gpus => &mut request.total,
                Flag::GpusPerTask => &mut request.per_task,
                _ => &mut request.per_socket,
            } = u32::try_from(count).unwrap_or(u32::MAX);
        }
    }
    requests
}

fn count_nodes_and_tasks(request: &mut Request, options: &Options) {
    let gpu = request.gpus.first().cloned().unwrap_or_default();
    let quotient = |total: u32, each: u32| total.checked_div(each).filter(|&count| count > 0);
    let (mut least, mut most) = match (options.nodes(), quotient(gpu.total, gpu.per_node)) {
        (_, Some(count)) => (count, Some(count)),
        (Some((low, high)), _) => (low, Some(high)),
        (None, _) => (request.required.len().max(1) as u32, None),
    };
    let per_gpu = options.count(Flag::NtasksPerGpu);
    let all_gpus = gpu.total.max(gpu.per_node.saturating_mul(least));
    let for_gpus = per_gpu.map(|each| each.saturating_mul(all_gpus)).filter(|&tasks| tasks > 0);
    let tasks = for_gpus.or(request.tasks).or(quotient(gpu.total, gpu.per_task));
    if let Some(tasks) = tasks {
        if let (Some(each), None, true) = (request.tasks_per_node, most, request.required.is_empty()) {
            least = least.max(tasks.div_ceil(each));
        }
        if most.is_none() && request.required.len() > tasks as usize {
            most = Some(tasks);
        }
        (least, most) = (least.min(tasks), most.map(|most| most.min(tasks)));
        if let (Some(each), true) = (per_gpu, request.gpus.is_empty()) {
            request.gpus.push(GpuRequest { total: tasks.div_ceil(each), ..GpuRequest::default() });
        }
    }
    let on_each = request.tasks_per_node.or((gpu.per_task > 0).then_some(1));
    request.tasks = tasks.or(on_each.map(|each| each.saturating_mul(least)));
    (request.min_nodes, request.max_nodes) = (least, most);
}
