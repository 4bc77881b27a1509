//! One attempt at a query: encode it, run Z3 on it, and read the model back.

use std::ffi::CStr;
use std::rc::Rc;

use refrain_logic::{Term, Terms};

use crate::Answer;
use crate::bounds::Bounds;
use crate::declarations::Declarations;
use crate::encode::{Encoding, Query, encode};
use crate::frames::Frames;
use crate::model::Model;
use crate::z3::{Context, Engine, Limit};

const NONLINEAR_TACTICS: &[&CStr] = &[c"smt"];
const VECTOR_TACTICS: &[&CStr] = &[c"simplify", c"solve-eqs", c"smt"];

/// Z3 recurses over expressions in places.
const STACK_BASE: usize = 1 << 20;
const STACK_PER_TERM: usize = 2 << 10;

pub enum Outcome {
    Unsat,
    /// The model satisfies the encoding, and perhaps not the terms.
    Candidate(Model),
    Unknown,
}

pub struct Backend {
    z3: Rc<Context>,
    integers: Declarations,
    vectors: Option<Declarations>,
    /// Holds the last linear query. The other encodings start afresh, so as to be preprocessed.
    live: Option<Frames>,
    /// The `rlimit` units that Z3 has used so far.
    pub work: u64,
}

impl Backend {
    pub fn new() -> Option<Backend> {
        crate::process::prepare_heap();
        let z3 = Rc::new(Context::new()?);
        let integers = Declarations::with_integers(&z3);
        Some(Backend { integers, vectors: None, live: None, work: 0, z3 })
    }

    /// Also gives the operations that were beyond linear arithmetic.
    pub fn attempt(
        &mut self,
        terms: &Terms,
        bounds: &Bounds,
        constrained: &[Term],
        encoding: Encoding,
        limit: Limit,
    ) -> (Outcome, Vec<Term>) {
        let z3 = self.z3.clone();
        let build = || encode(terms, bounds, constrained, encoding, self.declarations(encoding));
        let Some(query) = z3.watched(|| z3.unless_poisoned(build)) else {
            return (Outcome::Unknown, Vec::new());
        };
        let stack = STACK_BASE + STACK_PER_TERM * bounds.size();
        let run = || z3.watched(|| self.run(terms, &query, encoding, limit));
        let outcome = stacker::maybe_grow(stack, stack, run);
        (outcome.unwrap_or(Outcome::Unknown), query.hard)
    }

    fn declarations(&mut self, encoding: Encoding) -> &mut Declarations {
        match encoding {
            Encoding::Linear | Encoding::Nonlinear => &mut self.integers,
            Encoding::Vectors => {
                self.vectors.get_or_insert_with(|| Declarations::with_vectors(&self.z3))
            }
        }
    }

    /// `None` if Z3 reported an error.
    fn run(
        &mut self,
        terms: &Terms,
        query: &Query,
        encoding: Encoding,
        limit: Limit,
    ) -> Option<Outcome> {
        let mut frames = match encoding {
            Encoding::Linear => match self.live.take() {
                Some(live) => live,
                None => Frames::new(Engine::incremental(&self.z3)?),
            },
            Encoding::Nonlinear => Frames::new(Engine::from_tactics(&self.z3, NONLINEAR_TACTICS)?),
            Encoding::Vectors => Frames::new(Engine::from_tactics(&self.z3, VECTOR_TACTICS)?),
        };
        frames.hold(&query.formulas)?;
        let answer = frames.engine.check(limit)?;
        self.work = frames.engine.work().unwrap_or(self.work);
        let outcome = match answer {
            Answer::Unsat => Outcome::Unsat,
            Answer::Sat => {
                let (assignment, declarations) =
                    (frames.engine.assignment()?, self.declarations(encoding));
                Outcome::Candidate(Model::read(terms, declarations, &assignment, &query.unknowns)?)
            }
            // An engine that was interrupted is not trusted again.
            Answer::Unknown => return Some(Outcome::Unknown),
        };
        if encoding == Encoding::Linear {
            self.live = Some(frames);
        }
        Some(outcome)
    }
}
