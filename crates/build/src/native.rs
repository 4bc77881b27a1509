//! Compiling a project with dune, in a folder of its own.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use crate::errors::Tool;
use crate::folder::{plain_file, replace};
use crate::{DuneProject, Error};

const OLDEST_OCAML: [u32; 2] = [4, 13];

/// A place that a program can be written to with nothing lost.
pub struct Executable<'a>(&'a Path);

impl<'a> Executable<'a> {
    /// Changes nothing.
    pub fn inspect(path: &'a Path) -> Result<Executable<'a>, Error> {
        match plain_file(path)? {
            Some(old) if !is_sealed(&old) => Err(Error::NotOurs(path.into())),
            _ => Ok(Executable(path)),
        }
    }

    pub fn compile(self, project: &DuneProject) -> Result<(), Error> {
        let scratch = tempfile::tempdir().map_err(Error::unwritable(&env::temp_dir()))?;
        for (name, text) in &project.files {
            let file = scratch.path().join(name);
            fs::write(&file, text).map_err(Error::unwritable(&file))?;
        }
        let target = format!("./{}.exe", project.launcher);
        let mut dune = Command::new("dune");
        dune.args([
            "build",
            "--root",
            ".",
            "--build-dir",
            "_build",
            "--profile",
            "release",
            &target,
        ]);
        match output(dune.current_dir(&scratch)) {
            Some(output) if output.status.success() => {}
            failure => return Err(explain(failure, project)),
        }
        let built = scratch.path().join("_build/default").join(target);
        let mut program = fs::read(&built).map_err(|why| Error::Unreadable(built, why))?;
        program.extend(seal(&program).bytes());
        // The project has been written since the place was inspected.
        replace(Executable::inspect(self.0)?.0, &program, 0o777)
    }
}

/// Ends each program, which can then be known as ours wherever it lies.
fn seal(program: &[u8]) -> String {
    format!("\nrefrain build {}\n", blake3::hash(program))
}

fn is_sealed(file: &[u8]) -> bool {
    let (program, end) = file.split_at(file.len().saturating_sub(seal(&[]).len()));
    end == seal(program).as_bytes()
}

fn output(command: &mut Command) -> Option<Output> {
    command.stdin(Stdio::null()).output().ok()
}

fn explain(failure: Option<Output>, project: &DuneProject) -> Error {
    let version = output(Command::new("ocamlopt").arg("-version")).map(|it| it.stdout);
    let version = String::from_utf8_lossy(&version.unwrap_or_default()).into_owned();
    let version: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
    match failure.map(|it| String::from_utf8_lossy(&it.stderr).trim_end().to_owned()) {
        _ if version[..] < OLDEST_OCAML[..] => Error::Missing(Tool::Ocaml),
        _ if project.has_threads && version[..] < [5][..] => Error::Missing(Tool::Ocaml5),
        None => Error::Missing(Tool::Dune),
        Some(log) if log.contains("Library \"zarith\" not found") => Error::Missing(Tool::Zarith),
        // It was installed for another OCaml.
        Some(log) if log.contains("z.cmi") => Error::Missing(Tool::Zarith),
        Some(log) => Error::Rejected { log, has_externals: project.has_externals },
    }
}
