//! What each single operation can raise. Running out of memory or of stack is no part of a claim.

use refrain_ir::{
    Case, Constant, ConstructorId, Effect, ExprId, ExprKind, IarrayOp, IntOp, Node, OpaqueOp,
    Primitive, Program, RaiseOp, StringOp, VarId,
};

use crate::Modes;

/// The exceptions of an operation, less those of its operands. Calls, comparisons and `raise`
/// have none of their own: what they raise depends on what they are given.
pub fn exceptions_of(program: &Program, modes: &Modes, operation: ExprId) -> Vec<ConstructorId> {
    let builtins = &program.builtins;
    match &program[operation].kind {
        // It is proved not to fail.
        _ if modes.safety(operation).is_some() => Vec::new(),
        ExprKind::Primitive { op, args, .. } if !is_plainly_safe(program, *op, args) => {
            exceptions_of_primitive(program, *op)
        }
        ExprKind::Let { binding, .. } if !binding.exhaustive => vec![builtins.match_failure],
        ExprKind::Match { scrutinee, cases, exhaustive, .. }
            if !exhaustive || may_change_midway(program, modes, *scrutinee, cases) =>
        {
            vec![builtins.match_failure]
        }
        ExprKind::Assert(_) | ExprKind::Assume { .. } => vec![builtins.assert_failure],
        _ => Vec::new(),
    }
}

/// What a primitive raises outside its domain, or when the system fails it.
pub fn exceptions_of_primitive(program: &Program, op: Primitive) -> Vec<ConstructorId> {
    use OpaqueOp::*;
    let builtins = &program.builtins;
    match op {
        _ if op.effect() == Effect::Total => Vec::new(),
        Primitive::Int(IntOp::Div | IntOp::Rem) => vec![builtins.division_by_zero],
        Primitive::Raise(RaiseOp::Failwith) => vec![builtins.failure],
        Primitive::Raise(RaiseOp::Raise) | Primitive::Compare(_) => Vec::new(),
        Primitive::Pref(_) => Vec::new(),
        Primitive::Thread(_) => Vec::new(),
        // Memory runs out before what is joined gets too long.
        Primitive::Iarray(IarrayOp::Append)
        | Primitive::String(StringOp::Append)
        | Primitive::Opaque(ArrayAppend | TextAdd | IarrayOfList | StringConcat | StringEscaped) => {
            Vec::new()
        }
        Primitive::Opaque(
            Ref | Read | Write | Incr | Decr | TextLength | BytesOfString | BytesToString | Hash
            | ShowException | FileExists | Environment | Time | Arguments | Exit,
        ) => Vec::new(),
        Primitive::Opaque(InputLine) => vec![builtins.end_of_file, builtins.sys_error],
        Primitive::Opaque(
            Print | PrintError | Flush | OpenFile | Close | Output | FlushOne | Input | Seek
            | Position | FileLength | IsDirectory | ReadDirectory | RemoveFile | RenameFile,
        ) => vec![builtins.sys_error],
        _ => vec![builtins.invalid_argument],
    }
}

/// Dividing or shifting by a literal, or making a string of one character, is common enough
/// to settle without the solver.
pub fn is_plainly_safe(program: &Program, op: Primitive, args: &[ExprId]) -> bool {
    match (op, args.last().map(|&arg| &program[arg].kind)) {
        (Primitive::String(StringOp::Make), _) => {
            matches!(program[args[0]].kind, ExprKind::Constant(Constant::Int(1)))
        }
        (Primitive::Int(IntOp::Div | IntOp::Rem), Some(ExprKind::Constant(Constant::Int(n)))) => {
            *n != 0
        }
        (Primitive::Int(_), Some(ExprKind::Constant(Constant::Int(n)))) => (0..=63).contains(n),
        _ => false,
    }
}

/// A guard that writes to the value can make it slip past cases that cover every value.
fn may_change_midway(program: &Program, modes: &Modes, value: ExprId, cases: &[Case]) -> bool {
    use OpaqueOp::{ArraySet, Decr, Incr, Write};
    let may_write = |node| {
        let Node::Expr(id) = node else { return false };
        match program[id].kind {
            ExprKind::Apply { .. } => modes.call_conditions(id, false).is_none(),
            ExprKind::SetField { .. } => true,
            ExprKind::Primitive { op, .. } => {
                matches!(op, Primitive::Opaque(Write | Incr | Decr | ArraySet))
            }
            _ => false,
        }
    };
    let looks_at_mutable = |node| match node {
        Node::Pattern(id) => match &program[id].kind {
            refrain_ir::PatternKind::Array(_) => true,
            refrain_ir::PatternKind::Construct { constructor, .. } => {
                program[*constructor].fields.iter().any(|field| field.mutable)
            }
            _ => false,
        },
        _ => false,
    };
    let mut guards = cases.iter().filter_map(|case| case.guard);
    guards.any(|guard| program.descendants(Node::Expr(guard)).any(may_write))
        && program.contents(program[value].shape).mutable
        && cases
            .iter()
            .any(|it| program.descendants(Node::Pattern(it.pattern)).any(looks_at_mutable))
}

/// A conversion that is written no longer than this has a width and a precision that are valid.
const LONGEST_CONVERSION: usize = 8;

/// The exceptions of a call of `Printf`, if its format is a literal with no `%a`, `%t` or `*`.
pub fn exceptions_of_printing(
    program: &Program,
    function: VarId,
    args: &[ExprId],
) -> Option<Vec<ConstructorId>> {
    program[function].definition.filter(|&id| program[id].library)?;
    let output = vec![program.builtins.sys_error];
    let (position, exceptions) = match program[function].name.strip_prefix("Printf.")? {
        "sprintf" => (0, Vec::new()),
        "bprintf" => (1, Vec::new()),
        "printf" | "eprintf" => (0, output),
        "fprintf" => (1, output),
        _ => return None,
    };
    let format = *args.get(position)?;
    let ExprKind::Construct { args: parts, .. } = &program[format].kind else { return None };
    // Only typing gives a constructor and its arguments one place in the source.
    parts.iter().all(|&part| program[part].span == program[format].span).then_some(())?;
    let is_constant = |&arg: &ExprId| match &program[arg].kind {
        ExprKind::Constant(Constant::String(written)) => written.len() <= LONGEST_CONVERSION,
        other => matches!(other, ExprKind::Constant(_)),
    };
    let is_tame = |node| {
        let Node::Expr(id) = node else { return true };
        match &program[id].kind {
            ExprKind::Construct { constructor, .. } => program[*constructor].name != "Format_call",
            ExprKind::Primitive { args, .. } => args.iter().rev().skip(1).all(is_constant),
            _ => true,
        }
    };
    program.descendants(Node::Expr(format)).all(is_tame).then_some(exceptions)
}
