//! The elements of a slice hold no ghost field. One that did could be set to the opposite of its own
//! `final`, and finishing the loan would assume a contradiction.
//!
//! A type variable that ends up as the element of a slice passes the limit on to its instances,
//! through signatures and functors too.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::{
    DeclKind, DefId, DefinitionKind, ExprKind, Node, Program, Shape, ShapeId, TypeVarId, VarId,
};
use rustc_hash::FxHashSet;

const GHOST_ELEMENT: Code = Code(Kind::Mode, 90);

#[derive(Clone, Default)]
pub struct Elements {
    limited: FxHashSet<TypeVarId>,
}

impl Elements {
    pub fn check(&mut self, program: &Program, id: DefId) -> Option<Diagnostic> {
        let mut uses = Vec::new();
        for node in program.descendants(Node::Definition(id)) {
            let Node::Expr(expr) = node else { continue };
            let ExprKind::Var(instance) = &program[expr].kind else { continue };
            if program.handle_operation(instance.var).is_some() {
                let slices = program.shapes_held(program[instance.var].shape);
                let elements = slices.filter_map(|it| program.slice(it));
                self.limit(program, Vec::from_iter(elements.map(|(_, it)| it)));
            }
            let given = program.substitution(instance);
            uses.extend(given.map(|(it, shape)| (it, shape, instance.var, program[expr].span)));
        }
        loop {
            let (now, later): (Vec<_>, _) =
                uses.into_iter().partition(|it| self.limited.contains(&it.0));
            if now.is_empty() {
                self.limit_sealed(program, id);
                return self.packed_use(program, id).map(polymorphic_field);
            }
            // An inferred type may hold a contract that was written elsewhere.
            let wrong = now.iter().filter(|it| holds_ghost(program, it.1));
            if let Some(&(.., var, span)) = wrong.min_by_key(|it| !program[id].span.contains(it.3))
            {
                return Some(ghost_element(program, var, span));
            }
            self.limit(program, now.into_iter().map(|it| it.1));
            uses = later;
        }
    }

    fn limit(&mut self, program: &Program, shapes: impl IntoIterator<Item = ShapeId>) {
        self.limited.extend(shapes.into_iter().flat_map(|it| program.type_variables(it)));
    }

    /// A `val` has type variables of its own, which stand where those of the value behind it do.
    fn limit_sealed(&mut self, program: &Program, id: DefId) {
        for (seen, behind) in sealed_shapes(program, id) {
            for (seen, behind) in counterparts(program, seen, behind) {
                if program.type_variables(behind).any(|it| self.limited.contains(&it)) {
                    self.limit(program, [seen]);
                }
            }
        }
    }

    /// A polymorphic field may be used at any type, with no instance to show it.
    fn packed_use(&self, program: &Program, id: DefId) -> Option<Span> {
        program.descendants(Node::Definition(id)).find_map(|node| {
            let Node::Expr(expr) = node else { return None };
            let variables = program.type_variables(program[program.behind_packing(expr)?].shape);
            let is_bound = |variable| !program.has_type_variable(program[expr].shape, variable);
            let mut limited = variables.filter(|it| self.limited.contains(it));
            limited.any(is_bound).then_some(program[expr].span)
        })
    }
}

fn holds_ghost(program: &Program, shape: ShapeId) -> bool {
    program.shapes_held(shape).any(|part| {
        let Shape::Named(decl, _) = program[part] else { return false };
        let mut fields = program[decl].constructors().iter().flat_map(|&it| &program[it].fields);
        // An atomic has its key as if in one.
        fields.any(|field| field.modes.ghost) || program.is_library_type(decl, "Atomic_cell.t")
    })
}

/// The values and fields that a signature declares here, each with the shape that it really has.
fn sealed_shapes(program: &Program, id: DefId) -> Vec<(ShapeId, ShapeId)> {
    let constructors = match &program[id].kind {
        DefinitionKind::Types(decls) => {
            decls.iter().flat_map(|&decl| program[decl].constructors()).copied().collect()
        }
        &DefinitionKind::Exception(constructor) => vec![constructor],
        DefinitionKind::Value(_) | DefinitionKind::Recursive(_) => Vec::new(),
    };
    let fields = constructors.into_iter().flat_map(|seen| {
        let behind = program[seen].behind.into_iter().flat_map(|it| &program[it].fields);
        program[seen].fields.iter().zip(behind).map(|(seen, behind)| (seen.shape, behind.shape))
    });
    let values = program[id].bindings().iter().filter_map(|binding| {
        let behind = program.behind_seal(binding.value)?;
        Some((program[binding.pattern].shape, program[behind].shape))
    });
    fields.chain(values).collect()
}

/// The variables and the newly sealed types of `seen`, with what stands there in `behind`.
fn counterparts(program: &Program, seen: ShapeId, behind: ShapeId) -> Vec<(ShapeId, ShapeId)> {
    let (mut found, mut met, mut pending) =
        (Vec::new(), FxHashSet::default(), vec![(seen, behind)]);
    while let Some((seen, behind)) = pending.pop() {
        match (&program[seen], &program[behind]) {
            _ if !met.insert((seen, behind)) => {}
            (Shape::Var(_), _) => found.push((seen, behind)),
            (Shape::Named(decl, _), other)
                if matches!(program[*decl].kind, DeclKind::Sealed(_))
                    && !matches!(other, Shape::Named(same, _) if same == decl) =>
            {
                found.push((seen, behind));
            }
            _ => pending.extend(program[seen].parts().zip(program[behind].parts())),
        }
    }
    found
}

fn ghost_element(program: &Program, function: VarId, span: Span) -> Diagnostic {
    let name = &program[function].name;
    Diagnostic::error(GHOST_ELEMENT, span, "the elements of a slice cannot hold a ghost field")
        .label(span, format!("`{name}` is used here with elements that may hold one"))
        .help("a ghost field could be computed from the slice's own `final`; keep it outside the array")
}

fn polymorphic_field(span: Span) -> Diagnostic {
    Diagnostic::error(GHOST_ELEMENT, span, "the elements of a slice cannot hold a ghost field")
        .label(span, "a polymorphic field could use this with elements that hold one")
}
