//! Where a quantifier may stand, and what it may range over.
//!
//! The truth of a quantifier over a type variable depends on the instance, of which a term shows
//! only the sort. So that variable is *ranged over*, and takes only instances that their sorts name.

use refrain_diagnostics::Span;
use refrain_ir::{
    DeclKind, DefId, DefinitionKind, ExprKind, Instance, Node, Program, Quantified, Scalar, Shape,
    ShapeId, TypeVarId,
};
use rustc_hash::FxHashSet;

use crate::check::{Checker, Region, Value};
use crate::errors::{self, GhostUse};

impl Checker<'_> {
    pub fn quantified(&mut self, quantified: &Quantified, span: Span) -> Value {
        let program = self.program;
        for &(var, ty) in &quantified.binders {
            let inside = self.annotation(ty).inside;
            if self.region == Region::Test {
                self.run_predicates(ty, false);
            }
            self.vars.insert(var, Value { inside, ..Value::default() });
            if !is_plain(program, program[var].shape) {
                self.errors.push(errors::binder_type(program, var));
            }
        }
        self.operand(quantified.body, GhostUse::Condition);
        let can_run = || program.ranges(quantified).iter().all(Option::is_some);
        if self.region == Region::Real || self.region == Region::Test && !can_run() {
            self.errors.push(errors::real_quantifier(span));
        }
        Value::default()
    }

    /// Finds the type variables that a definition ranges over, and checks the instances in it.
    pub fn limit_instances(&mut self, id: DefId) {
        let program = self.program;
        let (mut binders, mut uses) = (Vec::new(), Vec::<(&Instance, Span)>::new());
        for node in program.descendants(Node::Definition(id)) {
            let Node::Expr(expr) = node else { continue };
            match &program[expr].kind {
                ExprKind::Quantified(it) => binders.extend(it.binders.iter().map(|&(var, _)| var)),
                ExprKind::Var(instance) => uses.push((instance, program[expr].span)),
                _ => {}
            }
        }
        let ranged = &mut self.modes.ranged;
        ranged.extend(binders.iter().flat_map(|&var| program.type_variables(program[var].shape)));

        let is_export = |span| {
            let values = program[id].bindings().iter().map(|binding| program[binding.value].span);
            program[id].is_inclusion && values.into_iter().any(|value| value == span)
        };
        let limited = |ranged: &FxHashSet<TypeVarId>| {
            let each = uses.iter().flat_map(|&(instance, span)| {
                let given = program[instance.var].generics.iter().zip(&instance.shapes);
                given.map(move |(generic, &shape)| (generic, instance.var, shape, span))
            });
            let each = each.filter(|(generic, ..)| ranged.contains(generic));
            each.map(|(_, var, shape, span)| (var, shape, span)).collect::<Vec<_>>()
        };
        loop {
            let before = ranged.len();
            let passed = limited(ranged).into_iter().filter(|&(.., span)| !is_export(span));
            ranged.extend(passed.flat_map(|(_, shape, _)| program.type_variables(shape)));
            if ranged.len() == before {
                break;
            }
        }
        let instances = limited(ranged);
        for &(var, shape, span) in &instances {
            if !is_named_by_its_sort(program, shape) {
                self.errors.push(errors::ranged_instance(program, var, span));
            } else if program.type_variables(shape).any(|it| !ranged.contains(&it)) {
                self.errors.push(errors::ranged_export(program, var, span));
            }
        }
        if let DefinitionKind::Types(decls) = &program[id].kind {
            let is_ranged = |(parameter, _): &(TypeVarId, _)| ranged.contains(parameter);
            let wrong =
                decls.iter().filter(|&&decl| program[decl].parameters.iter().any(is_ranged));
            self.errors.extend(wrong.map(|&decl| errors::ranged_parameter(program[decl].span)));

            // Otherwise a type could have a value exactly if it has none.
            let binders = binders.iter().map(|&var| (program[var].shape, program[var].span));
            for (shape, span) in binders.chain(instances.iter().map(|&(_, it, span)| (it, span))) {
                let own = decls.iter().find(|&&decl| program.names_type(shape, decl));
                self.errors.extend(own.map(|&decl| errors::circular_range(&program[decl], span)));
            }
        }
    }
}

fn is_plain(program: &Program, shape: ShapeId) -> bool {
    let contents = program.contents(shape);
    !(contents.function || contents.mutable || contents.opaque)
}

/// A `char` has the sort of `int`. A type that only a signature declares may come to be refined.
fn is_named_by_its_sort(program: &Program, shape: ShapeId) -> bool {
    is_plain(program, shape)
        && program.shapes_in(shape).all(|part| match *part {
            Shape::Scalar(Scalar::Char) => false,
            Shape::Named(decl, _) if matches!(program[decl].kind, DeclKind::Sealed(_)) => {
                program[decl].definition.is_some_and(|id| program.run_order.contains(&id))
            }
            _ => true,
        })
}
