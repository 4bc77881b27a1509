//! Dune rules that verify a project one module at a time, each in a sandbox of the files that it reads.
//!
//! Some faults show only in the whole: a cycle, an interface with no implementation, or a weak type
//! that two clients settle differently. So one more rule types the whole project and writes the rules
//! again, which also finds out when they are stale.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;

use crate::Analysis;
use crate::project::{Project, Source};

/// Where the rules expect to be saved.
const FILE: &str = "refrain.inc";
const REFRAIN: &str = "refrain --format short --jobs 1";

/// The modules that each file names.
type Imports<'a> = BTreeMap<&'a Path, Vec<&'a str>>;

impl Analysis {
    /// They are complete only if it has no type error.
    pub fn dune_rules(&self) -> String {
        let mut imports = Imports::new();
        for (file, module) in &self.program.imports {
            let path = self.path(*file).expect("the library names no module of a project");
            imports.entry(path).or_default().push(module);
        }
        let modules = self.program.units.iter().map(|(name, _)| name.as_str()).sorted();
        let checks = modules.map(|module| module_rule(&self.project, module, &imports));
        whole_project_rules(&self.project) + &checks.collect::<String>()
    }
}

fn whole_project_rules(project: &Project) -> String {
    let trees = project.folders.iter().map(|it| format!("(source_tree {})", atom(it)));
    let deps = dependencies(project, trees);
    let prepare = make_missing_folders(project, &project.files().collect_vec());
    format!(
        "; Written by `refrain rules`. If `dune build @refrain` finds it stale, run `dune promote`.

(rule
 (target {FILE}.new)
 {deps}
 (action
  (progn{prepare}
   (with-stdout-to %{{target}} (run {REFRAIN} rules)))))

(rule
 (alias refrain)
 (target {FILE}.checked)
 (action
  (progn
   (diff {FILE} {FILE}.new)
   (write-file %{{target}} \"\"))))
"
    )
}

fn module_rule(project: &Project, module: &str, imports: &Imports) -> String {
    let files = files_read(project, module, imports);
    let deps = dependencies(project, files.iter().map(|file| atom(&file.name)).sorted());
    let prepare = make_missing_folders(project, &files);
    let (target, alone) = (atom(&format!("{module}.checked")), atom(&format!("--alone={module}")));
    format!(
        "
(rule
 (alias refrain)
 (target {target})
 {deps}
 (action
  (progn{prepare}
   (run {REFRAIN} check --no-cache {alone})
   (write-file %{{target}} \"\"))))
"
    )
}

/// The module's own files, and the outward one of each module that any file on the list names.
fn files_read<'a>(project: &'a Project, module: &'a str, imports: &Imports<'a>) -> Vec<&'a Source> {
    let mut files = project.modules[module].files().collect_vec();
    let (mut seen, mut followed) = (BTreeSet::from([module]), 0);
    while let Some(file) = files.get(followed) {
        followed += 1;
        let named = imports.get(file.path.as_path()).into_iter().flatten();
        for used in named.filter(|&&name| seen.insert(name)).map(|&name| &project.modules[name]) {
            files.extend(used.interface.as_ref().or(used.implementation.as_ref()));
        }
    }
    files
}

fn dependencies(project: &Project, others: impl Iterator<Item = String>) -> String {
    let manifests = project.manifests.iter().map(|(source, _)| atom(&source.name));
    format!("(deps\n  (sandbox always)\n  {})", manifests.chain(others).join("\n  "))
}

/// A folder that a manifest names must exist, but a sandbox has only those that hold its files.
fn make_missing_folders(project: &Project, files: &[&Source]) -> String {
    let is_there = |folder: &str| {
        folder == "." || files.iter().any(|file| Path::new(&file.name).starts_with(folder))
    };
    let missing = project.folders.iter().filter(|it| !is_there(it)).map(|it| atom(it)).join(" ");
    if missing.is_empty() { missing } else { format!("\n   (run mkdir -p -- {missing})") }
}

fn atom(text: &str) -> String {
    if text.chars().all(|it| it.is_ascii_alphanumeric() || "._/-=".contains(it)) {
        return text.to_owned();
    }
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("%{", "\\%{")];
    let escaped = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    format!("\"{escaped}\"")
}
