//! The Z3 sorts and functions that stand for ours, declared when first needed.

use std::rc::Rc;

use indexmap::IndexSet;
use refrain_logic::{INT_BITS, Sort, SortKind, Symbol, Terms};
use rustc_hash::FxHashMap;

use crate::z3::{self, Ast, Context, Field};

/// An uninterpreted function: one of the query's, or one that an encoding brings in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name {
    Symbol(Symbol),
    Product,
    Quotient(Sort),
    Remainder(Sort),
    Bitwise(refrain_logic::Arith),
    /// A constant that abbreviates this expression.
    Alias(Ast),
}

pub struct Declarations {
    pub z3: Rc<Context>,
    sorts: FxHashMap<Sort, z3::Sort>,
    functions: FxHashMap<Name, z3::Function>,
}

impl Declarations {
    pub fn with_integers(z3: &Rc<Context>) -> Declarations {
        Declarations::new(z3, z3.integer_sort())
    }

    pub fn with_vectors(z3: &Rc<Context>) -> Declarations {
        Declarations::new(z3, z3.vector_sort(INT_BITS))
    }

    fn new(z3: &Rc<Context>, int: z3::Sort) -> Declarations {
        let sorts =
            [(Sort::BOOL, z3.bool_sort()), (Sort::INT, int), (Sort::BIG, z3.integer_sort())];
        Declarations {
            z3: z3.clone(),
            sorts: sorts.into_iter().collect(),
            functions: FxHashMap::default(),
        }
    }

    pub fn sort(&mut self, terms: &Terms, sort: Sort) -> z3::Sort {
        if !self.sorts.contains_key(&sort) {
            match terms.kind(sort) {
                SortKind::Data(_) => self.declare_data(terms, sort),
                _ => self.sorts.extend([(sort, self.z3.fresh_sort())]),
            }
        }
        self.sorts[&sort]
    }

    pub fn function(
        &mut self,
        terms: &Terms,
        name: Name,
        domain: impl Iterator<Item = Sort>,
        range: Sort,
    ) -> z3::Function {
        if !self.functions.contains_key(&name) {
            let domain: Vec<_> = domain.map(|sort| self.sort(terms, sort)).collect();
            let range = self.sort(terms, range);
            self.functions.insert(name, self.z3.fresh_function(&domain, range));
        }
        self.functions[&name]
    }

    /// Declares `root` together with every undeclared data sort that it reaches.
    fn declare_data(&mut self, terms: &Terms, root: Sort) {
        let mut group = IndexSet::from([root]);
        let mut described = Vec::new();
        while let Some(&sort) = group.get_index(described.len()) {
            let mut describe = |&field: &Sort| match terms.kind(field) {
                SortKind::Data(_) if !self.sorts.contains_key(&field) => {
                    Field::InGroup(group.insert_full(field).0)
                }
                _ => Field::Declared(self.sort(terms, field)),
            };
            let constructors = terms.constructors(sort).iter();
            described.push(constructors.map(|it| it.iter().map(&mut describe).collect()).collect());
        }
        self.sorts.extend(group.into_iter().zip(self.z3.data_sorts(&described)));
    }
}
