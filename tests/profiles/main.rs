//! The profile format, the shipped profiles against what their sites say, and practice queues.

#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod examples;
mod format;
mod g2;
mod grace;
mod lichtenberg;
mod listing;
mod pat;
mod policy;
mod practice;
mod site;
mod torch;
