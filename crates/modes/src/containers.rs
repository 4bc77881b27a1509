//! The operations on arrays, bytes and buffers that keep no hold on their operands, so that a local
//! one can be tracked through them.

use refrain_ir::{ExprId, ExprKind, Hidden, OpaqueOp, Primitive, Program, Shape, ShapeId, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Array,
    Bytes,
    Buffer,
}

/// The operands are those of the library's function, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Literal,
    Make,
    Zeros,
    Init,
    Empty,
    Copy,
    Sub,
    Append,
    OfList,
    /// A new array that is as long as this operand.
    Map(usize),

    Length,
    Get,
    /// Any other read of this operand. Its result is known by its type.
    Walk(usize),

    Set,
    SetLowByte,
    Fill,
    Blit,
    Push,
    PushLowByte,
    Add,
    AddSub,
    Clear,
    Truncate,
    /// Any other write, of the second operand. It keeps the length.
    Rearrange,
}

impl Operation {
    /// The positions of the operands whose elements it reads or writes.
    pub fn subjects(self) -> Vec<usize> {
        use Operation::*;
        match self {
            Literal | Make | Zeros | Init | Empty | OfList => vec![],
            Copy | Sub | Length | Get => vec![0],
            Set | SetLowByte | Fill | Push | PushLowByte | Clear | Truncate => vec![0],
            Append | Add | AddSub => vec![0, 1],
            Blit => vec![0, 2],
            Map(position) | Walk(position) => vec![position],
            Rearrange => vec![1],
        }
    }

    /// The position of the operand that it writes.
    pub fn target(self) -> Option<usize> {
        use Operation::*;
        match self {
            Literal | Make | Zeros | Init | Empty | Copy | Sub | Append | OfList | Map(_) => None,
            Length | Get | Walk(_) => None,
            Set | SetLowByte | Fill | Push | PushLowByte | Add | AddSub | Clear | Truncate => {
                Some(0)
            }
            Rearrange => Some(1),
            Blit => Some(2),
        }
    }

    /// Whether it may run code that it is given.
    pub fn calls_back(self) -> bool {
        use Operation::*;
        matches!(self, Init | Map(_) | Walk(_) | Rearrange)
    }

    pub(crate) fn can_fail(self) -> bool {
        use Operation::*;
        !matches!(self, Literal | Empty | Copy | Map(_) | Length | Walk(_) | Clear)
    }

    /// What it makes, if its result has this shape, is mutable, and is held by nothing else.
    pub(crate) fn made(self, program: &Program, result: ShapeId) -> Option<Container> {
        let is_new =
            self.target().is_none() && !matches!(self, Operation::Get | Operation::Walk(_));
        Container::of(program, result).filter(|_| is_new)
    }

    /// The operation that an expression is, with all its operands.
    pub fn of(program: &Program, expr: ExprId) -> Option<(Operation, &[ExprId])> {
        let (operation, args) = match &program[expr].kind {
            ExprKind::Array(elements) => (Operation::Literal, elements),
            ExprKind::Primitive { op: Primitive::Opaque(op), args, .. } => (primitive(*op)?, args),
            ExprKind::Apply { callee, args } => match &program[*callee].kind {
                ExprKind::Var(used) => (library_function(program, used.var, args.len())?, args),
                _ => return None,
            },
            _ => return None,
        };
        Some((operation, args))
    }
}

impl Container {
    /// Of a subject or a new result of an operation. A string or an `iarray` is none.
    pub fn of(program: &Program, shape: ShapeId) -> Option<Container> {
        let (Shape::Named(decl, _), builtins) = (&program[shape], &program.builtins) else {
            return None;
        };
        match *decl {
            decl if decl == builtins.iarray => None,
            decl if decl == builtins.array => Some(Container::Array),
            decl if decl == builtins.bytes => Some(Container::Bytes),
            _ => Some(Container::Buffer),
        }
    }
}

fn primitive(op: OpaqueOp) -> Option<Operation> {
    Some(match op {
        OpaqueOp::ArrayMake => Operation::Make,
        OpaqueOp::BytesOfString | OpaqueOp::BytesToString => Operation::Copy,
        OpaqueOp::ArraySub | OpaqueOp::BytesSub => Operation::Sub,
        OpaqueOp::ArrayAppend => Operation::Append,
        OpaqueOp::ArrayGet | OpaqueOp::BytesGet => Operation::Get,
        OpaqueOp::ArraySet => Operation::Set,
        _ => return None,
    })
}

/// Only the library's own definition counts. A user can give any name to a copy of a functor's.
fn library_function(program: &Program, function: VarId, arguments: usize) -> Option<Operation> {
    use Operation::*;
    let function = match program[program.top_level_binding(function)?.value].kind {
        ExprKind::Hidden(Hidden::Sealed(behind)) => program.variable(behind)?,
        _ => function,
    };
    let definition = &program[program[function].definition?];
    if !definition.library || definition.original.is_some() {
        return None;
    }
    Some(match (program[function].name.split_once('.')?, arguments) {
        (("Bytes", "make"), 2) => Make,
        (("Bytes", "create"), 1) => Zeros,
        (("Array" | "Bytes", "init"), 2) => Init,
        (("Buffer", "create"), 1) => Empty,
        (("Array" | "Bytes", "copy") | ("Buffer", "contents" | "to_bytes"), 1) => Copy,
        (("Iarray", "of_array" | "to_array"), 1) => Copy,
        (("Bytes" | "Buffer", "sub"), 3) => Sub,
        (("Bytes", "cat"), 2) => Append,
        (("Array", "of_list"), 1) => OfList,
        (("Array" | "Bytes", "map" | "mapi"), 2) => Map(1),

        (("Buffer", "length"), 1) => Length,
        (("Bytes", "get_uint8") | ("Buffer", "nth"), 2) => Get,
        (("Array", "to_list"), 1) => Walk(0),
        (("Array" | "Bytes", "iter" | "iteri" | "exists" | "for_all"), 2) => Walk(1),
        (("Array", "find_opt" | "find_index" | "find_map" | "find_mapi"), 2) => Walk(1),
        (("Array" | "Bytes", "fold_right"), 3) => Walk(1),
        (("Array" | "Bytes", "fold_left"), 3) => Walk(2),

        (("Bytes", "set"), 3) => Set,
        (("Bytes", "set_uint8" | "set_int8"), 3) => SetLowByte,
        (("Array" | "Bytes", "fill"), 4) => Fill,
        (("Array" | "Bytes" | "Buffer" | "String", "blit") | ("Bytes", "blit_string"), 5) => Blit,
        (("Buffer", "add_char"), 2) => Push,
        (("Buffer", "add_uint8" | "add_int8"), 2) => PushLowByte,
        (("Buffer", "add_string" | "add_bytes" | "add_buffer"), 2) => Add,
        (("Buffer", "add_substring" | "add_subbytes"), 4) => AddSub,
        (("Buffer", "clear" | "reset"), 1) => Clear,
        (("Buffer", "truncate"), 2) => Truncate,
        (("Array", "sort" | "stable_sort" | "fast_sort"), 2) => Rearrange,
        (("Array", "map_inplace" | "mapi_inplace"), 2) => Rearrange,
        _ => return None,
    })
}

/// The variable whose length an expression takes, if nothing can change that.
pub(crate) fn measured(program: &Program, expr: ExprId) -> Option<VarId> {
    match &program[expr].kind {
        ExprKind::Primitive {
            op: Primitive::Opaque(OpaqueOp::ArrayLength | OpaqueOp::BytesLength),
            args,
            ..
        } => program.variable(args[0]),
        _ => None,
    }
}

/// The uses of a variable that are the last thing its `scope` does: it is returned, perhaps inside
/// data, or is given to the final call. Whatever gets it then, no tracked read can follow.
pub(crate) fn last_uses(program: &Program, var: VarId, scope: ExprId) -> Vec<ExprId> {
    let (mut tails, mut operands, mut found) = (vec![scope], Vec::new(), Vec::new());
    while let Some(tail) = tails.pop() {
        match &program[tail].kind {
            ExprKind::Let { body, .. }
            | ExprKind::LetRec { body, .. }
            | ExprKind::LetException { body, .. }
            | ExprKind::Annotated { value: body, .. } => tails.push(*body),
            ExprKind::Sequence(steps) => tails.extend(steps.last()),
            ExprKind::If { then, otherwise, .. } => tails.extend([then, otherwise]),
            ExprKind::Match { cases, handlers, .. } => {
                tails.extend(cases.iter().chain(handlers).map(|case| case.body))
            }
            ExprKind::Try { handlers, .. } => tails.extend(handlers.iter().map(|case| case.body)),
            ExprKind::Apply { args, .. } | ExprKind::Primitive { args, .. } => {
                operands.extend(args)
            }
            ExprKind::SetField { value, .. } => operands.push(*value),
            _ => operands.push(tail),
        }
    }
    while let Some(operand) = operands.pop() {
        match &program[operand].kind {
            ExprKind::Var(used) if used.var == var => found.push(operand),
            ExprKind::Tuple(parts) | ExprKind::Construct { args: parts, .. } => {
                operands.extend(parts)
            }
            _ => {}
        }
    }
    found
}
