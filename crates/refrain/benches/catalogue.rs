//! Times a cold check of each program in `examples/README.md`: `cargo bench --bench catalogue`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use common::median_ms;

mod common;

const ROUNDS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let table = fs::read_to_string(examples.join("README.md"))?;
    let names = table.lines().filter_map(|row| Some(row.strip_prefix("| [")?.split_once(']')?.0));
    let mut all = 0.0;
    println!("| Program | Time |\n|---|--:|");
    for name in names {
        let mut check = Command::new(env!("CARGO_BIN_EXE_refrain"));
        check.args(["check", "--no-cache", "--jobs", "2"]).arg(examples.join(name));
        let [time] = median_ms(ROUNDS, [check])?;
        println!("| {name} | {:.2} s |", time / 1000.0);
        all += time;
    }
    println!("| All, one after another | {:.1} s |", all / 1000.0);
    Ok(())
}
