//! The modes in a type, with all else left out.
//!
//! What a predicate mentions must be total, so a refinement counts as `@ total` too.

use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_ir::{
    ConstructorId, DeclId, DeclKind, Node, Program, Shape, ShapeId, Type, TypeId, TypeVarId,
    Variance,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The modes of a place, such as a parameter, a result or a field.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    /// Set only where the type lets a function be reached.
    pub total: bool,
    pub ghost: bool,
    pub inside: Interface,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Interface {
    /// Every place inside has the default modes.
    #[default]
    Plain,
    /// The parameter and the result.
    Arrow(Arc<(Place, Place)>),
    /// The components of a tuple, or the arguments of a named type.
    Parts(Arc<[(Variance, Place)]>),
    /// Of a definition whose header was lost. It fits everywhere, so that it causes no error.
    Lost,
}

impl Interface {
    pub fn arrow(parameter: Place, result: Place) -> Interface {
        let plain = parameter == Place::default() && result == Place::default();
        if plain { Interface::Plain } else { Interface::Arrow(Arc::new((parameter, result))) }
    }

    pub fn parts(parts: impl Iterator<Item = (Variance, Place)>) -> Interface {
        let parts: Vec<_> = parts.collect();
        let plain = parts.iter().all(|(_, part)| *part == Place::default());
        if plain { Interface::Plain } else { Interface::Parts(parts.into()) }
    }

    /// The modes of both.
    pub fn with(&self, other: &Interface) -> Interface {
        let both = |a: &Place, b: &Place| Place {
            total: a.total || b.total,
            ghost: a.ghost || b.ghost,
            inside: deep(|| a.inside.with(&b.inside)),
        };
        match (self, other) {
            (Interface::Plain, _) => other.clone(),
            (Interface::Arrow(a), Interface::Arrow(b)) => {
                Interface::arrow(both(&a.0, &b.0), both(&a.1, &b.1))
            }
            (Interface::Parts(a), Interface::Parts(b)) => {
                Interface::parts(a.iter().zip(&**b).map(|(a, b)| (a.0, both(&a.1, &b.1))))
            }
            _ => self.clone(),
        }
    }

    pub fn split(&self) -> (Place, Place) {
        match self {
            Interface::Arrow(arrow) => (**arrow).clone(),
            Interface::Lost => {
                let result = Place { inside: Interface::Lost, ..Place::default() };
                (Place { ghost: true, ..result.clone() }, result)
            }
            Interface::Plain | Interface::Parts(_) => Default::default(),
        }
    }

    pub fn part(&self, index: usize) -> Place {
        match self {
            Interface::Parts(parts) => {
                parts.get(index).map(|(_, part)| part.clone()).unwrap_or_default()
            }
            Interface::Plain | Interface::Arrow(_) | Interface::Lost => Place::default(),
        }
    }
}

impl Place {
    pub fn has_total(&self) -> bool {
        self.total
            || match &self.inside {
                Interface::Arrow(arrow) => arrow.0.has_total() || arrow.1.has_total(),
                Interface::Parts(parts) => parts.iter().any(|(_, part)| part.has_total()),
                Interface::Plain | Interface::Lost => false,
            }
    }
}

/// A type's modes, and whether total code can reach a function in its values.
#[derive(Clone, Default)]
struct Reading {
    place: Place,
    callable: bool,
}

type Arguments<'a> = &'a [(TypeVarId, Reading)];

/// Reads modes off types.
pub(crate) struct Interfaces<'p> {
    program: &'p Program,
    /// Each declaration at arguments that have no mode and hold no function.
    plain_instances: FxHashMap<DeclId, Reading>,
}

impl<'p> Interfaces<'p> {
    pub fn new(program: &'p Program) -> Self {
        Interfaces { program, plain_instances: FxHashMap::default() }
    }

    pub fn place(&mut self, ty: TypeId) -> Place {
        self.read(ty, &[]).place
    }

    /// The places of a constructor's fields, in a value that has this shape and interface.
    pub fn fields(
        &mut self,
        constructor: ConstructorId,
        shape: ShapeId,
        whole: &Interface,
    ) -> Vec<Place> {
        match self.arguments(shape, whole) {
            Some(arguments) => self.read_fields(constructor, &arguments),
            None => vec![Place::default(); self.program[constructor].fields.len()],
        }
    }

    /// One of `fields`, at a cost that does not grow with their number.
    pub fn field(
        &mut self,
        constructor: ConstructorId,
        index: usize,
        shape: ShapeId,
        whole: &Interface,
    ) -> Place {
        let arguments = self.arguments(shape, whole);
        arguments.map(|it| self.read_field(constructor, index, &it)).unwrap_or_default()
    }

    /// What each parameter stands for, if the shape is of a declared type.
    fn arguments(&self, shape: ShapeId, whole: &Interface) -> Option<Vec<(TypeVarId, Reading)>> {
        let program = self.program;
        let Shape::Named(decl, shapes) = &program[shape] else { return None };
        let argument = |(index, (&(var, _), &shape)): (_, (&(TypeVarId, Variance), &ShapeId))| {
            let callable = has_bare_function(program, [shape]);
            (var, Reading { place: whole.part(index), callable })
        };
        Some(program[*decl].parameters.iter().zip(shapes).enumerate().map(argument).collect())
    }

    /// Whether generic data of this shape, or that a function of it takes or gives, has a total
    /// field once its type variables stand for functions.
    pub fn has_total_field(&mut self, shape: ShapeId) -> bool {
        let program = self.program;
        let (mut pending, mut seen) = (vec![shape], FxHashSet::default());
        while let Some(shape) = pending.pop() {
            if !seen.insert(shape) {
                continue;
            }
            match &program[shape] {
                Shape::Var(_) | Shape::Scalar(_) => {}
                Shape::Tuple(parts) => pending.extend(parts),
                Shape::Arrow(_, parameter, result) => pending.extend([parameter, result]),
                Shape::Named(decl, arguments) => {
                    pending.extend(arguments);
                    for (field, place) in self.fields_at_functions(*decl, arguments) {
                        if place.has_total() {
                            return true;
                        }
                        pending.push(field.shape);
                    }
                }
            }
        }
        false
    }

    /// Whether total code can reach a function in such a value other than through a total field.
    pub fn may_hold_partial(&mut self, shape: ShapeId) -> bool {
        let program = self.program;
        let (mut pending, mut seen) = (vec![shape], FxHashSet::default());
        while let Some(shape) = pending.pop() {
            if !seen.insert(shape) {
                continue;
            }
            match &program[shape] {
                Shape::Tuple(parts) => pending.extend(parts),
                Shape::Named(decl, arguments) if program[*decl].logical => {
                    let fields = self.fields_at_functions(*decl, arguments);
                    let loose =
                        fields.into_iter().filter(|(it, place)| !it.mutable && !place.total);
                    for field in loose.map(|(field, _)| field.shape) {
                        let given = program[*decl].parameters.iter().zip(arguments);
                        let held =
                            given.filter(|((var, _), _)| program.has_type_variable(field, *var));
                        pending.extend(held.map(|(_, argument)| argument).chain([&field]));
                    }
                    if program[*decl].constructors().is_empty() && program.contents(shape).callable
                    {
                        return true;
                    }
                }
                _ if program.contents(shape).callable => return true,
                _ => {}
            }
        }
        false
    }

    /// Every field and its place, where each type variable stands for a function.
    fn fields_at_functions(
        &mut self,
        decl: DeclId,
        arguments: &[ShapeId],
    ) -> Vec<(&'p refrain_ir::Field, Place)> {
        let program = self.program;
        let argument = |(&(var, _), &shape): (&(TypeVarId, Variance), &ShapeId)| {
            let contents = program.contents(shape);
            (
                var,
                Reading {
                    callable: contents.callable || contents.type_variable,
                    ..Reading::default()
                },
            )
        };
        let arguments: Vec<_> =
            program[decl].parameters.iter().zip(arguments).map(argument).collect();
        let fields =
            |&id: &ConstructorId| program[id].fields.iter().zip(self.read_fields(id, &arguments));
        program[decl].constructors().iter().flat_map(fields).collect()
    }

    fn read_fields(&mut self, constructor: ConstructorId, arguments: Arguments) -> Vec<Place> {
        let indices = 0..self.program[constructor].fields.len();
        indices.map(|index| self.read_field(constructor, index, arguments)).collect()
    }

    fn read_field(&mut self, id: ConstructorId, index: usize, arguments: Arguments) -> Place {
        let (program, fields) = (self.program, &self.program[id].fields);
        let (field, later) = (&fields[index], fields[index + 1..].iter().map(|later| later.ty));
        let reading = self.read(field.ty, arguments);
        reading.with(field.modes, || is_mentioned(program, field.binder, later))
    }

    fn read(&mut self, ty: TypeId, arguments: Arguments) -> Reading {
        let program = self.program;
        deep(|| match &program[ty] {
            Type::Plain(shape) | Type::Inferred(shape) => self.read_shape(*shape, arguments),
            Type::Named(decl, parts) => {
                let parts = parts.iter().map(|&part| self.read(part, arguments)).collect();
                self.named(*decl, parts)
            }
            Type::Tuple(parts) => {
                Reading::tuple(parts.iter().map(|&part| self.read(part, arguments)).collect())
            }
            Type::Arrow(arrow) => {
                let mentioned = || is_mentioned(program, arrow.binder, [arrow.result]);
                let parameter =
                    self.read(arrow.parameter, arguments).with(arrow.parameter_modes, mentioned);
                let result = self.read(arrow.result, arguments).with(arrow.result_modes, || false);
                Reading::arrow(parameter, result)
            }
            Type::Refined(refinement) => {
                let mut base = self.read(refinement.base, arguments);
                base.place.total |= base.callable;
                base
            }
            Type::Applied { body, .. } => self.read(*body, arguments),
        })
    }

    /// A shape has no modes of its own, but its variables bring theirs, however deep they stand.
    fn read_shape(&mut self, shape: ShapeId, arguments: Arguments) -> Reading {
        let program = self.program;
        let mut read = |&part: &ShapeId| deep(|| self.read_shape(part, arguments));
        match &program[shape] {
            _ if arguments.is_empty() => {
                Reading { place: Place::default(), callable: has_bare_function(program, [shape]) }
            }
            Shape::Scalar(_) => Reading::default(),
            Shape::Var(var) => {
                let given = arguments.iter().find(|(bound, _)| bound == var);
                given.map(|(_, reading)| reading.clone()).unwrap_or_default()
            }
            Shape::Tuple(parts) => Reading::tuple(parts.iter().map(read).collect()),
            Shape::Arrow(_, parameter, result) => {
                Reading::arrow(read(parameter).place, read(result).place)
            }
            Shape::Named(decl, parts) => {
                let parts = parts.iter().map(read).collect();
                self.named(*decl, parts)
            }
        }
    }

    fn named(&mut self, id: DeclId, parts: Vec<Reading>) -> Reading {
        let program = self.program;
        let decl = &program[id];
        let plain = parts.iter().all(|part| !part.callable && part.place == Place::default());
        if plain && let Some(known) = self.plain_instances.get(&id) {
            return known.clone();
        }
        let reading = if let DeclKind::Alias(body) = decl.kind {
            let arguments: Vec<_> =
                decl.parameters.iter().map(|&(var, _)| var).zip(parts).collect();
            self.read(body, &arguments)
        } else {
            let callable = decl.is_reachable() && parts.iter().any(|part| part.callable)
                || has_bare_field(program, id);
            let variances = decl.parameters.iter().map(|&(_, variance)| variance);
            let inside = Interface::parts(variances.zip(parts.into_iter().map(|part| part.place)));
            Reading { place: Place { inside, ..Place::default() }, callable }
        };
        if plain {
            self.plain_instances.insert(id, reading.clone());
        }
        reading
    }
}

impl Reading {
    fn tuple(parts: Vec<Reading>) -> Reading {
        let callable = parts.iter().any(|part| part.callable);
        let parts = parts.into_iter().map(|part| (Variance::Covariant, part.place));
        Reading { place: Place { inside: Interface::parts(parts), ..Place::default() }, callable }
    }

    fn arrow(parameter: Place, result: Place) -> Reading {
        let inside = Interface::arrow(parameter, result);
        Reading { place: Place { inside, ..Place::default() }, callable: true }
    }

    /// A ghost function can be called only from ghost code, so it has to be total.
    fn with(self, modes: refrain_ir::Modes, mentioned: impl FnOnce() -> bool) -> Place {
        let total =
            self.place.total || self.callable && (modes.total || modes.ghost || mentioned());
        Place { total, ghost: modes.ghost, inside: self.place.inside }
    }
}

/// Whether total code can reach a function other than through a field that is declared total.
fn has_bare_function(program: &Program, shapes: impl IntoIterator<Item = ShapeId>) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(shapes), FxHashSet::default());
    while let Some(shape) = pending.pop() {
        if !seen.insert(shape) || !program.contents(shape).callable {
            continue;
        }
        match &program[shape] {
            Shape::Tuple(parts) => pending.extend(parts),
            Shape::Named(decl, arguments) => match bare_fields(program, *decl) {
                Some(fields) => pending.extend(fields.chain(arguments.iter().copied())),
                None => return true,
            },
            _ => return true,
        }
    }
    false
}

fn has_bare_field(program: &Program, decl: DeclId) -> bool {
    program.has_callable_field(decl)
        && bare_fields(program, decl).is_none_or(|fields| has_bare_function(program, fields))
}

/// The shapes of the fields that are not declared total, if the type is made of its fields alone.
fn bare_fields(program: &Program, decl: DeclId) -> Option<impl Iterator<Item = ShapeId>> {
    let constructors = program[decl].constructors();
    let fields = constructors.iter().flat_map(|&id| &program[id].fields);
    let bare = fields.filter(|field| !field.modes.total && !field.modes.ghost && !field.mutable);
    (program[decl].logical && !constructors.is_empty()).then(|| bare.map(|field| field.shape))
}

fn is_mentioned(
    program: &Program,
    binder: Option<refrain_ir::VarId>,
    scope: impl IntoIterator<Item = TypeId>,
) -> bool {
    let mut scope = scope.into_iter();
    binder.is_some_and(|var| scope.any(|ty| program.mentions(Node::Type(ty)).vars.contains(&var)))
}
