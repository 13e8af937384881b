//! Runs a target on seeded changes of its samples.

use crate::targets::{self, mutate};
use jobsmith::units::Random;

/// Shows the input if the target panics.
struct Witness(String);

impl Drop for Witness {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The input was:\n{}", self.0);
        }
    }
}

pub fn run(name: &str, rounds: u64) {
    let target = targets::named(name);
    let (samples, mut accepted) = ((target.samples)(), 0);
    for seed in 0..rounds {
        let mut random = Random::new(seed);
        let (sample, other) = (random.pick(&samples).clone(), random.pick(&samples));
        let input = Witness((0..random.between(1, 5)).fold(sample, |text, _| mutate(&text, other, &mut random)));
        accepted += u64::from((target.run)(&input.0).is_some());
    }
    assert!(accepted * 10 >= rounds, "only {accepted} of {rounds} inputs got past the {name} reader");
}
