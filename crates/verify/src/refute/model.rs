//! Reading inputs out of the solver's model.

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::deep;
use refrain_eval::{Gives, Maker, Sample};
use refrain_ir::{Constant, ConstructorId, DeclId, DeclKind, Scalar};
use refrain_logic::{Sort, Term};
use refrain_solver::Value;

use crate::prove::Prover;
use crate::symbolic::{Ty, TyKind, Val};

/// The most nodes in one reading. A model that is larger is of no use as an example.
const MOST_NODES: usize = 5000;

pub struct Reader<'a, 'p> {
    pub(super) prover: &'a mut Prover<'p>,
    /// The cells, which are numbered in order of appearance.
    pub(super) pointers: IndexSet<(Sort, u32)>,
    /// The values of type variables, which are shown as 0, 1, 2 in order of appearance.
    unknowns: IndexSet<(Sort, u32)>,
    nodes: usize,
}

impl<'a, 'p> Reader<'a, 'p> {
    pub fn new(prover: &'a mut Prover<'p>) -> Self {
        Reader { prover, pointers: IndexSet::new(), unknowns: IndexSet::new(), nodes: 0 }
    }

    /// Where the model says nothing of a value, it is as in `defaults`.
    pub fn inputs(&mut self, values: &[Option<Val<'p>>], defaults: &[Sample]) -> Vec<Sample> {
        let read = |(value, default): (&Option<Val<'p>>, &Sample)| {
            let found =
                value.as_ref().and_then(|value| self.read(value.term, &value.ty, Some(default)));
            found.unwrap_or_else(|| default.clone())
        };
        values.iter().zip(defaults).map(read).collect()
    }

    pub(super) fn value(&mut self, term: Term) -> Option<Value> {
        self.prover.solver.value(&self.prover.executor.terms, term)
    }

    fn int(&mut self, term: Term) -> Option<i64> {
        match self.value(term)? {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn read(
        &mut self,
        term: Term,
        ty: &Ty<'p>,
        default: Option<&Sample>,
    ) -> Option<Sample> {
        self.nodes += 1;
        let found = (self.nodes < MOST_NODES)
            .then(|| deep(|| self.read_known(term, ty.payload(), default)));
        found.flatten().or_else(|| default.cloned())
    }

    fn read_known(&mut self, term: Term, ty: &Ty<'p>, default: Option<&Sample>) -> Option<Sample> {
        let program = self.prover.executor.program;
        let default_part = |index: usize| match default {
            Some(Sample::Tuple(parts)) => parts.get(index),
            _ => None,
        };
        Some(match (&ty.kind, self.value(term)?) {
            (TyKind::Scalar(scalar), value) => {
                Sample::Constant(self.constant(term, *scalar, value)?)
            }
            (TyKind::Var(_), Value::Opaque(number)) => Sample::Constant(Constant::Int(
                self.unknowns.insert_full((ty.sort, number)).0 as i64,
            )),
            (TyKind::Tuple(parts), _) => {
                let part = |(index, ty)| {
                    let term = self.prover.executor.terms.select(0, index, term);
                    self.read(term, ty, default_part(index))
                };
                Sample::Tuple(parts.iter().enumerate().map(part).collect::<Option<_>>()?)
            }
            (TyKind::Named(decl, _), Value::Construct(tag, _)) => {
                self.data(term, ty, program[*decl].constructors()[tag], default)?
            }
            (TyKind::Named(decl, _), _) if let DeclKind::Record(id) = program[*decl].kind => {
                self.data(term, ty, id, default)?
            }
            (TyKind::Named(decl, parts), _) if matches!(program[*decl].kind, DeclKind::Array) => {
                self.array(term, &parts[0])?
            }
            (TyKind::Named(decl, parts), _) if matches!(program[*decl].kind, DeclKind::Iarray) => {
                let elements = self.elements(term, parts[0].sort)?.into_iter();
                Sample::Iarray(
                    elements
                        .map(|element| self.read(element, &parts[0], None))
                        .collect::<Option<_>>()?,
                )
            }
            (TyKind::Named(decl, _), _) if program.handle(*decl).is_some() => {
                self.handle(term, ty, *decl)?
            }
            (TyKind::Named(decl, parts), _) if let Some(kind) = program.heap_type(*decl) => {
                self.cells(kind, term, &parts[0])?
            }
            (TyKind::Function { parameter, result, .. }, _) => {
                self.table(&[term], parameter, result)?
            }
            _ => return None,
        })
    }

    fn data(
        &mut self,
        term: Term,
        ty: &Ty<'p>,
        constructor: ConstructorId,
        default: Option<&Sample>,
    ) -> Option<Sample> {
        let defaults = match default {
            Some(Sample::Construct(other, parts)) if *other == constructor => &parts[..],
            _ => &[],
        };
        let count = self.prover.executor.program[constructor].fields.len();
        let field = |index| {
            let executor = &mut self.prover.executor;
            let ty = executor.field_ty(ty, constructor, index);
            let term = executor.input_field(term, constructor, index, ty.sort)?;
            self.read(term, &ty, defaults.get(index))
        };
        Some(Sample::Construct(constructor, (0..count).map(field).collect::<Option<_>>()?))
    }

    /// A slice or an owned array is made from the elements that the model gives it.
    fn handle(&mut self, term: Term, ty: &Ty<'p>, decl: DeclId) -> Option<Sample> {
        let executor = &mut self.prover.executor;
        let function = executor.program.operation_on(decl, "of_iarray")?;
        let elements = executor.elements_of(term, ty)?;
        let mut items = Vec::new();
        match self.read(elements.term, &elements.ty, None)? {
            Sample::Iarray(all) => items = all,
            mut list => {
                while let Sample::Construct(_, mut cell) = list
                    && let Some(rest) = cell.pop()
                {
                    items.append(&mut cell);
                    list = rest;
                }
            }
        }
        let maker = Maker { function, gives: Gives::Result(Vec::new()) };
        Some(Sample::Call(maker.into(), vec![Sample::Iarray(items)]))
    }

    /// Each element is what the model first reads there. The others copy one of those, since that
    /// has the type of the elements.
    fn array(&mut self, term: Term, ty: &Ty<'p>) -> Option<Sample> {
        let (length, identity) = (self.length(term)?, self.value(term));
        let mut found = IndexMap::new();
        for read in self.prover.executor.arrays.reads.clone() {
            let terms = &self.prover.executor.terms;
            if terms.sort(read.array) == terms.sort(term)
                && self.value(read.path) == Some(Value::Bool(true))
                && self.value(read.array) == identity
            {
                found.entry(self.int(read.index)?).or_insert(read.element);
            }
        }
        let other = found.first().map(|(_, &element)| element);
        let other = other.unwrap_or_else(|| self.prover.executor.fresh(ty.sort));
        let element = |index| self.read(*found.get(&index).unwrap_or(&other), ty, None);
        Some(Sample::Array((0..length as i64).map(element).collect::<Option<_>>()?))
    }

    fn constant(&mut self, term: Term, scalar: Scalar, value: Value) -> Option<Constant> {
        let byte = |code: i64| u8::try_from(code).unwrap_or(b'a');
        Some(match (scalar, value) {
            (Scalar::Unit, _) => Constant::Unit,
            (Scalar::Char, Value::Int(code)) => Constant::Char(byte(code)),
            (Scalar::Float, _) => Constant::Float(0),
            (Scalar::String, value) => {
                let mut literals = self.prover.executor.sequences.literals().into_iter();
                let length = self.length(term)?;
                match literals.find(|(literal, bytes)| {
                    bytes.len() == length && self.value(*literal).as_ref() == Some(&value)
                }) {
                    Some((_, bytes)) => Constant::String(bytes),
                    None => {
                        let codes = self.elements(term, Sort::INT)?.into_iter();
                        Constant::String(
                            codes.map(|code| self.int(code).map(byte)).collect::<Option<_>>()?,
                        )
                    }
                }
            }
            (_, Value::Bool(value)) => Constant::Bool(value),
            (_, Value::Int(value)) => Constant::Int(value),
            (_, Value::Big(value)) => Constant::Bigint(value),
            (_, Value::Construct(..) | Value::Opaque(_)) => return None,
        })
    }

    fn length(&mut self, sequence: Term) -> Option<usize> {
        let length = self.prover.executor.length(sequence);
        usize::try_from(self.int(length)?).ok().filter(|&length| length < MOST_NODES)
    }

    fn elements(&mut self, sequence: Term, sort: Sort) -> Option<Vec<Term>> {
        let length = self.length(sequence)?;
        let executor = &mut self.prover.executor;
        let element = |index| {
            let index = executor.terms.int(index as i64);
            executor.element(sequence, index, sort)
        };
        Some((0..length).map(element).collect())
    }

    /// One function that answers as all of `functions` do, in the calls that the model makes.
    fn table(&mut self, functions: &[Term], parameter: &Ty<'p>, result: &Ty<'p>) -> Option<Sample> {
        let sort = self.prover.executor.terms.sort(functions[0]);
        let identities: Vec<_> = functions.iter().map(|&function| self.value(function)).collect();
        let mut answers: IndexMap<Sample, Vec<Term>> = IndexMap::new();
        for call in self.prover.executor.applications.clone() {
            if self.prover.executor.terms.sort(call.function) == sort
                && self.value(call.path) == Some(Value::Bool(true))
                && identities.contains(&self.value(call.function))
                && !parameter.callable
            {
                answers
                    .entry(self.read(call.argument, parameter, None)?)
                    .or_default()
                    .push(call.result);
            }
        }
        let mut cases = Vec::new();
        for (argument, results) in answers {
            let answer = match &result.payload().kind {
                TyKind::Function { parameter, result, .. } => {
                    self.table(&results, parameter, result)
                }
                _ => self.read(results[0], result, None),
            };
            cases.push((argument, answer?));
        }
        let (_, otherwise) = cases.pop()?;
        cases.retain(|(_, answer)| *answer != otherwise);
        Some(Sample::Table { cases, otherwise: Some(Box::new(otherwise)) })
    }
}
