//! The command line: a clap shell on the core.
