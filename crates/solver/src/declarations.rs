//! The Z3 sorts and functions that stand for ours, declared when first needed.

use std::rc::Rc;

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use refrain_diagnostics::exceed_limit;
use refrain_logic::{INT_BITS, Sort, SortKind, Symbol, Terms};
use rustc_hash::FxHashMap;

use crate::z3::{self, Ast, Context, Field};

/// Z3 writes out a datatype that is not recursive, in a step that no budget or interrupt can stop.
const MOST_FIELDS: usize = 1_000_000;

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
    /// For each data sort that is not recursive, its fields and those inside them.
    field_counts: FxHashMap<Sort, usize>,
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
            field_counts: FxHashMap::default(),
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
        self.count_fields(terms, &group);
        self.sorts.extend(group.into_iter().zip(self.z3.data_sorts(&described)));
    }

    fn count_fields(&mut self, terms: &Terms, group: &IndexSet<Sort>) {
        let fields = |sort| terms.constructors(sort).iter().flatten().copied();
        let edges = group.iter().flat_map(|&sort| fields(sort).map(move |field| (sort, field)));
        let graph: DiGraphMap<Sort, ()> = edges.collect();
        // The components come innermost first.
        for component in kosaraju_scc(&graph) {
            let [sort] = component[..] else { continue };
            if group.contains(&sort) && !graph.contains_edge(sort, sort) {
                let inside = |field| self.field_counts.get(&field).unwrap_or(&0);
                let count = fields(sort).map(|field| 1 + inside(field)).sum();
                if count > MOST_FIELDS {
                    exceed_limit(format!("a type in it nests more than {MOST_FIELDS} fields"));
                }
                self.field_counts.insert(sort, count);
            }
        }
    }
}
