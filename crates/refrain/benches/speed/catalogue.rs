//! A cold check of each program in `examples/README.md`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::measure::{median_ms, refrain};

pub const METHOD: &str = "The median of three checks on two cores, with no cache.";

const ROUNDS: usize = 3;

pub fn report(_: &[PathBuf]) -> Result<()> {
    let examples = Path::new("examples");
    let table = fs::read_to_string(examples.join("README.md"))?;
    let names = table.lines().filter_map(|row| Some(row.strip_prefix("| [")?.split_once(']')?.0));
    let mut all = 0.0;
    println!("| Program | Time |\n|---|--:|");
    for name in names {
        let [time] =
            median_ms(ROUNDS, [refrain("check --no-cache --jobs 2", examples.join(name))])?;
        println!("| `{name}` | {:.2} s |", time / 1000.0);
        all += time;
    }
    println!("| **All, one after another** | **{:.1} s** |", all / 1000.0);
    Ok(())
}
