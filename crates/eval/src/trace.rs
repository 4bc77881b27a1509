//! The values that a failing run met in the call that failed.
//!
//! Each call of a function in the traced definition is an activation. The one that was heard from
//! last is the one that failed, since a caller speaks again as soon as its callee returns.

use refrain_diagnostics::Span;
use refrain_ir::{DefId, ExprId, ExprKind, Node, Program, Scalar, Shape, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Sample;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Variable(VarId),
    Condition(ExprId),
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub subject: Subject,
    pub value: Sample,
}

impl Subject {
    pub fn span(self, program: &Program) -> Span {
        match self {
            Subject::Variable(var) => program[var].span,
            Subject::Condition(condition) => program[condition].span,
        }
    }
}

/// The expressions of one definition at which a traced run looks around.
#[derive(Default)]
pub struct Lookouts {
    /// The bodies of functions, which start an activation.
    pub bodies: FxHashSet<ExprId>,
    /// The variables that come into scope at an expression.
    pub variables: FxHashMap<ExprId, Vec<VarId>>,
    pub conditions: FxHashSet<ExprId>,
    pub calls: FxHashSet<ExprId>,
}

impl Lookouts {
    /// Specifications are left out: the report has the values of the conjunct that is false.
    pub fn of(program: &Program, definition: DefId) -> Lookouts {
        let mut found = Lookouts::default();
        let mut pending: Vec<_> =
            program[definition].bindings().iter().map(|it| it.value).collect();
        while let Some(id) = pending.pop() {
            let kind = &program[id].kind;
            if matches!(kind, ExprKind::Prove(_) | ExprKind::Quantified(_)) {
                continue;
            }
            found.add(program, id);
            let is_spec =
                |part| kind.loop_spec().is_some_and(|it| it.parts().any(|&it| it == part));
            for child in program.children(Node::Expr(id)) {
                if let Node::Expr(child) = child
                    && !is_spec(child)
                {
                    pending.push(child);
                }
            }
        }
        found
    }

    fn add(&mut self, program: &Program, id: ExprId) {
        match &program[id].kind {
            ExprKind::Lambda(_) => {
                let (parameters, body) = program.spine(id);
                if self.bodies.insert(body) {
                    self.bind(program, body, parameters);
                }
            }
            ExprKind::Let { binding, body }
                if !matches!(program[binding.value].kind, ExprKind::Constant(_)) =>
            {
                self.bind(program, *body, program.bound_vars(binding.pattern));
            }
            ExprKind::Match { cases, handlers, .. } => {
                cases.iter().chain(handlers).for_each(|case| self.case(program, case));
            }
            ExprKind::Try { handlers, .. } => handlers.iter().for_each(|it| self.case(program, it)),
            ExprKind::If { condition, .. } | ExprKind::While { condition, .. } => {
                self.conditions.insert(*condition);
            }
            ExprKind::For { index, body, .. } => self.bind(program, *body, vec![*index]),
            ExprKind::Apply { .. } => _ = self.calls.insert(id),
            _ => {}
        }
    }

    fn case(&mut self, program: &Program, case: &refrain_ir::Case) {
        self.conditions.extend(case.guard);
        self.bind(program, case.guard.unwrap_or(case.body), program.bound_vars(case.pattern));
    }

    /// Values are read when the run is over, so one that can change would mislead.
    fn bind(&mut self, program: &Program, scope: ExprId, mut vars: Vec<VarId>) {
        vars.retain(|&var| {
            let (name, shape) = (&program[var].name, program[var].shape);
            !name.is_empty()
                && !matches!(program[shape], Shape::Arrow(..) | Shape::Scalar(Scalar::Unit))
                && !program.contents(shape).mutable
        });
        self.variables.entry(scope).or_default().extend(vars);
    }
}

#[derive(Default)]
pub struct Recorder {
    activations: Vec<Activation>,
    latest: Option<usize>,
}

struct Activation {
    /// The activation in which its function was made.
    outer: Option<usize>,
    seen: Vec<(Subject, Value)>,
}

impl Recorder {
    pub fn activate(&mut self, outer: &Value) -> Value {
        self.activations.push(Activation { outer: position(outer), seen: Vec::new() });
        self.latest = Some(self.activations.len() - 1);
        Value::Int(self.activations.len() as i64 - 1)
    }

    pub fn observe(&mut self, activation: &Value, subject: Option<Subject>, value: &Value) {
        self.latest = position(activation);
        let Some((latest, subject)) = self.latest.zip(subject) else { return };
        let seen = &mut self.activations[latest].seen;
        // A new turn of a loop outdates all that the last one met.
        seen.truncate(seen.iter().position(|&(it, _)| it == subject).unwrap_or(seen.len()));
        seen.push((subject, value.clone()));
    }

    /// What the latest activation met, and those around it.
    pub fn observations(&self, program: &Program) -> Vec<Observation> {
        let chain = std::iter::successors(self.latest, |&at| self.activations[at].outer);
        let seen = chain.flat_map(|at| &self.activations[at].seen);
        seen.map(|(subject, value)| Observation {
            subject: *subject,
            value: Sample::of(program, value),
        })
        .collect()
    }
}

fn position(activation: &Value) -> Option<usize> {
    activation.int().ok().map(|at| at as usize)
}
