//! Asking the `cvc5` program about queries.

use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};

use refrain_solver::Query;

use crate::Error;

const PROGRAM: &str = "cvc5";
/// The limit that counts is in cvc5's own units of work. The clock is for work that it does not count.
const OPTIONS: [&str; 3] = ["--lang=smt2", "--rlimit-per=100000", "--tlimit-per=30000"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Unsat,
    Sat,
    Unknown,
}

/// Shows that the program is installed.
pub struct Cvc5(());

impl Cvc5 {
    pub fn find() -> Result<Cvc5, Error> {
        Command::new(PROGRAM).arg("--version").output().map_err(Error::NoCvc5)?;
        Ok(Cvc5(()))
    }

    /// Tries each query in each of its notations, until one is decided.
    pub fn judge(&self, queries: &[Query]) -> Result<Vec<Reply>, Error> {
        let mut replies = vec![Reply::Unknown; queries.len()];
        for round in 0.. {
            let script = |at: usize| {
                let notation = queries[at].notations().get(round)?;
                Some((at, queries[at].script(*notation)))
            };
            let open = (0..queries.len()).filter(|&at| replies[at] == Reply::Unknown);
            let (places, scripts): (Vec<usize>, Vec<String>) = open.filter_map(script).unzip();
            if places.is_empty() {
                break;
            }
            places.into_iter().zip(ask(&scripts)?).for_each(|(at, reply)| replies[at] = reply);
        }
        Ok(replies)
    }
}

/// One process serves them all, since starting it costs more than most queries do.
fn ask(scripts: &[String]) -> Result<Vec<Reply>, Error> {
    let mut replies = Vec::new();
    while replies.len() < scripts.len() {
        let output = run(&scripts[replies.len()..].join("(reset)\n")).map_err(Error::NoCvc5)?;
        for line in output.lines() {
            replies.push(match line {
                "unsat" => Reply::Unsat,
                "sat" => Reply::Sat,
                "unknown" => Reply::Unknown,
                _ => return Err(Error::Cvc5Refuses(line.into())),
            });
        }
        // It died on the next one.
        if replies.len() < scripts.len() {
            replies.push(Reply::Unknown);
        }
    }
    Ok(replies)
}

fn run(script: &str) -> io::Result<String> {
    let mut input = tempfile::tempfile()?;
    input.write_all(script.as_bytes())?;
    input.rewind()?;
    let output = Command::new(PROGRAM).args(OPTIONS).stdin(input).stderr(Stdio::null()).output()?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
