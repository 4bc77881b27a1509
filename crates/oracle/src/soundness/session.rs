//! The binary under test, at work in a folder of its own, and what its reports say.

use std::path::Path;
use std::process::{Command, Output};
use std::{fs, io};

use serde::Deserialize;
use tempfile::TempDir;

/// Seconds for a check or a test, and for a run that may loop.
const PATIENCE: &str = "300";
const RUN_PATIENCE: &str = "30";
const TIMED_OUT: i32 = 124;

/// A `refrain` binary, and a variable to set for it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub binary: &'a Path,
    pub variable: Option<(&'a str, &'a str)>,
}

pub struct Session<'a> {
    subject: Subject<'a>,
    folder: TempDir,
    seed: u64,
}

#[derive(Deserialize)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    pub definitions: Vec<Definition>,
    #[serde(default)]
    pub properties: Vec<Property>,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    severity: String,
    kind: String,
    pub message: String,
    pub line: usize,
}

#[derive(Deserialize)]
pub struct Definition {
    name: String,
    file: String,
    pub line: usize,
    pub status: String,
}

#[derive(Deserialize)]
pub struct Property {
    pub name: String,
    file: String,
    pub line: usize,
    pub outcome: String,
    cases: usize,
    pub cut_off: usize,
}

pub struct Ran {
    /// There is none if it did not end.
    pub status: Option<i32>,
    pub lines: Vec<String>,
    pub errors: String,
}

impl Diagnostic {
    /// Whether it says that the text is no program at all.
    pub fn is_of_form(&self) -> bool {
        matches!(self.kind.as_str(), "syntax" | "type" | "unsupported")
    }
}

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| it.severity == "error")
    }

    pub fn is_proved(&self, property: &Property) -> bool {
        let key = (&property.name, &property.file, property.line);
        let mut named = self.definitions.iter().filter(|it| (&it.name, &it.file, it.line) == key);
        named.next().is_some_and(|it| it.status == "proved")
    }

    /// How many inputs the proved definitions were run on.
    pub fn runs(&self) -> usize {
        self.properties.iter().filter(|it| self.is_proved(it)).map(|it| it.cases).sum()
    }
}

impl<'a> Session<'a> {
    pub fn new(subject: Subject<'a>, seed: u64) -> io::Result<Self> {
        Ok(Session { subject, folder: tempfile::tempdir()?, seed })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, file: &str, text: &str) -> io::Result<()> {
        fs::write(self.folder().join(file), text)
    }

    /// Gives nothing if the checker crashes or does not end.
    pub fn check(&self, file: &str) -> io::Result<Option<Report>> {
        self.report(&["check", file])
    }

    pub fn test(&self, file: &str) -> io::Result<Option<Report>> {
        let seed = format!("--seed={}", self.seed);
        self.report(&["test", file, "--all", "--no-save", "--cases=50", "--steps=20000", &seed])
    }

    /// A monitored run keeps the ghost code, and any other erases it.
    pub fn run(&self, file: &str, is_monitored: bool) -> io::Result<Ran> {
        let arguments: &[&str] = if is_monitored { &["run", "--monitor"] } else { &["run"] };
        let output = self.call(RUN_PATIENCE, &[arguments, &[file]].concat())?;
        Ok(Ran {
            status: output.status.code().filter(|&code| code != TIMED_OUT),
            lines: String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect(),
            errors: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }

    fn report(&self, arguments: &[&str]) -> io::Result<Option<Report>> {
        let output = self.call(PATIENCE, &[arguments, &["--json"]].concat())?;
        let has_verdict = matches!(output.status.code(), Some(0 | 1));
        Ok(serde_json::from_slice(&output.stdout).ok().filter(|_| has_verdict))
    }

    fn call(&self, seconds: &str, arguments: &[&str]) -> io::Result<Output> {
        Command::new("timeout")
            .arg(seconds)
            .arg(self.subject.binary)
            .args(arguments)
            .arg("--jobs=1")
            .envs(self.subject.variable)
            .env("XDG_CACHE_HOME", self.folder().join(".cache"))
            .current_dir(self.folder())
            .output()
    }
}
