//! Shell habits that fail in a batch job.

rules! {
    shell_syntax "shell-syntax"
    broken_continuation "broken-continuation"
    spaced_assignment "spaced-assignment"
    needs_bash "needs-bash"
    conda_activate "conda-activate"
    startup_file "startup-file"
    environment_lost "environment-lost"
    not_exported "not-exported"
    export_none "export-none"
    path_replaced "path-replaced"
    script_directory "script-directory"
    unreachable_path "unreachable-path"
    local_storage "local-storage"
    background_without_wait "background-without-wait"
    needs_terminal "needs-terminal"
    loop_input_eaten "loop-input-eaten"
    nested_sbatch "nested-sbatch"
    signal_not_handled "signal-not-handled"
    exit_status_lost "exit-status-lost"
}
