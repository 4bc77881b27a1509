//! The folders of `examples/`, as programs.

use std::path::Path;

use itertools::Itertools;
use refrain_driver::{MANIFEST, is_source};
use rust_embed::Embed;
use serde::Serialize;

use crate::prose::to_html;
use crate::question::File;

/// The twin of an example, with a bug in it.
const BROKEN: &str = "broken.ml";
const MAIN: &str = "main.ml";

/// A debug build reads these from the checkout, so that editing an example rebuilds nothing.
#[derive(Embed)]
#[folder = "../../examples"]
struct Folders;

#[derive(Serialize)]
pub struct Example {
    name: String,
    /// Its README, as HTML.
    prose: Option<String>,
    programs: Vec<Program>,
}

#[derive(Serialize)]
struct Program {
    name: String,
    files: Vec<File>,
}

pub fn examples() -> Vec<Example> {
    let file = |path: &str| {
        let (folder, name) = path.split_once('/').filter(|(_, name)| !name.contains('/'))?;
        let text = String::from_utf8(Folders::get(path)?.data.into_owned()).ok()?;
        Some((folder.to_owned(), File { name: name.into(), text }))
    };
    let folders = Folders::iter().sorted().filter_map(|path| file(&path)).into_group_map();
    let all = folders.into_iter().map(|(name, files)| example(name, files));
    all.filter(|it| !it.programs.is_empty()).sorted_by(|a, b| a.name.cmp(&b.name)).collect()
}

/// A folder with a manifest is one program, and any other has one in each file.
fn example(name: String, mut files: Vec<File>) -> Example {
    let named = |name: &str| files.iter().find(|it| it.name == name);
    let prose = named("README.md").map(|it| to_html(&it.text));
    let (is_project, has_twin) = (named(MANIFEST).is_some(), named(BROKEN).is_some());
    files.retain(|it| is_source(Path::new(&it.name)));
    files.sort_by_key(|it| (it.name == BROKEN, it.name == MAIN, !it.name.ends_with(".mli")));

    let without = |title: &str, left_out: &str| Program {
        name: title.into(),
        files: files.iter().filter(|it| it.name != left_out).cloned().collect(),
    };
    let alone = |file: &File| Program { name: file.name.clone(), files: vec![file.clone()] };
    let programs = match (is_project, has_twin) {
        (true, true) => vec![without(&name, BROKEN), without(BROKEN, MAIN)],
        (true, false) => vec![without(&name, BROKEN)],
        (false, _) => files.iter().map(alone).collect(),
    };
    Example { name, prose, programs }
}
