//! The file of failing inputs, whose format `docs/testing.md` promises. Lines are only ever added.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use refrain_diagnostics::{Diagnostic, FileId, Sources, Span};
use refrain_syntax::MAX_FILE_SIZE;

use super::errors;
use crate::{Project, Report};

pub const FAILURES: &str = "refrain-failures.txt";
pub const VERSION: &str = "version 1";
const PREFACE: &str =
    "# Inputs that once failed. `refrain test` runs them first; commit this file.\n";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// `Module.name`.
    pub key: String,
    pub call: String,
}

#[derive(Default)]
pub struct Saved {
    path: PathBuf,
    sources: Arc<Sources>,
    /// Each with its line.
    entries: Vec<(Entry, Span)>,
    errors: Vec<Diagnostic>,
}

impl Saved {
    pub fn read(project: &Project) -> Saved {
        let (path, mut sources) = (project.folder.join(FAILURES), Sources::default());
        let text = read_text(&path);
        let file = sources.add(shown(&path), text.as_deref().unwrap_or_default());
        let (entries, errors) = match text {
            Ok(_) => parse(file, &sources[file].text),
            Err(why) => (Vec::new(), vec![errors::unreadable(Span::new(file, 0..0), &why)]),
        };
        Saved { path, sources: Arc::new(sources), entries, errors }
    }

    pub fn entries(&self) -> impl Iterator<Item = &(Entry, Span)> {
        self.entries.iter()
    }

    pub fn has(&self, entry: &Entry) -> bool {
        self.entries.iter().any(|(known, _)| known == entry)
    }

    /// Its errors, and these warnings about its lines.
    pub fn report(&self, warnings: Vec<Diagnostic>) -> Report {
        let mut diagnostics = [self.errors.clone(), warnings].concat();
        diagnostics.sort_by_key(|it| it.span);
        Report { sources: self.sources.clone(), diagnostics, ..Report::default() }
    }

    /// Gives a sentence on how that went, if there was anything to add.
    pub fn add(&self, new: &BTreeSet<Entry>) -> Option<String> {
        let inputs = crate::output::counted(new.len(), "failing input");
        let name = shown(&self.path);
        (!new.is_empty()).then(|| match self.write(new) {
            Ok(()) => format!("Saved {inputs} in {name}."),
            Err(why) => format!("Could not save {inputs} in {name}: {why}."),
        })
    }

    fn write(&self, new: &BTreeSet<Entry>) -> io::Result<()> {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().unwrap_or(Path::new("."));
        // Another run may have added lines since this one began, so it is read again under a lock.
        let lock = File::open(folder)?;
        lock.lock()?;
        let text = merged(&read_text(&path)?, new).ok_or(io::Error::other("it has an error"))?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(permissions) = fs::metadata(&path).map(|it| it.permissions()) {
            if permissions.readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            file.as_file().set_permissions(permissions)?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    }
}

fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// Empty if there is no file.
fn read_text(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    match File::open(path) {
        Ok(file) => _ = file.take(MAX_FILE_SIZE as u64 + 1).read_to_string(&mut text)?,
        Err(why) if why.kind() == io::ErrorKind::NotFound => {}
        Err(why) => return Err(why),
    }
    if text.len() > MAX_FILE_SIZE { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(text) }
}

/// The lines that are neither blank nor comments.
fn statements(file: FileId, text: &str) -> impl Iterator<Item = (&str, Span)> {
    let mut end = 0;
    let lines = text.split_inclusive('\n').map(move |line| {
        end += line.len();
        let start = end - line.trim_start().len();
        (line.trim(), Span::new(file, start..start + line.trim().len()))
    });
    lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}

fn parse(file: FileId, text: &str) -> (Vec<(Entry, Span)>, Vec<Diagnostic>) {
    let (mut lines, mut entries, mut faults) = (statements(file, text), Vec::new(), Vec::new());
    if let Some((first, span)) = lines.next().filter(|&(first, _)| first != VERSION) {
        let is_version = first.starts_with("version ");
        return (
            entries,
            vec![if is_version { errors::newer(span) } else { errors::no_version(span) }],
        );
    }
    for (line, span) in lines {
        match line.split_once(": ").filter(|(key, _)| key.contains('.')) {
            Some((key, call)) => {
                entries.push((Entry { key: key.trim().into(), call: call.trim().into() }, span));
            }
            None if faults.is_empty() => faults.push(errors::damaged(span)),
            None => {}
        }
    }
    (entries, faults)
}

/// Each new entry goes after the last line that sorts before it. `None` if the text has an error.
fn merged(old: &str, new: &BTreeSet<Entry>) -> Option<String> {
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let (mark, mut text) = match old.strip_prefix('\u{feff}') {
        Some(rest) => ("\u{feff}", rest.to_owned()),
        None if old.is_empty() => ("", PREFACE.to_owned()),
        None => ("", old.to_owned()),
    };
    if !text.ends_with('\n') {
        text += newline;
    }
    if statements(FileId::default(), &text).next().is_none() {
        text += &format!("{VERSION}{newline}");
    }
    let (entries, faults) = parse(FileId::default(), &text);
    let (_, version) = statements(FileId::default(), &text).next().filter(|_| faults.is_empty())?;
    for entry in new.iter().rev().filter(|&it| entries.iter().all(|(known, _)| known != it)) {
        let before = entries.iter().rfind(|(known, _)| known < entry).map_or(version, |it| it.1);
        let end = before.end as usize + text[before.end as usize..].find('\n')? + 1;
        text.insert_str(end, &format!("{}: {}{newline}", entry.key, entry.call));
    }
    Some(format!("{mark}{text}"))
}
