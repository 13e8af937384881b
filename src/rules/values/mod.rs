//! Values that Slurm accepts, but that mean something other than they seem to.

rules! {
    memory_without_unit "memory-without-unit"
    memory_multiplies "memory-multiplies"
    gpu_memory "gpu-memory"
    exclusive_memory "exclusive-memory"
    per_node_amount "per-node-amount"
    time_minutes_seconds "time-minutes-seconds"
    time_without_unit "time-without-unit"
    no_time_limit "no-time-limit"
    task_count_mismatch "task-count-mismatch"
    misleading_option "misleading-option"
    array_range "array-range"
    array_shares_log "array-shares-log"
    file_pattern "file-pattern"
    log_folder "log-folder"
    requeue_replaces_log "requeue-replaces-log"
    mail "mail"
}
