//! Where OCaml's polymorphic comparison has a meaning in the logic.

use refrain_ir::{CompareOp, ExprId, ExprKind, Program, Scalar, Shape};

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
        | CompareOp::Max => is_one_of(&[Scalar::Int, Scalar::Bigint, Scalar::Char, Scalar::Bool]),
        CompareOp::Physical | CompareOp::NotPhysical => is_one_of(&[Scalar::Int, Scalar::Bool]),
    }
}
