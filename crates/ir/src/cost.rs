//! `[@@cost]`: how many steps a call may take, and what counts as a step.
//!
//! A step is a call, an iteration of a loop, or an element that a primitive goes over.

use refrain_diagnostics::Span;

use crate::{
    Binding, CompareOp, ExprId, ExprKind, IarrayOp, OpaqueOp, Primitive, Program, Scalar, Shape,
    SliceOp, StringOp, ThreadOp, VarId,
};

#[derive(Clone, Debug)]
pub struct Cost {
    /// That of the attribute.
    pub span: Span,
    /// A `Bigint.t`, over the claim's parameters.
    pub bound: ExprId,
    /// As [`crate::Raises::stand_in`].
    pub stand_in: Option<ExprId>,
    /// It is one of the two functions of `Steps` that trade steps for credits. A call is charged
    /// the bound, even a negative one, and that is not checked.
    pub is_exchange: bool,
}

/// The steps of a primitive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Free,
    /// The sum of the lengths of these arguments.
    Lengths(&'static [usize]),
    /// This argument, or none if it is negative.
    Count(usize),
    /// Nothing that the logic knows bounds it.
    Unknown,
}

impl Program {
    /// The claim of a top-level variable.
    pub fn cost(&self, var: VarId) -> Option<&Cost> {
        self.top_level_binding(var)?.cost.as_deref()
    }

    /// The function that a binding's cost is about.
    pub fn costed(&self, binding: &Binding) -> ExprId {
        binding.cost.as_ref().and_then(|cost| cost.stand_in).unwrap_or(binding.value)
    }

    pub fn work(&self, op: Primitive, args: &[ExprId]) -> Work {
        use Work::*;
        match op {
            Primitive::Int(_) | Primitive::Bigint(_) | Primitive::Basic(_) => Free,
            Primitive::Raise(_) => Free,
            Primitive::Compare(CompareOp::Physical | CompareOp::NotPhysical) => Free,
            Primitive::Compare(_) => self.work_of_comparison(args),
            Primitive::Iarray(IarrayOp::Length | IarrayOp::Get)
            | Primitive::String(StringOp::Length | StringOp::Get) => Free,
            Primitive::Iarray(IarrayOp::Append) | Primitive::String(StringOp::Append) => {
                Lengths(&[0, 1])
            }
            Primitive::Iarray(IarrayOp::Sub) | Primitive::String(StringOp::Sub) => Count(2),
            Primitive::Iarray(IarrayOp::Make) | Primitive::String(StringOp::Make) => Count(0),
            Primitive::Slice(
                SliceOp::Snapshot | SliceOp::OfIarray | SliceOp::IntoIarray | SliceOp::Append,
            ) => Unknown,
            Primitive::Slice(_) => Free,
            Primitive::Opaque(op) => work_of_opaque(op),
            Primitive::Thread(ThreadOp::Fork) => Unknown,
            Primitive::Thread(_) | Primitive::Heap(_) | Primitive::Pref(_) => Free,
        }
    }

    fn work_of_comparison(&self, args: &[ExprId]) -> Work {
        let is_constant = |&arg: &ExprId| match (&self[arg].kind, &self[self[arg].shape]) {
            (ExprKind::Construct { args, .. }, _) if args.is_empty() => true,
            (_, Shape::Scalar(scalar)) => *scalar != Scalar::String,
            (_, Shape::Named(decl, _)) => {
                let constructors = self[*decl].constructors();
                !constructors.is_empty()
                    && constructors.iter().all(|&it| self[it].fields.is_empty())
            }
            _ => false,
        };
        match self[self[args[0]].shape] {
            _ if args.iter().any(is_constant) => Work::Free,
            Shape::Scalar(Scalar::String) => Work::Lengths(&[0]),
            _ => Work::Unknown,
        }
    }
}

fn work_of_opaque(op: OpaqueOp) -> Work {
    use OpaqueOp::*;
    let is_number = |ty| ty == "float" || ty == "int";
    match op {
        Ref | Read | Write | Incr | Decr | ArrayLength | ArrayGet | ArraySet => Work::Free,
        BytesLength | BytesGet | TextLength | StringOfInt | CharEscaped => Work::Free,
        ArrayMake => Work::Count(0),
        ArraySub | BytesSub | TextSub => Work::Count(2),
        ArrayAppend => Work::Lengths(&[0, 1]),
        BytesOfString | Print | PrintError => Work::Lengths(&[0]),
        BytesSet => Work::Lengths(&[2]),
        _ if Primitive::Opaque(op).signature().split(" -> ").all(is_number) => Work::Free,
        _ => Work::Unknown,
    }
}
