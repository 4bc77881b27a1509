//! The modes of the variables that a pattern binds.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Constant, ConstructorId, PatternId, PatternKind};

use crate::check::{Checker, Value};
use crate::errors::GhostUse;
use crate::interface::{Interface, Place};
use crate::totality::Totality;

impl Checker<'_> {
    pub fn pattern(&mut self, id: PatternId, value: Value) {
        let program = self.program;
        let pattern = &program[id];
        let looks_inside = !matches!(
            pattern.kind,
            PatternKind::Any
                | PatternKind::Bind { .. }
                | PatternKind::Annotated { .. }
                | PatternKind::Constant(Constant::Unit)
        );
        if looks_inside {
            self.read(&value, pattern.span, GhostUse::Matched);
        }
        deep(|| match &pattern.kind {
            PatternKind::Any | PatternKind::Constant(_) | PatternKind::CharRange(..) => {}
            PatternKind::Bind { var, inner } => {
                self.note_list(crate::Holder::Var(*var), pattern.shape, &value);
                let totality = self.if_callable(value.totality, pattern.shape);
                self.vars.insert(*var, Value { totality, ..value.clone() });
                inner.iter().for_each(|&inner| self.pattern(inner, value.clone()));
            }
            PatternKind::Tuple(parts) => {
                for (index, &part) in parts.iter().enumerate() {
                    self.pattern(
                        part,
                        taken(value.totality, value.inside.part(index), program[part].span),
                    );
                }
            }
            PatternKind::Iarray(elements) | PatternKind::Array(elements) => {
                let is_read = elements.iter().any(|&element| !self.is_wildcard(element));
                let holder = match pattern.kind {
                    PatternKind::Array(_) if is_read => self.effect(pattern.span, "reads an array"),
                    _ => value.totality,
                };
                for &element in elements {
                    self.pattern(
                        element,
                        taken(holder, value.inside.part(0), program[element].span),
                    );
                }
            }
            PatternKind::Construct { constructor, fields } => {
                let declared = program[*constructor].fields.iter();
                let is_mutable =
                    declared.zip(fields).any(|(it, &field)| it.mutable && !self.is_wildcard(field));
                let holder =
                    self.look_inside(*constructor, is_mutable, value.totality, pattern.span);
                let places = self.interfaces.fields(*constructor, pattern.shape, &value.inside);
                for (&field, place) in fields.iter().zip(places) {
                    self.pattern(field, taken(holder, place, program[field].span));
                }
            }
            PatternKind::Or(left, right) => {
                let value = Value { ghost: None, ..value };
                self.pattern(*left, value.clone());
                let vars = program.bound_vars(*right);
                let from_left: Vec<_> = vars.iter().map(|var| self.vars[var].clone()).collect();
                self.pattern(*right, value);
                for (var, left) in vars.into_iter().zip(from_left) {
                    let either = self.either(vec![left, self.vars[&var].clone()], pattern.span);
                    self.vars.insert(var, either);
                }
            }
            PatternKind::Annotated { inner, ty } => {
                let place = Place { ghost: true, ..self.annotation(*ty) };
                let value = self.flow(value, &place, pattern.span);
                self.pattern(*inner, value);
            }
        })
    }

    fn is_wildcard(&self, pattern: PatternId) -> bool {
        matches!(self.program[pattern].kind, PatternKind::Any)
    }

    /// Gives the totality of the functions that are found inside.
    pub fn look_inside(
        &mut self,
        constructor: ConstructorId,
        reads_mutable: bool,
        holder: Totality,
        span: Span,
    ) -> Totality {
        let program = self.program;
        let owner = program[constructor].owner;
        if reads_mutable {
            self.effect(span, "reads mutable data")
        } else if program[owner].logical {
            holder
        } else if owner == program.builtins.exn {
            self.effect(span, "looks inside an exception")
        } else {
            self.effect(span, "looks inside a type that is not inductive")
        }
    }

    /// A value that is one of these.
    pub fn either(&mut self, values: Vec<Value>, span: Span) -> Value {
        let agree = values.windows(2).all(|pair| pair[0].inside == pair[1].inside);
        let inside =
            values.first().filter(|_| agree).map_or(Interface::Plain, |v| v.inside.clone());
        let place = Place { total: false, ghost: true, inside };
        let mut joined = Value { inside: place.inside.clone(), ..Value::default() };
        for value in values {
            let value = self.flow(value, &place, span);
            joined.totality = self.modes.ledger.join(joined.totality, value.totality);
            joined.ghost = joined.ghost.or(value.ghost);
        }
        joined
    }
}

/// The value at a place in a larger one.
pub(crate) fn taken(holder: Totality, place: Place, span: Span) -> Value {
    let totality = if place.total { Totality::default() } else { holder };
    Value { totality, ghost: place.ghost.then_some(span), inside: place.inside }
}
