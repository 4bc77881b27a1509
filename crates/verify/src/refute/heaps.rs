//! Reading pointers, heaps and tokens out of the solver's model.

use refrain_eval::{Gives, Maker, Sample};
use refrain_ir::{Constant, HeapMaker, HeapType};
use refrain_logic::Term;
use refrain_solver::Value;

use super::model::Reader;
use crate::symbolic::Ty;

impl<'p> Reader<'_, 'p> {
    /// A heap has those of the definition's pointers that the model puts in it.
    pub(super) fn cells(&mut self, kind: HeapType, term: Term, payload: &Ty<'p>) -> Option<Sample> {
        if kind == HeapType::Pointer {
            let number = self.cell_number(term)?;
            return self.made_by(HeapMaker::Pointer, vec![number]);
        }
        let mut heap =
            self.made_by(HeapMaker::Empty(kind), vec![Sample::Constant(Constant::Unit)])?;
        let mut seen = Vec::new();
        for pointer in self.prover.executor.pointers_for(term) {
            let is_there = self.prover.executor.has_cell(term, pointer);
            let identity = self.value(pointer);
            if self.value(is_there) == Some(Value::Bool(true)) && !seen.contains(&identity) {
                seen.push(identity);
                let (number, value) =
                    (self.cell_number(pointer)?, self.prover.executor.cell(term, pointer));
                let value = self.read(value, payload, None)?;
                heap = self.made_by(HeapMaker::With(kind), vec![number, value, heap])?;
            }
        }
        Some(heap)
    }

    fn cell_number(&mut self, pointer: Term) -> Option<Sample> {
        let Value::Opaque(identity) = self.value(pointer)? else { return None };
        let sort = self.prover.executor.terms.sort(pointer);
        Some(Sample::Constant(Constant::Int(self.pointers.insert_full((sort, identity)).0 as i64)))
    }

    fn made_by(&self, maker: HeapMaker, args: Vec<Sample>) -> Option<Sample> {
        let function = self.prover.executor.program.heap_maker_var(maker)?;
        Some(Sample::Call(Maker { function, gives: Gives::Result(Vec::new()) }.into(), args))
    }
}
