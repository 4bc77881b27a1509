//! The channels and the command line of a real run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Error, Result, Seek, SeekFrom, Write};
use std::time::Instant;

use crate::{Host, Sandbox};

/// The number of a channel. None is used twice, so a closed channel stays closed.
pub type Descriptor = i64;

const STDIN: Descriptor = 0;
pub const STDOUT: Descriptor = 1;
pub const STDERR: Descriptor = 2;

enum Channel<'a> {
    Input(&'a mut dyn BufRead),
    Output(BufWriter<&'a mut dyn Write>),
    InputFile(BufReader<File>),
    OutputFile(BufWriter<File>),
}

pub struct World<'a> {
    channels: BTreeMap<Descriptor, Channel<'a>>,
    newest: Descriptor,
    pub argv: Vec<String>,
    pub start: Instant,
    pub sandbox: Option<Sandbox>,
}

impl Channel<'_> {
    fn writer(&mut self) -> Option<&mut dyn Write> {
        match self {
            Channel::Output(writer) => Some(writer),
            Channel::OutputFile(writer) => Some(writer),
            Channel::Input(_) | Channel::InputFile(_) => None,
        }
    }

    fn flush(&mut self) -> Result<()> {
        self.writer().map_or(Ok(()), Write::flush)
    }
}

impl<'a> World<'a> {
    pub fn new<'host: 'a>(host: Host<'host>) -> World<'a> {
        let Host { stdin, stdout, stderr, argv, sandbox } = host;
        let channels = BTreeMap::from([
            (STDIN, Channel::Input(stdin)),
            (STDOUT, Channel::Output(BufWriter::new(stdout))),
            (STDERR, Channel::Output(BufWriter::new(stderr))),
        ]);
        World { channels, newest: STDERR, argv, start: Instant::now(), sandbox }
    }

    pub fn adopt(&mut self, file: File, is_input: bool) -> Descriptor {
        let channel = match is_input {
            true => Channel::InputFile(BufReader::new(file)),
            false => Channel::OutputFile(BufWriter::new(file)),
        };
        self.newest += 1;
        self.channels.insert(self.newest, channel);
        self.newest
    }

    /// Closing twice does no harm.
    pub fn close(&mut self, descriptor: Descriptor) -> Result<()> {
        self.channels.remove(&descriptor).map_or(Ok(()), |mut channel| channel.flush())
    }

    pub fn is_open(&self, descriptor: Descriptor) -> bool {
        self.channels.contains_key(&descriptor)
    }

    pub fn write(&mut self, descriptor: Descriptor, bytes: &[u8]) -> Result<()> {
        let writer = self.channels.get_mut(&descriptor).and_then(Channel::writer);
        writer.ok_or_else(closed)?.write_all(bytes)
    }

    pub fn flush_one(&mut self, descriptor: Descriptor) -> Result<()> {
        self.channels.get_mut(&descriptor).map_or(Ok(()), Channel::flush)
    }

    /// Flushes every channel, even if one fails.
    pub fn flush(&mut self) -> Result<()> {
        self.channels.values_mut().map(Channel::flush).fold(Ok(()), Result::and)
    }

    fn reader(&mut self, descriptor: Descriptor) -> Result<&mut dyn BufRead> {
        match self.channels.get_mut(&descriptor) {
            Some(Channel::Input(reader)) => Ok(reader),
            Some(Channel::InputFile(reader)) => Ok(reader),
            _ => Err(closed()),
        }
    }

    /// Shows any prompt first. `None` at the end of the input.
    pub fn read_line(&mut self, descriptor: Descriptor) -> Result<Option<Vec<u8>>> {
        if descriptor == STDIN {
            self.flush_one(STDOUT).and(self.flush_one(STDERR))?;
        }
        let mut line = Vec::new();
        let count = self.reader(descriptor)?.read_until(b'\n', &mut line)?;
        line.pop_if(|last| *last == b'\n');
        Ok((count > 0).then_some(line))
    }

    /// What is at hand, up to `most` bytes. Nothing at the end of the input.
    pub fn read(&mut self, descriptor: Descriptor, most: usize) -> Result<Vec<u8>> {
        let reader = self.reader(descriptor)?;
        let ready = reader.fill_buf()?;
        let bytes = ready[..most.min(ready.len())].to_vec();
        reader.consume(bytes.len());
        Ok(bytes)
    }

    fn file(&mut self, descriptor: Descriptor) -> Result<&mut dyn Seek> {
        match self.channels.get_mut(&descriptor).ok_or_else(closed)? {
            Channel::InputFile(file) => Ok(file),
            Channel::OutputFile(file) => Ok(file),
            Channel::Input(_) | Channel::Output(_) => Err(Error::other("Illegal seek")),
        }
    }

    pub fn seek(&mut self, descriptor: Descriptor, position: u64) -> Result<()> {
        self.file(descriptor)?.seek(SeekFrom::Start(position)).map(drop)
    }

    pub fn position(&mut self, descriptor: Descriptor) -> Result<u64> {
        self.file(descriptor)?.stream_position()
    }

    pub fn length(&mut self, descriptor: Descriptor) -> Result<u64> {
        let position = self.position(descriptor)?;
        let length = self.file(descriptor)?.seek(SeekFrom::End(0))?;
        self.seek(descriptor, position).map(|()| length)
    }
}

fn closed() -> Error {
    Error::other("Bad file descriptor")
}
