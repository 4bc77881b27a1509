//! Kinds: what the values of a type may hold. Layouts are ignored.

use refrain_ir::{ConstructorId, DeclKind, Facets, Promise, Scalar, Shape, ShapeId, TypeVarId};
use refrain_syntax::ast;

use super::modes::mode_words;
use crate::errors;
use crate::typer::{Checked, Typer};

/// A set of things that a kind rules out.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Demand(pub u8);

const FUNCTIONS: u8 = 1;
const MUTABLE: u8 = 2;
const NOT_LOGICAL: u8 = 4;
const BOXED: u8 = 8;
const RESOURCES: u8 = 16;
const DATA: u8 = FUNCTIONS | MUTABLE | RESOURCES;

/// The words complete "… but `t`".
const FAULTS: [(u8, &str); 5] = [
    (FUNCTIONS, "may hold a function"),
    (MUTABLE, "has a mutable part"),
    (NOT_LOGICAL, "is not logical"),
    (BOXED, "is not stored as an integer"),
    (RESOURCES, "holds a token or a slice"),
];

const KINDS: [(&str, u8); 16] = [
    ("value", 0),
    ("value_or_null", 0),
    ("any", 0),
    ("void", 0),
    ("word", 0),
    ("bits32", 0),
    ("bits64", 0),
    ("float32", 0),
    ("float64", 0),
    ("vec128", 0),
    ("mutable_data", FUNCTIONS),
    ("immutable_data", DATA),
    ("sync_data", DATA),
    ("logical_data", DATA | NOT_LOGICAL),
    ("immediate", DATA | NOT_LOGICAL | BOXED),
    ("immediate64", DATA | NOT_LOGICAL | BOXED),
];

const MODIFIERS: [(&str, u8); 13] = [
    ("logical", NOT_LOGICAL),
    ("everything", DATA),
    ("portable", FUNCTIONS),
    ("total", FUNCTIONS),
    ("many", FUNCTIONS),
    ("stateless", FUNCTIONS),
    ("immutable", MUTABLE | RESOURCES),
    ("contended", MUTABLE),
    ("aliased", BOXED),
    ("global", BOXED),
    ("separable", 0),
    ("non_float", 0),
    ("external_", 0),
];

/// A kind, as a user would write it.
pub fn show_kind(kind: Promise) -> String {
    Demand::of(kind).written()
}

impl Demand {
    fn of(Promise { no_function, immutable, logical, immediate, no_resource }: Promise) -> Demand {
        let promised = FAULTS.iter().zip([no_function, immutable, logical, immediate, no_resource]);
        Demand(promised.filter(|(_, is_promised)| *is_promised).map(|((bit, _), _)| bit).sum())
    }

    pub fn promise(self) -> Promise {
        let [no_function, immutable, logical, immediate, no_resource] =
            FAULTS.map(|(bit, _)| self.0 & bit != 0);
        Promise { no_function, immutable, logical, immediate, no_resource }
    }

    /// A short way to write it.
    pub fn written(self) -> String {
        let is_within = |bits: u8| bits & !self.0 == 0;
        let named = KINDS.into_iter().rev().filter(|&(_, bits)| is_within(bits));
        let (name, mut said) = named.max_by_key(|(_, bits)| bits.count_ones()).unwrap_or(KINDS[0]);
        let mut words = Vec::new();
        for (word, bits) in MODIFIERS {
            if is_within(bits) && bits & !said != 0 {
                words.push(word);
                said |= bits;
            }
        }
        if words.is_empty() { name.into() } else { format!("{name} mod {}", words.join(" ")) }
    }
}

impl Typer<'_> {
    fn demand(&mut self, kind: &ast::Kind) -> Checked<Demand> {
        // A product is the layout of an unboxed tuple, which is read as an ordinary one.
        let mut shared = if kind.factors.len() == 1 { u8::MAX } else { !BOXED };
        for factor in &kind.factors {
            let mut demand = self.kind_word(&factor.name, KINDS.into_iter())?;
            for modifier in &factor.modifiers {
                let words = MODIFIERS.into_iter().chain(mode_words().map(|word| (word, 0)));
                demand |= self.kind_word(modifier, words)?;
            }
            for (excused, _) in &factor.with {
                let excused = self.written(excused)?.shape;
                demand &= !(self.faults(excused) & !BOXED);
            }
            shared &= demand;
        }
        Ok(Demand(shared))
    }

    fn kind_word(
        &self,
        word: &ast::Name,
        table: impl Iterator<Item = (&'static str, u8)>,
    ) -> Checked<u8> {
        let table: Vec<_> = table.collect();
        let known = table.iter().find(|(name, _)| word.text == *name);
        known.map(|&(_, demand)| demand).ok_or_else(|| {
            let nearest = self.nearest(word, table.iter().map(|&(name, _)| name));
            errors::unknown_kind(word, nearest).into()
        })
    }

    /// What the kind of an abstract type says.
    pub fn promise(&mut self, kind: Option<&ast::Kind>) -> Checked<Promise> {
        Ok(kind.map(|kind| self.demand(kind)).transpose()?.unwrap_or_default().promise())
    }

    /// The words complete "it …".
    pub fn broken_promise(&mut self, shape: ShapeId, promise: Promise) -> Option<&'static str> {
        self.lack_of_kind(shape, Demand::of(promise), false)
    }

    /// The words complete "it …". With `spreads`, the shape's variables are to have the kind too.
    pub(super) fn lack_of_kind(
        &mut self,
        shape: ShapeId,
        demand: Demand,
        spreads: bool,
    ) -> Option<&'static str> {
        let mut faults = self.faults(shape);
        // The arguments of an immediate type are never looked at.
        if let Some(Shape::Var(variable)) = self.head(shape).filter(|_| !spreads) {
            faults |= BOXED & !self.kinds.get(variable).map_or(0, |kind| kind.0);
        }
        FAULTS.iter().find(|(bit, _)| faults & demand.0 & bit != 0).map(|(_, fault)| *fault)
    }

    /// `('a : kind)` where `'a` is bound.
    pub fn declare_kind(&mut self, variable: TypeVarId, kind: &ast::Kind) -> Checked<()> {
        let demand = self.demand(kind)?;
        self.kinds.insert(variable, demand);
        Ok(())
    }

    /// `(t : kind)`
    pub fn demand_kind(&mut self, shape: ShapeId, kind: &ast::Kind) -> Checked<()> {
        let demand = self.demand(kind)?;
        self.attempt.pending_kinds.want(shape, demand, kind.span, true);
        Ok(())
    }

    /// `type t : kind = …`, which speaks of the type apart from its parameters.
    pub fn claim_kind(&mut self, shape: ShapeId, kind: &ast::Kind) -> Checked<()> {
        let demand = self.demand(kind)?;
        self.attempt.pending_kinds.want(shape, demand, kind.span, false);
        Ok(())
    }

    /// What a shape has that some kind rules out. A type variable has nothing.
    fn faults(&mut self, shape: ShapeId) -> u8 {
        self.publish(shape);
        let contents = self.program.contents(shape);
        let immediate = match self.program[shape] {
            Shape::Var(_) => true,
            Shape::Scalar(Scalar::Unit | Scalar::Bool | Scalar::Int | Scalar::Char) => true,
            Shape::Named(decl, _) if let DeclKind::Sealed(promise) = self.program[decl].kind => {
                promise.immediate
            }
            Shape::Named(decl, _) => {
                let constructors = self.program[decl].constructors();
                let is_constant = |&id: &ConstructorId| self.program[id].fields.is_empty();
                !constructors.is_empty() && constructors.iter().all(is_constant)
            }
            _ => false,
        };
        // An exception may hide a mutable part.
        let mutable =
            self.program.facets_given(shape, |_| Facets::empty()).intersects(Facets::CONTENDED);
        let resource = mutable || self.program.holds_resource(shape);
        let present = [contents.function, mutable, contents.opaque, !immediate, resource];
        FAULTS.iter().zip(present).filter(|(_, present)| *present).map(|((bit, _), _)| bit).sum()
    }
}
