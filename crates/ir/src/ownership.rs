//! The modes of ownership, each as a few facts that are true or false of a value.

use bitflags::bitflags;
use rustc_hash::FxHashSet;

use crate::{ConstructorId, DeclKind, Field, Program, Promise, Scalar, Shape, ShapeId};

bitflags! {
    /// A set of those facts.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Facets: u8 {
        const ALIASED = 1;
        const LOCAL = 1 << 1;
        /// Another thread may read it, so this one may not write.
        const SHARED = 1 << 2;
        /// Another thread may write it, so this one may not read.
        const CORRUPTED = 1 << 3;
        const UNWRITABLE = 1 << 4;
        const UNREADABLE = 1 << 5;
        const MANY = 1 << 6;
        const PORTABLE = 1 << 7;
    }
}

impl Facets {
    pub const COUNT: usize = 8;

    pub const CONTENDED: Facets = Facets::SHARED.union(Facets::CORRUPTED);
    pub const IMMUTABLE: Facets = Facets::UNWRITABLE.union(Facets::UNREADABLE);
    pub const ACCESS: Facets = Facets::CONTENDED.union(Facets::IMMUTABLE);
    pub const BARS_READING: Facets = Facets::CORRUPTED.union(Facets::UNREADABLE);
    pub const BARS_WRITING: Facets = Facets::SHARED.union(Facets::UNWRITABLE);
    /// These are asked of a value by the place that it goes to. The others go along with the value.
    pub const DEMANDS: Facets = Facets::MANY.union(Facets::PORTABLE);
    /// What is true where a type names no mode.
    pub const DEFAULT: Facets = Facets::ALIASED.union(Facets::MANY);

    pub fn at(index: usize) -> Facets {
        Facets::from_bits_retain(1 << index)
    }

    /// The position of each member.
    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..Facets::COUNT).filter(move |&index| self.contains(Facets::at(index)))
    }
}

/// What some mode words say. Of a facet in neither set they say nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ownership {
    pub affirmed: Facets,
    pub denied: Facets,
}

impl Ownership {
    pub const DEFAULT: Ownership =
        Ownership { affirmed: Facets::DEFAULT, denied: Facets::DEFAULT.complement() };

    pub fn affirming(affirmed: Facets) -> Ownership {
        Ownership { affirmed, denied: Facets::empty() }
    }

    pub fn stated(self) -> Facets {
        self.affirmed | self.denied
    }

    pub fn only(self, facets: Facets) -> Ownership {
        Ownership { affirmed: self.affirmed & facets, denied: self.denied & facets }
    }

    /// `other` fills in what this leaves open.
    pub fn or(self, other: Ownership) -> Ownership {
        let rest = other.only(!self.stated());
        Ownership { affirmed: self.affirmed | rest.affirmed, denied: self.denied | rest.denied }
    }

    pub fn code(self) -> usize {
        usize::from(self.affirmed.bits()) << Facets::COUNT | usize::from(self.denied.bits())
    }
}

impl Field {
    /// The facets on which a field does not follow its record. A word that would make a field stronger
    /// than its record on the way out, or weaker on the way in, says nothing.
    pub fn modality(&self) -> Ownership {
        let written = self.modes.ownership;
        let denied = written.denied & Facets::LOCAL;
        let aliased = if denied.is_empty() { Facets::empty() } else { Facets::ALIASED };
        Ownership { affirmed: written.affirmed & !Facets::LOCAL | aliased, denied }
    }
}

impl Promise {
    /// The facets that matter to a type of this kind, apart from its arguments.
    fn facets(self) -> Facets {
        let unless = |is_promised, facets| if is_promised { Facets::empty() } else { facets };
        unless(self.immediate, Facets::ALIASED | Facets::LOCAL)
            | unless(self.no_function, Facets::DEMANDS)
            | unless(self.immutable, Facets::CONTENDED)
            | unless(self.immutable && self.no_resource, Facets::IMMUTABLE)
    }
}

impl Program {
    /// The facets that matter to the values of a shape, which *crosses* the others.
    pub fn facets(&self, shape: ShapeId) -> Facets {
        self.facets_given(shape, |var| self.kinds.get(&var).copied().unwrap_or_default().facets())
    }

    /// Whether it holds a token or the like: a type that threads can share, and yet a view can limit.
    pub fn holds_resource(&self, shape: ShapeId) -> bool {
        self.facets_given(shape, |_| Facets::empty()) & Facets::ACCESS == Facets::IMMUTABLE
    }

    pub fn facets_given(
        &self,
        root: ShapeId,
        of_var: impl Fn(crate::TypeVarId) -> Facets,
    ) -> Facets {
        let is_constant = |&id: &ConstructorId| self[id].fields.is_empty();
        let mut found = match self[root] {
            Shape::Scalar(Scalar::Unit | Scalar::Bool | Scalar::Int | Scalar::Char) => {
                return Facets::empty();
            }
            Shape::Var(var) => return of_var(var),
            Shape::Arrow(..) => return Facets::LOCAL | Facets::DEMANDS,
            Shape::Named(decl, _) => match &self[decl].kind {
                DeclKind::Variant(all) if all.iter().all(is_constant) => return Facets::empty(),
                DeclKind::Sealed(promise) if promise.immediate => return Facets::empty(),
                _ => Facets::ALIASED | Facets::LOCAL,
            },
            Shape::Scalar(_) | Shape::Tuple(_) => Facets::ALIASED | Facets::LOCAL,
        };
        // In a declaration's fields a variable is a parameter, whose argument is visited anyway.
        let (mut pending, mut seen) = (vec![(root, false)], FxHashSet::default());
        while let Some((shape, in_decl)) = pending.pop() {
            match &self[shape] {
                Shape::Var(var) if !in_decl => found |= of_var(*var),
                Shape::Var(_) | Shape::Scalar(_) => {}
                Shape::Arrow(..) => found |= Facets::DEMANDS,
                _ if !seen.insert((shape, in_decl)) => {}
                Shape::Tuple(parts) => pending.extend(parts.iter().map(|&it| (it, in_decl))),
                Shape::Named(decl, parts) => {
                    pending.extend(parts.iter().map(|&it| (it, in_decl)));
                    match self[*decl].kind {
                        _ if self.see_through.contains(decl) => {
                            pending.push((self.representations[decl], true))
                        }
                        DeclKind::Sealed(promise) => found |= promise.facets(),
                        DeclKind::Exception | DeclKind::Abstract => return Facets::all(),
                        DeclKind::Array => found |= Facets::ACCESS,
                        _ => {}
                    }
                    for field in self[*decl].constructors().iter().flat_map(|&it| &self[it].fields)
                    {
                        if field.mutable {
                            found |= Facets::ACCESS;
                        }
                        pending.push((field.shape, true));
                    }
                }
            }
        }
        found
    }
}
