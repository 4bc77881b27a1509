//! `--dump-smt` and `--recheck`: the queries of a check, as files and before a second solver.

mod cvc5;
mod dump;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use refrain_solver::{Answer, Query};
use refrain_verify::{Examiner, Subject};

use crate::Error;
use crate::output::counted;
use cvc5::{Cvc5, Reply};
use dump::Dump;

/// Give it to a check in [`crate::Options::smt`], and then call [`Smt::finish`].
pub struct Smt {
    dump: Option<Dump>,
    cvc5: Option<Cvc5>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    confirmed: usize,
    disputed: usize,
    /// By file, line and name.
    undecided: BTreeMap<(String, usize, String), usize>,
    error: Option<Error>,
}

impl Smt {
    pub fn new(dump: Option<&Path>, rechecks: bool) -> Result<Smt, Error> {
        let cvc5 = rechecks.then(Cvc5::find).transpose()?;
        Ok(Smt { cvc5, dump: dump.map(Dump::open).transpose()?, tally: Mutex::default() })
    }

    /// What cvc5 made of the proofs, if it was asked.
    pub fn finish(self) -> Result<String, Error> {
        let Tally { confirmed, disputed, undecided, error } = std::mem::take(&mut *self.tally());
        error.map_or(Ok(()), Err)?;
        if self.cvc5.is_none() {
            return Ok(String::new());
        }
        let open: usize = undecided.values().sum();
        let mut text = format!(
            "{} rechecked by cvc5: {confirmed} confirmed, {open} undecided, {disputed} disputed.\n",
            counted(confirmed + open + disputed, "proof step"),
        );
        for ((file, line, name), count) in undecided {
            text += &format!("  {count} undecided in `{name}` at {file}:{line}\n");
        }
        Ok(text)
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("nothing panics under this lock")
    }

    /// Gives the objection, if there is one.
    fn recheck(&self, subject: Subject, queries: &[Query]) -> Result<Option<String>, Error> {
        let Some(cvc5) = &self.cvc5 else { return Ok(None) };
        let (numbers, proofs): (Vec<usize>, Vec<Query>) =
            (1..).zip(queries.iter().copied()).filter(|(_, it)| it.answer == Answer::Unsat).unzip();
        let replies = cvc5.judge(&proofs)?;
        let (mut tally, mut objection) = (self.tally(), None);
        for (number, reply) in numbers.into_iter().zip(replies) {
            match reply {
                Reply::Unsat => tally.confirmed += 1,
                Reply::Unknown => {
                    let (file, line) = place(subject);
                    *tally
                        .undecided
                        .entry((file.into(), line, subject.name.into()))
                        .or_default() += 1;
                }
                Reply::Sat => {
                    tally.disputed += 1;
                    objection.get_or_insert_with(|| {
                        let about = title(subject);
                        format!("cvc5 satisfies query {number} for {about}, which Refrain found unsatisfiable")
                    });
                }
            }
        }
        Ok(objection)
    }
}

impl Examiner for Smt {
    fn examine(&self, subject: Subject, queries: &[Query]) -> Result<(), String> {
        let written = self.dump.iter().try_for_each(|dump| dump.write(subject, queries));
        match written.and_then(|()| self.recheck(subject, queries)) {
            Ok(objection) => objection.map_or(Ok(()), Err),
            Err(error) => {
                self.tally().error.get_or_insert(error);
                Ok(())
            }
        }
    }
}

fn place(subject: Subject<'_>) -> (&str, usize) {
    let Subject { sources, span, .. } = subject;
    (&sources[span.file].name, sources.start(span).line as usize)
}

fn title(subject: Subject) -> String {
    format!("{}`{}`", if subject.is_totality { "the totality of " } else { "" }, subject.name)
}
