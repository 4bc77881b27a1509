//! Sorts and symbols, derived from ids and never from names. Each instance of a type gets its own.

use std::sync::Arc;

use refrain_diagnostics::{deep, exceed_limit};
use refrain_ir::{
    ConstructorId, DeclId, DefId, ExprId, HeapType, Primitive, Program, Scalar, Shape, ShapeId,
    TypeVarId, VarId,
};
use refrain_logic::{Sort, Symbol, Term, Terms};
use rustc_hash::FxHashMap;

use super::Executor;
use super::sequence::SequenceOp;

/// Each datatype can double the number of instances of the one before it.
const MOST_SORTS: usize = 100_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum SortKey {
    Scalar(Scalar),
    Var(TypeVarId),
    Named(DeclId, Vec<Sort>),
    Tuple(Vec<Sort>),
    Function(Sort, Sort),
    /// What a datatype has in place of a mutable field, which tells two records apart.
    Address,
}

/// What an uninterpreted symbol stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// Gives a function one argument.
    Apply,
    /// Makes a closure of this code, at these types, from the values that it captures.
    Function(ExprId, Vec<(TypeVarId, Sort)>),
    /// The same for a `fun` with no name, which may be written again elsewhere.
    Lambda(ExprId),
    /// The whole value of a top-level definition.
    Definition(DefId),
    /// The same, with these types for the generics of one of its variables.
    Instance(VarId, Vec<Sort>),
    /// A variable that has only a part of such a value, or a generalised local one, at these types.
    Variable(VarId, Vec<Sort>),
    Primitive(Primitive),
    /// Whether a primitive returns.
    Domain(Primitive),
    /// An immutable field of a record that is no datatype.
    Field(ConstructorId, usize),
    /// A mutable field, at a moment when nothing is known of it.
    Stored(super::memory::Moment, ConstructorId, usize),
    /// Whether a list has fewer than 2^60 elements, and if so how many.
    FitsInMemory,
    Count,
    Float(u64),
    FloatEquals,
    String(Arc<[u8]>),
    /// Numbers the string literals, which makes them distinct.
    StringNumber,
    Elements,
    Sequence(SequenceOp),
    Overwrite,
    FirstDifference,
    /// A pointer at which a claim about two heaps fails.
    HeapWitness(super::Pointwise),
    /// The place of a string among all strings, and the string at a place.
    Rank,
    Ranked,
}

#[derive(Default)]
pub struct Sorts {
    sorts: FxHashMap<SortKey, Sort>,
    /// How many times an abbreviation has been written out.
    pub expansions: usize,
    pub callable_decls: FxHashMap<DeclId, bool>,
    symbols: FxHashMap<(Meaning, Vec<Sort>, Sort), Symbol>,
    pub meanings: FxHashMap<Symbol, Meaning>,
}

impl Sorts {
    pub fn key(&self, sort: Sort) -> Option<&SortKey> {
        self.sorts.iter().find_map(|(key, &it)| (it == sort).then_some(key))
    }

    fn get(&mut self, program: &Program, terms: &mut Terms, key: SortKey) -> Sort {
        let key = match key {
            SortKey::Scalar(Scalar::Bool) => return Sort::BOOL,
            SortKey::Scalar(Scalar::Int | Scalar::Char) => return Sort::INT,
            SortKey::Scalar(Scalar::Bigint) => return Sort::BIG,
            SortKey::Scalar(Scalar::Unit) => SortKey::Tuple(Vec::new()),
            other => other,
        };
        if let Some(&sort) = self.sorts.get(&key) {
            return sort;
        }
        if let SortKey::Named(decl, payload) = &key
            && program.heap_type(*decl) == Some(HeapType::Token)
            && let Some(heap) = program.heap_decl(HeapType::Heap)
        {
            // To the logic a token is its heap.
            let sort = self.get(program, terms, SortKey::Named(heap, payload.clone()));
            self.sorts.insert(key, sort);
            return sort;
        }
        if self.sorts.len() >= MOST_SORTS {
            exceed_limit(format!("it involves more than {MOST_SORTS} different types"));
        }
        let is_data = match &key {
            SortKey::Tuple(_) => true,
            SortKey::Named(decl, _) => program[*decl].logical,
            SortKey::Scalar(_) | SortKey::Var(_) | SortKey::Function(..) | SortKey::Address => {
                false
            }
        };
        let sort = if is_data { terms.data_sort() } else { terms.opaque_sort() };
        self.sorts.insert(key.clone(), sort);
        match key {
            SortKey::Tuple(parts) => terms.define(sort, vec![parts]),
            SortKey::Named(decl, arguments) if is_data => {
                let parameters = program[decl].parameters.iter().map(|&(var, _)| var);
                let arguments: Vec<_> = parameters.zip(arguments).collect();
                let mut fields = |&constructor: &ConstructorId| {
                    let sort = |field: &refrain_ir::Field| match field.mutable {
                        true => self.get(program, terms, SortKey::Address),
                        false => self.of_shape(program, terms, field.shape, &arguments),
                    };
                    program[constructor].fields.iter().map(sort).collect()
                };
                let constructors = program[decl].constructors().iter().map(&mut fields).collect();
                terms.define(sort, constructors);
            }
            _ => {}
        }
        sort
    }

    fn of_shape(
        &mut self,
        program: &Program,
        terms: &mut Terms,
        shape: ShapeId,
        arguments: &[(TypeVarId, Sort)],
    ) -> Sort {
        let mut sort = |&shape: &ShapeId| deep(|| self.of_shape(program, terms, shape, arguments));
        let key = match &program[shape] {
            Shape::Var(var) => match arguments.iter().find(|(bound, _)| bound == var) {
                Some(&(_, sort)) => return sort,
                None => SortKey::Var(*var),
            },
            Shape::Scalar(scalar) => SortKey::Scalar(*scalar),
            Shape::Named(decl, parts) => SortKey::Named(*decl, parts.iter().map(sort).collect()),
            Shape::Tuple(parts) => SortKey::Tuple(parts.iter().map(sort).collect()),
            Shape::Arrow(_, parameter, result) => SortKey::Function(sort(parameter), sort(result)),
        };
        self.get(program, terms, key)
    }
}

impl Executor<'_> {
    pub(super) fn sort(&mut self, key: SortKey) -> Sort {
        self.sorts.get(self.program, &mut self.terms, key)
    }

    pub(super) fn uninterpreted(&mut self, meaning: Meaning, args: &[Term], result: Sort) -> Term {
        let terms = &mut self.terms;
        let key = (meaning, args.iter().map(|&arg| terms.sort(arg)).collect(), result);
        let Sorts { symbols, meanings, .. } = &mut self.sorts;
        let symbol = *symbols.entry(key).or_insert_with_key(|(meaning, ..)| {
            let symbol = terms.symbol(result);
            meanings.insert(symbol, meaning.clone());
            symbol
        });
        terms.apply(symbol, args)
    }

    /// The declared type that a sort stands for.
    pub fn declaration(&self, sort: Sort) -> Option<DeclId> {
        self.sorts.sorts.iter().find_map(|(key, &it)| match key {
            SortKey::Named(decl, _) if it == sort => Some(*decl),
            _ => None,
        })
    }

    pub fn is_function(&self, term: Term) -> bool {
        let sort = self.terms.sort(term);
        self.sorts.sorts.iter().any(|(key, &it)| it == sort && matches!(key, SortKey::Function(..)))
    }

    pub(super) fn unit(&mut self) -> Term {
        let sort = self.sort(SortKey::Scalar(Scalar::Unit));
        self.terms.construct(sort, 0, &[])
    }

    /// A value of which nothing is known.
    pub fn fresh(&mut self, sort: Sort) -> Term {
        let unit = self.unit();
        if self.terms.sort(unit) == sort { unit } else { self.terms.fresh(sort) }
    }
}
