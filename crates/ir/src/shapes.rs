//! Walks over a shape. Shapes share their parts, so each walk remembers where it has been.

use rustc_hash::FxHashSet;

use crate::{DeclId, Instance, Program, Shape, ShapeId, TypeVarId};

impl Shape {
    /// The shapes directly inside it.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = ShapeId> + '_ {
        let (list, pair) = match self {
            Shape::Named(_, parts) | Shape::Tuple(parts) => (&parts[..], None),
            Shape::Arrow(_, parameter, result) => (&[][..], Some([*parameter, *result])),
            Shape::Var(_) | Shape::Scalar(_) => (&[][..], None),
        };
        list.iter().copied().chain(pair.into_iter().flatten())
    }
}

impl Program {
    /// A shape and each one that is written inside it. It looks into no declaration.
    pub fn shapes_in(&self, root: ShapeId) -> impl Iterator<Item = &Shape> {
        self.shapes_reached(root, |_| Vec::new()).map(|shape| &self[shape])
    }

    /// The shapes of all that its values may hold, behind signatures too.
    pub fn shapes_held(&self, root: ShapeId) -> impl Iterator<Item = ShapeId> {
        self.shapes_reached(root, |decl| {
            let fields = self[decl].constructors().iter().flat_map(|&it| &self[it].fields);
            fields.map(|it| it.shape).chain(self.representations.get(&decl).copied()).collect()
        })
    }

    /// Goes on from each declaration to what `inside` gives for it.
    fn shapes_reached(
        &self,
        root: ShapeId,
        inside: impl Fn(DeclId) -> Vec<ShapeId>,
    ) -> impl Iterator<Item = ShapeId> {
        let (mut pending, mut seen) = (vec![root], FxHashSet::default());
        std::iter::from_fn(move || {
            let shape = std::iter::from_fn(|| pending.pop()).find(|&it| seen.insert(it))?;
            pending.extend(self[shape].parts());
            if let Shape::Named(decl, _) = self[shape] {
                pending.extend(inside(decl));
            }
            Some(shape)
        })
    }

    /// One may come more than once.
    pub fn type_variables(&self, shape: ShapeId) -> impl Iterator<Item = TypeVarId> {
        self.shapes_in(shape).filter_map(|part| match part {
            Shape::Var(variable) => Some(*variable),
            _ => None,
        })
    }

    pub fn has_type_variable(&self, shape: ShapeId, var: TypeVarId) -> bool {
        self.type_variables(shape).any(|found| found == var)
    }

    pub fn names_type(&self, shape: ShapeId, decl: DeclId) -> bool {
        self.shapes_in(shape).any(|part| matches!(part, Shape::Named(named, _) if *named == decl))
    }

    /// Each generic of a variable, with the shape that it stands for in this use.
    pub fn substitution(&self, instance: &Instance) -> impl Iterator<Item = (TypeVarId, ShapeId)> {
        self[instance.var].generics.iter().copied().zip(instance.shapes.iter().copied())
    }
}
