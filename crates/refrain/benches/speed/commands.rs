//! Each command, on a small project and on a large one.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::measure::{folder, median_ms, output, refrain};
use crate::project::generate;

pub const METHOD: &str = "\
The median of five runs on two cores, with no cache. The small project is the one that `refrain new` makes.";

const ROUNDS: usize = 5;
const MODULES: usize = 25;

/// The words of each, and what it is given inside a project.
const COMMANDS: [(&str, &str); 7] = [
    ("check", "."),
    ("run", "src/main.ml"),
    ("run --monitor", "src/main.ml"),
    ("build --out _build", "src/main.ml"),
    ("test --no-save", "."),
    ("spec", "."),
    ("spec --html _build/map.html", "."),
];

pub fn report(_: &[PathBuf]) -> Result<()> {
    let (small, large) = (folder("small project")?.join("demo"), folder("large project")?);
    output(&mut refrain("new", &small))?;
    let mut files = generate::files(MODULES);
    files.push(("main.ml".into(), format!("let () = M{MODULES}.report []\n")));
    let lines = generate::write(&large.join("src"), &files)?;
    fs::write(large.join("refrain.toml"), "")?;

    println!("| Command | A small project | {lines} lines |\n|---|--:|--:|");
    for (words, path) in COMMANDS {
        let within = |project: &Path| {
            let mut command = refrain(&format!("{words} --no-cache --jobs 2"), path);
            command.current_dir(project);
            command
        };
        let [small, large] = median_ms(ROUNDS, [within(&small), within(&large)])?;
        println!("| `{words}` | {small:.0} ms | {large:.0} ms |");
    }
    let [explain] = median_ms(ROUNDS, [refrain("explain", "R0401")])?;
    println!("| `explain` | {explain:.0} ms | |");
    Ok(())
}
