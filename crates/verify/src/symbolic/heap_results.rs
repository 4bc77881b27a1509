//! Calls that give heaps. Where a contract says which heap, the result is that term and no unknown,
//! so a long run of calls needs no law.

use refrain_diagnostics::Span;
use refrain_ir::Primitive;
use refrain_logic::{Op, Term};

use super::{Executor, Fact, FactId, Val};

const MOST_CONJUNCTS: usize = 64;

impl<'p> Executor<'p> {
    /// A full call of an external, whose arguments are checked.
    pub(super) fn heap_call(
        &mut self,
        op: Primitive,
        function: Val<'p>,
        arguments: &[Val<'p>],
        source: Span,
    ) -> Val<'p> {
        let ty = arguments.iter().fold(function.ty, |ty, argument| {
            self.hold(argument);
            self.result_ty(&ty, argument)
        });
        let operands = Vec::from_iter(arguments.iter().map(|argument| argument.term));
        let term = self.meaning(op, &operands, ty.sort);
        self.assumed(Val { term, ty, source })
    }

    /// Assumes the type of a call's result. Then a heap that is the result, or a field of it, gives
    /// way to the heap that it is known to equal on this path.
    pub(super) fn assumed_result(&mut self, value: Val<'p>) -> Val<'p> {
        let before = self.scope.known;
        let value = self.assumed(value);
        if !self.heaps.are_used() {
            return value;
        }
        let equations = self.equations_since(before);
        let known = |this: &Self, part: Term| {
            let other = |&[a, b]: &[Term; 2]| (a == part).then_some(b).or((b == part).then_some(a));
            equations.iter().find_map(other).filter(|_| !this.is_built_heap(part)).unwrap_or(part)
        };
        let term = match self.terms.constructors(value.ty.sort) {
            [fields] => {
                let old = Vec::from_iter(
                    (0..fields.len()).map(|at| self.terms.select(0, at, value.term)),
                );
                let new = Vec::from_iter(old.iter().map(|&field| known(self, field)));
                if new == old { value.term } else { self.terms.construct(value.ty.sort, 0, &new) }
            }
            _ => known(self, value.term),
        };
        if term == value.term {
            return value;
        }
        let value = Val { term, ..value };
        self.hold(&value);
        value
    }

    /// The pairs of heaps that the facts after `before` say are equal on the current path.
    fn equations_since(&mut self, before: Option<FactId>) -> Vec<[Term; 2]> {
        let (elsewhere, terms) = (self.terms.not(self.scope.path), &self.terms);
        let ids = std::iter::successors(self.scope.known, |&id| self.fact(id).1);
        let facts = ids.take_while(|&id| Some(id) != before).map(|id| self.fact(id).0);
        let plain = |fact| if let Fact::Holds(term) = fact { Some(term) } else { None };
        let (mut pending, mut found) = (Vec::from_iter(facts.filter_map(plain)), Vec::new());
        // A conjunction may share its parts, so only its top is read.
        for _ in 0..MOST_CONJUNCTS {
            let Some(fact) = pending.pop() else { break };
            match (terms.op(fact), terms.args(fact)) {
                (Op::Or, &[a, b]) if a == elsewhere => pending.push(b),
                (Op::Or, &[a, b]) if b == elsewhere => pending.push(a),
                (Op::And, parts) => pending.extend(parts),
                (Op::Eq, &[a, b]) if self.pointer_sort(terms.sort(a)).is_some() => {
                    found.push([a, b])
                }
                _ => {}
            }
        }
        found
    }
}
