//! `refrain test` finds and fully shrinks the counterexample of each problem of the benchmark.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::project;

#[test]
fn each_problem_gives_its_smallest_counterexample() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/testing/problems");
    let read = |name: &str| fs::read(folder.join(name)).unwrap();
    let smallest: BTreeMap<String, Vec<Value>> =
        serde_json::from_slice(&read("smallest.json")).unwrap();
    assert_eq!(smallest.len() + 1, fs::read_dir(&folder).unwrap().count());
    for (name, accepted) in smallest {
        let project = project(&[(&name, read(&name))]);
        for seed in 0..3 {
            let ran = project.refrain(&format!("test {name} --json --no-save --seed {seed}"));
            let report: Value = serde_json::from_str(&ran.stdout).unwrap();
            let found = &report["diagnostics"][0]["counterexample"];
            assert!(accepted.contains(found), "{name} with seed {seed}: {found}");
        }
    }
}
