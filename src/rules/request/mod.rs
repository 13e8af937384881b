//! A request that does not match the commands.

mod array_index;
mod array_shares_output;
mod cpus_unused;
mod gpu_job_starved;
mod gpu_not_requested;
mod gpus_unused;
mod launch_too_large;
mod nested_launchers;
mod nodes_without_launcher;
mod program_memory;
mod rank_expanded_early;
mod rendezvous;
mod srun_forgets_cpus;
mod srun_repeats;
mod steps_wait;
mod tasks_for_threads;
mod tasks_without_launcher;
mod too_many_threads;
mod unset_variable;
mod variable_misread;
mod visible_devices;
mod worker_layout;

pub const RULES: &[super::Rule] = &[
    ("unset-variable", unset_variable::check),
    ("variable-misread", variable_misread::check),
    ("rank-expanded-early", rank_expanded_early::check),
    ("nested-launchers", nested_launchers::check),
    ("launch-too-large", launch_too_large::check),
    ("tasks-for-threads", tasks_for_threads::check),
    ("nodes-without-launcher", nodes_without_launcher::check),
    ("tasks-without-launcher", tasks_without_launcher::check),
    ("srun-repeats", srun_repeats::check),
    ("too-many-threads", too_many_threads::check),
    ("cpus-unused", cpus_unused::check),
    ("srun-forgets-cpus", srun_forgets_cpus::check),
    ("steps-wait", steps_wait::check),
    ("worker-layout", worker_layout::check),
    ("rendezvous", rendezvous::check),
    ("gpu-not-requested", gpu_not_requested::check),
    ("gpus-unused", gpus_unused::check),
    ("visible-devices", visible_devices::check),
    ("gpu-job-starved", gpu_job_starved::check),
    ("program-memory", program_memory::check),
    ("array-index", array_index::check),
    ("array-shares-output", array_shares_output::check),
];
