//! The calls that make values of an abstract or private type: the only way that a client has.

use indexmap::IndexMap;
use refrain_diagnostics::deep;
use refrain_eval::{Gives, Maker, Pick};
use refrain_ir::{
    DeclId, DeclKind, DefId, ExprKind, HeapMaker, HeapType, Hidden, Node, OpaqueOp, Primitive,
    Program, Shape, ShapeId, Type, VarId,
};
use rustc_hash::FxHashMap;

use crate::parameter_shapes;

/// How far inside a result a value is looked for, as in `(int * t) option`.
const MAX_PICKS: usize = 3;

/// Whether a client cannot use its constructors. The library's functors give theirs no name.
pub fn is_abstract(program: &Program, decl: DeclId) -> bool {
    let is_from_functor = |id: DefId| {
        program[id].library && program[id].original.is_some() && program.unit_of(id).is_some()
    };
    matches!(program[decl].kind, DeclKind::Sealed(_))
        || program.private.contains(&decl)
        || program[decl].definition.is_some_and(is_from_functor)
}

/// Whether the first shape has an abstract type that the second has not.
pub fn hides_more(program: &Program, outer: ShapeId, inner: ShapeId) -> bool {
    program.shapes_in(outer).any(|it| {
        matches!(*it, Shape::Named(decl, _)
            if is_abstract(program, decl) && !program.names_type(inner, decl))
    })
}

/// Those with fewer arguments come first, and otherwise they are in the order of the interface.
pub fn makers(program: &Program, decl: DeclId) -> Vec<Maker> {
    if program.handle(decl).is_some() {
        let whole = |function| Maker { function, gives: Gives::Result(Vec::new()) };
        return Vec::from_iter(program.operation_on(decl, "of_iarray").map(whole));
    }
    if let Some(kind) = program.heap_type(decl) {
        let makers = match kind {
            HeapType::Pointer => vec![HeapMaker::Pointer],
            HeapType::Heap | HeapType::Token => vec![HeapMaker::Empty(kind), HeapMaker::With(kind)],
        };
        let whole = |function| Maker { function, gives: Gives::Result(Vec::new()) };
        return makers.into_iter().filter_map(|it| program.heap_maker_var(it)).map(whole).collect();
    }
    let mut search = Search { program, decl, writers: FxHashMap::default() };
    let values = interface(program, decl).into_iter();
    let mut makers: Vec<Maker> = values.flat_map(|value| search.makers(value)).collect();
    let parameters = |maker: &Maker| parameter_shapes(program, maker.function);
    let takes_function = |maker: &Maker| {
        parameters(maker)
            .iter()
            .any(|&it| program.shapes_in(it).any(|it| matches!(it, Shape::Arrow(..))))
    };
    // Where plain calls make many values, `map` and `filter` would only make them hard to read.
    let has_plain = makers.iter().any(|it| !takes_function(it) && !parameters(it).is_empty());
    makers.retain(|it| !takes_function(it) || !(has_plain || has_contract(program, it.function)));
    makers.sort_by_key(|maker| (parameters(maker).len(), maker.clone()));
    makers
}

/// The values that can run, in the module that declares a type or the nearest that exports it.
fn interface(program: &Program, decl: DeclId) -> Vec<VarId> {
    let Some(home) = program[decl].definition else { return Vec::new() };
    let is_neighbour = |id: &&DefId| program[**id].library == program[home].library;
    let unit = program.unit_of(home).map_or(&program.run_order[..], |(_, unit)| unit);
    let bindings = unit.iter().filter(is_neighbour).flat_map(|&id| program[id].bindings());
    let mut by_name = IndexMap::new();
    for binding in bindings {
        let has_code = match program[binding.value].kind {
            ExprKind::Hidden(hidden) => matches!(hidden, Hidden::Sealed(_)),
            // What a user builds on a signature makes nothing new, and may be out of scope.
            _ => program[home].library,
        };
        if let Some(var) = program.bound_var(binding).filter(|_| has_code)
            && !program[var].name.is_empty()
            && program[decl].name.starts_with(module_of(program, var))
            && program.names_type(program[var].shape, decl)
        {
            by_name.insert(&program[var].name, var);
        }
    }
    // The library keeps its helpers in inner modules that have no name outside.
    let depth = |var: &VarId| module_of(program, *var).len();
    let outermost = by_name.values().map(depth).min().filter(|_| program[home].library);
    by_name.into_values().filter(|var| outermost.is_none_or(|it| it == depth(var))).collect()
}

/// With its last dot.
fn module_of(program: &Program, var: VarId) -> &str {
    refrain_ir::split_path(&program[var].name).0
}

struct Search<'a> {
    program: &'a Program,
    decl: DeclId,
    writers: FxHashMap<DefId, bool>,
}

impl Search<'_> {
    fn makers(&mut self, function: VarId) -> Vec<Maker> {
        let (program, decl) = (self.program, self.decl);
        let whole = Maker { function, gives: Gives::Result(Vec::new()) };
        let Some((parameters, result)) = whole.shapes(program) else { return Vec::new() };
        let own: Vec<usize> =
            (0..parameters.len()).filter(|&at| self.is_it(parameters[at])).collect();
        let mut found: Vec<Gives> =
            self.paths(result, MAX_PICKS).into_iter().map(Gives::Result).collect();
        let is_immutable = matches!(program[decl].kind, DeclKind::Sealed(it) if it.immutable);
        if !own.is_empty()
            && !is_immutable
            && !self.is_it(result)
            && program[function].definition.is_some_and(|id| self.writes(id))
        {
            found.extend(own.iter().copied().map(Gives::Argument));
        }
        // The library is proved, so its simplest calls do: the others mostly give small values.
        if program.is_library_decl(decl) {
            found.retain(|it| own.len() < 2 && !matches!(it, Gives::Result(at) if !at.is_empty()));
        }
        if parameters.iter().any(|&parameter| self.nests(parameter)) {
            found.clear();
        }
        found.into_iter().map(|gives| Maker { function, gives }).collect()
    }

    fn is_it(&self, shape: ShapeId) -> bool {
        matches!(self.program[shape], Shape::Named(decl, _) if decl == self.decl)
    }

    /// Whether it has the type at a larger argument, as `'a t t` does, of which there is no end.
    fn nests(&self, shape: ShapeId) -> bool {
        let program = self.program;
        let is_var = |it: &Shape| matches!(it, Shape::Var(_));
        let grows = |&it: &ShapeId| !is_var(&program[it]) && program.shapes_in(it).any(is_var);
        program.shapes_in(shape).any(|it| matches!(it, Shape::Named(decl, parts) if *decl == self.decl && parts.iter().any(grows)))
    }

    fn paths(&self, shape: ShapeId, picks_left: usize) -> Vec<Vec<Pick>> {
        if self.is_it(shape) {
            return vec![Vec::new()];
        }
        let steps = Pick::all(self.program, shape).into_iter().filter(|_| picks_left > 0);
        let through = |(pick, part)| {
            let rests = self.paths(part, picks_left - 1).into_iter();
            rests.map(move |rest| [vec![pick], rest].concat())
        };
        steps.flat_map(through).collect()
    }

    /// Whether its code, or any that it names, changes something in place.
    fn writes(&mut self, definition: DefId) -> bool {
        use OpaqueOp::*;
        let program = self.program;
        if let Some(&known) = self.writers.get(&definition) {
            return known;
        }
        let is_write = |node| {
            matches!(node, Node::Expr(id) if matches!(program[id].kind,
            ExprKind::SetField { .. }
            | ExprKind::Primitive {
                op: Primitive::Opaque(Write | Incr | Decr | ArraySet | BytesSet | TextAdd),
                ..
            }))
        };
        let writes = program.descendants(Node::Definition(definition)).any(is_write)
            || program.dependencies(definition).into_iter().any(|used| deep(|| self.writes(used)));
        self.writers.insert(definition, writes);
        writes
    }
}

/// A table is checked only where it is called, so it cannot be handed over as meeting a contract.
fn has_contract(program: &Program, function: VarId) -> bool {
    let mut pending = Vec::from_iter(program[function].declared);
    let mut seen = Vec::new();
    while let Some(ty) = pending.pop() {
        for node in program.descendants(Node::Type(ty)) {
            let Node::Type(inner) = node else { continue };
            match program[inner] {
                Type::Refined(_) => return true,
                Type::Named(decl, _) if !seen.contains(&decl) => {
                    seen.push(decl);
                    let fields = program[decl].constructors().iter();
                    pending.extend(fields.flat_map(|&id| &program[id].fields).map(|it| it.ty));
                    if let DeclKind::Alias(body) = program[decl].kind {
                        pending.push(body);
                    }
                }
                _ => {}
            }
        }
    }
    false
}
