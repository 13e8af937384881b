//! The profile format, the shipped profiles against what their sites say, and practice queues.

#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod format;
