//! `refrain run` and `refrain build --exe` against OCaml.
//!
//! Each program of `verified/` has a twin in `plain/`, with no contracts and no ghost code.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{REFRAIN, median_ms, output};
use crate::{HERE, Result};

pub const METHOD: &str = "\
`run` is the median of 7 runs, less that of `refrain check`, in turns with the twin under `ocamlc`. \
The native times are medians of 41 interleaved runs.";

const PROGRAMS: [&str; 6] = ["recursion", "arrays", "in_place", "trees", "closures", "words"];

/// Native code runs for milliseconds, so it needs more rounds, and can afford them.
const INTERPRETED_ROUNDS: usize = 7;
const NATIVE_ROUNDS: usize = 41;

pub fn report(_: &[PathBuf]) -> Result<()> {
    println!("| Program | `run` | Bytecode | Ratio | `build --exe` | `ocamlopt` | Ratio |");
    println!("|---|---|---|---|---|---|---|");
    PROGRAMS.into_iter().try_for_each(compare)
}

fn compare(name: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let sources = Path::new(HERE).join("run");
    for version in ["verified", "plain"] {
        let source = sources.join(version).join(name).with_extension("ml");
        fs::copy(source, scratch.path().join(version).with_extension("ml"))?;
    }
    let command = |program: &dyn AsRef<OsStr>, args: &[&str]| {
        let mut command = Command::new(program);
        command.args(args).current_dir(&scratch);
        command
    };
    let refrain = |verb| command(&REFRAIN, &[verb, "--no-cache", "--jobs", "1", "verified.ml"]);
    let compiled = |file| command(&scratch.path().join(file), &[]);

    output(refrain("build").args(["--out", "project", "--exe", "built"]))?;
    output(&mut command(&"ocamlc", &["plain.ml", "-o", "bytecode"]))?;
    output(&mut command(&"ocamlopt", &["plain.ml", "-o", "native"]))?;
    let expected = output(&mut compiled("native"))?;
    for mut other in [refrain("run"), compiled("built"), compiled("bytecode")] {
        if output(&mut other)? != expected {
            return Err(
                format!("{name}: {other:?} and the native twin print different text").into()
            );
        }
    }

    let interpreted = [refrain("run"), refrain("check"), compiled("bytecode")];
    let [whole, checking, bytecode] = median_ms(INTERPRETED_ROUNDS, interpreted)?;
    let [built, native] = median_ms(NATIVE_ROUNDS, [compiled("built"), compiled("native")])?;
    let run = whole - checking;
    print!("| {name} | {run:.0} ms | {bytecode:.0} ms | {:.1} ", run / bytecode);
    println!("| {built:.1} ms | {native:.1} ms | {:.2} |", built / native);
    Ok(())
}
