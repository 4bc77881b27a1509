//! Tracked variables: local cells whose every read and write is in sight, so that using them is no
//! effect.

use refrain_diagnostics::deep;
use refrain_ir::{
    Binding, DefId, ExprId, ExprKind, Modes, Node, OpaqueOp, Primitive, Program, Shape, ShapeId,
    Type, TypeId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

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

#[derive(Clone, Default)]
pub struct Cells {
    /// By the `let` that makes each.
    declared: FxHashMap<ExprId, Cell>,
    tracked: FxHashSet<VarId>,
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
        let (homes, seen_types) = Default::default();
        let mut scan = Scan { program, cells: self, homes, seen_types };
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
    seen_types: FxHashSet<TypeId>,
}

impl Scan<'_> {
    fn node(&mut self, node: Node, mut frame: Frame) {
        let program = self.program;
        match node {
            Node::Type(ty) if !self.seen_types.insert(ty) => return,
            Node::Type(_) => frame.deferred = node,
            Node::Expr(id) if self.is_access(id, frame) => return,
            Node::Expr(id) => match &program[id].kind {
                ExprKind::Var(used) => _ = self.homes.remove(&used.var),
                ExprKind::Lambda(_) => frame.deferred = node,
                ExprKind::Ghost(_) | ExprKind::Prove(_) | ExprKind::Quantified(_) => {
                    frame.erased = Some(id)
                }
                ExprKind::While { .. } | ExprKind::For { .. } => self.cells.mark_imperative(frame),
                ExprKind::Let { binding, .. } => {
                    if let Some(cell) = cell(program, binding) {
                        self.cells.declared.insert(id, cell);
                        self.homes.insert(cell.var, frame);
                    }
                }
                _ => {}
            },
            Node::Definition(_) | Node::Pattern(_) => {}
        }
        for child in program.children(node) {
            let frame = self.frame_of(child, node, frame);
            deep(|| self.node(child, frame));
        }
    }

    /// The attributes of a loop or a function stand apart from the code that they are on.
    fn frame_of(&self, child: Node, parent: Node, frame: Frame) -> Frame {
        let program = self.program;
        let Node::Expr(id) = child else { return frame };
        let is_measure = |binding: &Binding| binding.measure.contains(&id);
        match parent {
            _ if program.bindings_at(parent).iter().any(is_measure) => {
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
        let Some(home) = self.homes.get(&var).filter(|home| home.deferred == frame.deferred) else {
            return false;
        };
        if home.erased != frame.erased && !matches!(access, Access::Read) {
            self.cells.erased_writes.insert(id);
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
    let is_plain =
        program[var].generics.is_empty() && !shows_function(program, program[initial].shape);
    (is_plain && annotation.is_none_or(is_bare)).then_some(Cell {
        var,
        initial,
        annotation,
        is_ghost: binding.modes.ghost,
    })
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
    match &program[cell].kind {
        ExprKind::Var(used) => Some((used.var, access)),
        _ => None,
    }
}
