//! Where a loan is finished automatically.
//!
//! A slice that has one owner, and that no path through here consumes, will never change again. So
//! its `final` is known as soon as that is certain, which is before its scope's result is checked.

use refrain_diagnostics::deep;
use refrain_ir::{
    Case, ConstructorId, DeclId, DeclKind, ExprId, ExprKind, Facets, Node, Program, Shape, ShapeId,
    TypeVarId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A step into a record, or else into a tuple.
pub type Step = (Option<ConstructorId>, usize);

/// A slice that is finished, by the way to it.
#[derive(Clone, Debug)]
pub struct Dropped {
    pub owner: Owner,
    pub path: Vec<Step>,
    /// Whether that is once the expression has run, and not before.
    pub is_after: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Owner {
    Var(VarId),
    /// The present value of a tracked variable.
    Cell(VarId),
    /// The value of the expression itself, which nothing names.
    Value,
}

impl Owner {
    pub fn var(self) -> Option<VarId> {
        match self {
            Owner::Var(var) | Owner::Cell(var) => Some(var),
            Owner::Value => None,
        }
    }
}

/// The real code of one definition, apart from what is declared total.
pub struct Code<'p> {
    program: &'p Program,
    parents: FxHashMap<ExprId, ExprId>,
    /// Each variable, with the code that it is in scope for.
    pub scopes: Vec<(VarId, ExprId)>,
    pub exprs: Vec<ExprId>,
}

impl<'p> Code<'p> {
    pub fn of(program: &'p Program, roots: impl Iterator<Item = ExprId>) -> Self {
        let (parents, scopes, exprs) = Default::default();
        let (mut code, mut pending) =
            (Code { program, parents, scopes, exprs }, Vec::from_iter(roots));
        while let Some(id) = pending.pop() {
            code.exprs.push(id);
            code.note_scopes(id);
            for part in code.parts(id) {
                code.parents.insert(part, id);
                pending.push(part);
            }
        }
        code
    }

    fn parts(&self, id: ExprId) -> Vec<ExprId> {
        let program = self.program;
        let is_total = |part| {
            program.bindings_at(Node::Expr(id)).iter().any(|it| it.value == part && it.modes.total)
        };
        match &program[id].kind {
            ExprKind::Ghost(_) | ExprKind::Prove(_) | ExprKind::Quantified(_) => Vec::new(),
            ExprKind::Annotated { modes, .. } if modes.total => Vec::new(),
            &ExprKind::While { condition, body, .. } => vec![condition, body],
            &ExprKind::For { first, last, body, .. } => vec![first, last, body],
            _ => (program.children(Node::Expr(id)).into_iter())
                .filter_map(|child| if let Node::Expr(part) = child { Some(part) } else { None })
                .filter(|&part| !is_total(part))
                .collect(),
        }
    }

    fn note_scopes(&mut self, id: ExprId) {
        let program = self.program;
        let (vars, body) = match &program[id].kind {
            ExprKind::Lambda(lambda) => (lambda.parameters.clone(), lambda.body),
            ExprKind::Let { binding, body } => (program.bound_vars(binding.pattern), *body),
            ExprKind::Match { cases, .. } => {
                for Case { pattern, body, .. } in cases {
                    self.scopes.extend(program.bound_vars(*pattern).iter().map(|&it| (it, *body)));
                }
                return;
            }
            _ => return,
        };
        self.scopes.extend(vars.into_iter().map(|var| (var, body)));
    }

    /// All the code around these uses, up to `scope`. There is none if a use lies outside it.
    pub fn around(&self, uses: impl Iterator<Item = ExprId>, scope: ExprId) -> Option<Around> {
        let mut found = FxHashSet::default();
        for mut id in uses {
            while found.insert(id) && id != scope {
                id = *self.parents.get(&id)?;
            }
        }
        Some(found)
    }

    /// The earliest expressions inside `id` before which nothing was consumed, and after which nothing is.
    pub fn unconsumed(&self, id: ExprId, consuming: &Around, found: &mut Vec<(ExprId, bool)>) {
        if !consuming.contains(&id) {
            return found.push((id, false));
        }
        let parts = self.parts(id);
        let branches = branches(&self.program[id].kind);
        let others =
            parts.into_iter().filter(|it| consuming.contains(it) && !branches.contains(it));
        let others = Vec::from_iter(others);
        let next = match &self.program[id].kind {
            _ if others.is_empty() => branches,
            // A body may run again, and a handler may follow what has run.
            ExprKind::Lambda(_) | ExprKind::While { .. } | ExprKind::For { .. } => return,
            _ if others.len() == 1 && !branches.iter().any(|it| consuming.contains(it)) => others,
            _ => return,
        };
        next.into_iter().for_each(|part| deep(|| self.unconsumed(part, consuming, found)));
    }

    /// Where the last write to a tracked variable has run: before an expression, or after it.
    pub fn settled(&self, id: ExprId, writing: &Around, found: &mut Vec<(ExprId, bool)>) {
        let next = match &self.program[id].kind {
            _ if !writing.contains(&id) => return found.push((id, false)),
            ExprKind::Sequence(steps) => {
                let last = steps.iter().rposition(|it| writing.contains(it)).unwrap_or(0);
                vec![*steps.get(last + 1).unwrap_or(&steps[last])]
            }
            ExprKind::Let { body, .. } | ExprKind::LetRec { body, .. } => vec![*body],
            kind @ (ExprKind::If { .. } | ExprKind::Match { .. }) => branches(kind),
            _ => return found.push((id, true)),
        };
        next.into_iter().for_each(|part| deep(|| self.settled(part, writing, found)));
    }

    pub fn ancestors(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |it| self.parents.get(it).copied())
    }
}

pub type Around = FxHashSet<ExprId>;

/// The parts of which at most one runs, and runs last.
fn branches(kind: &ExprKind) -> Vec<ExprId> {
    let bodies = |cases: &[Case]| Vec::from_iter(cases.iter().map(|case| case.body));
    match kind {
        ExprKind::If { then, otherwise, .. } => vec![*then, *otherwise],
        ExprKind::Match { cases, handlers, .. } => [bodies(cases), bodies(handlers)].concat(),
        ExprKind::Try { handlers, .. } => bodies(handlers),
        _ => Vec::new(),
    }
}

/// The ways to the slices in a value, through tuples and the real fields that a record owns.
pub fn slices_in(program: &Program, shape: ShapeId) -> Vec<Vec<Step>> {
    paths(program, shape, &FxHashMap::default(), &mut Vec::new())
}

/// `given` has the paths in each argument of the record at hand.
fn paths(
    program: &Program,
    shape: ShapeId,
    given: &FxHashMap<TypeVarId, Vec<Vec<Step>>>,
    entered: &mut Vec<DeclId>,
) -> Vec<Vec<Step>> {
    let under = |step: Step, inner: Vec<Vec<Step>>| {
        inner.into_iter().map(move |rest| [vec![step], rest].concat())
    };
    let mut found = Vec::new();
    deep(|| match &program[shape] {
        _ if program.slice(shape).is_some() => found.push(Vec::new()),
        Shape::Var(variable) => found.extend(given.get(variable).into_iter().flatten().cloned()),
        Shape::Tuple(parts) => {
            for (index, &part) in parts.iter().enumerate() {
                found.extend(under((None, index), paths(program, part, given, entered)));
            }
        }
        Shape::Named(decl, arguments)
            if let DeclKind::Record(record) = program[*decl].kind
                && !entered.contains(decl) =>
        {
            let parameters = program[*decl].parameters.iter().map(|it| it.0);
            let arguments = arguments.iter().map(|&it| paths(program, it, given, entered));
            let given = parameters.zip(arguments).collect();
            entered.push(*decl);
            for (index, field) in program[record].fields.iter().enumerate() {
                let is_aliased = field.modality().affirmed.intersects(Facets::ALIASED);
                if !field.mutable && !field.modes.ghost && !is_aliased {
                    let inner = paths(program, field.shape, &given, entered);
                    found.extend(under((Some(record), index), inner));
                }
            }
            entered.pop();
        }
        _ => {}
    });
    found
}
