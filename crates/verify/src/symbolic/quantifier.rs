//! A quantifier is an atom: a function of the values that it captures.
//!
//! Two kinds of fact tie it to its body, and each is true by itself. If the body does not hold
//! everywhere, it fails at a witness. If it does, it holds at any terms that have the binders' types.
//! `exists_` is the denial that the opposite holds everywhere.

use indexmap::IndexMap;
use refrain_ir::{ExprId, Quantified};
use refrain_logic::{Sort, Term};

use super::{Env, Executor, Fact, FactId, InHand, Scope, Stance};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QuantifierId(usize);

/// One evaluation of a quantifier. Its body is safe to run only on this path.
#[derive(Clone)]
pub struct Occurrence<'p> {
    code: &'p Quantified,
    env: Env<'p>,
    stance: Stance,
    pub path: Term,
    /// That the body holds everywhere, or for `exists_` nowhere.
    pub everywhere: Term,
}

#[derive(Default)]
pub struct Quantifiers<'p> {
    all: Vec<Occurrence<'p>>,
    /// The values at which each atom fails, if it does.
    pub witnesses: IndexMap<Term, Vec<Term>>,
}

impl<'p> std::ops::Index<QuantifierId> for Quantifiers<'p> {
    type Output = Occurrence<'p>;

    fn index(&self, id: QuantifierId) -> &Occurrence<'p> {
        &self.all[id.0]
    }
}

/// A statement with unknowns for its variables. It only guides matching, and is never a fact.
#[derive(Default)]
pub struct Template {
    pub variables: Vec<Term>,
    /// The variables of the quantifiers inside it.
    pub inner: Vec<Term>,
    pub roots: Vec<Term>,
}

impl<'p> Executor<'p> {
    pub(super) fn quantified(&mut self, id: ExprId, code: &'p Quantified, env: &Env<'p>) -> Term {
        let env = &self.frozen(env);
        if self.is_checking() {
            self.isolated(|this| {
                let mut env = env.clone();
                for &(var, ty) in &code.binders {
                    let ty = this.annotation(ty, &env);
                    env = env.with(var, this.arbitrary(ty, this.program[var].span));
                }
                this.totally(|this| this.expr(code.body, &env, None));
            });
        }
        let atom = self.closure_term(id, false, &[], env, Sort::BOOL);
        let everywhere = if code.universal { atom } else { self.terms.not(atom) };
        let (stance, path) = (self.trusting(|this| this.stance), self.scope.path);
        self.quantifiers.all.push(Occurrence { code, env: env.clone(), stance, path, everywhere });
        self.record(Fact::Quantifies(QuantifierId(self.quantifiers.all.len() - 1)));
        atom
    }

    /// The facts that the body fails somewhere, unless it holds everywhere.
    pub fn witness_facts(&mut self, id: QuantifierId) -> Option<FactId> {
        let it = self.quantifiers[id].clone();
        self.apart(it.path, it.stance, |this| {
            let somewhere_not = this.terms.not(it.everywhere);
            this.restrict(somewhere_not);
            let mut env = it.env.clone();
            for (index, &(var, ty)) in it.code.binders.iter().enumerate() {
                let ty = this.written_ty(ty, &env);
                let new = this.fresh(ty.sort);
                let known = this.quantifiers.witnesses.entry(it.everywhere).or_default();
                known.extend((known.len() == index).then_some(new));
                let value = super::Val { term: known[index], ty, source: this.program[var].span };
                env = env.with(var, this.assumed(value));
            }
            let holds = this.oriented_body(it.code, &env);
            let fails = this.terms.not(holds);
            this.learn(fails);
            this.scope.known
        })
    }

    /// The facts that the body holds of `arguments`, if it holds everywhere and they fit.
    pub fn instance_facts(
        &mut self,
        id: QuantifierId,
        arguments: &[Term],
        in_hand: &InHand,
    ) -> Option<FactId> {
        let it = self.quantifiers[id].clone();
        self.apart(it.path, it.stance, |this| {
            this.restrict(it.everywhere);
            let mut env = it.env.clone();
            for (&(var, ty), &argument) in it.code.binders.iter().zip(arguments) {
                let ty = this.written_ty(ty, &env);
                env = env.with(var, this.narrow(argument, &ty, Some(in_hand)));
            }
            let holds = this.oriented_body(it.code, &env);
            this.learn(holds);
            this.scope.known
        })
    }

    /// Its body twice: as it is written, and with the calls that are plain to unfold unfolded.
    pub fn quantifier_template(&mut self, id: QuantifierId) -> Template {
        let it = self.quantifiers[id].clone();
        let binders = it.code.binders.iter();
        let sorts: Vec<_> = binders.map(|&(_, ty)| self.written_ty(ty, &it.env).sort).collect();
        let variables: Vec<_> = sorts.into_iter().map(|sort| self.fresh(sort)).collect();
        let mut template = Template { variables: variables.clone(), ..Template::default() };
        for is_lazy in [true, false] {
            self.sketch(&mut template, is_lazy, |this| {
                let mut env = it.env.clone();
                for (&(var, ty), &variable) in it.code.binders.iter().zip(&variables) {
                    let ty = this.written_ty(ty, &env);
                    env = env.with(var, this.narrow(variable, &ty, None));
                }
                this.expr(it.code.body, &env, None).term
            });
        }
        template
    }

    /// Adds to a template the term that `run` gives and the conditions that it sets. No fact stays.
    pub(super) fn sketch(
        &mut self,
        template: &mut Template,
        is_lazy: bool,
        run: impl FnOnce(&mut Self) -> Term,
    ) {
        let never = self.terms.fresh(Sort::BOOL);
        let was_lazy = std::mem::replace(&mut self.calls.is_lazy, is_lazy);
        let facts = self.apart(never, Stance::Trusting, |this| {
            let term = run(this);
            template.roots.extend([term, this.scope.path]);
            this.facts_until(this.scope.known)
        });
        self.calls.is_lazy = was_lazy;
        for (_, fact) in facts.into_iter().filter(|_| is_lazy) {
            if let Fact::Quantifies(inner) = fact {
                let inner = refrain_diagnostics::deep(|| self.quantifier_template(inner));
                template.inner.extend(inner.variables.into_iter().chain(inner.inner));
                template.roots.extend(inner.roots);
            }
        }
    }

    /// Runs total code away from any point of the run, knowing nothing.
    pub(super) fn apart<T>(
        &mut self,
        path: Term,
        stance: Stance,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(Scope { path, ..Scope::default() }, |this| this.with_stance(stance, true, run))
    }

    fn oriented_body(&mut self, code: &Quantified, env: &Env<'p>) -> Term {
        let body = self.expr(code.body, env, None).term;
        if code.universal { body } else { self.terms.not(body) }
    }
}
