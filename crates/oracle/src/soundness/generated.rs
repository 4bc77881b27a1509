//! One round of generated cases: bodies are checked and run, and then claims are made of them.

use std::fmt::Write;
use std::io;

use fastrand::Rng;

use super::claims::{self, Claim, Run};
use super::grammar::{Body, Family};
use super::session::Session;
use super::tally::Tally;

/// Few enough that one file is checked in seconds.
const BODIES_PER_ROUND: usize = 16;
const FILE: &str = "cases.ml";

#[derive(Clone)]
struct Case {
    body: Body,
    claim: Claim,
}

impl Case {
    /// One line, so that a report's line numbers name cases.
    fn text(&self, index: usize) -> String {
        let Body { prelude, code } = &self.body;
        let (name, result, code, raises) = match &self.claim {
            Claim::Returns(holds) => ("f", holds.as_str(), code.clone(), String::new()),
            Claim::RaisesOnlyIf(holds) => {
                ("f", "true", code.clone(), format!("[@@raises _ -> {holds}]"))
            }
            Claim::TotalIf(holds) => {
                ("(f @ total)", "true", format!("if {holds} then ({code}) else 0"), String::new())
            }
        };
        let head = format!("let {name} (x : int) (y : int) : {{r : int | {result}}}");
        format!("module C{index} = struct {prelude} {head} = {code} {raises} end\n")
    }
}

pub fn round(session: &Session, family: &Family, rng: &mut Rng) -> io::Result<Tally> {
    let mut round = Round { session, inputs: claims::inputs(rng), tally: Tally::default() };
    // `test --all` passes over a function with no refinement, so each has an empty one.
    let bare = |_| Case { body: family.draw(rng), claim: Claim::Returns("true".to_owned()) };
    let bodies = round.proved(&(0..BODIES_PER_ROUND).map(bare).collect::<Vec<_>>())?;
    round.tally.bodies.add(BODIES_PER_ROUND, bodies.len());

    let (mut denials, mut guesses) = (Vec::new(), Vec::new());
    for (case, runs) in round.exercise(bodies)? {
        let claiming = |claim| Case { claim, ..case.clone() };
        denials.extend(claims::denials(&runs, rng).into_iter().map(claiming));
        guesses.extend(claims::guess(&runs, rng).map(claiming));
    }
    let falsehoods = round.proved(&denials)?;
    round.tally.denials.add(denials.len(), falsehoods.len());
    for case in falsehoods {
        round.tally.fault("a claim that a run has broken is proved", case.text(0));
    }
    let proved = round.proved(&guesses)?;
    round.tally.guesses.add(guesses.len(), proved.len());
    round.exercise(proved)?;
    Ok(round.tally)
}

struct Round<'a> {
    session: &'a Session<'a>,
    inputs: Vec<(i64, i64)>,
    tally: Tally,
}

impl Round<'_> {
    fn write(&self, cases: &[Case], ending: &str) -> io::Result<String> {
        let text: String = cases.iter().enumerate().map(|(at, case)| case.text(at)).collect();
        self.session.write(FILE, &(text.clone() + ending))?;
        Ok(text)
    }

    /// The cases that have no error.
    fn proved(&mut self, cases: &[Case]) -> io::Result<Vec<Case>> {
        let text = self.write(cases, "")?;
        let Some(report) = self.session.check(FILE)? else {
            self.tally.fault("`check` crashes or does not end", text);
            return Ok(Vec::new());
        };
        let mut proved = Vec::new();
        for (case, line) in cases.iter().zip(1..) {
            let errors: Vec<_> = report.errors().filter(|error| error.line == line).collect();
            let mut definitions = report.definitions.iter().filter(|it| it.line == line);
            if let Some(error) = errors.iter().find(|error| error.is_of_form()) {
                self.tally.fault(&format!("a case is malformed: {}", error.message), case.text(0));
            } else if errors.is_empty() && definitions.all(|it| it.status == "proved") {
                proved.push(case.clone());
            }
        }
        Ok(proved)
    }

    /// Tests proved cases, and runs them with their ghost code and without. Gives what each did.
    fn exercise(&mut self, cases: Vec<Case>) -> io::Result<Vec<(Case, Vec<Run>)>> {
        let cases = self.unbroken(cases)?;
        let text = self.write(&cases, &self.driver(cases.len()))?;
        let (kept, erased) = (self.session.run(FILE, true)?, self.session.run(FILE, false)?);
        let agreed = kept.lines.iter().zip(&erased.lines).take_while(|(a, b)| a == b).count();
        if let Some(case) = cases.get(agreed / self.inputs.len()) {
            let what =
                format!("a run breaks, or erasure changes it\n{}{}", kept.errors, erased.errors);
            // A program that prints nothing may have been refused for any of its cases.
            let text = if agreed == 0 {
                text + &self.driver(cases.len())
            } else {
                case.text(0) + &self.driver(1)
            };
            self.tally.fault(&what, text);
        }
        self.tally.runs += 2 * agreed;
        let runs = kept.lines[..agreed].chunks_exact(self.inputs.len()).map(|lines| {
            let run = |(&input, line): (_, &String)| Run { input, result: line.parse().ok() };
            self.inputs.iter().zip(lines).map(run).collect()
        });
        Ok(cases.into_iter().zip(runs).collect())
    }

    fn unbroken(&mut self, cases: Vec<Case>) -> io::Result<Vec<Case>> {
        let text = self.write(&cases, "")?;
        let Some(report) = self.session.test(FILE)? else {
            self.tally.fault("`test` crashes or does not end", text);
            return Ok(Vec::new());
        };
        self.tally.runs += report.runs();
        let mut unbroken = Vec::new();
        for (case, line) in cases.into_iter().zip(1..) {
            let properties: Vec<_> =
                report.properties.iter().filter(|it| it.line == line).collect();
            if properties.iter().any(|it| it.outcome == "failed") {
                self.tally.fault("a test breaks what is proved", case.text(0));
            } else if properties.iter().any(|it| it.cut_off > 0) {
                self.tally.fault("code that is proved to end does not", case.text(0));
            } else {
                unbroken.push(case);
            }
        }
        Ok(unbroken)
    }

    /// Prints a line for each case and input.
    fn driver(&self, cases: usize) -> String {
        let inputs: Vec<_> = self.inputs.iter().map(|(x, y)| format!("({x}, {y})")).collect();
        let mut text = format!(
            "let show (f : int -> int -> int) = List.iter (fun (x, y) ->\n  \
             print_endline (try string_of_int (f x y) with _ -> \"raises\")) [{}]\n",
            inputs.join("; ")
        );
        (0..cases).for_each(|index| _ = writeln!(text, "let () = show C{index}.f"));
        text
    }
}
