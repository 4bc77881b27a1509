//! The standard channels and the command line of a real run.

use std::io::{BufRead, BufWriter, Read, Result, Write};

use crate::Host;

pub enum Channel {
    Output,
    Error,
}

pub struct World<'a> {
    stdin: &'a mut dyn BufRead,
    stdout: BufWriter<&'a mut dyn Write>,
    stderr: BufWriter<&'a mut dyn Write>,
    pub argv: Vec<String>,
}

impl<'a> World<'a> {
    pub fn new<'host: 'a>(Host { stdin, stdout, stderr, argv }: Host<'host>) -> World<'a> {
        World { stdin, stdout: BufWriter::new(stdout), stderr: BufWriter::new(stderr), argv }
    }

    pub fn print(&mut self, channel: Channel, bytes: &[u8]) -> Result<()> {
        match channel {
            Channel::Output => self.stdout.write_all(bytes),
            Channel::Error => self.stderr.write_all(bytes),
        }
    }

    /// Flushes the errors even if the output is closed.
    pub fn flush(&mut self) -> Result<()> {
        self.stdout.flush().and(self.stderr.flush())
    }

    /// Shows any prompt first. `None` at the end of the input.
    pub fn read_line(&mut self) -> Result<Option<Vec<u8>>> {
        self.flush()?;
        let mut line = Vec::new();
        let count = self.stdin.read_until(b'\n', &mut line)?;
        line.pop_if(|last| *last == b'\n');
        Ok((count > 0).then_some(line))
    }

    pub fn read_byte(&mut self) -> Result<Option<u8>> {
        (&mut self.stdin).bytes().next().transpose()
    }
}
