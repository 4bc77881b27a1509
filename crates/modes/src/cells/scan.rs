//! Finds the tracked variables of a definition, and the use that rules out each of the others.

use refrain_diagnostics::deep;
use refrain_ir::{
    Binding, DefId, ExprId, ExprKind, Modes, Node, OpaqueOp, Primitive, Program, Shape, ShapeId,
    Type, TypeId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Access, Cell, Cells, Escape, access};
use crate::containers::{Container, Operation, last_uses, measured};

/// Where a piece of code stands: each is the innermost such node around it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Frame {
    /// Code that may run later, or many times: a lambda, a type or a function's measure.
    deferred: Node,
    erased: Option<ExprId>,
}

impl Cells {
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
            self.cells.container_lets.insert(id, var);
            self.cells.container_sites.insert(made, var);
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
        let Some(home) = self.homes.get(&var).filter(|home| home.deferred == frame.deferred) else {
            return false;
        };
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
            match program.variable(operand).filter(|_| subjects.contains(&at)) {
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
                || binding.cost.as_ref().is_some_and(|cost| cost.bound == id)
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
pub(crate) fn container(
    program: &Program,
    binding: &Binding,
) -> Option<(VarId, ExprId, Container)> {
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
