//! The `jobsmith` command.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    jobsmith::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
