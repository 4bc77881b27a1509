//! The slots of a value and of the functions inside it, and how one such value goes to another.

use std::sync::Arc;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{DeclId, Facets, Ownership, ShapeId, TypeVarId, Variance};

use super::Inference;
use super::graph::{Reason, Slot};

#[derive(Clone)]
pub struct Place {
    /// It covers all the parts of the value.
    pub slot: Slot,
    pub inside: Inside,
}

#[derive(Clone)]
pub enum Inside {
    /// Any function in it has the default modes.
    Plain,
    Var(TypeVarId),
    /// A parameter and a result.
    Arrow(Arc<[Place; 2]>),
    /// The arguments of a type, or the parts of a tuple.
    Parts(Option<DeclId>, Arc<[Inside]>),
}

pub type Substitution = Vec<(TypeVarId, Inside)>;

impl Place {
    pub fn map(&self, slot: &mut impl FnMut(Slot) -> Slot, types: &Substitution) -> Place {
        Place { slot: slot(self.slot), inside: self.inside.map(slot, types) }
    }
}

impl Inside {
    pub fn parts(head: Option<DeclId>, parts: Vec<Inside>) -> Inside {
        match parts.iter().all(|part| matches!(part, Inside::Plain)) {
            true => Inside::Plain,
            false => Inside::Parts(head, parts.into()),
        }
    }

    pub fn part(&self, index: usize) -> Inside {
        match self {
            Inside::Parts(_, parts) => parts.get(index).cloned().unwrap_or(Inside::Plain),
            _ => Inside::Plain,
        }
    }

    fn map(&self, slot: &mut impl FnMut(Slot) -> Slot, types: &Substitution) -> Inside {
        deep(|| match self {
            Inside::Plain => Inside::Plain,
            Inside::Var(var) => {
                types.iter().find(|it| it.0 == *var).map_or(self, |it| &it.1).clone()
            }
            Inside::Arrow(ends) => {
                Inside::Arrow(Arc::new(ends.each_ref().map(|end| end.map(slot, types))))
            }
            Inside::Parts(head, parts) => {
                Inside::parts(*head, parts.iter().map(|part| part.map(slot, types)).collect())
            }
        })
    }

    pub fn substituted(&self, types: &Substitution) -> Inside {
        if types.is_empty() { self.clone() } else { self.map(&mut |slot| slot, types) }
    }

    pub fn slots(&self) -> Vec<Slot> {
        let mut found = Vec::new();
        let mut note = |slot| {
            found.push(slot);
            slot
        };
        self.map(&mut note, &Substitution::new());
        found
    }
}

impl Inference<'_> {
    /// A value of this shape goes from one place to another.
    pub fn flow(&mut self, from: &Place, to: &Place, shape: ShapeId, reason: &Reason) {
        let facets = self.facets(shape);
        self.graph.flow(from.slot, to.slot, facets, reason);
        self.fit(&from.inside, &to.inside, reason);
    }

    pub fn fit(&mut self, from: &Inside, to: &Inside, reason: &Reason) {
        deep(|| match (from, to) {
            (Inside::Arrow(from), Inside::Arrow(to)) => {
                for (from, to) in [(&to[0], &from[0]), (&from[1], &to[1])] {
                    self.graph.flow(from.slot, to.slot, Facets::all(), reason);
                    self.fit(&from.inside, &to.inside, reason);
                }
            }
            (Inside::Parts(head, from), Inside::Parts(other, to))
                if head == other && from.len() == to.len() =>
            {
                for (index, (from, to)) in from.iter().zip(to.iter()).enumerate() {
                    let declared = head.map(|decl| self.program[decl].parameters[index].1);
                    let variance = declared.unwrap_or(Variance::Covariant);
                    if matches!(variance, Variance::Covariant | Variance::Invariant) {
                        self.fit(from, to, reason);
                    }
                    if matches!(variance, Variance::Contravariant | Variance::Invariant) {
                        self.fit(to, from, reason);
                    }
                }
            }
            // One side hides what the other shows, as an abstract type does.
            _ => {
                let span = reason.links().first().map_or(self.span, |link| link.span);
                self.forget(from, true, span);
                self.forget(to, false, span);
            }
        })
    }

    /// The functions in a value go to, or come from, a place where they have the default modes.
    fn forget(&mut self, inside: &Inside, is_leaving: bool, span: Span) {
        deep(|| match inside {
            Inside::Plain | Inside::Var(_) => {}
            Inside::Arrow(ends) => {
                for (end, is_leaving) in ends.iter().zip([!is_leaving, is_leaving]) {
                    let default = self.default_slot(Facets::all(), span);
                    let (from, to) =
                        if is_leaving { (end.slot, default) } else { (default, end.slot) };
                    self.graph.flow(from, to, Facets::all(), &Reason::Obvious);
                    self.forget(&end.inside, is_leaving, span);
                }
            }
            Inside::Parts(_, parts) => {
                for part in parts.iter() {
                    part.slots()
                        .into_iter()
                        .for_each(|it| self.make_default(it, Facets::all(), span));
                }
            }
        })
    }

    pub fn default_slot(&mut self, facets: Facets, span: Span) -> Slot {
        let slot = self.graph.slot();
        self.make_default(slot, facets, span);
        slot
    }

    fn make_default(&mut self, slot: Slot, facets: Facets, span: Span) {
        self.graph.declare(slot, Ownership::default(), Ownership::DEFAULT.only(facets), span);
    }

    /// The parameter and the result of a function.
    pub fn ends(&mut self, function: &Inside, span: Span) -> [Place; 2] {
        match function {
            Inside::Arrow(ends) => (**ends).clone(),
            _ => [(); 2].map(|()| Place {
                slot: self.default_slot(Facets::all(), span),
                inside: Inside::Plain,
            }),
        }
    }
}
