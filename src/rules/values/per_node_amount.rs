//! `--mem` and `--gres` count on each node. With tasks but no node count, Slurm may use any number of nodes, so the
//! job's memory and GPUs change from run to run. `--gpus` is a total, which Slurm may split over nodes.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let directives = [Flag::Mem, Flag::Gres].into_iter().filter_map(|flag| job.script.directive(flag));
    for directive in
        directives.filter(|it| job.nodes > 1 && job.remark(it).contains("total") && !job.remark(it).contains("node"))
    {
        out.add(
            Warning,
            &directive.span,
            &format!("This is not a total: the job gets it on each of {} nodes", job.nodes),
        )?;
    }
    let one_node = job.has(Flag::Nodes)
        || job.has(Flag::Ntasks)
        || job.has(Flag::GpusPerNode)
        || job.has(Flag::Gres)
        || job.has(Flag::Nodelist);
    if job.options.gpu_count(Flag::Gpus) > 1
        && job.nodes == 1
        && !one_node
        && job.work().next().is_some()
        && !job.may_launch()
    {
        out.add(
            Warning,
            &job.place(&[Flag::Gpus]),
            "On a busy cluster these GPUs may lie on several nodes, out of the program's reach",
        )?
        .change("Ask for one node", job.set(Flag::Nodes, "1"));
    }
    let fixed = job.has(Flag::Nodes) || job.has(Flag::NtasksPerNode) || job.has(Flag::Nodelist) || job.exclusive;
    if fixed || job.tasks < 2 || !job.has(Flag::Ntasks) {
        return None;
    }
    let gpus = job.first(&[Flag::Gres, Flag::GpusPerNode]).filter(|_| job.wants_gpus);
    let directive = gpus.or(job.first(&[Flag::Mem]).filter(|_| job.options.memory() != Some(Memory::All)))?;
    out.add(
        Note,
        &directive.span,
        &format!("`{}` counts on each node, and the number of nodes is open", directive.flag),
    )?
    .change(&format!("Ask for {}", count(job.nodes, "node")), job.set_counts(&[(Flag::Nodes, job.nodes)]));
    None
}
