//! What a call may raise, read off the code: every exception that some operation in it has, less
//! those that a handler surely catches. It knows no values, so every index counts as out of bounds.

use indexmap::IndexSet;
use refrain_diagnostics::{FileId, deep};
use refrain_ir::{
    Binding, Case, ConstructorId, ExprId, ExprKind, Hidden, Node, PatternKind, Primitive, Program,
    RaiseOp, Raises, Shape, ShapeId, Type, TypeId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::generic::Compared;
use super::{exceptions_of, exceptions_of_printing};
use crate::Modes;

/// Polymorphic recursion can give a callback ever more arguments.
const MOST_ARGUMENTS: usize = 64;

/// What a call may raise, besides what comparing values of its type variables does.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub exceptions: IndexSet<ConstructorId>,
    pub anything: bool,
    /// The position of each argument that it may call, and how many arguments it gives that.
    pub callbacks: IndexSet<(usize, usize)>,
}

/// What running some code may do.
#[derive(Clone, Default)]
struct Outcome {
    exceptions: IndexSet<ConstructorId>,
    anything: bool,
    /// The functions that are called and that have no code here, with the number of arguments.
    calls: IndexSet<(Operand, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operand {
    Code(ExprId),
    /// A parameter, or a variable of a pattern.
    Variable(VarId),
    /// An argument of the call that is asked about.
    Given(usize),
    Unknown,
}

impl Outcome {
    fn anything() -> Outcome {
        Outcome { anything: true, ..Outcome::default() }
    }

    fn raising(exceptions: impl IntoIterator<Item = ConstructorId>) -> Outcome {
        Outcome { exceptions: exceptions.into_iter().collect(), ..Outcome::default() }
    }

    fn size(&self) -> usize {
        self.exceptions.len() + usize::from(self.anything) + self.calls.len()
    }

    fn add(&mut self, other: Outcome) {
        self.exceptions.extend(other.exceptions);
        self.anything |= other.anything;
        self.calls.extend(other.calls);
    }
}

pub struct Summaries<'p> {
    program: &'p Program,
    modes: &'p Modes,
    /// The file whose functions are looked into, besides the library's.
    home: Option<FileId>,
    compared: Compared,
    locals: FxHashMap<VarId, &'p Binding>,
    /// What the variable of a handler may hold.
    caught: FxHashMap<VarId, Outcome>,
    /// For each lambda, what its body does. Only those that are `settled` are complete.
    bodies: FxHashMap<ExprId, Outcome>,
    settled: FxHashSet<ExprId>,
}

/// One pass over the code that a call reaches.
struct Pass<'a, 'p> {
    all: &'a mut Summaries<'p>,
    is_total: &'a dyn Fn(VarId) -> bool,
    entered: FxHashSet<ExprId>,
    /// The lambdas whose results are being called.
    returning: FxHashSet<ExprId>,
    has_grown: bool,
}

impl<'p> Summaries<'p> {
    pub fn new(program: &'p Program, modes: &'p Modes) -> Self {
        let (compared, locals, caught, bodies, settled) = Default::default();
        Summaries { program, modes, home: None, compared, locals, caught, bodies, settled }
    }

    /// For a full call of a top-level function, from its own file.
    pub fn of(&mut self, function: VarId) -> Summary {
        let Summaries { program, modes, .. } = *self;
        let written = program.top_level_binding(function).map(|it| program.claim_parameters(it));
        let arguments = written.map(|parameters| parameters.len()).filter(|&count| count > 0);
        let arguments =
            arguments.unwrap_or_else(|| parameters(program, program[function].shape).len());
        let needs_no_proof = |var| {
            modes
                .conditions(var)
                .is_some_and(|it| it.operations.is_empty() && it.globals.is_empty())
        };
        self.of_call(function, arguments, program[function].span.file, &needs_no_proof)
    }

    /// For a call of a top-level function from the file `home`.
    pub fn of_call(
        &mut self,
        function: VarId,
        arguments: usize,
        home: FileId,
        is_total: &dyn Fn(VarId) -> bool,
    ) -> Summary {
        if self.home != Some(home) {
            *self = Summaries { home: Some(home), ..Summaries::new(self.program, self.modes) };
        }
        let args: Vec<_> = (0..arguments).map(Operand::Given).collect();
        let Outcome { exceptions, anything, calls } = loop {
            let (entered, returning) = Default::default();
            let mut pass = Pass { all: self, is_total, entered, returning, has_grown: false };
            let outcome = pass.call_variable(function, &args);
            if let Pass { has_grown: false, entered, .. } = pass {
                self.settled.extend(entered);
                break outcome;
            }
        };
        let mut summary = Summary { exceptions, anything, callbacks: IndexSet::new() };
        for (callee, count) in calls {
            match callee {
                Operand::Given(position) => _ = summary.callbacks.insert((position, count)),
                _ => summary.anything = true,
            }
        }
        summary
    }

    /// The positions of the generics of a top-level function whose values it may compare.
    pub fn compared_generics(&mut self, function: VarId) -> Vec<usize> {
        self.compared.generics(self.program, function)
    }
}

impl<'p> Pass<'_, 'p> {
    fn run(&mut self, id: ExprId) -> Outcome {
        deep(|| self.run_here(id))
    }

    fn run_here(&mut self, id: ExprId) -> Outcome {
        let Summaries { program, modes, .. } = *self.all;
        let mut outcome = Outcome::raising(exceptions_of(program, modes, id));
        let inside = match &program[id].kind {
            ExprKind::Var(_) | ExprKind::Lambda(_) | ExprKind::Hidden(_) => return outcome,
            ExprKind::Ghost(_) | ExprKind::Prove(_) | ExprKind::Unfold(_) => return outcome,
            ExprKind::Let { binding, body } => {
                self.note_locals(id);
                vec![binding.value, *body]
            }
            ExprKind::LetRec { body, .. } => {
                self.note_locals(id);
                vec![*body]
            }
            ExprKind::Try { body, handlers } => return self.catch(*body, handlers),
            ExprKind::Match { scrutinee, cases, handlers, .. } => {
                outcome.add(self.catch(*scrutinee, handlers));
                cases.iter().flat_map(|case| case.guard.into_iter().chain([case.body])).collect()
            }
            ExprKind::While { condition, body, .. } => vec![*condition, *body],
            ExprKind::For { first, last, body, .. } => vec![*first, *last, *body],
            ExprKind::Apply { callee, args } => {
                outcome.add(self.call_with(*callee, args, &[]));
                args.iter().chain([callee]).copied().collect()
            }
            ExprKind::Primitive { op, args, .. } => {
                if *op == Primitive::Raise(RaiseOp::Raise) && modes.safety(id).is_none() {
                    outcome.add(self.raise(args[0]));
                }
                outcome.add(self.comparing(id));
                args.clone()
            }
            _ => {
                let code = |node| if let Node::Expr(id) = node { Some(id) } else { None };
                program.children(Node::Expr(id)).into_iter().filter_map(code).collect()
            }
        };
        inside.into_iter().for_each(|part| outcome.add(self.run(part)));
        outcome
    }

    fn note_locals(&mut self, id: ExprId) {
        let program = self.all.program;
        for binding in program.bindings_at(Node::Expr(id)) {
            self.all.locals.extend(program.bound_var(binding).map(|var| (var, binding)));
        }
    }

    fn comparing(&mut self, id: ExprId) -> Outcome {
        let program = self.all.program;
        let shapes = self.all.compared.shapes_at(program, Node::Expr(id));
        let may_fail = shapes.into_iter().any(|shape| program.contents(shape).function);
        Outcome::raising(may_fail.then_some(program.builtins.invalid_argument))
    }

    fn raise(&self, exception: ExprId) -> Outcome {
        match &self.all.program[exception].kind {
            ExprKind::Construct { constructor, .. } => Outcome::raising([*constructor]),
            ExprKind::Var(used) if let Some(caught) = self.all.caught.get(&used.var) => {
                caught.clone()
            }
            _ => Outcome::anything(),
        }
    }

    fn catch(&mut self, body: ExprId, handlers: &[Case]) -> Outcome {
        let program = self.all.program;
        let (mut uncaught, mut outcome) = (self.run(body), Outcome::default());
        let is_free = |&field: &refrain_ir::PatternId| {
            matches!(program[field].kind, PatternKind::Any | PatternKind::Bind { inner: None, .. })
        };
        for case in handlers {
            for alternative in program.alternatives(case.pattern) {
                let named = alternative.constructor.map(|it| Outcome::raising([it]));
                let held = named.unwrap_or_else(|| uncaught.clone());
                for &var in &alternative.names {
                    self.all.caught.entry(var).or_default().add(held.clone());
                }
                match alternative.constructor {
                    _ if case.guard.is_some() || !alternative.fields.iter().all(is_free) => {}
                    Some(constructor) => _ = uncaught.exceptions.shift_remove(&constructor),
                    None => uncaught = Outcome::default(),
                }
            }
            case.guard.into_iter().chain([case.body]).for_each(|it| outcome.add(self.run(it)));
        }
        outcome.add(uncaught);
        outcome
    }

    /// A call with the arguments that are written, and then some more.
    fn call_with(&mut self, callee: ExprId, written: &[ExprId], more: &[Operand]) -> Outcome {
        let program = self.all.program;
        if let ExprKind::Var(used) = &program[callee].kind
            && let Some(exceptions) = exceptions_of_printing(program, used.var, written)
        {
            return Outcome::raising(exceptions);
        }
        let args = written.iter().map(|&arg| Operand::Code(arg)).chain(more.iter().copied());
        self.call(Operand::Code(callee), &args.collect::<Vec<_>>())
    }

    fn call(&mut self, callee: Operand, args: &[Operand]) -> Outcome {
        let program = self.all.program;
        let id = match callee {
            Operand::Code(id) => id,
            _ if callee == Operand::Unknown || args.len() > MOST_ARGUMENTS => {
                return Outcome::anything();
            }
            _ => return Outcome { calls: [(callee, args.len())].into(), ..Outcome::default() },
        };
        let branches = match &program[id].kind {
            ExprKind::Var(used) => {
                let mut outcome = deep(|| self.call_variable(used.var, args));
                outcome.add(self.comparing(id));
                return outcome;
            }
            ExprKind::Lambda(_) => return self.enter(id, args),
            ExprKind::Apply { callee, args: first } => {
                return deep(|| self.call_with(*callee, first, args));
            }
            ExprKind::Let { body, .. } | ExprKind::LetRec { body, .. } => {
                self.note_locals(id);
                vec![*body]
            }
            ExprKind::Annotated { value, .. } => vec![*value],
            ExprKind::Sequence(steps) => steps.last().copied().into_iter().collect(),
            ExprKind::If { then, otherwise, .. } => vec![*then, *otherwise],
            _ => return Outcome::anything(),
        };
        let mut outcome = Outcome::default();
        branches
            .into_iter()
            .for_each(|it| outcome.add(deep(|| self.call(Operand::Code(it), args))));
        outcome
    }

    fn call_variable(&mut self, function: VarId, args: &[Operand]) -> Outcome {
        let program = self.all.program;
        let local = self.all.locals.get(&function).copied();
        let Some(binding) = program.top_level_binding(function).or(local) else {
            return self.call(Operand::Variable(function), args);
        };
        let parameters = parameters(program, program[function].shape);
        let claimed = program.claim_parameters(binding).len();
        if let Some(raises) = binding.raises.as_deref().filter(|_| claimed > 0) {
            return self.call_claimed(binding, raises, &parameters[..claimed], args);
        }
        let Some(definition) = program[function].definition.map(|id| &program[id]) else {
            return self.call(Operand::Code(binding.value), args);
        };
        let outcome = match program[binding.value].kind {
            ExprKind::Hidden(Hidden::Sealed(behind)) if definition.library => {
                self.call(Operand::Code(behind), args)
            }
            _ if definition.library || Some(definition.span.file) == self.all.home => {
                self.call(Operand::Code(binding.value), args)
            }
            _ => Outcome::anything(),
        };
        // With a callback that has effects, a total function may raise of its own accord.
        let is_total = outcome.size() > 0
            && args.len() <= parameters.len()
            && parameters.iter().all(|&shape| !program.contents(shape).callable)
            && (self.is_total)(function);
        if is_total { Outcome::default() } else { outcome }
    }

    fn call_claimed(
        &mut self,
        binding: &Binding,
        raises: &Raises,
        parameters: &[ShapeId],
        args: &[Operand],
    ) -> Outcome {
        let program = self.all.program;
        if args.len() < parameters.len() {
            return Outcome::default();
        }
        let named = program.named_exceptions(raises);
        let mut outcome = Outcome::raising(named.iter().flatten().copied());
        outcome.anything = named.contains(&None) || args.len() > parameters.len();
        let arrow = |ty: Option<TypeId>| match &program[ty?] {
            Type::Arrow(arrow) => Some(arrow),
            _ => None,
        };
        let mut arrows =
            std::iter::successors(arrow(binding.annotation), |it| arrow(Some(it.result)));
        for (&shape, &arg) in parameters.iter().zip(args).filter(|_| program.is_library(binding)) {
            let count = self::parameters(program, shape).len();
            let is_erased = arrows.next().is_some_and(|it| it.parameter_modes.ghost);
            if count > 0 && !is_erased {
                outcome.add(self.call(arg, &vec![Operand::Unknown; count]));
            }
        }
        outcome
    }

    /// A call of the function that a lambda returns. Recursion gets no second look.
    fn call_result(&mut self, lambda: ExprId, arguments: usize) -> Outcome {
        if !self.returning.insert(lambda) {
            return Outcome::anything();
        }
        let body = Operand::Code(self.all.program.spine(lambda).1);
        let outcome = deep(|| self.call(body, &vec![Operand::Unknown; arguments]));
        self.returning.remove(&lambda);
        outcome
    }

    fn enter(&mut self, lambda: ExprId, args: &[Operand]) -> Outcome {
        let (parameters, body) = self.all.program.spine(lambda);
        if args.len() < parameters.len() {
            return Outcome::default();
        }
        if !self.all.settled.contains(&lambda) && self.entered.insert(lambda) {
            let found = self.run(body);
            let known = self.all.bodies.entry(lambda).or_default();
            let before = known.size();
            known.add(found);
            self.has_grown |= known.size() > before;
        }
        let mut outcome = self.all.bodies.get(&lambda).cloned().unwrap_or_default();
        if args.len() > parameters.len() {
            outcome.add(self.call_result(lambda, args.len() - parameters.len()));
        }
        for (callee, count) in std::mem::take(&mut outcome.calls) {
            match parameters.iter().position(|&var| callee == Operand::Variable(var)) {
                Some(at) => {
                    outcome.add(deep(|| self.call(args[at], &vec![Operand::Unknown; count])))
                }
                None => _ = outcome.calls.insert((callee, count)),
            }
        }
        outcome
    }
}

/// The shapes to the left of each arrow.
pub(super) fn parameters(program: &Program, mut shape: ShapeId) -> Vec<ShapeId> {
    let mut found = Vec::new();
    while let Shape::Arrow(_, parameter, result) = program[shape] {
        found.push(parameter);
        shape = result;
    }
    found
}
