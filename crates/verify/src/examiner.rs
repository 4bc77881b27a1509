//! Showing the queries behind each verdict to someone outside the verifier.

use refrain_diagnostics::{Sources, Span};
use refrain_solver::Query;

/// It is called from any thread, once for each attempt at a proof.
pub trait Examiner: Sync {
    /// An error is an objection to an answer, and so a fault in Refrain.
    fn examine(&self, subject: Subject, queries: &[Query]) -> Result<(), String>;
}

/// What a proof is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub name: &'a str,
    pub span: Span,
    pub sources: &'a Sources,
    /// The proof is that the function is total, and not that it meets its specification.
    pub is_totality: bool,
}
