//! Choosing the laws of heaps that a query needs. Any choice is sound.
//!
//! Each heap that is used as a whole is spelled out at each pointer that is looked up, and each
//! claim about two heaps gets one more pointer, at which it fails if it is false. That decides them.

use indexmap::{IndexMap, IndexSet};
use refrain_ir::HeapOp;
use refrain_logic::{Op, Sort, Term, Terms};
use refrain_solver::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Prover, Query};
use crate::symbolic::{HeapLaw, Pointwise};

/// Up to this many laws are stated at once. Of more, only those that a model breaks.
const FEW: usize = 600;
/// How many laws one round may try in a model, and how many it may state.
const MOST_TRIED: usize = 100_000;
const MOST_PER_ROUND: usize = 4096;
/// How many pairs of heaps that no equation compares are told apart in one query.
const MOST_PAIRS: usize = 48;
/// How many calls of one function are compared, and how far into data a heap is looked for.
const MOST_CALLS: usize = 24;
const DEEPEST_FIELD: usize = 4;

/// What one query has of these laws.
#[derive(Clone, Default)]
pub struct Stated {
    laws: FxHashSet<HeapLaw>,
    /// The heaps that kept two calls or two pieces of data apart.
    pairs: IndexSet<[Term; 2]>,
}

/// How the terms of a query use heaps.
#[derive(Default)]
struct Uses {
    pointers: IndexMap<Sort, IndexSet<Term>>,
    /// The built heaps that are used as wholes.
    exposed: IndexSet<Term>,
    /// The claims whose truth may help to satisfy the query, and those whose falsehood may.
    affirmed: IndexSet<(Pointwise, [Term; 2])>,
    denied: IndexSet<(Pointwise, [Term; 2])>,
    /// The lookups that were left folded.
    folded: Vec<HeapLaw>,
}

impl Prover<'_> {
    /// Tells whether it added any.
    pub(super) fn state_heap_laws(
        &mut self,
        query: &mut Query,
        roots: &[Term],
        has_model: bool,
    ) -> bool {
        if !self.executor.heaps.are_used() {
            return false;
        }
        let stated = &query.heaps;
        let mut laws = self.heap_uses(roots, stated).laws(self, stated);
        if laws.len() > FEW && !has_model {
            return false;
        }
        if laws.len() > FEW {
            laws.retain(|&law| {
                let law = self.executor.heap_law(law);
                self.solver.value(&self.executor.terms, law) != Some(Value::Bool(true))
            });
            laws.truncate(MOST_PER_ROUND);
        }
        let mut has_grown = false;
        for law in laws {
            let fact = self.executor.heap_law(law);
            query.heaps.laws.insert(law);
            has_grown |= fact != Term::TRUE && query.add(fact);
        }
        has_grown
    }

    fn heap_uses(&mut self, roots: &[Term], stated: &Stated) -> Uses {
        let (executor, mut uses) = (&self.executor, Uses::default());
        let terms = &executor.terms;
        let is_heap = |term| executor.pointer_sort(terms.sort(term)).is_some();
        let signs = signs(terms, roots);
        for term in terms.subterms(roots) {
            let (args, mut claim) = (terms.args(term), None);
            match executor.heap_operation(term) {
                Some(op @ (HeapOp::Mem | HeapOp::At | HeapOp::Put)) => {
                    uses.pointers.entry(terms.sort(args[0])).or_default().insert(args[1]);
                    if op == HeapOp::Mem && executor.is_built_heap(args[0]) {
                        uses.folded.push(HeapLaw::Member { heap: args[0], at: args[1] });
                    }
                    uses.exposed.extend(args.get(2).filter(|&&value| is_heap(value)));
                }
                Some(HeapOp::Disjoint) => claim = Some(Pointwise::Disjoint),
                Some(HeapOp::SameDomain) => claim = Some(Pointwise::SameDomain),
                Some(HeapOp::Empty | HeapOp::Union | HeapOp::Restrict | HeapOp::Exclude) => {}
                None if *terms.op(term) == Op::Ite => {}
                None => {
                    uses.exposed.extend(args.iter().filter(|&&arg| is_heap(arg)));
                    claim =
                        (*terms.op(term) == Op::Eq && is_heap(args[0])).then_some(Pointwise::Equal);
                }
            }
            if let Some(claim) = claim.map(|claim| (claim, [args[0], args[1]])) {
                uses.affirmed.extend(signs.contains(&(term, true)).then_some(claim));
                uses.denied.extend(signs.contains(&(term, false)).then_some(claim));
            }
        }
        uses.denied.extend(stated.pairs.iter().map(|&pair| (Pointwise::Equal, pair)));
        uses.exposed.extend(stated.pairs.iter().flatten());
        uses.exposed.retain(|&heap| executor.is_built_heap(heap));
        uses
    }

    /// For when nothing else is left: two heaps that the model tells apart may have to be equal,
    /// though no equation says so. Tells whether there were any.
    pub(super) fn compare_heaps(&mut self, query: &mut Query, assertions: &[Term]) -> bool {
        let (known, mut found) = (query.heaps.pairs.len(), Vec::new());
        if !self.executor.heaps.are_used() || known >= MOST_PAIRS {
            return false;
        }
        let mut calls = FxHashMap::<Op, Vec<Term>>::default();
        for term in self.executor.terms.subterms(assertions).into_iter().rev() {
            let terms = &self.executor.terms;
            let (op, args) = (terms.op(term).clone(), terms.args(term).to_vec());
            if op == Op::Eq && self.executor.pointer_sort(terms.sort(args[0])).is_none() {
                self.differing_heaps(args[0], args[1], 0, &mut found);
            } else if matches!(op, Op::Apply(_)) && !self.executor.is_heap_symbol(term) {
                let others = calls.entry(op).or_default();
                for &other in others.iter() {
                    for (at, &arg) in args.iter().enumerate() {
                        self.differing_heaps(
                            arg,
                            self.executor.terms.args(other)[at],
                            0,
                            &mut found,
                        );
                    }
                }
                others.extend((others.len() < MOST_CALLS).then_some(term));
            }
        }
        query.heaps.pairs.extend(found);
        query.heaps.pairs.truncate(MOST_PAIRS);
        query.heaps.pairs.len() > known
    }

    fn differing_heaps(&mut self, a: Term, b: Term, depth: usize, found: &mut Vec<[Term; 2]>) {
        let sort = self.executor.terms.sort(a);
        let is_heap = self.executor.pointer_sort(sort).is_some();
        if a == b
            || !is_heap
                && (depth == DEEPEST_FIELD || self.executor.terms.constructors(sort).is_empty())
        {
            return;
        }
        match [a, b].map(|it| self.solver.value(&self.executor.terms, it)) {
            [x, y] if x == y => {}
            [Some(Value::Construct(tag, fields)), Some(Value::Construct(other, _))]
                if tag == other =>
            {
                for index in 0..fields.len() {
                    let [a, b] = [a, b].map(|it| self.executor.terms.select(tag, index, it));
                    self.differing_heaps(a, b, depth + 1, found);
                }
            }
            _ => found.extend(is_heap.then_some([a.min(b), a.max(b)])),
        }
    }
}

/// Each term with `true` if its truth may help to make the roots true, and `false` if its falsehood may.
fn signs(terms: &Terms, roots: &[Term]) -> FxHashSet<(Term, bool)> {
    let mut found = FxHashSet::default();
    let mut pending = Vec::from_iter(roots.iter().map(|&root| (root, true)));
    while let Some((term, sign)) = pending.pop() {
        let inner: &[bool] = match terms.op(term) {
            _ if !found.insert((term, sign)) => &[],
            Op::And | Op::Or => &[sign],
            Op::Not => &[!sign],
            _ => &[true, false],
        };
        pending.extend(
            terms.args(term).iter().flat_map(|&arg| inner.iter().map(move |&it| (arg, it))),
        );
    }
    found
}

impl Uses {
    /// Those that are not stated yet.
    fn laws(mut self, prover: &mut Prover, stated: &Stated) -> Vec<HeapLaw> {
        let executor = &mut prover.executor;
        let mut laws = Vec::new();
        for &(claim, heaps) in &self.denied {
            let witness = executor.heap_witness(claim, heaps);
            self.pointers.entry(executor.terms.sort(heaps[0])).or_default().insert(witness);
            laws.push(HeapLaw::Fails(claim, heaps));
        }
        let pointers = |heap| self.pointers.get(&executor.terms.sort(heap)).into_iter().flatten();
        let spelled = self.exposed.iter().rev().flat_map(|&heap| {
            pointers(heap)
                .flat_map(move |&at| [HeapLaw::Member { heap, at }, HeapLaw::Value { heap, at }])
        });
        let of_domains = self.affirmed.iter().rev().filter(|(claim, _)| *claim != Pointwise::Equal);
        let held = of_domains.flat_map(|&(claim, heaps)| {
            pointers(heaps[0]).map(move |&at| HeapLaw::Holds(claim, heaps, at))
        });
        let all = laws.into_iter().chain(self.folded.iter().copied()).chain(held).chain(spelled);
        all.filter(|law| !stated.laws.contains(law)).take(MOST_TRIED).collect()
    }
}
