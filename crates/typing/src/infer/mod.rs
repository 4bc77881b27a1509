//! Hindley-Milner inference on the program's own shapes.
//!
//! Every `ShapeId` has a slot. An unknown shape is solved by linking its slot to another shape, so
//! the IR can hold the id from the start; at the end each link is replaced by what it points to.

mod generalize;
pub mod show;
mod unify;
mod weak;

use std::ops::Range;

use la_arena::{ArenaMap, RawIdx};
use refrain_diagnostics::{Span, deep};
use refrain_ir::{DeclId, Label, Program, Scalar, Shape, ShapeId, TypeVar, TypeVarId};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

pub use unify::Mismatch;

use crate::typer::{Checked, Typer};
use crate::{MAX_TYPE_SIZE, errors};

/// How many generalising `let`s enclose the place where a variable can be seen.
pub type Level = u32;

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// `name` is the variable that it becomes if it is never solved, when the user named it.
    Unknown {
        level: Level,
        name: Option<TypeVarId>,
    },
    Link(ShapeId),
    /// A variable that equals only itself, and may not be seen outside its level.
    Rigid(Level),
    /// The node in the arena is final. If it is a variable, it has been generalised.
    Known,
}

pub const SCALARS: [(Scalar, &str); 7] = [
    (Scalar::Unit, "unit"),
    (Scalar::Bool, "bool"),
    (Scalar::Int, "int"),
    (Scalar::Bigint, "Bigint.t"),
    (Scalar::Char, "char"),
    (Scalar::Float, "float"),
    (Scalar::String, "string"),
];

#[derive(Clone)]
pub struct Slots {
    slots: Vec<Slot>,
    /// The last walk that met each shape, and what that walk made of it.
    visits: Vec<(u32, ShapeId)>,
    walk: u32,
    /// How many shapes are final in the arena.
    settled: usize,

    /// The size of each shape as a tree, or 0 if it is not measured yet.
    sizes: Vec<u32>,
    /// The stretches of shapes that are known to be small enough, in order.
    small: Vec<Range<usize>>,
    /// How many types had been declared when each shape could first be seen.
    horizons: Vec<u32>,
    /// The one shape of each type variable.
    variables: ArenaMap<TypeVarId, ShapeId>,
    scalars: [ShapeId; 7],
    /// What the arena shows for a shape that is still unknown.
    placeholder: TypeVarId,
}

fn position(shape: ShapeId) -> usize {
    u32::from(shape.into_raw()) as usize
}

fn shape_at(position: usize) -> ShapeId {
    ShapeId::from_raw(RawIdx::from(position as u32))
}

impl Slots {
    pub fn new(program: &mut Program) -> Slots {
        let shapes = &mut program.arenas.shapes;
        let scalars = SCALARS.map(|(scalar, _)| shapes.alloc(Shape::Scalar(scalar)));
        let variables = shapes.iter().filter_map(|(id, shape)| match shape {
            Shape::Var(variable) => Some((*variable, id)),
            _ => None,
        });
        Slots {
            slots: vec![Slot::Known; shapes.len()],
            visits: shapes.iter().map(|(id, _)| (0, id)).collect(),
            walk: 0,
            settled: 0,
            sizes: vec![0; shapes.len()],
            small: Vec::new(),
            horizons: vec![0; shapes.len()],
            variables: variables.collect(),
            scalars,
            placeholder: program.arenas.type_vars.alloc(TypeVar { name: "_".into() }),
        }
    }

    pub fn shape_of(&self, variable: TypeVarId) -> ShapeId {
        self.variables[variable]
    }

    pub fn restore(&mut self, trail: Vec<(ShapeId, Slot)>) {
        for (shape, slot) in trail.into_iter().rev() {
            self.slots[position(shape)] = slot;
        }
    }

    fn get(&self, shape: ShapeId) -> Slot {
        self.slots[position(shape)]
    }

    fn root(&self, mut shape: ShapeId) -> ShapeId {
        while let Slot::Link(next) = self.get(shape) {
            shape = next;
        }
        shape
    }

    fn start_walk(&mut self) {
        self.walk += 1;
    }

    fn recall(&self, shape: ShapeId) -> Option<ShapeId> {
        let (walk, result) = self.visits[position(shape)];
        (walk == self.walk).then_some(result)
    }

    fn remember(&mut self, shape: ShapeId, result: ShapeId) {
        self.visits[position(shape)] = (self.walk, result);
    }
}

impl Typer<'_> {
    fn allocate(&mut self, shape: Shape, slot: Slot) -> ShapeId {
        let id = self.program.arenas.shapes.alloc(shape);
        self.slots.slots.push(slot);
        self.slots.visits.push((0, id));
        self.slots.sizes.push(0);
        self.slots.horizons.push(self.program.arenas.decls.len() as u32);
        id
    }

    fn set_slot(&mut self, shape: ShapeId, slot: Slot) {
        let old = std::mem::replace(&mut self.slots.slots[position(shape)], slot);
        if position(shape) < self.attempt.first_shape {
            self.attempt.trail.push((shape, old));
        }
    }

    pub fn shape(&mut self, shape: Shape) -> ShapeId {
        self.allocate(shape, Slot::Known)
    }

    pub fn scalar(&self, scalar: Scalar) -> ShapeId {
        self.slots.scalars[scalar as usize]
    }

    pub fn arrow(&mut self, parameter: ShapeId, result: ShapeId) -> ShapeId {
        self.shape(Shape::Arrow(Label::None, parameter, result))
    }

    pub fn named(&mut self, decl: DeclId, arguments: &[ShapeId]) -> ShapeId {
        self.shape(Shape::Named(decl, arguments.to_vec()))
    }

    /// A shape with other parts. If they are its own, it is shared and not copied.
    pub fn with_parts(&mut self, shape: ShapeId, inner: Vec<ShapeId>) -> ShapeId {
        let shape = self.find(shape);
        let root = |part| self.slots.root(part);
        match &self.program[shape] {
            node if node.parts().map(root).eq(inner.iter().copied().map(root)) => shape,
            Shape::Named(decl, _) => self.shape(Shape::Named(*decl, inner)),
            Shape::Arrow(label, ..) => self.shape(Shape::Arrow(label.clone(), inner[0], inner[1])),
            _ => self.shape(Shape::Tuple(inner)),
        }
    }

    pub fn unknown(&mut self) -> ShapeId {
        self.unknown_at(self.attempt.level, None)
    }

    pub fn unknowns(&mut self, count: usize) -> Vec<ShapeId> {
        (0..count).map(|_| self.unknown()).collect()
    }

    pub fn unknown_at(&mut self, level: Level, name: Option<SmolStr>) -> ShapeId {
        let name = name.map(|name| self.program.arenas.type_vars.alloc(TypeVar { name }));
        self.allocate(Shape::Var(self.slots.placeholder), Slot::Unknown { level, name })
    }

    /// A new type variable: a `Slot::Rigid` one, or the `Slot::Known` parameter of a declaration.
    pub fn type_variable(&mut self, name: SmolStr, slot: Slot) -> (TypeVarId, ShapeId) {
        let variable = self.program.arenas.type_vars.alloc(TypeVar { name });
        let shape = self.allocate(Shape::Var(variable), slot);
        self.slots.variables.insert(variable, shape);
        (variable, shape)
    }

    /// Ends the scope of `(type a)`: from here on it is an ordinary unknown.
    pub fn release(&mut self, variable: TypeVarId) {
        let slot = Slot::Unknown { level: self.attempt.level, name: Some(variable) };
        self.set_slot(self.slots.shape_of(variable), slot);
    }

    /// The end of a chain of links, which is shortened on the way.
    pub fn find(&mut self, mut shape: ShapeId) -> ShapeId {
        let root = self.slots.root(shape);
        while let Slot::Link(next) = self.slots.get(shape)
            && next != root
        {
            self.set_slot(shape, Slot::Link(root));
            shape = next;
        }
        root
    }

    /// What is known so far of the top of a shape.
    pub fn head(&self, shape: ShapeId) -> Option<&Shape> {
        let root = self.slots.root(shape);
        (!matches!(self.slots.get(root), Slot::Unknown { .. })).then(|| &self.program[root])
    }

    /// Whether a shape began as an unknown, which some earlier code has decided.
    pub fn was_inferred(&self, shape: ShapeId) -> bool {
        matches!(self.slots.get(shape), Slot::Link(_))
    }

    pub fn head_decl(&self, shape: ShapeId) -> Option<DeclId> {
        match self.head(shape)? {
            Shape::Named(decl, _) => Some(*decl),
            _ => None,
        }
    }

    pub fn head_arrow(&self, shape: ShapeId) -> Option<(Label, ShapeId, ShapeId)> {
        match self.head(shape)? {
            Shape::Arrow(label, parameter, result) => Some((label.clone(), *parameter, *result)),
            _ => None,
        }
    }

    /// The unknowns and type variables in some shapes, left to right, each once.
    pub fn variables_in(&mut self, shapes: &[ShapeId]) -> Vec<ShapeId> {
        self.slots.start_walk();
        let mut found = Vec::new();
        let mut pending: Vec<ShapeId> = shapes.iter().rev().copied().collect();
        while let Some(shape) = pending.pop() {
            let shape = self.find(shape);
            if self.slots.recall(shape).is_none() {
                self.slots.remember(shape, shape);
                match &self.program[shape] {
                    Shape::Var(_) => found.push(shape),
                    node => pending.extend(node.parts().rev()),
                }
            }
        }
        found
    }

    /// Writes what is known of a shape into the arena, so that the IR's own queries can read it.
    pub fn publish(&mut self, shape: ShapeId) {
        let (mut pending, mut seen) = (vec![shape], FxHashSet::default());
        while let Some(shape) = pending.pop() {
            if seen.insert(shape) {
                let node = self.head(shape).cloned().unwrap_or(Shape::Var(self.slots.placeholder));
                pending.extend(node.parts());
                self.program[shape] = node;
            }
        }
    }

    /// Replaces each link by its target, and each shape that is still unknown by a variable.
    pub fn settle_shapes(&mut self) {
        let count = self.slots.slots.len();
        for shape in (std::mem::replace(&mut self.slots.settled, count)..count).map(shape_at) {
            let root = self.find(shape);
            if let Slot::Unknown { name, .. } = self.slots.get(root) {
                let variables = &mut self.program.arenas.type_vars;
                let name =
                    name.unwrap_or_else(|| variables.alloc(TypeVar { name: show::UNKNOWN.into() }));
                self.program[root] = Shape::Var(name);
                self.set_slot(root, Slot::Known);
            }
            if root != shape {
                self.program[shape] = self.program[root].clone();
            }
        }
    }

    /// Sharing keeps inference quick on a huge type, but later stages would write it out.
    pub fn check_sizes(&mut self, span: Span) -> Checked<()> {
        self.check_sizes_from(self.attempt.first_shape, span)
    }

    pub fn check_sizes_from(&mut self, first_shape: usize, span: Span) -> Checked<()> {
        // A definition spans every file that it was first to name, and those have been measured.
        let all = first_shape..self.slots.slots.len();
        let (mut gaps, mut end) = (Vec::new(), all.end);
        while let Some(known) = self.slots.small.pop_if(|it| it.start >= first_shape) {
            gaps.push(known.end..end);
            end = known.start;
        }
        for shape in (first_shape..end).chain(gaps.into_iter().rev().flatten()).map(shape_at) {
            if self.size(shape) > MAX_TYPE_SIZE {
                return Err(errors::type_too_large(span).into());
            }
        }
        self.slots.small.push(all);
        Ok(())
    }

    fn size(&mut self, shape: ShapeId) -> u32 {
        let shape = self.find(shape);
        if self.slots.sizes[position(shape)] == 0 {
            let inner: Vec<ShapeId> = self.program[shape].parts().collect();
            let add = |sum: u32, part| sum.saturating_add(deep(|| self.size(part)));
            let size = inner.into_iter().fold(1, add);
            self.slots.sizes[position(shape)] = size;
        }
        self.slots.sizes[position(shape)]
    }
}
