//! Whether a predicate can be run once ghost code is gone, and whether in constant time.

use refrain_diagnostics::deep;
use refrain_driver::Analysis;
use refrain_ir::{
    DefinitionKind, ExprId, ExprKind, Hidden, IarrayOp, Node, OpaqueOp, PatternKind, Primitive,
    Program, Scalar, Shape, StringOp, Type, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effects::running_parts;

#[derive(Default)]
pub struct Runnable {
    /// The parameters and fields in scope that have no value.
    pub ghosts: FxHashSet<VarId>,
    quick_functions: FxHashMap<VarId, bool>,
}

impl Runnable {
    pub fn can_run(&self, analysis: &Analysis, predicate: ExprId) -> bool {
        let program = &analysis.program;
        program.descendants(Node::Expr(predicate)).all(|node| match node {
            Node::Expr(id) => match &program[id].kind {
                ExprKind::Var(it) => !self.ghosts.contains(&it.var) && is_real(analysis, it.var),
                ExprKind::Field { constructor, index, .. } => {
                    !program[*constructor].fields[*index].modes.ghost
                }
                // OCaml would compare what stands for the values, which may be more or less.
                ExprKind::Same { left, .. } => {
                    program.contents(program[*left].shape).is_plain_data()
                }
                ExprKind::Quantified(it) => program.ranges(it).iter().all(Option::is_some),
                _ => true,
            },
            Node::Pattern(id) => match &program[id].kind {
                PatternKind::Construct { constructor, fields } => {
                    let mut fields = program[*constructor].fields.iter().zip(fields);
                    fields.all(|(it, &part)| {
                        !it.modes.ghost || matches!(program[part].kind, PatternKind::Any)
                    })
                }
                _ => true,
            },
            Node::Type(_) | Node::Definition(_) => true,
        })
    }

    pub fn is_quick(&mut self, program: &Program, id: ExprId) -> bool {
        use ExprKind::*;
        let is_quick_itself = match &program[id].kind {
            _ if matches!(program[program[id].shape], Shape::Scalar(Scalar::Bigint)) => false,
            Var(it) if matches!(program[program[id].shape], Shape::Arrow(..)) => {
                self.is_quick_function(program, it.var)
            }
            // A function that is found in data could be any.
            Apply { callee, .. } => matches!(program[*callee].kind, Var(_) | Lambda(_)),
            Primitive { op, args, .. } => is_quick_primitive(program, *op, args),
            Same { left, right } => is_small(program, *left) || is_small(program, *right),
            LetRec { .. } | While { .. } | For { .. } | Quantified(_) => false,
            Hidden(self::Hidden::Declared | self::Hidden::Trusted) => false,
            _ => true,
        };
        let mut parts = running_parts(program, id).into_iter();
        is_quick_itself && deep(|| parts.all(|part| self.is_quick(program, part)))
    }

    fn is_quick_function(&mut self, program: &Program, var: VarId) -> bool {
        if let Some(&known) = self.quick_functions.get(&var) {
            return known;
        }
        let is_quick = match program[var].definition.map(|it| &program[it].kind) {
            Some(DefinitionKind::Value(binding)) => {
                use ExprKind::*;
                matches!(program[binding.value].kind, Lambda(_) | Var(_) | Hidden(_))
                    && self.is_quick(program, binding.value)
            }
            _ => false,
        };
        self.quick_functions.insert(var, is_quick);
        is_quick
    }
}

/// Whether it has code, and neither is, takes nor gives a ghost.
fn is_real(analysis: &Analysis, var: VarId) -> bool {
    let (program, erasure) = (&analysis.program, &analysis.modes().erasure);
    let mut ty = program[var].declared;
    while let Some(Type::Arrow(arrow)) = ty.map(|ty| &program[ty]) {
        if arrow.parameter_modes.ghost || arrow.result_modes.ghost {
            return false;
        }
        ty = Some(arrow.result);
    }
    program.top_level_binding(var).is_none_or(|binding| {
        let (parameters, body) = program.spine(binding.value);
        !(binding.modes.ghost
            || erasure.unread.contains(&body)
            || erasure.values.contains(&body)
            || parameters.iter().any(|it| erasure.parameters.contains(it)))
    })
}

fn is_quick_primitive(program: &Program, op: Primitive, args: &[ExprId]) -> bool {
    match op {
        Primitive::Int(_) | Primitive::Basic(_) | Primitive::Raise(_) => true,
        Primitive::Bigint(_) | Primitive::Thread(_) | Primitive::Slice(_) => false,
        Primitive::Heap(_) | Primitive::Pref(_) => false,
        Primitive::Compare(_) => args.iter().any(|&it| is_small(program, it)),
        Primitive::Iarray(op) => matches!(op, IarrayOp::Length | IarrayOp::Get),
        Primitive::String(op) => matches!(op, StringOp::Length | StringOp::Get),
        Primitive::Opaque(OpaqueOp::ArrayLength | OpaqueOp::BytesLength) => true,
        Primitive::Opaque(op) => {
            let signature = Primitive::Opaque(op).signature();
            signature.split(" -> ").all(|it| it == "float" || it == "int")
        }
    }
}

/// Whether the program's text bounds its size, and so the time to compare it with anything.
fn is_small(program: &Program, id: ExprId) -> bool {
    match (&program[id].kind, &program[program[id].shape]) {
        (ExprKind::Constant(_), _) => true,
        (ExprKind::Construct { args, .. } | ExprKind::Tuple(args), _) => {
            deep(|| args.iter().all(|&it| is_small(program, it)))
        }
        (_, Shape::Scalar(scalar)) => !matches!(scalar, Scalar::String | Scalar::Bigint),
        (_, Shape::Named(decl, _)) => {
            let constructors = program[*decl].constructors();
            !constructors.is_empty() && constructors.iter().all(|&it| program[it].fields.is_empty())
        }
        _ => false,
    }
}
