//! Kinds: what the values of a type may hold. Layouts are ignored.

use refrain_diagnostics::Span;
use refrain_ir::{ConstructorId, DeclKind, Promise, Scalar, Shape, ShapeId, TypeVarId};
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
const DATA: u8 = FUNCTIONS | MUTABLE;

/// The words complete "… but `t`".
const FAULTS: [(u8, &str); 4] = [
    (FUNCTIONS, "may hold a function"),
    (MUTABLE, "has a mutable part"),
    (NOT_LOGICAL, "is not logical"),
    (BOXED, "is not stored as an integer"),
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
    ("sync_data", DATA),
    ("immutable_data", DATA),
    ("logical_data", DATA | NOT_LOGICAL),
    ("immediate", DATA | NOT_LOGICAL | BOXED),
    ("immediate64", DATA | NOT_LOGICAL | BOXED),
];

const MODIFIERS: [(&str, u8); 10] = [
    ("logical", NOT_LOGICAL),
    ("everything", DATA),
    ("total", FUNCTIONS),
    ("portable", FUNCTIONS),
    ("stateless", FUNCTIONS),
    ("immutable", MUTABLE),
    ("contended", MUTABLE),
    ("separable", 0),
    ("non_float", 0),
    ("external_", 0),
];

/// A demand on a shape, to be checked when the definition ends and the shape is known.
pub struct PendingKind {
    shape: ShapeId,
    demand: Demand,
    span: Span,
    /// Whether the type variables in the shape take the demand on.
    spreads: bool,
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
        let Demand(demand) = kind.map(|kind| self.demand(kind)).transpose()?.unwrap_or_default();
        let [no_function, immutable, logical, immediate] = FAULTS.map(|(bit, _)| demand & bit != 0);
        Ok(Promise { no_function, immutable, logical, immediate })
    }

    /// The words complete "it …".
    pub fn broken_promise(&mut self, shape: ShapeId, promise: Promise) -> Option<&'static str> {
        let (faults, Promise { no_function, immutable, logical, immediate }) =
            (self.faults(shape), promise);
        let mut promised = FAULTS.iter().zip([no_function, immutable, logical, immediate]);
        promised
            .find(|((bit, _), is_promised)| *is_promised && faults & bit != 0)
            .map(|((_, fault), _)| *fault)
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
        self.attempt.pending_kinds.push(PendingKind {
            shape,
            demand,
            span: kind.span,
            spreads: true,
        });
        Ok(())
    }

    /// `type t : kind = …`, which speaks of the type apart from its parameters.
    pub fn claim_kind(&mut self, shape: ShapeId, kind: &ast::Kind) -> Checked<()> {
        let demand = self.demand(kind)?;
        self.attempt.pending_kinds.push(PendingKind {
            shape,
            demand,
            span: kind.span,
            spreads: false,
        });
        Ok(())
    }

    /// Whatever replaces a type variable must have its kind.
    pub fn inherit_kind(&mut self, variable: TypeVarId, shape: ShapeId, span: Span) {
        if let Some(&demand) = self.kinds.get(&variable) {
            self.attempt.pending_kinds.push(PendingKind { shape, demand, span, spreads: true });
        }
    }

    pub fn check_pending_kinds(&mut self) -> Checked<()> {
        for PendingKind { shape, demand, span, spreads } in
            std::mem::take(&mut self.attempt.pending_kinds)
        {
            let faults = self.faults(shape) & demand.0;
            if let Some((_, fault)) = FAULTS.iter().find(|(bit, _)| faults & bit != 0) {
                return Err(errors::wrong_kind(span, &self.printer().show(shape), fault).into());
            }
            for variable in self.variables_in(&[shape]).into_iter().filter(|_| spreads) {
                if let Some(&Shape::Var(variable)) = self.head(variable) {
                    self.kinds.entry(variable).or_default().0 |= demand.0;
                }
            }
        }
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
        let present = [contents.function, contents.mutable, contents.opaque, !immediate];
        FAULTS.iter().zip(present).filter(|(_, present)| *present).map(|((bit, _), _)| bit).sum()
    }
}
