//! The proof that the search finds for a definition, as source that needs no search.

use refrain_diagnostics::Span;
use refrain_ir::{Constant, ExprKind, VarId};
use refrain_logic::Term;

use super::{Adviser, ProofStep};
use crate::prove::Induction;
use crate::report::Names;
use crate::search::Writer;
use crate::theory::{Step, TheoremId};

pub struct WrittenProof {
    /// Definitions to put in front of this one.
    pub lemmas: Vec<String>,
    pub steps: Vec<ProofStep>,
    /// For a lemma that is itself the induction: its body `()`, and the recursion to put there.
    pub recursion: Option<(Span, String)>,
}

impl Adviser<'_, '_> {
    pub fn holds_without_search(&mut self) -> bool {
        self.prover.forgo_search();
        self.holds_quickly()
    }

    /// With no more than a glance at inductions.
    pub fn holds_quickly(&mut self) -> bool {
        self.prover.failures(|_| true).is_empty()
    }

    /// Gives nothing unless the definition holds, and by an induction that it does not spell out.
    pub fn written_proof(&mut self) -> Option<WrittenProof> {
        let failures = self.prover.failures(|_| true);
        self.prover.without_inductions(failures).is_empty().then_some(())?;
        let inductions = self.prover.inductions().to_vec();
        let places: Vec<_> =
            inductions.iter().map(|it| self.place_for(it.site)).collect::<Option<_>>()?;
        let own = match (&inductions[..], &places[..]) {
            ([induction], [(_, names)]) => self.own_induction(induction, names),
            _ => None,
        };
        let name =
            self.program[self.definition].names.first().and_then(|(it, _)| it.rsplit('.').next());

        let mut writer = self.prover.writer(self.sources);
        let ids: Vec<_> = writer.lemmas.keys().copied().collect();
        (!ids.is_empty()).then_some(())?;
        let mut proof = WrittenProof { lemmas: Vec::new(), steps: Vec::new(), recursion: None };
        if let Some(Own { theorem, names, parameters }) = &own {
            proof.recursion = Some((places[0].0, writer.body(*theorem, names, name?, parameters)?));
        } else {
            proof.steps = steps(&mut writer, &inductions, &places)?;
        }
        for id in ids.into_iter().filter(|&id| own.as_ref().is_none_or(|own| own.theorem != id)) {
            proof.lemmas.push(writer.lemma(id)?);
        }
        Some(proof)
    }

    /// The theorem that says just what this lemma does, if its body is `()`.
    fn own_induction(&mut self, induction: &Induction, names: &Names) -> Option<Own> {
        let program = self.program;
        let [binding] = program[self.definition].bindings() else { return None };
        let (vars, body) = program.spine(binding.value);
        matches!(program[body].kind, ExprKind::Constant(Constant::Unit)).then_some(())?;
        let writer = self.prover.writer(self.sources);
        let mut uses = writer.found(induction.theorem).steps.iter().filter_map(|step| match step {
            Step::Use(id, arguments) if writer.lemmas.contains_key(id) => {
                Some((*id, arguments.clone()))
            }
            _ => None,
        });
        let (theorem, arguments): (_, Vec<Term>) = uses.next().filter(|_| uses.next().is_none())?;
        let found = writer.found(theorem);
        let stated = found.measure.map(|_| found.theorem.clone())?;
        let terms = &mut self.prover.executor.terms;
        (terms.substitute(stated.statement, &stated.variables, &arguments) == induction.claim)
            .then_some(())?;

        let name =
            |(&variable, argument): (&Term, &Term)| Some((variable, names.get(argument)?.clone()));
        let names: Names =
            stated.variables.iter().zip(&arguments).map(name).collect::<Option<_>>()?;
        let variable = |&var: &VarId| {
            stated.variables.iter().copied().find(|it| names[it] == program[var].name)
        };
        let parameters: Vec<_> = vars.iter().map(variable).collect::<Option<_>>()?;
        (parameters.len() == names.len()).then_some(Own { theorem, names, parameters })
    }
}

/// A theorem whose variables are a lemma's parameters.
struct Own {
    theorem: TheoremId,
    names: Names,
    parameters: Vec<Term>,
}

fn steps(
    writer: &mut Writer,
    inductions: &[Induction],
    places: &[(Span, Names)],
) -> Option<Vec<ProofStep>> {
    let mut steps: Vec<ProofStep> = Vec::new();
    for (induction, (before, names)) in inductions.iter().zip(places) {
        let code = writer.uses(induction.theorem, names)?;
        match steps.iter_mut().find(|step| step.before == *before) {
            _ if code == "()" => {}
            Some(step) if step.code.contains("match ") => {
                step.code = format!("({});\n{code}", step.code)
            }
            Some(step) => step.code += &format!(";\n{code}"),
            None => steps.push(ProofStep { before: *before, code }),
        }
    }
    Some(steps)
}
