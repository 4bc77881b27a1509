//! The type variables at which generic code compares values, and so may meet a function.

use refrain_diagnostics::deep;
use refrain_ir::{DefId, ExprKind, Hidden, Node, Program, Shape, ShapeId, TypeVarId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::comparison::compared;

#[derive(Default)]
pub(super) struct Compared {
    variables: FxHashSet<TypeVarId>,
    scanned: FxHashSet<DefId>,
    hidden: FxHashMap<VarId, bool>,
}

impl Compared {
    /// The positions of those of a function's generics. A claim outside the library covers them.
    pub fn generics(&mut self, program: &Program, function: VarId) -> Vec<usize> {
        if let Some(id) = program[function].definition {
            if program.raises(function).is_some() && !program[id].library {
                return Vec::new();
            }
            deep(|| self.scan(program, id));
        }
        let compares_all = self.hidden.get(&function) == Some(&true);
        let generics = program[function].generics.iter().enumerate();
        let found =
            generics.filter(|(_, generic)| compares_all || self.variables.contains(generic));
        found.map(|(position, _)| position).collect()
    }

    fn scan(&mut self, program: &Program, definition: DefId) {
        if !self.scanned.insert(definition) {
            return;
        }
        let mut own = FxHashSet::default();
        // A recursive function may be used, at other types, before its comparison is met.
        loop {
            let known = own.len();
            for node in program.descendants(Node::Definition(definition)) {
                for shape in self.shapes_at(program, node) {
                    for variable in type_variables(program, shape) {
                        own.insert(variable);
                        self.variables.insert(variable);
                    }
                }
            }
            if own.len() == known {
                break;
            }
        }
        for binding in program[definition].bindings() {
            let Some(var) = program.bound_var(binding) else { continue };
            let is_unknown = match program[binding.value].kind {
                ExprKind::Hidden(Hidden::Declared | Hidden::Trusted) => !binding.modes.total,
                // A signature may name the variables afresh.
                ExprKind::Hidden(Hidden::Sealed(_)) | ExprKind::Var(_) => {
                    own.iter().any(|variable| !program[var].generics.contains(variable))
                }
                _ => false,
            };
            self.hidden.insert(var, is_unknown);
        }
    }

    /// The shapes of the values that a node compares, itself or through the generic code it names.
    pub fn shapes_at(&mut self, program: &Program, node: Node) -> Vec<ShapeId> {
        match node {
            Node::Expr(id) if let ExprKind::Var(instance) = &program[id].kind => {
                if instance.shapes.is_empty() {
                    return Vec::new();
                }
                let positions = self.generics(program, instance.var).into_iter();
                positions.map(|position| instance.shapes[position]).collect()
            }
            _ => compared(program, node).into_iter().collect(),
        }
    }
}

fn type_variables(program: &Program, shape: ShapeId) -> Vec<TypeVarId> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![shape], FxHashSet::default());
    while let Some(shape) = pending.pop() {
        match &program[shape] {
            _ if !seen.insert(shape) => {}
            Shape::Var(variable) => found.push(*variable),
            Shape::Named(_, parts) | Shape::Tuple(parts) => pending.extend(parts),
            Shape::Scalar(_) | Shape::Arrow(..) => {}
        }
    }
    found
}
