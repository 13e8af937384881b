use jobsmith::cluster::{Queue, User, profile};
use jobsmith::report::{Status, analyze};
use jobsmith::scheduler::Scene;
use std::rc::Rc;
use wasm_bindgen_test::wasm_bindgen_test;

fn status(options: &str) -> Status {
    let cluster = profile::read("workshop.toml", include_str!("../../profiles/workshop.toml")).unwrap();
    let scene = Scene::new(Rc::new(cluster), Queue::default());
    analyze(&format!("#!/bin/bash\n#SBATCH {options}\nhostname\n"), &scene, &User::default()).verdict.status
}

#[wasm_bindgen_test]
fn products_past_32_bits_do_not_wrap_into_small_jobs() {
    assert_eq!(status("-n 1 -c 1"), Status::Starts);
    for options in
        ["-n 131072 -c 32768", "-N 131072 --ntasks-per-node=32768", "--mem=4294967297", "-c 2 --mem-per-cpu=2147483649"]
    {
        assert!(!status(options).will_run(), "{options}");
    }
}
