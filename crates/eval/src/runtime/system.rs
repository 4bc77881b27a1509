//! Channels, files and the environment. A replay drops what it prints, and is stuck on the rest.

use std::ffi::OsStr;
use std::fs::{self, OpenOptions};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use super::Runtime;
use super::sequences::sequence;
use super::world::{Descriptor, STDERR, STDOUT, World};
use crate::value::{Kind, Step, Stop, Value};

/// They go straight to the system, since `OpenOptions` refuses mixtures that OCaml allows.
const OPEN_FLAGS: [(u8, i32); 4] =
    [(b'a', libc::O_APPEND), (b'c', libc::O_CREAT), (b't', libc::O_TRUNC), (b'x', libc::O_EXCL)];

impl<'a> Runtime<'a> {
    /// Every operation on anything outside the program asks for this first.
    pub(super) fn real_world(&mut self) -> Step<&mut World<'a>> {
        self.world.as_mut().ok_or(Stop::Outside)
    }

    /// Every operation that names a file asks for this first.
    fn reach_files(&mut self) -> Step<()> {
        match self.real_world()?.sandbox {
            Some(_) => Err(self.system_error(b"", &io::Error::other("no access to files"))),
            None => Ok(()),
        }
    }

    /// `Sys_error`, with the system's words and without Rust's addition to them.
    fn system_error(&self, subject: &[u8], error: &io::Error) -> Stop {
        let text = error.to_string();
        let reason = text.split(" (os error").next().unwrap_or_default();
        let separator = if subject.is_empty() { "" } else { ": " };
        let message = [subject, separator.as_bytes(), reason.as_bytes()].concat();
        Stop::Raise(Value::data(self.program.builtins.sys_error, [Value::from(message)]))
    }

    pub(super) fn on_channel<T>(
        &mut self,
        descriptor: &Value,
        act: impl FnOnce(&mut World<'a>, Descriptor) -> io::Result<T>,
    ) -> Step<T> {
        act(self.real_world()?, descriptor.int()?).map_err(|error| self.system_error(b"", &error))
    }

    pub(super) fn on_path<T>(
        &mut self,
        path: &Value,
        act: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Step<T> {
        self.reach_files()?;
        let name = path.bytes()?;
        act(Path::new(OsStr::from_bytes(name))).map_err(|error| self.system_error(name, &error))
    }

    /// A standard channel that fails while it is open ends the run, as nobody is listening.
    fn output(
        &mut self,
        descriptor: Descriptor,
        act: impl FnOnce(&mut World<'a>, Descriptor) -> io::Result<()>,
    ) -> Step {
        let is_standard = descriptor == STDOUT || descriptor == STDERR;
        match &mut self.world {
            None if is_standard => {}
            Some(world) if is_standard && world.is_open(descriptor) => {
                act(world, descriptor).map_err(Stop::Io)?;
            }
            _ => self.on_channel(&Value::Int(descriptor), act)?,
        }
        Ok(Value::Unit)
    }

    pub(super) fn print(&mut self, descriptor: Descriptor, text: &Value) -> Step {
        let text = text.bytes()?;
        self.output(descriptor, |world, descriptor| world.write(descriptor, text))
    }

    /// One channel, or all of them.
    pub(super) fn flush(&mut self, descriptor: Option<Descriptor>) -> Step {
        match descriptor {
            Some(descriptor) => self.output(descriptor, World::flush_one),
            None => self.output(STDOUT, |world, _| world.flush()),
        }
    }

    pub(super) fn input(&mut self, descriptor: &Value, most: &Value) -> Step {
        let most = usize::try_from(most.int()?).unwrap_or(0);
        self.on_channel(descriptor, |world, it| world.read(it, most)).map(Value::from)
    }

    pub(super) fn seek(&mut self, descriptor: &Value, position: &Value) -> Step {
        // A negative position comes back as one when it reaches the system, which refuses it.
        let position = position.int()? as u64;
        self.on_channel(descriptor, |world, it| world.seek(it, position)).map(|()| Value::Unit)
    }

    /// Among the letters, `r` makes an input channel and `w` asks for the right to write.
    pub(super) fn open_file(&mut self, path: &Value, letters: &Value, mode: &Value) -> Step {
        let letters = letters.bytes()?;
        let has = |letter| letters.contains(&letter);
        let mut options = OpenOptions::new();
        let flags = OPEN_FLAGS.iter().filter(|it| has(it.0)).fold(0, |all, it| all | it.1);
        options.read(!has(b'w')).write(has(b'w')).custom_flags(flags).mode(mode.int()? as u32);
        let file = self.on_path(path, |path| options.open(path))?;
        Ok(Value::Int(self.real_world()?.adopt(file, has(b'r'))))
    }

    pub(super) fn rename_file(&mut self, old: &Value, new: &Value) -> Step {
        self.reach_files()?;
        let renamed = fs::rename(OsStr::from_bytes(old.bytes()?), OsStr::from_bytes(new.bytes()?));
        renamed.map(|()| Value::Unit).map_err(|error| self.system_error(b"", &error))
    }

    pub(super) fn environment(&mut self, name: &Value) -> Step {
        let is_visible = self.real_world()?.sandbox.is_none();
        let found = std::env::var_os(OsStr::from_bytes(name.bytes()?)).filter(|_| is_visible);
        Ok(self.option(found.map(|text| Value::from(text.into_vec()))))
    }
}

/// The names in a directory, sorted.
pub fn entries(directory: &Path) -> io::Result<Value> {
    let names = fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name().into_vec()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(sequence(Kind::Array, names.into_iter().map(Value::from).collect()))
}
