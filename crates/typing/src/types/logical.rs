//! Which declared types are logical: their values are finite trees, as far as any mutable field.
//!
//! An occurrence is *guarded* if the way to it passes only through constructors, tuples, immutable
//! fields, `iarray`, and parameters that are themselves used so. Types that reach one another are
//! judged together, after all the other types that they hold.

use refrain_diagnostics::deep;
use refrain_ir::{DeclId, DeclKind, Field, HeapType, Shape, ShapeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::typer::Typer;

/// A type, and the position of one of its parameters.
pub type Parameter = (DeclId, usize);

/// Whether a type has a finite value, given which of its arguments do.
type Inhabited = FxHashMap<(DeclId, Vec<bool>), bool>;

impl Typer<'_> {
    pub(super) fn classify(&mut self, group: &[DeclId]) {
        let has_data = |decl: &DeclId| !self.program[*decl].constructors().is_empty();
        let data: Vec<DeclId> = group.iter().copied().filter(has_data).collect();
        let edges = data.iter().map(|&decl| (decl, self.held_types(decl))).collect();
        for cycle in Components::of(&data, &edges) {
            let members = cycle.iter().copied().collect();
            if let Some(unguarded) = self.unguarded_parameters(&cycle, &members)
                && self.all_inhabited(&cycle, &members)
                && !cycle.iter().any(|&decl| self.may_hide_itself(decl, group, &members))
            {
                for &decl in &cycle {
                    self.program[decl].logical = true;
                    self.unguarded.extend(unguarded.iter().map(|&position| (decl, position)));
                }
            }
        }
    }

    /// Behind a signature, an abstract type of that signature may be the very type that holds it.
    fn may_hide_itself(&self, decl: DeclId, group: &[DeclId], cycle: &FxHashSet<DeclId>) -> bool {
        let is_suspect = |held: DeclId| {
            let declared = &self.program[held];
            let is_logical = declared.logical
                || matches!(declared.kind, DeclKind::Sealed(promise) if promise.logical);
            let is_own = || {
                group.contains(&held)
                    || declared.definition.is_some_and(|id| self.emitted.contains(&id))
            };
            !is_logical && !cycle.contains(&held) && is_own()
        };
        self.scope.in_signature && self.held_types(decl).into_iter().any(is_suspect)
    }

    fn all_fields(&self, decl: DeclId) -> impl Iterator<Item = &Field> {
        self.program[decl].constructors().iter().flat_map(|&id| &self.program[id].fields)
    }

    fn held_types(&self, decl: DeclId) -> Vec<DeclId> {
        self.all_fields(decl).flat_map(|field| self.decls_in(field.shape)).collect()
    }

    fn guards(&self, parameter: Parameter) -> bool {
        let decl = &self.program[parameter.0];
        matches!(decl.kind, DeclKind::Iarray)
            // A pointer does not hold the value of its cell.
            || self.program.heap_type(parameter.0) == Some(HeapType::Pointer)
            || (decl.logical && !self.unguarded.contains(&parameter))
    }

    /// The positions of the parameters that are not guarded. There is no answer if the cycle
    /// recurs unguarded or with other arguments than its parameters.
    fn unguarded_parameters(
        &self,
        cycle: &[DeclId],
        members: &FxHashSet<DeclId>,
    ) -> Option<FxHashSet<usize>> {
        let mut unguarded = FxHashSet::default();
        for &decl in cycle {
            let parameters = self.parameter_shapes(decl);
            let mut pending: Vec<_> =
                self.all_fields(decl).map(|field| (field.shape, !field.mutable)).collect();
            let mut seen = FxHashSet::default();
            while let Some((shape, guarded)) = pending.pop() {
                match self.head(shape).filter(|_| seen.insert((shape, guarded))) {
                    Some(Shape::Var(_)) if !guarded => {
                        unguarded.extend(parameters.iter().position(|&known| known == shape))
                    }
                    Some(Shape::Named(held, arguments)) => {
                        if members.contains(held) {
                            if !guarded || *arguments != parameters {
                                return None;
                            }
                            continue;
                        }
                        let inner = |position| guarded && self.guards((*held, position));
                        pending.extend(arguments.iter().copied().zip((0..).map(inner)));
                    }
                    Some(Shape::Tuple(components)) => {
                        pending.extend(components.iter().map(|&component| (component, guarded)))
                    }
                    Some(Shape::Arrow(_, parameter, result)) => {
                        pending.extend([(*parameter, false), (*result, false)])
                    }
                    _ => {}
                }
            }
        }
        Some(unguarded)
    }

    /// Whether each type of the cycle has a finite value, if its parameters do.
    fn all_inhabited(&self, cycle: &[DeclId], members: &FxHashSet<DeclId>) -> bool {
        let mut empty = members.clone();
        let mut pending = cycle.to_vec();
        let mut users: FxHashMap<DeclId, Vec<DeclId>> = FxHashMap::default();
        for &decl in cycle {
            self.held_types(decl)
                .into_iter()
                .for_each(|held| users.entry(held).or_default().push(decl));
        }
        while let Some(decl) = pending.pop() {
            let arguments = vec![true; self.program[decl].parameters.len()];
            if empty.contains(&decl)
                && self.can_build(decl, &arguments, &empty, &mut Inhabited::default())
            {
                empty.remove(&decl);
                pending.extend(users.get(&decl).into_iter().flatten());
            }
        }
        empty.is_empty()
    }

    fn can_build(
        &self,
        decl: DeclId,
        arguments: &[bool],
        empty: &FxHashSet<DeclId>,
        known: &mut Inhabited,
    ) -> bool {
        let variables: FxHashMap<_, _> =
            self.parameter_shapes(decl).into_iter().zip(arguments.iter().copied()).collect();
        self.program[decl].constructors().iter().any(|&constructor| {
            let mut fields = self.program[constructor].fields.iter();
            fields.all(|field| self.has_value(field.shape, &variables, empty, known))
        })
    }

    fn has_value(
        &self,
        shape: ShapeId,
        variables: &FxHashMap<ShapeId, bool>,
        empty: &FxHashSet<DeclId>,
        known: &mut Inhabited,
    ) -> bool {
        let mut inner = |&part: &ShapeId| deep(|| self.has_value(part, variables, empty, known));
        match self.head(shape) {
            Some(Shape::Var(_)) => variables.get(&shape) != Some(&false),
            Some(Shape::Tuple(components)) => components.iter().all(inner),
            Some(Shape::Named(decl, _)) if empty.contains(decl) => false,
            Some(Shape::Named(decl, arguments)) if self.program[*decl].logical => {
                let key = (*decl, arguments.iter().map(&mut inner).collect::<Vec<_>>());
                if !key.1.contains(&false) {
                    return true;
                }
                if !known.contains_key(&key) {
                    // A smallest value does not hold another of its own type.
                    known.insert(key.clone(), false);
                    let answer = deep(|| self.can_build(*decl, &key.1, empty, known));
                    known.insert(key.clone(), answer);
                }
                known[&key]
            }
            _ => true,
        }
    }
}

/// Tarjan's strongly connected components. Each comes after those that it reaches.
struct Components<'a> {
    edges: &'a FxHashMap<DeclId, Vec<DeclId>>,
    /// The position of each visited type on the stack, or `usize::MAX` once it has left.
    positions: FxHashMap<DeclId, usize>,
    stack: Vec<DeclId>,
    finished: Vec<Vec<DeclId>>,
}

impl Components<'_> {
    fn of(nodes: &[DeclId], edges: &FxHashMap<DeclId, Vec<DeclId>>) -> Vec<Vec<DeclId>> {
        let positions = FxHashMap::default();
        let mut search = Components { edges, positions, stack: Vec::new(), finished: Vec::new() };
        nodes.iter().for_each(|&node| _ = search.visit(node));
        search.finished
    }

    /// The lowest position on the stack that can be reached from a node.
    fn visit(&mut self, node: DeclId) -> usize {
        let Some(successors) = self.edges.get(&node) else { return usize::MAX };
        if let Some(&position) = self.positions.get(&node) {
            return position;
        }
        let position = self.stack.len();
        self.positions.insert(node, position);
        self.stack.push(node);
        let lowest =
            successors.iter().map(|&next| deep(|| self.visit(next))).fold(position, usize::min);
        if lowest == position {
            let component = self.stack.split_off(position);
            self.positions.extend(component.iter().map(|&member| (member, usize::MAX)));
            self.finished.push(component);
        }
        lowest
    }
}
