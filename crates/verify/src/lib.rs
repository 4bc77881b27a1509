//! Refinement checking: from a definition to a proof, or to a run that breaks it.
//!
//! `symbolic` finds the obligations, `prove` takes each to the solver, `refute` looks for a failing
//! run of those that are left, and `report` words the outcome. `search` proposes inductions, which
//! `theory` checks. `cache` skips what an earlier run proved.

mod advise;
mod applied;
mod cache;
mod demands;
mod examiner;
mod prove;
mod refute;
mod report;
mod search;
mod symbolic;
mod theory;
mod unreached;
mod verifier;

use refrain_diagnostics::Diagnostic;
use serde::Serialize;

pub use advise::{Adviser, Duty, Outlook, Precondition, ProofStep, WrittenProof, duties, outlook};
pub use applied::{Applications, Callee, Unrunnable};
pub use cache::{Cache, Key};
pub use examiner::{Examiner, Subject};
pub use refute::{Obstacle, Replayed, Tested, Trials, replay_calls};
pub use report::{broken_contract, failing_call, failing_switches};
pub use unreached::is_lemma;
pub use verifier::{Findings, Verifier};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The standard library is otherwise taken as proved, since the tests prove it.
    pub verify_library: bool,
    /// Keep the lemmas that the search finds, as source.
    pub show_proofs: bool,
    /// For a trial edit: the searches are short, nothing is warned of, and no proof is kept.
    pub is_brief: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proved,
    /// Proved, given the run-time checks of `assume_` in it or in what it uses.
    Tested,
    /// Proved, given an axiom or a missing implementation in it or in what it uses.
    Trusted,
    /// It has no error of its own, but uses a definition that has one.
    Blocked,
    Refuted,
    Unproved,
    /// It has a syntax, type or mode error.
    Invalid,
}

#[derive(Debug)]
pub struct Verdict {
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
    pub found_lemmas: Vec<String>,
    /// The automatic lemmas of the proof that pass their status on.
    pub lemmas_used: Vec<refrain_ir::DefId>,
    /// Where its proof needs lists to fit in memory, which makes it partial.
    needs_list_bound: Option<refrain_diagnostics::Span>,
}

impl Verdict {
    fn new(status: Status, diagnostics: Vec<Diagnostic>) -> Verdict {
        let (found_lemmas, lemmas_used, needs_list_bound) = Default::default();
        Verdict { status, diagnostics, found_lemmas, lemmas_used, needs_list_bound }
    }
}

impl Status {
    fn is_failure(self) -> bool {
        matches!(self, Status::Refuted | Status::Unproved | Status::Invalid)
    }
}
