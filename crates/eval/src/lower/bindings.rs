//! Lowering the forms that bind names: definitions, functions and cases.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Binding, Case, Connective, Constant, DefId, DefinitionKind, ExprId, ExprKind, Lambda,
    Node as IrNode, PatternId, PatternKind, Scalar, Shape, Type, TypeId, VarId,
};

use super::raises::pass_on;
use super::{Lowering, Traced};
use crate::blame::Fault;
use crate::term::{Arm, Function, MonitorOp, Name, Node, Term};

impl Lowering<'_> {
    /// A function of no arguments that sets the definition's variables.
    pub fn definition(&mut self, id: DefId) -> Term {
        let program = self.program;
        self.current = id;
        let body = match &program[id].kind {
            DefinitionKind::Value(binding) => {
                let vars = program.bound_vars(binding.pattern).into_iter();
                let defines = vars.map(|var| Node::Define(var, Name::Var(var).into()).into());
                self.binding(None, binding, Term::sequence(defines, Term::unit()))
            }
            DefinitionKind::Recursive(bindings) => {
                let mut steps = Vec::new();
                for (var, function) in self.functions(bindings) {
                    steps.push((var, Node::Lambda(function).into()));
                }
                steps.extend(self.contracts(bindings));
                let defines = steps.into_iter().map(|(var, value)| Node::Define(var, value).into());
                Term::sequence(defines, Term::unit())
            }
            DefinitionKind::Types(_) | DefinitionKind::Exception(_) => Term::unit(),
        };
        Term::lambda([], self.activated_definition(body))
    }

    pub(super) fn local_binding(&mut self, id: ExprId, binding: &Binding, body: Term) -> Term {
        let body = self.offer_to_probe(std::slice::from_ref(binding), body);
        self.binding(Some(id), binding, body)
    }

    fn binding(&mut self, id: Option<ExprId>, binding: &Binding, body: Term) -> Term {
        self.expect_claim(binding);
        let subject = self.annotated(binding.value, binding.annotation);
        let subject = self.wrapped_in_claim(binding, subject);
        if let Some(var) = self.program.bound_var(binding) {
            return Term::bind(Name::Var(var), subject, body);
        }
        let span = id.map_or(self.program[binding.pattern].span, |id| self.program[id].span);
        let otherwise = self.no_case(id, span, binding.exhaustive);
        Node::Match { subject, arms: vec![self.arm(binding.pattern, None, body)], otherwise }.into()
    }

    /// Each function wraps the group in its contracts on entry, so recursive calls are checked.
    pub(super) fn local_recursion(&mut self, bindings: &[Binding], body: Term) -> Term {
        let under_contracts = |this: &mut Self, body| {
            let wrapped = this.contracts(bindings).into_iter();
            Term::bind_all(wrapped.map(|(var, value)| (Name::Var(var), value)).collect(), body)
        };
        let mut group = Vec::new();
        for (var, Function { parameters, body }) in self.functions(bindings) {
            group
                .push((Name::Var(var), Function { parameters, body: under_contracts(self, body) }));
        }
        let body = self.offer_to_probe(bindings, body);
        Node::LetRec(group, under_contracts(self, body)).into()
    }

    /// The functions of a recursive group. A broken one is stuck once it is called.
    fn functions(&mut self, bindings: &[Binding]) -> Vec<(VarId, Function)> {
        let program = self.program;
        let lower = |binding: &Binding| {
            self.expect_claim(binding);
            let function = match program.lambda(binding.value) {
                Some(lambda) => self.function(lambda, binding.annotation),
                None => Function { parameters: vec![self.temporary()], body: Node::Stuck.into() },
            };
            Some((program.bound_var(binding)?, function))
        };
        bindings.iter().filter_map(lower).collect()
    }

    /// The annotated functions of a recursive group, each wrapped in its contract.
    fn contracts(&mut self, bindings: &[Binding]) -> Vec<(VarId, Term)> {
        let program = self.program;
        let wrap = |binding: &Binding| {
            let (var, check) = (program.bound_var(binding)?, self.promise(binding.annotation?)?);
            let blame = self.blame(Fault::Contract, program[binding.value].span);
            Some((var, check.on(blame, Name::Var(var).into())))
        };
        bindings.iter().filter_map(wrap).collect()
    }

    fn offer_to_probe(&mut self, bindings: &[Binding], body: Term) -> Term {
        let program = self.program;
        if !self.is_monitored() || program[self.current].library {
            return body;
        }
        let probes = (bindings.iter().flat_map(|binding| program.bound_vars(binding.pattern)))
            .filter(|&var| matches!(program[program[var].shape], Shape::Arrow(..)))
            .map(|var| Term::monitor(MonitorOp::Probe(var), [Name::Var(var).into()]));
        Term::sequence(probes, body)
    }

    pub(super) fn annotated(&mut self, value: ExprId, ty: Option<TypeId>) -> Term {
        let span = self.program[value].span;
        let Some(check) = ty.and_then(|ty| self.promise(ty)) else { return self.expr(value) };
        let checked = match self.program.lambda(value) {
            Some(lambda) => {
                let function = Node::Lambda(self.function(lambda, ty)).into();
                check.on(self.blame(Fault::Contract, span), function)
            }
            None => {
                let value = self.traced(value, Some(Fault::Annotation));
                check.on(Term::monitor(MonitorOp::Noted, []), value)
            }
        };
        self.at(span, checked)
    }

    /// `contract` is the annotation around the lambda, which is checked by a wrapper.
    pub(super) fn function(&mut self, lambda: &Lambda, contract: Option<TypeId>) -> Function {
        if !self.is_monitored() {
            let parameters = lambda.parameters.iter().copied().map(Name::Var).collect();
            return Function { parameters, body: self.expr(lambda.body) };
        }
        let (arrows, result) = self.program.signature(lambda);
        let mut body = deep(|| self.function_body(lambda, result, contract));
        let mut parameters = Vec::new();
        for (&var, arrow) in lambda.parameters.iter().zip(arrows).rev() {
            let (blame, name) = (self.temporary(), Name::Var(var));
            let is_proved = self.trusts_library() && self.asks_nothing_of(arrow.parameter);
            if let Some(check) = self.demand(arrow.parameter).filter(|_| !is_proved) {
                // Currying here checks the argument even if the application is partial.
                if !parameters.is_empty() {
                    body = Term::lambda(std::mem::take(&mut parameters), body);
                }
                body = Term::bind(name, check.on(blame.into(), name.into()), body);
            }
            parameters.splice(0..0, [blame, name]);
        }
        Function { parameters, body }
    }

    /// Checking what the library promises at each level of its recursions would take quadratic time.
    pub(super) fn trusts_library(&self) -> bool {
        self.program[self.current].library && !self.checks_library
    }

    /// Whether it is the type of a callback whose result may be anything.
    fn asks_nothing_of(&self, mut ty: TypeId) -> bool {
        while let Type::Arrow(arrow) = &self.program[ty] {
            if matches!(self.program[arrow.parameter], Type::Arrow(_)) {
                return false;
            }
            ty = arrow.result;
        }
        matches!(self.program[ty], Type::Plain(_))
    }

    fn function_body(&mut self, lambda: &Lambda, result: TypeId, contract: Option<TypeId>) -> Term {
        let program = self.program;
        let (mut contract, mut aliases) = (contract, Vec::new());
        for &parameter in &lambda.parameters {
            let Some(Type::Arrow(arrow)) = contract.take().map(|ty| &program[ty]) else { break };
            aliases.extend(arrow.binder.map(|x| (Name::Var(x), Name::Var(parameter).into())));
            contract = Some(arrow.result);
        }
        let span = program[lambda.body].span;
        let mut body = match &program[lambda.body].kind {
            ExprKind::Lambda(inner) => {
                let function = Node::Lambda(self.function(inner, contract)).into();
                Term::monitor(MonitorOp::Note, [self.blame(Fault::Contract, span), function])
            }
            _ => self.traced(lambda.body, Some(Fault::Result)),
        };
        if let ExprKind::Ghost(_) = program[lambda.body].kind {
            for ty in [result].into_iter().chain(contract) {
                body = self.under_premise(ty, span, body);
            }
        }
        let is_proved = self.trusts_library() && matches!(program[result], Type::Refined(_));
        if let Some(check) = self.promise(result).filter(|_| !is_proved) {
            // The predicates note branches of their own, so the origin is noted again after them.
            let [value, origin] = self.fresh();
            let checked = self.at(span, check.on(origin.into(), value.into()));
            body = self.unless_deep(body, |body| {
                let names = vec![(value, body), (origin, Term::monitor(MonitorOp::Noted, []))];
                Term::bind_all(names, Term::monitor(MonitorOp::Note, [origin.into(), checked]))
            });
        }
        Term::bind_all(aliases, body)
    }

    /// The ghost body of a lemma may assume the premise of its conclusion, so it runs only then.
    fn under_premise(&mut self, conclusion: TypeId, span: Span, body: Term) -> Term {
        let program = self.program;
        let Type::Refined(refinement) = program[conclusion] else { return body };
        if !matches!(program[program[refinement.binder].shape], Shape::Scalar(Scalar::Unit)) {
            return body;
        }
        let (mut premises, mut claim) = (Vec::new(), refinement.predicate);
        loop {
            let is_true =
                |id: ExprId| matches!(program[id].kind, ExprKind::Constant(Constant::Bool(true)));
            let (premise, rest) = match program[claim].kind {
                ExprKind::If { condition, then, otherwise } if is_true(otherwise) => {
                    (condition, then)
                }
                ExprKind::Connective { op: Connective::Implies, left, right } => (left, right),
                _ => break,
            };
            premises.push(premise);
            claim = rest;
        }
        premises.into_iter().rev().fold(body, |body, premise| {
            let holds = Term::bind(Name::Var(refinement.binder), Term::unit(), self.truth(premise));
            let origin = self.blame(Fault::Result, span);
            holds.choose(body, Term::monitor(MonitorOp::Note, [origin, Term::unit()]))
        })
    }

    pub(super) fn arms(&mut self, cases: &[Case], traced: Traced) -> Vec<Arm> {
        let lower = |case: &Case| {
            let guard = case.guard.map(|guard| self.expr(guard));
            let body = self.traced(case.body, traced);
            self.arm(case.pattern, guard, body)
        };
        cases.iter().map(lower).collect()
    }

    /// The annotations in a pattern are checked once all of it has matched, before the guard.
    fn arm(&mut self, pattern: PatternId, guard: Option<Term>, body: Term) -> Arm {
        let checks = if self.is_monitored() { self.pattern_checks(pattern) } else { Vec::new() };
        match guard {
            _ if checks.is_empty() => Arm { pattern, guard, body },
            Some(guard) => {
                let guard = Term::sequence(checks.into_iter().map(|(_, check)| check), guard);
                Arm { pattern, guard: Some(guard), body }
            }
            None => Arm { pattern, guard: None, body: Term::bind_all(checks, body) },
        }
    }

    /// Each check, with the variable that should see its wrapped result.
    fn pattern_checks(&mut self, pattern: PatternId) -> Vec<(Name, Term)> {
        let program = self.program;
        let (mut checks, mut pending) = (Vec::new(), vec![IrNode::Pattern(pattern)]);
        while let Some(node) = pending.pop() {
            let IrNode::Pattern(id) = node else { continue };
            match program[id].kind {
                // Which side matched is not recorded.
                PatternKind::Or(..) => continue,
                PatternKind::Annotated { inner, ty } => {
                    let name = match program[inner].kind {
                        PatternKind::Bind { var, .. } => Name::Var(var),
                        _ => self.temporary(),
                    };
                    if let Some(check) = self.demand(ty) {
                        let blame = self.blame(Fault::Annotation, program[id].span);
                        checks.push((name, check.on(blame, Name::Matched(id).into())));
                    }
                }
                _ => {}
            }
            pending.extend(program.children(node).into_iter().rev());
        }
        checks
    }

    pub(super) fn handle(&mut self, exception: Name, handlers: &[Case], traced: Traced) -> Term {
        let (arms, otherwise) = (self.arms(handlers, traced), pass_on(exception));
        Node::Match { subject: exception.into(), arms, otherwise }.into()
    }

    pub(super) fn no_case(&mut self, id: Option<ExprId>, span: Span, exhaustive: bool) -> Term {
        if exhaustive {
            return Node::Stuck.into();
        }
        self.raise_at(id, span, self.program.builtins.match_failure)
    }
}
