//! `--ntasks` is the total over all nodes. It cannot pass nodes times `--ntasks-per-node`; below that product it wins,
//! and below the number of nodes, Slurm drops nodes.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let ((low, high), tasks) = (job.options.nodes()?, job.options.count(Flag::Ntasks)?);
    let (span, each) = (job.place(&[Flag::Ntasks]), job.options.count(Flag::NtasksPerNode));
    let room = each.unwrap_or(1).saturating_mul(high);
    let (total, nodes) = (count(tasks, "task"), count(high, "node"));
    let (severity, message) = match each {
        Some(each) if tasks > room => (Error, format!("{total} do not fit on {nodes} with {each} on each")),
        _ if tasks < low => {
            (Warning, format!("With only {total}, Slurm gives the job {}, not {low}", count(tasks, "node")))
        }
        Some(each) if low == high && tasks <= room - each => {
            (Warning, format!("The job gets {total} in all, not {each} on each of {nodes}"))
        }
        _ => return None,
    };
    let needed = tasks.div_ceil(each.unwrap_or(1));
    out.add(severity, &span, &message)?
        .hint("`--ntasks` is the total over all nodes")
        .change(&format!("Ask for {}", count(room, "task")), job.set_counts(&[(Flag::Ntasks, room)]))
        .change(&format!("Ask for {}", count(needed, "node")), job.set_counts(&[(Flag::Nodes, needed)]));
    None
}
