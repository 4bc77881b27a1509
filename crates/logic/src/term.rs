//! The table of terms: equal terms are one id, and a term is newer than its children.

use indexmap::IndexSet;
use num_bigint::BigInt;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{Arith, Sort, SortKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An uninterpreted function or constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The head of a term. `a < b` is written `not (b <= a)`, and `a ==> b` is `not a || b`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Bool(bool),
    Int(i64),
    Big(BigInt),
    Apply(Symbol),
    Not,
    And,
    Or,
    Ite,
    Eq,
    Le,
    Arith(Arith),
    Widen,
    Narrow,
    Construct(usize),
    Is(usize),
    /// A constructor's tag and a field's index. On another constructor it is uninterpreted.
    Select(usize, usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    args: Box<[Term]>,
    sort: Sort,
    is_value: bool,
    /// A constructor, or an `ite` with one among its leaves.
    shows_constructor: bool,
    weight: u64,
}

#[derive(Clone)]
pub struct Terms {
    nodes: IndexSet<Node, FxBuildHasher>,
    pub(crate) sorts: Vec<SortKind>,
    symbol_results: Vec<Sort>,
    /// Results of the simplifications that recurse, so that shared terms are visited once.
    pub(crate) simplified: FxHashMap<(Op, Term, Term), Term>,
    /// The unknown that takes the place of a term in outlines.
    pub(crate) stand_ins: FxHashMap<Term, Term>,
}

impl Default for Terms {
    fn default() -> Terms {
        let mut terms = Terms {
            nodes: IndexSet::default(),
            sorts: vec![SortKind::Bool, SortKind::Int, SortKind::Big],
            symbol_results: Vec::new(),
            simplified: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
        };
        terms.intern(Op::Bool(false), &[], Sort::BOOL);
        terms.intern(Op::Bool(true), &[], Sort::BOOL);
        terms
    }
}

impl Terms {
    pub fn symbol(&mut self, result: Sort) -> Symbol {
        self.symbol_results.push(result);
        Symbol(self.symbol_results.len() as u32 - 1)
    }

    /// A symbol must always be applied at the same argument sorts.
    pub fn apply(&mut self, symbol: Symbol, args: &[Term]) -> Term {
        self.intern(Op::Apply(symbol), args, self.symbol_results[symbol.index()])
    }

    pub fn fresh(&mut self, sort: Sort) -> Term {
        let symbol = self.symbol(sort);
        self.apply(symbol, &[])
    }

    pub fn op(&self, term: Term) -> &Op {
        &self.nodes[term.index()].op
    }

    pub fn args(&self, term: Term) -> &[Term] {
        &self.nodes[term.index()].args
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.nodes[term.index()].sort
    }

    /// Whether `term` is a literal, or constructors over literals.
    pub fn is_value(&self, term: Term) -> bool {
        self.nodes[term.index()].is_value
    }

    pub fn newest(&self) -> Term {
        Term(self.nodes.len() as u32 - 1)
    }

    /// Every term that occurs in `roots`, children before parents.
    pub fn subterms(&self, roots: &[Term]) -> Vec<Term> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                found.push(term);
                pending.extend(self.args(term));
            }
        }
        found.sort_unstable();
        found
    }

    /// How many constructors and hexadecimal digits it shows, if nothing in it is shared.
    pub fn weight(&self, term: Term) -> u64 {
        self.nodes[term.index()].weight
    }

    pub(crate) fn shows_constructor(&self, term: Term) -> bool {
        self.nodes[term.index()].shows_constructor
    }

    pub(crate) fn intern(&mut self, op: Op, args: &[Term], sort: Sort) -> Term {
        let (is_value, shows_constructor) = match op {
            Op::Bool(_) | Op::Int(_) | Op::Big(_) => (true, false),
            Op::Construct(_) => (args.iter().all(|&arg| self.is_value(arg)), true),
            Op::Ite => (false, args[1..].iter().any(|&arg| self.shows_constructor(arg))),
            _ => (false, false),
        };
        let weight = match &op {
            Op::Big(value) => 1 + value.bits() / 4,
            Op::Construct(_) => {
                args.iter().map(|&arg| self.weight(arg)).fold(1, u64::saturating_add)
            }
            _ => 1,
        };
        let node = Node { op, args: args.into(), sort, is_value, shows_constructor, weight };
        Term(self.nodes.insert_full(node).0 as u32)
    }
}
