//! The lessons in a browser. The page's own package drives it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::measure::{REFRAIN, output};

pub const METHOD: &str = "\
From the page's request for a check to the frame that shows the verdict, in headless Chromium. \
Each program gets the median of five rounds, each with a new server.";

pub fn report(_: &[PathBuf]) -> Result<()> {
    let others = env::var_os("PATH").unwrap_or_default();
    let own = Path::new(REFRAIN).with_file_name("");
    let path = env::join_paths([own].into_iter().chain(env::split_paths(&others)))?;
    let npm = |words: &str| {
        let mut npm = Command::new("npm");
        output(npm.args(words.split(' ')).current_dir("crates/play/page").env("PATH", &path))
    };
    npm("ci --ignore-scripts --no-audit --no-fund")?;
    print!("{}", String::from_utf8(npm("run --silent bench")?)?);
    Ok(())
}
