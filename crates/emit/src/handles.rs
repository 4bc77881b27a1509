//! Slices and owned arrays. To proofs an update is a total function, but here it is a write.

use refrain_diagnostics::deep;
use refrain_ir::{
    DefId, ExprId, ExprKind, Hidden, Instance, Primitive, Program, Scalar, Shape, SliceOp,
};
use refrain_syntax::ast::Expr;
use rustc_hash::FxHashMap;

use crate::code::Code;
use crate::effects::running_parts;
use crate::printer::Printer;

/// Which code may write through a handle.
pub struct Updates<'a> {
    program: &'a Program,
    definitions: FxHashMap<DefId, bool>,
}

impl<'a> Updates<'a> {
    pub fn new(program: &'a Program) -> Self {
        Updates { program, definitions: FxHashMap::default() }
    }

    /// Apart from what its operands do when they are evaluated.
    pub fn in_call(&mut self, callee: ExprId, args: &[ExprId]) -> bool {
        let program = self.program;
        program.has_handles()
            && args.iter().chain([&callee]).any(|&it| match &program[it].kind {
                _ if !program.contents(program[it].shape).callable => false,
                ExprKind::Var(it) if program[it.var].definition.is_some() => self.by_name(it),
                _ => true,
            })
    }

    fn by_name(&mut self, Instance { var, .. }: &Instance) -> bool {
        let Some(id) = self.program[*var].definition else { return false };
        if let Some(&known) = self.definitions.get(&id) {
            return known;
        }
        self.definitions.insert(id, false);
        let writes = self.program[id].bindings().iter().any(|it| self.in_code(it.value));
        self.definitions.insert(id, writes);
        writes
    }

    fn in_code(&mut self, id: ExprId) -> bool {
        deep(|| match &self.program[id].kind {
            ExprKind::Primitive { op: Primitive::Slice(SliceOp::Set), .. } => true,
            // A functor may be given anything.
            ExprKind::Hidden(Hidden::Declared) => self.may_take_handle(id),
            ExprKind::Var(instance) => self.by_name(instance),
            _ => running_parts(self.program, id).into_iter().any(|part| self.in_code(part)),
        })
    }

    fn may_take_handle(&self, id: ExprId) -> bool {
        let (program, mut shape) = (self.program, self.program[id].shape);
        while let Shape::Arrow(_, parameter, result) = program[shape] {
            if program.contents(parameter).sealed {
                return true;
            }
            shape = result;
        }
        false
    }
}

impl Printer<'_> {
    /// An operation on a handle, in the form that OCaml compiles best if the elements are integers.
    pub fn integer_operation(&self, variable: &Expr) -> Option<Code> {
        let (program, id) = (self.program, self.facts.node(variable)?.id);
        let ExprKind::Var(instance) = &program[id].kind else { return None };
        let name = program.handle_operation(instance.var)?.trim_end_matches("_int");
        let Shape::Arrow(_, handle, _) = program[program[id].shape] else { return None };
        let Shape::Named(_, elements) = &program[handle] else { return None };
        let is_int = matches!(program[*elements.first()?], Shape::Scalar(Scalar::Int));
        let is_closed = self.options.executable && !self.options.check_contracts;
        let module = if is_closed { "Proved" } else { "Integers" };
        (is_int && matches!(name, "get" | "set" | "swap"))
            .then(|| Code::word(&format!("{}.{module}.{name}", self.support.modules().slice)))
    }
}
