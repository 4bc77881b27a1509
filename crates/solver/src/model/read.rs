//! Where models come from: a guess from the bounds, or an assignment that Z3 found.

use refrain_diagnostics::deep;
use refrain_logic::{Op, Sort, SortKind, Term, Terms, narrow};
use rustc_hash::FxHashMap;

use super::{Cell, Id, Model};
use crate::bounds::Bounds;
use crate::declarations::Declarations;
use crate::z3::{Assignment, Ast};

impl Model {
    /// Gives each application the value nearest to zero that its bounds allow.
    pub fn guess(terms: &Terms, bounds: &Bounds) -> Option<Model> {
        let mut model = Model::default();
        for term in bounds.constrained().filter(|&term| matches!(terms.op(term), Op::Apply(_))) {
            let number = bounds.of(term).nearest(0);
            let id = model.intern(match terms.sort(term) {
                Sort::BOOL => Cell::Bool(number == 1),
                Sort::INT => Cell::Int(number as i64),
                _ => Cell::Big(number.into()),
            });
            model.record(terms, term, id)?;
        }
        model.evaluated.clear();
        Some(model)
    }

    /// `unknowns` must list children before parents.
    pub fn read(
        terms: &Terms,
        declarations: &mut Declarations,
        assignment: &Assignment,
        unknowns: &[(Term, Ast)],
    ) -> Option<Model> {
        let mut reader = Reader {
            terms,
            declarations,
            model: Model::default(),
            seen: FxHashMap::default(),
            opaque_counts: FxHashMap::default(),
        };
        let values = assignment.values(unknowns.iter().map(|&(_, ast)| ast));
        for (&(term, _), value) in unknowns.iter().zip(values) {
            let id = reader.read(value, terms.sort(term))?;
            reader.model.record(terms, term, id)?;
        }
        // What was evaluated on the way saw only a part of the table.
        reader.model.evaluated.clear();
        Some(reader.model)
    }

    fn record(&mut self, terms: &Terms, unknown: Term, id: Id) -> Option<()> {
        let entry = self.entry(terms, unknown)?;
        self.table.entry(entry).or_insert(id);
        Some(())
    }
}

struct Reader<'a> {
    terms: &'a Terms,
    declarations: &'a mut Declarations,
    model: Model,
    seen: FxHashMap<(Ast, Sort), Id>,
    opaque_counts: FxHashMap<Sort, u32>,
}

impl Reader<'_> {
    fn read(&mut self, value: Ast, sort: Sort) -> Option<Id> {
        if let Some(&known) = self.seen.get(&(value, sort)) {
            return Some(known);
        }
        let z3 = self.declarations.z3.clone();
        let cell = match self.terms.kind(sort) {
            SortKind::Bool => Cell::Bool(value == z3.bool(true)),
            // A vector is spelled unsigned, and a field that nothing selects has no stated range.
            SortKind::Int => Cell::Int(narrow(&z3.as_numeral(value)?)),
            SortKind::Big => Cell::Big(z3.as_numeral(value)?),
            SortKind::Opaque => {
                let count = self.opaque_counts.entry(sort).or_default();
                *count += 1;
                Cell::Opaque(*count - 1)
            }
            SortKind::Data(constructors) => {
                let declared = self.declarations.sort(self.terms, sort);
                let (head, args) = z3.as_application(value)?;
                let tag =
                    (0..constructors.len()).find(|&it| z3.constructor(declared, it) == head)?;
                let fields = args.into_iter().zip(&constructors[tag]);
                let fields = fields.map(|(field, &sort)| deep(|| self.read(field, sort)));
                Cell::Construct(tag, fields.collect::<Option<_>>()?)
            }
        };
        let id = self.model.intern(cell);
        self.seen.insert((value, sort), id);
        Some(id)
    }
}
