//! Checks the programs in a Markdown page, and runs the commands whose output it shows.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use libtest_mimic::Failed;
use refrain_teach::{Fence, fences};

use crate::{is_updating, markers, refrain};

/// What a command calls the nearest `ocaml` block above it.
const EXAMPLE: &str = "example.ml";

pub fn is_accurate(file: &Path) -> Result<(), Failed> {
    let page = fs::read_to_string(file)?;
    let (mut faults, mut updates, mut example) = (Vec::new(), Vec::new(), "");
    // A block with a label is part of an exercise, which `lessons.rs` tests.
    for Fence { language, code, inside: range, .. } in fences(&page).filter(|it| it.label.is_none())
    {
        if language == "ocaml" {
            example = code;
            // The padding makes each error's line that of the page.
            let padded = "\n".repeat(page[..range.start].lines().count()) + code;
            if let Err(failure) = markers::check(&file.display().to_string(), &padded) {
                faults.extend(failure.message().map(str::to_owned));
            }
        } else if language == "console" {
            let actual = transcript(code, example)?;
            if actual != code && is_updating() {
                updates.push((range, actual));
            } else if actual != code {
                faults.push(format!("the page shows:\n{code}\nbut the output is:\n{actual}"));
            }
        }
    }
    if !updates.is_empty() {
        let mut page = page.clone();
        updates.into_iter().rev().for_each(|(range, text)| page.replace_range(range, &text));
        fs::write(file, page)?;
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Each `$ refrain …` line of a block, followed by what it really prints.
fn transcript(block: &str, example: &str) -> Result<String, Failed> {
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join(EXAMPLE), example)?;
    let mut text = String::new();
    for line in block.lines().filter(|line| line.starts_with("$ ")) {
        let args = line.strip_prefix("$ refrain ").ok_or(format!("cannot run `{line}`"))?;
        let folder = if args.contains(EXAMPLE) { scratch.path() } else { Path::new(".") };
        let ran =
            refrain().args(args.split(' ')).current_dir(folder).stdin(Stdio::null()).output()?;
        let printed = String::from_utf8([ran.stdout, ran.stderr].concat())?;
        text.extend([line].into_iter().chain(printed.lines()).flat_map(|it| [it.trim_end(), "\n"]));
    }
    Ok(text)
}
