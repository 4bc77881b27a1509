//! Running a whole program, with its ghost code erased.

use std::io::{BufRead, Write};

use refrain_diagnostics::Sources;
use refrain_ir::{Constant, Primitive, Program};

/// All that a program can see of the world.
pub struct Host<'a> {
    pub stdin: &'a mut dyn BufRead,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
    /// `Sys.argv`, which starts with the name of the program.
    pub argv: Vec<String>,
}

/// Runs the definitions in order, and gives the exit status.
pub fn run(_program: &Program, _sources: &Sources, _host: Host) -> i32 {
    70
}

pub fn apply_primitive(_op: Primitive, _args: &[Constant]) -> Option<Constant> {
    None
}
