//! Options that sbatch refuses together, in the order in which it looks. Each answer names the option to look at.

use super::Options;
use crate::script::{Flag, Gres, Memory};
use crate::units::{Mib, Version, hostlist};

type Conflict = Option<(Flag, String)>;

const GPU_OPTIONS: [Flag; 4] = [Flag::Gpus, Flag::GpusPerNode, Flag::GpusPerSocket, Flag::GpusPerTask];
const FAILED: &str = "Failed to validate job spec";

impl Options {
    pub(super) fn conflict(&self, version: Version) -> Conflict {
        self.exclusive_pair(version).or_else(|| self.gpu_conflict())
    }

    fn exclusive_pair(&self, version: Version) -> Conflict {
        let both = |first, second| self.has(first) && self.has(second);
        let memory: Vec<Flag> =
            self.flags().filter(|f| matches!(f, Flag::Mem | Flag::MemPerCpu | Flag::MemPerGpu)).collect();
        let per_task = |name: &str| self.gres(Flag::TresPerTask).iter().any(|tres| tres.name == name);
        let twice =
            |tres, flag| format!("You can not have --tres-per-task={tres}= and {flag} please use one or the other");
        let per_gpu_rivals = [Flag::GpusPerTask, Flag::GpusPerSocket, Flag::NtasksPerNode];
        let (flag, message) = if let [_, .., last] = memory[..] {
            (last, "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.")
        } else if both(Flag::CoreSpec, Flag::ThreadSpec) {
            (Flag::ThreadSpec, "-S/--core-spec and --thred-spec options are mutually exclusive")
        } else if both(Flag::Exclusive, Flag::Oversubscribe) && version >= Version(23, 2) {
            (Flag::Oversubscribe, "--exclusive and --oversubscribe options are mutually exclusive")
        } else if let Some(rival) = per_gpu_rivals.into_iter().find(|&rival| both(rival, Flag::NtasksPerGpu)) {
            return Some((
                rival,
                format!("{rival} is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU"),
            ));
        } else if per_task("cpu") && self.has(Flag::CpusPerTask) {
            return Some((Flag::TresPerTask, twice("cpu", Flag::CpusPerTask)));
        } else if per_task("gpu") && self.has(Flag::GpusPerTask) {
            return Some((Flag::TresPerTask, twice("gres/gpu", Flag::GpusPerTask)));
        } else if self.cpus_per_task().is_some() && self.has(Flag::CpusPerGpu) && version >= Version(23, 11) {
            (Flag::CpusPerGpu, "--cpus-per-task, --tres-per-task=cpu:#, and --cpus-per-gpu are mutually exclusive")
        } else if self.has(Flag::GpusPerNode) && self.gpu_count(Flag::Gres) > 0 && version >= Version(26, 5) {
            (Flag::GpusPerNode, "Invalid generic resource (gres) specification")
        } else if self.text(Flag::GresFlags).is_some_and(|flags| flags.contains("enforce") && flags.contains("disable"))
        {
            (Flag::GresFlags, "Invalid --gres-flags combo: disable-binding and enforce-binding are mutually exclusive.")
        } else if self.text(Flag::Nodelist).is_some_and(|list| list.contains('[') && !list.contains(']')) {
            (Flag::Nodelist, "Invalid node list specified")
        } else if self.text(Flag::Distribution) == Some("arbitrary")
            && !self.has(Flag::Nodelist)
            && !self.has(Flag::Nodefile)
        {
            (Flag::Distribution, "With Arbitrary distribution you need to specify a nodelist or hostfile")
        } else {
            return None;
        };
        Some((flag, message.into()))
    }

    fn gpu_conflict(&self) -> Conflict {
        let (tasks, per_gpu) = (self.count(Flag::Ntasks), self.count(Flag::NtasksPerGpu));
        if self.wants_gpus() {
            let asked = GPU_OPTIONS.map(|flag| self.gpus(flag));
            let of_model = |model: &Option<String>| asked.each_ref().map(|gpus| count_of(gpus, model));
            let conflict = asked.iter().flatten().find_map(|gpus| self.count_conflict(of_model(&gpus.model)));
            let per_node = self.gres(Flag::GpusPerNode);
            let any = |typed| asked.iter().flatten().chain(&per_node).any(|gpus| gpus.model.is_some() == typed);
            let flag = [Flag::Gres].into_iter().chain(GPU_OPTIONS).find(|&flag| self.has(flag))?;
            let mixed = "Invalid GRES specification (with and without type identification)";
            return conflict.or_else(|| (any(true) && any(false)).then(|| (flag, mixed.into())));
        }
        let unused = |name, amount| format!("Requested {name}_per_tres=gres/gpu:{amount} but did not request any GPU.");
        Some(match (per_gpu, tasks, self.memory(), self.count(Flag::CpusPerGpu)) {
            (Some(each), Some(tasks), ..) if tasks % each == 0 => return None,
            (Some(_), Some(_), ..) => {
                (Flag::NtasksPerGpu, format!("{FAILED}, -n/--ntasks has to be a multiple of --ntasks-per-gpu."))
            }
            (Some(_), ..) => (
                Flag::NtasksPerGpu,
                "gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification or a node/ntask \
                 specification"
                    .into(),
            ),
            (_, _, Some(Memory::PerGpu(Mib(mib))), _) => (Flag::MemPerGpu, unused("mem", mib)),
            (.., Some(cpus)) => (Flag::CpusPerGpu, unused("cpus", cpus.into())),
            _ => return None,
        })
    }

    /// Checks one model's counts, in the order of [`GPU_OPTIONS`], against each other and the nodes and tasks.
    fn count_conflict(&self, [total, per_node, per_socket, per_task]: [u64; 4]) -> Conflict {
        let count = |flag| self.count(flag).map(u64::from);
        let (tasks, tasks_per_node) = (count(Flag::Ntasks), count(Flag::NtasksPerNode));
        let range = self.nodes().map(|(low, high)| (u64::from(low), u64::from(high)));
        let named = || Some(hostlist::expand(self.text(Flag::Nodelist)?).ok()?.len() as u64);
        let least = range.map(|range| range.0).or_else(named).or_else(|| Some(tasks?.div_ceil(tasks_per_node?)));
        let least = least.unwrap_or(1).min(tasks.unwrap_or(u64::MAX));
        let tasks =
            tasks.or(range.filter(|(low, high)| low == high).map(|(nodes, _)| nodes * tasks_per_node.unwrap_or(1)));
        // `whole / part`, where both are given.
        let quotient = |whole: u64, part| whole.checked_div(part).filter(|_| whole > 0);
        let uneven = |whole: u64, part| whole.checked_rem(part).is_some_and(|rest| rest > 0);
        let differ = |whole, part, given: Option<u64>| quotient(whole, part).zip(given).is_some_and(|(a, b)| a != b);
        let based = |what: &str| format!("{FAILED}. Based on {what}");
        let outside = quotient(total, per_node).zip(range).filter(|&(nodes, (low, high))| nodes < low || nodes > high);
        Some(if total > 0 && total < per_node.max(per_socket).max(per_task) {
            (Flag::Gpus, "Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket".into())
        } else if per_node > 0 && per_node < per_task {
            (Flag::GpusPerTask, "Failed to ensure --gpus >= --gpus-per-task".into())
        } else if per_socket > 0 && !self.has(Flag::SocketsPerNode) {
            (Flag::GpusPerSocket, "--gpus-per-socket option requires --sockets-per-node specification".into())
        } else if uneven(total, per_node) {
            (Flag::Gpus, format!("{FAILED}, --gpus is not multiple of --gres=gpu/--gpus-per-node"))
        } else if let Some((nodes, (low, high))) = outside {
            let bounds =
                format!("required nodes ({nodes}) doesn't fall between min_nodes ({low}) and max_nodes ({high})");
            (Flag::Gpus, based(&format!("--gpu and --gres=gpu/--gpus-per-node {bounds} boundaries.")))
        } else if uneven(per_node, per_socket) || differ(per_node, per_socket, count(Flag::SocketsPerNode)) {
            let what = "--gres=gpu/--gpus-per-node and --gpus-per-socket required number of sockets differ";
            (Flag::GpusPerSocket, based(what) + " from --sockets-per-node.")
        } else if uneven(total, per_task) {
            (Flag::Gpus, format!("{FAILED}, --gpus not multiple of --gpus-per-task"))
        } else if differ(total, per_task, tasks) {
            (Flag::Gpus, based("--gpus and --gpus-per-task number of requested tasks differ from -n/--ntasks."))
        } else if per_task > 0 && total == 0 && tasks.is_none() {
            let what = "--gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is not allowed.";
            (Flag::GpusPerTask, format!("{FAILED}. {what}"))
        } else if uneven(per_node, per_task) {
            (Flag::GpusPerTask, format!("{FAILED}, --gres=gpu/--gpus-per-node not multiple of --gpus-per-task."))
        } else if differ(per_node, per_task, tasks_per_node) {
            let what = "--gres=gpu/--gpus-per-node and --gpus-per-task requested number of tasks per node differ";
            (Flag::GpusPerTask, based(what) + " from --ntasks-per-node.")
        } else if total > 0 && total < least {
            (Flag::Gpus, format!("{FAILED}, --gpus < -N"))
        } else {
            return None;
        })
    }
}

fn count_of(gpus: &[Gres], model: &Option<String>) -> u64 {
    gpus.iter().find(|gpus| gpus.model == *model).map_or(0, |gpus| gpus.count)
}
