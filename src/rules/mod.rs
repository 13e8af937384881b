//! Findings about a script, each with its fix.
