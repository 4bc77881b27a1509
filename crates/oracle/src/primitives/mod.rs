//! The machine, `ocamlopt` and the logic must agree on each primitive.
//!
//! One program prints the outcome of every call, under `refrain run` and after `refrain build`, and
//! so does its twin in plain OCaml. Each outcome then becomes a claim that `refrain check` must
//! prove, with cvc5 as a witness, or a denial that it must refute.

mod reference;
mod table;
mod values;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::vec::IntoIter;

use fastrand::Rng;
use serde_json::Value;

use crate::Error;
use table::{Claim, Table};

/// How many calls of each table become claims. With parameters or as denials they cost more.
const LITERAL_CLAIMS: usize = 200;
const CLAIMS_WITH_PARAMETERS: usize = 12;
const DENIALS: usize = 2;
const SHOWN_FOR_A_PRIMITIVE: usize = 3;
const SHOWN_BYTES: usize = 600;

#[derive(clap::Args)]
pub struct Request {
    /// The seed of the first round
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many rounds, each of about 15,000 calls
    #[arg(long, default_value = "1")]
    count: std::num::NonZeroUsize,
}

pub fn judge(refrain: &Path, request: &Request) -> Result<bool, Error> {
    let mut findings = Findings::default();
    for seed in (request.seed..=u64::MAX).take(request.count.get()) {
        findings.round(refrain, seed)?;
    }
    println!("{}", findings.describe());
    Ok(findings.disagreements.is_empty())
}

/// What the rounds so far have compared.
#[derive(Default)]
struct Findings {
    calls: usize,
    unspecified: usize,
    claims: usize,
    /// By the name of the primitive.
    disagreements: BTreeMap<&'static str, Vec<String>>,
}

impl Findings {
    fn round(&mut self, refrain: &Path, seed: u64) -> Result<(), Error> {
        let (folder, rng) = (tempfile::tempdir()?, &mut Rng::with_seed(seed));
        let (folder, tables) = (folder.path(), Table::all(rng));
        let all = || tables.iter();
        let mut machine = outcomes(all(), &on_machine(refrain, folder, all())?)?;
        let mut native = outcomes(all(), &natively(folder, all())?)?;
        let buildable = || all().filter(|table| table.can_be_built());
        let mut built = outcomes(buildable(), &after_build(refrain, folder, buildable())?)?;

        let mut claims = Vec::new();
        for table in &tables {
            let mut ran = Vec::new();
            for (call, (ours, theirs)) in table.calls.iter().zip(machine.by_ref().zip(&mut native))
            {
                let built = if table.can_be_built() { built.next() } else { None };
                let built = built.as_ref().unwrap_or(&theirs);
                self.calls += 1;
                let is_open = theirs.ends_with("Unspecified");
                self.unspecified += usize::from(is_open);
                if !(table.is_same(&ours, built) && (is_open || table.is_same(&ours, &theirs))) {
                    let how = format!("run: {ours}; build: {built}; OCaml: {theirs}");
                    self.disagree(table, seed, format!("on {}, {how}", call.join(" ")));
                }
                ran.push((call, ours));
            }
            let mut sample = |most| rng.choose_multiple(&ran, most).into_iter();
            let literal = sample(LITERAL_CLAIMS).map(|(call, it)| table.claim(call, it, false));
            let hidden =
                sample(CLAIMS_WITH_PARAMETERS).map(|(call, it)| table.claim(call, it, true));
            let denials = sample(DENIALS).map(|(call, it)| table.denial(call, it));
            claims.push(literal.chain(hidden).chain(denials).flatten().collect());
        }
        self.check(refrain, folder, seed, tables.iter().zip(claims))
    }

    fn check<'t>(
        &mut self,
        refrain: &Path,
        folder: &Path,
        seed: u64,
        claims: impl Iterator<Item = (&'t Table, Vec<Claim>)>,
    ) -> Result<(), Error> {
        let (mut text, mut expected) = (String::new(), Vec::new());
        for (table, claims) in claims {
            text += &table.external();
            text.extend(claims.iter().map(|claim| format!("{}\n", claim.text)));
            expected.extend(claims.into_iter().map(|claim| (table, claim)));
        }
        fs::write(folder.join("claims.ml"), text)?;
        let arguments = ["check", "--json", "--recheck", "cvc5", "claims.ml"];
        let report = output(Command::new(refrain).args(arguments).current_dir(folder), &[0, 1])?;
        let report: Value = serde_json::from_str(&report)?;
        let definitions = report["definitions"].as_array().into_iter().flatten();
        let statuses: Vec<_> =
            definitions.filter(|it| it["name"] == "claim").map(|it| &it["status"]).collect();
        if statuses.len() != expected.len() {
            return Err("the report does not have a status for each claim".into());
        }
        self.claims += expected.len();
        for (status, (table, Claim { text, holds })) in statuses.into_iter().zip(expected) {
            if status != if holds { "proved" } else { "refuted" } {
                self.disagree(table, seed, format!("check says {status} of: {text}"));
            }
        }
        Ok(())
    }

    fn disagree(&mut self, table: &Table, seed: u64, how: String) {
        self.disagreements.entry(table.op.name()).or_default().push(format!("seed {seed}: {how}"));
    }

    fn describe(&self) -> String {
        let Findings { calls, unspecified, claims, disagreements } = self;
        let mut text = String::new();
        for (name, found) in disagreements {
            text += &format!("{name}: {} disagreements\n", found.len());
            text.extend(found.iter().take(SHOWN_FOR_A_PRIMITIVE).map(|it| format!("  {it}\n")));
        }
        let wrong: usize = disagreements.values().map(Vec::len).sum();
        text + &format!(
            "{calls} calls, of which OCaml leaves {unspecified} open; {claims} claims; {wrong} disagreements"
        )
    }
}

/// The lines that were printed, if there is one for each call.
fn outcomes<'t>(
    tables: impl Iterator<Item = &'t Table>,
    printed: &str,
) -> Result<IntoIter<String>, Error> {
    let count: usize = tables.map(|table| table.calls.len()).sum();
    let lines: Vec<String> = printed.lines().map(String::from).collect();
    if lines.len() != count {
        return Err(format!("a program printed {} lines for {count} calls", lines.len()).into());
    }
    Ok(lines.into_iter())
}

fn on_machine<'t>(
    refrain: &Path,
    folder: &Path,
    tables: impl Iterator<Item = &'t Table>,
) -> Result<String, Error> {
    fs::write(folder.join("calls.ml"), String::from_iter(tables.map(Table::for_refrain)))?;
    output(Command::new(refrain).args(["run", "--no-cache", "calls.ml"]).current_dir(folder), &[0])
}

fn after_build<'t>(
    refrain: &Path,
    folder: &Path,
    tables: impl Iterator<Item = &'t Table>,
) -> Result<String, Error> {
    fs::write(folder.join("calls.ml"), String::from_iter(tables.map(Table::for_refrain)))?;
    let arguments = ["build", "--no-cache", "calls.ml", "--out", "project", "--exe", "built"];
    output(Command::new(refrain).args(arguments).current_dir(folder), &[0])?;
    output(&mut Command::new(folder.join("built")), &[0])
}

fn natively<'t>(folder: &Path, tables: impl Iterator<Item = &'t Table>) -> Result<String, Error> {
    let text = String::from_iter(tables.map(Table::for_ocaml));
    fs::write(folder.join("native.ml"), format!("{}{text}", reference::PRELUDE))?;
    let arguments =
        "ocamlopt -w -a -linscan -package zarith -linkpkg native.ml -o native".split(' ');
    output(Command::new("ocamlfind").args(arguments).current_dir(folder), &[0]).map_err(|why| {
        format!(
            "{why}\nThis oracle needs Debian's ocaml-nox, ocaml-findlib and libzarith-ocaml-dev."
        )
    })?;
    output(&mut Command::new(folder.join("native")), &[0])
}

fn output(command: &mut Command, statuses: &[i32]) -> Result<String, Error> {
    let ran = command.output().map_err(|why| format!("cannot run {command:?}: {why}"))?;
    if !ran.status.code().is_some_and(|code| statuses.contains(&code)) {
        // A report in JSON ends with its internal errors.
        let ending = &ran.stdout[ran.stdout.len().saturating_sub(SHOWN_BYTES)..];
        let said = String::from_utf8_lossy(&ran.stderr) + String::from_utf8_lossy(ending);
        return Err(format!("{command:?} ended with {}:\n{said}", ran.status).into());
    }
    Ok(String::from_utf8(ran.stdout)?)
}
