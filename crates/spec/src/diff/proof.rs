//! Asking the verifier whether one version of an item is at least as strong as the other.

use indexmap::IndexMap;
use rayon::prelude::*;
use refrain_diagnostics::{Diagnostic, Span};
use refrain_driver::{Status, Versions};
use refrain_ir::{DefId, VarId};
use refrain_typing::{Claim, Question, Subject};
use refrain_verify::{Verdict, Verifier};
use rustc_hash::FxHashSet;

use super::items::declaration;
use super::pairing::Pairing;
use super::{Age, Witness};

/// What decides whether one version of an item is at least as strong as the other.
#[derive(Default)]
pub struct Inquiry {
    /// A promise that it is seen to lack, with no need of a proof.
    pub lack: Option<String>,
    /// Positions among the claims. Each stands for one claim for each of [`QUESTIONS`].
    pub parts: Vec<usize>,
}

pub enum Answer {
    Yes,
    Lacks(String),
    Refuted(Witness),
    /// The plain types do not fit.
    Misfit,
    /// With what stands in the way.
    Unknown(String),
}

/// The first three find an input quickly if there is one. Only the last can say yes.
const QUESTIONS: [Question; 4] =
    [Question::Accepts, Question::Returns, Question::Raises, Question::Includes];

#[derive(Default)]
pub struct Claims {
    claims: Vec<Claim>,
    stated: Vec<Option<DefId>>,
}

impl Claims {
    /// That a value of the type of `[new, old][version]` has the type of the other.
    pub fn add(
        &mut self,
        version: usize,
        pair: [Subject; 2],
        opaque: &[[VarId; 2]],
        span: Span,
    ) -> usize {
        let (given, wanted) = (pair[version], pair[1 - version]);
        let opaque: Vec<_> = opaque.iter().map(|it| [it[version], it[1 - version]]).collect();
        let claim =
            |question| Claim { question, version, given, wanted, opaque: opaque.clone(), span };
        self.claims.extend(QUESTIONS.map(claim));
        self.claims.len() - QUESTIONS.len()
    }

    pub fn state(&mut self, versions: &mut Versions, pairing: &Pairing) {
        self.stated = versions.state(&pairing.pairs(), &self.claims);
    }

    pub fn answer(&self, inquiry: &Inquiry, versions: &Versions, verifier: &Verifier) -> Answer {
        if let Some(lack) = &inquiry.lack {
            return Answer::Lacks(lack.clone());
        }
        let mut answers = inquiry.parts.iter().map(|&part| self.part(part, versions, verifier));
        answers.find(|answer| !matches!(answer, Answer::Yes)).unwrap_or(Answer::Yes)
    }

    fn part(&self, first: usize, versions: &Versions, verifier: &Verifier) -> Answer {
        let [accepts, returns, raises, Some(includes)] = self.stated[first..][..QUESTIONS.len()]
        else {
            return Answer::Misfit;
        };
        let Claim { version, span, .. } = self.claims[first];
        let given = if version == Versions::NEW { Age::New } else { Age::Old };
        let condition = |error: &Diagnostic| {
            let label = error.labels.iter().find(|label| label.span != span)?;
            Some(versions.sources.quote(label.span))
        };
        // The given result type means something only where the given precondition holds.
        let runnable = [(accepts, given.other()), (returns, given), (raises, given)];
        for (id, allowed_by) in runnable.into_iter().filter_map(|(id, age)| Some((id?, age))) {
            let diagnostics = &verifier.verdict(id).diagnostics;
            if let Some((error, values)) =
                diagnostics.iter().find_map(|it| Some((it, it.counterexample.clone()?)))
            {
                let mut values: IndexMap<String, String> = values;
                let result = values.shift_remove(Claim::RESULT);
                let (condition, raises) = match Some(id) == raises {
                    true => (None, condition(error)),
                    false => (condition(error), None),
                };
                return Answer::Refuted(Witness { allowed_by, values, result, condition, raises });
            }
            if !holds(verifier, id) {
                break;
            }
        }
        let Verdict { status, diagnostics, .. } = verifier.verdict(includes);
        let in_vain = |claim| format!("no proof of {claim} was found, and no input that breaks it");
        Answer::Unknown(match (status, diagnostics.iter().find_map(condition)) {
            _ if holds(verifier, includes) => return Answer::Yes,
            (Status::Invalid, _) => {
                return Answer::Lacks(match given {
                    Age::New => "a mode now asks for more, or promises less".into(),
                    Age::Old => "a mode now asks for less, or promises more".into(),
                });
            }
            (Status::Blocked, _) => "it rests on a definition that is not proved".into(),
            (_, Some(condition)) => in_vain(format!("`{condition}`")),
            (_, None) => in_vain("the old type".into()),
        })
    }
}

/// Pairs each rewritten helper with its new self, if the two are proved to give the same results.
pub fn equate_helpers(versions: &mut Versions, pairing: &mut Pairing) {
    let mut proved = FxHashSet::default();
    loop {
        let mut pairs = pairing.rewritten();
        pairs.retain(|&(old, new)| {
            !proved.contains(&old) && pairing.has_same_skeleton(versions, old, new)
        });
        let claim = |&(wanted, given): &(Subject, Subject)| {
            let (_, span, _) = declaration(&versions.typed.program, given).expect("it is a value");
            let (question, version) = (Question::Equals, Versions::NEW);
            Claim { question, version, given, wanted, opaque: Vec::new(), span }
        };
        let claims: Vec<Claim> = pairs.iter().map(claim).collect();
        let stated = versions.state(&pairing.pairs(), &claims);
        let equal: Vec<_> = versions.with_verifier(|verifier| {
            let tried = pairs.into_par_iter().zip(stated);
            tried
                .filter(|(_, id)| id.is_some_and(|id| holds(verifier, id)))
                .map(|(pair, _)| pair)
                .collect()
        });
        if equal.is_empty() {
            return;
        }
        proved.extend(equal.iter().map(|&(old, _)| old));
        pairing.equate(&versions.typed.program, equal);
    }
}

/// What a claim takes on trust, a version does too, and that is compared apart.
fn holds(verifier: &Verifier, claim: DefId) -> bool {
    matches!(verifier.verdict(claim).status, Status::Proved | Status::Tested | Status::Trusted)
}
