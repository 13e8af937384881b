//! Values that Slurm accepts, but that mean something other than they seem to.

mod array_range;
mod array_shares_log;
mod exclusive_memory;
mod file_pattern;
mod gpu_memory;
mod log_folder;
mod mail;
mod memory_multiplies;
mod memory_without_unit;
mod misleading_option;
mod no_time_limit;
mod per_node_amount;
mod requeue_replaces_log;
mod task_count_mismatch;
mod time_minutes_seconds;
mod time_without_unit;

pub const RULES: &[super::Rule] = &[
    ("memory-without-unit", memory_without_unit::check),
    ("memory-multiplies", memory_multiplies::check),
    ("gpu-memory", gpu_memory::check),
    ("exclusive-memory", exclusive_memory::check),
    ("per-node-amount", per_node_amount::check),
    ("time-minutes-seconds", time_minutes_seconds::check),
    ("time-without-unit", time_without_unit::check),
    ("no-time-limit", no_time_limit::check),
    ("task-count-mismatch", task_count_mismatch::check),
    ("misleading-option", misleading_option::check),
    ("array-range", array_range::check),
    ("array-shares-log", array_shares_log::check),
    ("file-pattern", file_pattern::check),
    ("log-folder", log_folder::check),
    ("requeue-replaces-log", requeue_replaces_log::check),
    ("mail", mail::check),
];
