//! Tracked variables: local cells and containers whose every read and write is in sight, so that
//! using them is no effect.

use refrain_diagnostics::{Diagnostic, Span, deep};
use refrain_ir::{
    Binding, DefId, ExprId, ExprKind, Modes, Node, OpaqueOp, Primitive, Program, Shape, ShapeId,
    Type, TypeId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::containers::{Container, Operation, last_uses, measured, variable};

/// `let var = ref initial` or `let mutable var = initial`.
#[derive(Clone, Copy)]
pub struct Cell {
    pub var: VarId,
    pub initial: ExprId,
    /// The type of the cell, and not of what it holds.
    pub annotation: Option<TypeId>,
    /// It holds ghost values.
    pub is_ghost: bool,
}

#[derive(Clone, Copy)]
pub enum Access {
    Read,
    Write(ExprId),
    /// `incr` and `decr`.
    Add(i64),
}

/// The first use that keeps a variable from being tracked.
#[derive(Clone, Copy, Debug)]
pub struct Escape {
    var: VarId,
    span: Span,
    /// The words complete "… is not tracked, because it".
    why: &'static str,
}

impl Escape {
    /// Adds to an error that the variable's being tracked might have avoided.
    pub fn explain(self, program: &Program, error: Diagnostic) -> Diagnostic {
        let name = &program[self.var].name;
        error.label(self.span, format!("`{name}` is not tracked, because it {}", self.why))
    }
}

#[derive(Clone, Default)]
pub struct Cells {
    /// By the `let` that makes each.
    declared: FxHashMap<ExprId, Cell>,
    tracked: FxHashSet<VarId>,
    containers: FxHashMap<VarId, Container>,
    /// The `let` of each container, the operation that makes it, and its uses as a subject.
    container_sites: FxHashMap<ExprId, VarId>,
    /// The containers that are let go at the end of their scope.
    released: FxHashSet<VarId>,
    escapes: FxHashMap<VarId, Escape>,
    /// The variable that each allocation, read or write is of, tracked or not.
    accessed: FxHashMap<Span, VarId>,
    /// Writes by erased code to a variable of the code around it.
    erased_writes: FxHashSet<ExprId>,
    /// The lambdas whose own body has a loop or a tracked variable.
    imperative: FxHashSet<ExprId>,
}

/// Where a piece of code stands: each is the innermost such node around it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Frame {
    /// Code that may run later, or many times: a lambda, a type or a function's measure.
    deferred: Node,
    erased: Option<ExprId>,
}

impl Cells {
    /// The tracked variable that a `let` makes.
    pub fn declared_by(&self, expr: ExprId) -> Option<Cell> {
        self.declared.get(&expr).copied().filter(|cell| self.tracked.contains(&cell.var))
    }

    /// What an expression does to a tracked variable.
    pub fn access(&self, program: &Program, expr: ExprId) -> Option<(VarId, Access)> {
        access(program, expr).filter(|(var, _)| self.tracked.contains(var))
    }

    pub fn container(&self, var: VarId) -> Option<Container> {
        self.containers.get(&var).copied()
    }

    /// The tracked container that a `let` binds, an operation makes, or a subject names.
    pub fn container_at(&self, expr: ExprId) -> Option<VarId> {
        self.container_sites.get(&expr).copied().filter(|var| self.tracked.contains(var))
    }

    /// The operation that an expression is, if it makes, reads or writes a tracked container.
    pub fn operation<'p>(
        &self,
        program: &'p Program,
        expr: ExprId,
    ) -> Option<(Operation, &'p [ExprId])> {
        if self.container_sites.is_empty() {
            return None;
        }
        Operation::of(program, expr).filter(|(operation, operands)| {
            let subjects = operation.subjects().into_iter().map(|at| operands[at]);
            subjects.chain([expr]).any(|site| self.container_at(site).is_some())
        })
    }

    /// The tracked variable that an expression itself writes.
    pub fn written_by(&self, program: &Program, expr: ExprId) -> Option<VarId> {
        match self.access(program, expr) {
            Some((_, Access::Read)) => None,
            Some((var, Access::Write(_) | Access::Add(_))) => Some(var),
            None => {
                let (operation, operands) = self.operation(program, expr)?;
                self.container_at(operands[operation.target()?])
            }
        }
    }

    /// Why the variable that is made, read or written at this place is not tracked.
    pub fn escape_behind(&self, access: Span) -> Option<Escape> {
        self.escapes.get(self.accessed.get(&access)?).copied()
    }

    pub(crate) fn is_released(&self, var: VarId) -> bool {
        self.released.contains(&var)
    }

    /// Such a function is known by its contract alone.
    pub fn is_imperative(&self, lambda: ExprId) -> bool {
        self.imperative.contains(&lambda)
    }

    pub(crate) fn is_erased_write(&self, expr: ExprId) -> bool {
        self.erased_writes.contains(&expr)
    }

    /// Finds the tracked variables of a definition.
    pub(crate) fn scan(&mut self, program: &Program, definition: DefId) {
        let root = Node::Definition(definition);
        let (homes, last_uses, seen_types) = Default::default();
        let mut scan = Scan { program, cells: self, homes, last_uses, seen_types };
        scan.node(root, Frame { deferred: root, erased: None });
        for (var, home) in scan.homes {
            self.tracked.insert(var);
            self.mark_imperative(home);
        }
    }

    fn mark_imperative(&mut self, frame: Frame) {
        if let Node::Expr(lambda) = frame.deferred {
            self.imperative.insert(lambda);
        }
    }
}

struct Scan<'a> {
    program: &'a Program,
    cells: &'a mut Cells,
    /// Where each cell that has not escaped is declared.
    homes: FxHashMap<VarId, Frame>,
    last_uses: FxHashSet<ExprId>,
    seen_types: FxHashSet<TypeId>,
}

impl Scan<'_> {
    fn node(&mut self, node: Node, mut frame: Frame) {
        let program = self.program;
        match node {
            Node::Type(ty) if !self.seen_types.insert(ty) => return,
            Node::Type(_) => frame.deferred = node,
            Node::Expr(id) if self.is_access(id, frame) || self.is_operation(id, frame) => return,
            Node::Expr(id) => match &program[id].kind {
                ExprKind::Var(used) if self.last_uses.contains(&id) => {
                    self.cells.released.insert(used.var);
                }
                ExprKind::Var(used) => self.use_as_value(used.var, id, frame),
                ExprKind::Lambda(_) => frame.deferred = node,
                ExprKind::Ghost(_) | ExprKind::Prove(_) | ExprKind::Quantified(_) => {
                    frame.erased = Some(id)
                }
                ExprKind::While { .. } | ExprKind::For { .. } => self.cells.mark_imperative(frame),
                ExprKind::Let { binding, body } => self.declare(id, binding, *body, frame),
                _ => {}
            },
            Node::Definition(_) | Node::Pattern(_) => {}
        }
        for child in program.children(node) {
            let frame = self.frame_of(child, node, frame);
            deep(|| self.node(child, frame));
        }
    }

    fn declare(&mut self, id: ExprId, binding: &Binding, body: ExprId, frame: Frame) {
        let program = self.program;
        let (var, holds_function) = if let Some(cell) = cell(program, binding) {
            self.cells.declared.insert(id, cell);
            self.note_access(binding.value, cell.var);
            (cell.var, shows_function(program, program[cell.initial].shape))
        } else if let Some((var, made, container)) = container(program, binding) {
            self.cells.containers.insert(var, container);
            self.cells.container_sites.extend([(id, var), (made, var)]);
            self.note_access(made, var);
            self.last_uses.extend(last_uses(program, var, body));
            let Shape::Named(_, elements) = &program[program[made].shape] else { return };
            (var, elements.iter().any(|&element| program.contents(element).callable))
        } else {
            return;
        };
        if holds_function {
            let why = "can hold a function";
            self.cells.escapes.insert(var, Escape { var, span: program[var].span, why });
        } else {
            self.homes.insert(var, frame);
        }
    }

    fn use_as_value(&mut self, var: VarId, id: ExprId, frame: Frame) {
        let Some(home) = self.homes.remove(&var) else { return };
        let why = match frame.deferred {
            deferred if deferred == home.deferred => "is used as a value, which can make an alias",
            Node::Expr(code) if self.program.lambda(code).is_some() => {
                "is used inside an inner function"
            }
            _ => "is named in a type or a contract",
        };
        self.cells.escapes.insert(var, Escape { var, span: self.program[id].span, why });
    }

    /// An error may point at a call, or at its function.
    fn note_access(&mut self, id: ExprId, var: VarId) {
        self.cells.accessed.insert(self.program[id].span, var);
        if let ExprKind::Apply { callee, .. } = self.program[id].kind {
            self.cells.accessed.insert(self.program[callee].span, var);
        }
    }

    /// Notes a read or a write, and tells whether it keeps the variable tracked.
    fn is_in_sight(&mut self, var: VarId, id: ExprId, is_write: bool, frame: Frame) -> bool {
        if self.homes.contains_key(&var) || self.cells.escapes.contains_key(&var) {
            self.note_access(id, var);
        }
        let Some(home) = self.homes.get(&var).filter(|home| home.deferred == frame.deferred) else { return false };
        if is_write && home.erased != frame.erased {
            self.cells.erased_writes.insert(id);
        }
        true
    }

    /// Tells whether this is an operation on containers, and if so scans its other operands.
    fn is_operation(&mut self, id: ExprId, frame: Frame) -> bool {
        let program = self.program;
        if measured(program, id).is_some() {
            return true;
        }
        let Some((operation, operands)) = Operation::of(program, id) else { return false };
        let subjects = operation.subjects();
        for (at, &operand) in operands.iter().enumerate() {
            match variable(program, operand).filter(|_| subjects.contains(&at)) {
                Some(var) if self.is_in_sight(var, id, operation.target() == Some(at), frame) => {
                    self.cells.container_sites.insert(operand, var);
                }
                _ => deep(|| self.node(Node::Expr(operand), frame)),
            }
        }
        true
    }

    /// The attributes of a loop or a function stand apart from the code that they are on.
    fn frame_of(&self, child: Node, parent: Node, frame: Frame) -> Frame {
        let program = self.program;
        let Node::Expr(id) = child else { return frame };
        let is_claim = |binding: &Binding| {
            binding.measure.contains(&id)
                || binding.raises.iter().any(|raises| raises.conditions().any(|it| it == id))
        };
        match parent {
            _ if program.bindings_at(parent).iter().any(is_claim) => {
                Frame { deferred: child, ..frame }
            }
            Node::Expr(parent)
                if program[parent]
                    .kind
                    .loop_spec()
                    .is_some_and(|spec| spec.parts().any(|&part| part == id)) =>
            {
                Frame { erased: Some(id), ..frame }
            }
            _ => frame,
        }
    }

    /// Tells whether this uses a cell in a way that keeps it tracked.
    fn is_access(&mut self, id: ExprId, frame: Frame) -> bool {
        let Some((var, access)) = access(self.program, id) else { return false };
        if !self.is_in_sight(var, id, !matches!(access, Access::Read), frame) {
            return false;
        }
        if let Access::Write(value) = access {
            deep(|| self.node(Node::Expr(value), frame));
        }
        true
    }
}

/// The cell that a binding allocates and names, if it does only that.
fn cell(program: &Program, binding: &Binding) -> Option<Cell> {
    let var = program.bound_var(binding).filter(|_| !binding.modes.total)?;
    let (made, annotation) = match program[binding.value].kind {
        ExprKind::Annotated { value, ty, modes }
            if binding.annotation.is_none() && modes == Modes::default() =>
        {
            (value, ty)
        }
        _ => (binding.value, binding.annotation),
    };
    let initial = match &program[made].kind {
        ExprKind::Primitive { op: Primitive::Opaque(OpaqueOp::Ref), args, .. } => args[0],
        ExprKind::Construct { constructor, args } if *constructor == program.builtins.cell => {
            args[0]
        }
        _ => return None,
    };
    // A refinement of the cell itself would need the cell as a value.
    let is_bare = |ty: TypeId| match program[ty] {
        Type::Named(decl, _) => decl == program.builtins.reference,
        Type::Plain(_) | Type::Inferred(_) => true,
        _ => false,
    };
    (program[var].generics.is_empty() && annotation.is_none_or(is_bare)).then_some(Cell {
        var,
        initial,
        annotation,
        is_ghost: binding.modes.ghost,
    })
}

/// The container that a binding makes and names, with the operation that makes it.
pub(crate) fn container(program: &Program, binding: &Binding) -> Option<(VarId, ExprId, Container)> {
    let var = program.bound_var(binding).filter(|&var| program[var].generics.is_empty())?;
    let (made, modes) = match program[binding.value].kind {
        ExprKind::Annotated { value, modes, .. } => (value, modes),
        _ => (binding.value, Modes::default()),
    };
    let container = Operation::of(program, made)?.0.made(program, program[made].shape)?;
    ([modes, binding.modes] == [Modes::default(); 2]).then_some((var, made, container))
}

/// A cell of functions keeps the dependent type of its first value, which no guess can stand for.
fn shows_function(program: &Program, shape: ShapeId) -> bool {
    let (mut pending, mut seen) = (vec![shape], FxHashSet::default());
    while let Some(shape) = pending.pop() {
        match &program[shape] {
            Shape::Arrow(..) => return true,
            Shape::Named(_, parts) | Shape::Tuple(parts) if seen.insert(shape) => {
                pending.extend(parts)
            }
            _ => {}
        }
    }
    false
}

fn access(program: &Program, expr: ExprId) -> Option<(VarId, Access)> {
    let is_cell = |constructor: &_| *constructor == program.builtins.cell;
    let (cell, access) = match &program[expr].kind {
        ExprKind::Field { record, constructor, .. } if is_cell(constructor) => {
            (*record, Access::Read)
        }
        ExprKind::SetField { record, constructor, value, .. } if is_cell(constructor) => {
            (*record, Access::Write(*value))
        }
        ExprKind::Primitive { op: Primitive::Opaque(op), args, .. } => match op {
            OpaqueOp::Read => (args[0], Access::Read),
            OpaqueOp::Write => (args[0], Access::Write(args[1])),
            OpaqueOp::Incr => (args[0], Access::Add(1)),
            OpaqueOp::Decr => (args[0], Access::Add(-1)),
            _ => return None,
        },
        _ => return None,
    };
    Some((variable(program, cell)?, access))
}
