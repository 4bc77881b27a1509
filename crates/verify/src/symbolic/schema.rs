//! What holds of a function at every value of its sorts, and not only at the calls that are made.
//!
//! A sort may have values that no type has, so this is only said in two cases. Code that does not
//! recur can be given its body as its meaning everywhere. And a total function keeps its equation
//! and its contract wherever its premise holds, if that premise is all that its parameters' types say.

use refrain_diagnostics::Span;
use refrain_ir::{Binding, ExprId, Node, VarId};
use refrain_logic::{Op, Symbol, Term};

use super::sorts::Meaning;
use super::unfold::Closure;
use super::{Env, Executor, Scope, Stance, TyKind, Val};

/// For all `variables`: `domain` implies `call = body`, and `premise` implies `contract`.
pub struct Schema {
    pub function: Option<VarId>,
    pub is_recursive: bool,
    /// What the function captures, and then its parameters.
    pub variables: Vec<Term>,
    pub arity: usize,
    pub call: Term,
    pub domain: Term,
    pub body: Option<Term>,
    pub premise: Term,
    pub contract: Term,
}

impl<'p> Executor<'p> {
    /// Whether it is a constant with no meaning of its own, and so may stand for any value.
    pub fn is_unknown(&self, term: Term) -> bool {
        self.terms.args(term).is_empty()
            && matches!(self.terms.op(term), Op::Apply(symbol) if !self.sorts.meanings.contains_key(symbol))
    }

    /// The function and the argument, if the term gives one to the other.
    pub fn as_application(&self, term: Term) -> Option<(Term, Term)> {
        match (self.terms.op(term), self.terms.args(term)) {
            (Op::Apply(symbol), &[function, argument])
                if self.sorts.meanings.get(symbol) == Some(&Meaning::Apply) =>
            {
                Some((function, argument))
            }
            _ => None,
        }
    }

    /// The term that is applied, and the arguments that it is given one by one.
    pub fn spine(&self, mut term: Term) -> (Term, Vec<Term>) {
        let mut arguments = Vec::new();
        while let Some((function, argument)) = self.as_application(term) {
            arguments.push(argument);
            term = function;
        }
        arguments.reverse();
        (term, arguments)
    }

    /// The schema of the closures that this symbol makes.
    pub fn schema(&mut self, code: Symbol) -> Option<Schema> {
        let closure = self.calls.closure_of(&self.terms, code)?;
        let was_lazy = std::mem::replace(&mut self.calls.is_lazy, true);
        let schema = self.within(Scope::default(), |this| {
            this.with_stance(Stance::Unfolding, true, |this| this.generic_call(&closure))
        });
        self.calls.is_lazy = was_lazy;
        schema
    }

    fn generic_call(&mut self, closure: &Closure<'p>) -> Option<Schema> {
        let program = self.program;
        let global = closure.named.filter(|(var, _)| program[*var].definition.is_some());
        let is_recursive = !closure.group.is_empty();
        // What was proved of unique arguments need not hold of any two terms.
        let modes = global.and_then(|(var, _)| self.modes.inferred(program, var));
        if modes.is_some_and(|it| it.consumes())
            || !is_recursive && self.may_recur_once_returned(closure.lambda)
        {
            return None;
        }
        let mut env = closure.env.clone();
        for &var in self.captured_by(closure.lambda, closure.group).iter() {
            let super::Bound::Value(value) = &env.vars[&var] else { return None };
            env = env.with(var, Val { term: self.terms.fresh(value.ty.sort), ..value.clone() });
        }
        let ty = match global {
            Some((var, binding)) => self.declared_ty(var, binding, &env),
            None if is_recursive => return None,
            None => self.shape_ty(program[closure.lambda].shape, &env),
        };
        let term = self.closure(closure.lambda, closure.named, closure.group, &env, ty.sort);
        if let Some((var, _)) = global
            && (!self.is_known_total(term) || self.has_failed(program[var].definition?))
        {
            return None;
        }

        let arity = program.lambda(closure.lambda)?.parameters.len();
        let (mut variables, mut premise) = (self.terms.args(term).to_vec(), Term::TRUE);
        let mut value = Val { term, ty, source: Span::default() };
        for _ in 0..arity {
            let ty = self.parameter_ty(&value.ty);
            let argument = Val { term: self.terms.fresh(ty.sort), ty, source: Span::default() };
            let holds = self.refinements(&argument);
            premise = self.terms.and(premise, holds);
            variables.push(argument.term);
            value = self.apply_once(&value, &argument, true, false, Span::default());
        }
        let call = value.term;
        let is_exact = self.other_unknowns(premise, &variables).is_empty()
            && global.is_some_and(|(var, binding)| {
                let generic = self.declared_ty(var, binding, &Env::default());
                let arrows = std::iter::successors(Some(&generic), |ty| ty.parts().get(1).copied());
                arrows.take(arity).all(|arrow| self.is_full(arrow.parts()[0].payload()))
            });
        let contract = if is_exact { self.refinements(&value) } else { Term::TRUE };
        let body = self.body_of(call).filter(|_| is_exact || !is_recursive);
        let body = body.map(|body| self.skolemized(body, &variables));
        let contract = self.skolemized(contract, &variables);
        let (function, domain) =
            (closure.named.map(|(var, _)| var), if is_recursive { premise } else { Term::TRUE });
        Some(Schema {
            function,
            is_recursive,
            variables,
            arity,
            call,
            domain,
            body,
            premise,
            contract,
        })
    }

    /// A closure that a recursive function returns can reach itself by calling that function.
    fn may_recur_once_returned(&self, lambda: ExprId) -> bool {
        let program = self.program;
        let returns_function = |binding: &Binding| {
            let body = program.lambda(binding.value).map_or(binding.value, |it| it.body);
            program.contents(program[body].shape).callable
        };
        let mentioned = program.mentions(Node::Expr(lambda)).vars.into_iter();
        mentioned.filter_map(|var| program[var].definition).any(|id| {
            program[id].bindings().iter().any(returns_function)
                && program.descendants(Node::Definition(id)).any(|it| it == Node::Expr(lambda))
        })
    }

    /// The predicates at the top of a value's type.
    fn refinements(&mut self, value: &Val<'p>) -> Term {
        let mut all = Term::TRUE;
        for layer in value.ty.layers() {
            if let TyKind::Refined(base, refinement, env) = &layer.kind {
                let env = env.with(refinement.binder, Val { ty: base.clone(), ..value.clone() });
                let holds = self.expr(refinement.predicate, &env, None).term;
                all = self.terms.and(holds, all);
            }
        }
        all
    }

    fn other_unknowns(&self, term: Term, variables: &[Term]) -> Vec<Term> {
        let mut found = self.terms.subterms(&[term]);
        found.retain(|term| self.is_unknown(*term) && !variables.contains(term));
        found
    }

    /// An unknown inside a function may differ from call to call, so it becomes a function too.
    fn skolemized(&mut self, term: Term, variables: &[Term]) -> Term {
        let unknowns = self.other_unknowns(term, variables);
        let terms = &mut self.terms;
        let dependent = |&unknown: &Term| {
            let symbol = terms.symbol(terms.sort(unknown));
            terms.apply(symbol, variables)
        };
        let dependents: Vec<_> = unknowns.iter().map(dependent).collect();
        terms.substitute(term, &unknowns, &dependents)
    }
}
