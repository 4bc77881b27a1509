//! Where OCaml's polymorphic comparison has a meaning in the logic, and where it may not end.

use indexmap::IndexSet;
use refrain_ir::{
    CompareOp, DeclId, DeclKind, ExprId, ExprKind, Node, Primitive, Program, Scalar, Shape, ShapeId,
};
use rustc_hash::FxHashSet;

/// Elsewhere a comparison can raise, or disagree with `===`, so its result is unknown.
pub fn has_logical_meaning(program: &Program, op: CompareOp, operands: &[ExprId]) -> bool {
    let shape = program[operands[0]].shape;
    let is_one_of =
        |scalars: &[Scalar]| matches!(&program[shape], Shape::Scalar(s) if scalars.contains(s));
    let is_constant_constructor = |&operand: &ExprId| match &program[operand].kind {
        ExprKind::Construct { constructor, args } => {
            args.is_empty() && program[program[*constructor].owner].logical
        }
        _ => false,
    };
    match op {
        CompareOp::Equal | CompareOp::NotEqual => {
            operands.iter().any(is_constant_constructor) || program.contents(shape).is_plain_data()
        }
        CompareOp::Less
        | CompareOp::LessEqual
        | CompareOp::Greater
        | CompareOp::GreaterEqual
        | CompareOp::Compare
        | CompareOp::Min
        | CompareOp::Max => {
            is_one_of(&[Scalar::Int, Scalar::Bigint, Scalar::Char, Scalar::Bool, Scalar::String])
        }
        CompareOp::Physical | CompareOp::NotPhysical => is_one_of(&[Scalar::Int, Scalar::Bool]),
    }
}

/// The shape of the values that a node compares, if it may look all the way into them.
pub fn compared(program: &Program, node: Node) -> Option<ShapeId> {
    let Node::Expr(id) = node else { return None };
    let ExprKind::Primitive { op: Primitive::Compare(op), args, .. } = &program[id].kind else {
        return None;
    };
    let is_constant = |&operand: &ExprId| matches!(&program[operand].kind, ExprKind::Construct { args, .. } if args.is_empty());
    let is_shallow =
        matches!(op, CompareOp::Physical | CompareOp::NotPhysical) || args.iter().any(is_constant);
    (!is_shallow).then(|| program[args[0]].shape)
}

/// Whether assignments can make a value of this shape, or a part of one, hold itself.
pub(crate) fn may_be_cyclic(program: &Program, shape: ShapeId) -> bool {
    declarations(program, vec![shape]).into_iter().any(|decl| match program[decl].kind {
        DeclKind::Sealed(promise) => !promise.immutable,
        DeclKind::Exception => true,
        _ => {
            let fields = || program[decl].constructors().iter().flat_map(|&id| &program[id].fields);
            fields().any(|field| field.mutable || program.contents(field.shape).mutable)
                && declarations(program, fields().map(|field| field.shape).collect())
                    .contains(&decl)
        }
    })
}

/// The named types in these shapes and in their fields, at any depth.
fn declarations(program: &Program, mut pending: Vec<ShapeId>) -> IndexSet<DeclId> {
    let (mut found, mut seen) = (IndexSet::new(), FxHashSet::default());
    while let Some(shape) = pending.pop() {
        match &program[shape] {
            _ if !seen.insert(shape) => {}
            Shape::Named(decl, parts) => {
                found.insert(*decl);
                let fields =
                    program[*decl].constructors().iter().flat_map(|&id| &program[id].fields);
                pending.extend(fields.map(|field| field.shape).chain(parts.iter().copied()));
            }
            Shape::Tuple(parts) => pending.extend(parts),
            Shape::Scalar(_) | Shape::Var(_) | Shape::Arrow(..) => {}
        }
    }
    found
}

/// Whether the type of the operands may be open only because they use a broken definition. That
/// blocks the code in any case.
pub(crate) fn has_lost_type(program: &Program, operands: &[ExprId]) -> bool {
    let vars = operands.iter().flat_map(|&it| program.mentions(Node::Expr(it)).vars);
    let named = vars.filter_map(|var| program[var].definition);
    program.contents(program[operands[0]].shape).type_variable
        && named.flat_map(|id| program.all_dependencies(id)).any(|id| program[id].broken)
}
