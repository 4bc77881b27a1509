//! A model: a table for the unknowns, under which any term can be evaluated without Z3.

mod read;

use indexmap::IndexSet;
use num_bigint::BigInt;
use refrain_diagnostics::deep;
use refrain_logic::{MAX_BITS, Op, Sort, SortKind, Term, Terms, narrow};
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Big(BigInt),
    Construct(usize, Vec<Value>),
    /// Two values of one opaque sort are equal just if their numbers are.
    Opaque(u32),
}

/// A value with its parts interned, so that equal values have one `Id`.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Cell {
    Bool(bool),
    Int(i64),
    Big(BigInt),
    Construct(usize, Vec<Id>),
    Opaque(u32),
}

type Id = usize;

/// A symbol or selector, the sort of its first argument if it has one, and its arguments.
type Entry = (Op, Option<Sort>, Vec<Id>);

#[derive(Default)]
pub struct Model {
    cells: IndexSet<Cell, FxBuildHasher>,
    /// Wherever this is silent, an unknown has the simplest value of its sort.
    table: FxHashMap<Entry, Id>,
    simplest: FxHashMap<Sort, Id>,
    evaluated: FxHashMap<Term, Option<Id>>,
}

impl Model {
    pub fn satisfies(&mut self, terms: &Terms, assertions: &[Term]) -> bool {
        // The goal comes last, and is the likeliest to fail.
        assertions.iter().rev().all(|&assertion| self.truth(terms, assertion) == Some(true))
    }

    /// `None` only if a number on the way is too large to compute.
    pub fn value(&mut self, terms: &Terms, term: Term) -> Option<Value> {
        self.evaluate(terms, term).map(|id| self.export(id))
    }

    pub fn number(&mut self, terms: &Terms, term: Term) -> Option<i128> {
        match self.value(terms, term)? {
            Value::Int(number) => Some(number.into()),
            Value::Big(number) => number.try_into().ok(),
            _ => None,
        }
    }

    fn export(&self, id: Id) -> Value {
        match &self.cells[id] {
            Cell::Bool(value) => Value::Bool(*value),
            Cell::Int(value) => Value::Int(*value),
            Cell::Big(value) => Value::Big(value.clone()),
            Cell::Construct(tag, fields) => {
                Value::Construct(*tag, fields.iter().map(|&it| deep(|| self.export(it))).collect())
            }
            Cell::Opaque(number) => Value::Opaque(*number),
        }
    }

    fn intern(&mut self, cell: Cell) -> Id {
        self.cells.insert_full(cell).0
    }

    fn truth(&mut self, terms: &Terms, term: Term) -> Option<bool> {
        self.evaluate(terms, term).map(|id| self.cells[id] == Cell::Bool(true))
    }

    fn evaluate(&mut self, terms: &Terms, term: Term) -> Option<Id> {
        if let Some(&known) = self.evaluated.get(&term) {
            return known;
        }
        let id = deep(|| self.compute(terms, term));
        self.evaluated.insert(term, id);
        id
    }

    fn entry(&mut self, terms: &Terms, term: Term) -> Option<Entry> {
        let args = terms.args(term);
        let values = args.iter().map(|&arg| self.evaluate(terms, arg)).collect::<Option<_>>()?;
        Some((terms.op(term).clone(), args.first().map(|&arg| terms.sort(arg)), values))
    }

    fn compute(&mut self, terms: &Terms, term: Term) -> Option<Id> {
        let args = terms.args(term);
        let cell = match terms.op(term) {
            Op::Not => Cell::Bool(!self.truth(terms, args[0])?),
            Op::And => Cell::Bool(self.truth(terms, args[0])? && self.truth(terms, args[1])?),
            Op::Or => Cell::Bool(self.truth(terms, args[0])? || self.truth(terms, args[1])?),
            Op::Ite => {
                let branch = if self.truth(terms, args[0])? { args[1] } else { args[2] };
                return self.evaluate(terms, branch);
            }
            _ => {
                let entry = self.entry(terms, term)?;
                return self.apply(terms, entry, terms.sort(term));
            }
        };
        Some(self.intern(cell))
    }

    /// An operator that needs the values of all its arguments.
    fn apply(&mut self, terms: &Terms, entry: Entry, sort: Sort) -> Option<Id> {
        let (op, _, args) = &entry;
        let cell = |index: usize| args.get(index).map(|&id| &self.cells[id]);
        let cell = match (op, cell(0), cell(1)) {
            (Op::Bool(value), ..) => Cell::Bool(*value),
            (Op::Int(value), ..) => Cell::Int(*value),
            (Op::Big(value), ..) => Cell::Big(value.clone()),
            (Op::Eq, ..) => Cell::Bool(args[0] == args[1]),
            (Op::Le, Some(Cell::Int(a)), Some(Cell::Int(b))) => Cell::Bool(a <= b),
            (Op::Le, Some(Cell::Big(a)), Some(Cell::Big(b))) => Cell::Bool(a <= b),
            (Op::Arith(op), Some(Cell::Int(a)), Some(Cell::Int(b))) => {
                Cell::Int(op.on_ints(*a, *b))
            }
            (Op::Arith(op), Some(Cell::Big(a)), Some(Cell::Big(b))) => {
                Cell::Big((a.bits() + b.bits() <= MAX_BITS).then(|| op.on_bigs(a, b))?)
            }
            (Op::Widen, Some(&Cell::Int(a)), _) => Cell::Big(a.into()),
            (Op::Narrow, Some(Cell::Big(a)), _) => Cell::Int(narrow(a)),
            (Op::Construct(tag), ..) => Cell::Construct(*tag, args.clone()),
            (Op::Is(tag), Some(Cell::Construct(made_by, _)), _) => Cell::Bool(tag == made_by),
            (Op::Select(tag, index), Some(Cell::Construct(made_by, fields)), _)
                if tag == made_by =>
            {
                return Some(fields[*index]);
            }
            (Op::Apply(_) | Op::Select(..), ..) => {
                return self.table.get(&entry).copied().or_else(|| self.simplest(terms, sort));
            }
            _ => unreachable!("terms are well sorted"),
        };
        Some(self.intern(cell))
    }

    /// A value of `sort` of the least height.
    fn simplest(&mut self, terms: &Terms, sort: Sort) -> Option<Id> {
        if let Some(&known) = self.simplest.get(&sort) {
            return Some(known);
        }
        let mut reached = IndexSet::from([sort]);
        let mut visited = 0;
        while let Some(&next) = reached.get_index(visited) {
            reached.extend(terms.constructors(next).iter().flatten());
            visited += 1;
        }
        while !self.simplest.contains_key(&sort) {
            reached.retain(|sort| !self.simplest.contains_key(sort));
            let ready = |&sort: &Sort| Some((sort, self.build_from_simplest(terms, sort)?));
            let found: Vec<_> = reached.iter().filter_map(ready).collect();
            found.first()?;
            for (sort, cell) in found {
                let id = self.intern(cell);
                self.simplest.insert(sort, id);
            }
        }
        Some(self.simplest[&sort])
    }

    fn build_from_simplest(&self, terms: &Terms, sort: Sort) -> Option<Cell> {
        match terms.kind(sort) {
            SortKind::Bool => Some(Cell::Bool(false)),
            SortKind::Int => Some(Cell::Int(0)),
            SortKind::Big => Some(Cell::Big(BigInt::ZERO)),
            SortKind::Opaque => Some(Cell::Opaque(0)),
            SortKind::Data(constructors) => {
                let built = constructors.iter().enumerate().filter_map(|(tag, fields)| {
                    let fields = fields.iter().map(|field| self.simplest.get(field).copied());
                    Some((tag, fields.collect::<Option<Vec<_>>>()?))
                });
                let (tag, fields) = built.min_by_key(|(_, fields)| fields.len())?;
                Some(Cell::Construct(tag, fields))
            }
        }
    }
}
