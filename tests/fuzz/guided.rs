//! The coverage-guided run of the target that `JOBSMITH_TARGET` names. `scripts/fuzz` builds and starts it.
#![no_main]

mod targets;

use jobsmith::units::Random;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use std::sync::LazyLock;
use targets::Target;

static TARGET: LazyLock<&Target> =
    LazyLock::new(|| targets::named(&std::env::var("JOBSMITH_TARGET").expect("set JOBSMITH_TARGET")));
static SAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| (TARGET.samples)());

fuzz_target!(init: { LazyLock::force(&SAMPLES); }, |data: &[u8]| {
    (TARGET.run)(&String::from_utf8_lossy(data));
});

// Now and then starts from a sample, so the run needs no stored corpus.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = Random::new(seed.into());
    let sample = random.pick(&SAMPLES);
    let text = match random.below(50) {
        0 => sample.clone(),
        1..10 => return fuzzer_mutate(data, size, most),
        _ => targets::mutate(&String::from_utf8_lossy(&data[..size]), sample, &mut random),
    };
    let size = text.len().min(most);
    data[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
});
