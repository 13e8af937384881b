//! What can only be tested in a browser's WebAssembly: the platform calls, the views' patching, and the core where a
//! `usize` has 32 bits.
#![cfg(target_arch = "wasm32")]

mod narrow;
mod platform;
mod view;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
