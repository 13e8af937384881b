//! Bad input: seeded runs of the fuzz targets, the limits, and the faults that fuzzing has found.
#![cfg(not(target_arch = "wasm32"))]

mod found;
mod limits;
mod seeded;
#[path = "../support/mod.rs"]
mod support;
mod targets;

macro_rules! seeded_tests {
    ($($name:ident $rounds:literal)*) => {$(
        #[test]
        fn $name() {
            seeded::run(stringify!($name), $rounds);
        }
    )*};
}

seeded_tests!(script 150 profile 100 capture 150 snapshot 150 draft 500 lesson 150 value 500);
