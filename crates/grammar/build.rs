//! Generates the parser. LALRPOP reads one file, so the parts of the grammar are joined first.

use std::path::PathBuf;
use std::{env, fs};

const PARTS: [&str; 5] = ["basics", "items", "types", "patterns", "expressions"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/grammar");
    let parts = PARTS.iter().map(|part| fs::read_to_string(format!("src/grammar/{part}.lalrpop")));
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("grammar.lalrpop"), parts.collect::<Result<String, _>>()?)?;
    lalrpop::Configuration::new().set_in_dir(&out).set_out_dir(&out).process()
}
