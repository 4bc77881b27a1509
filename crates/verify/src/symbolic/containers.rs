//! Tracked arrays, bytes and buffers. The variable has an ordinary value, which gives the type of
//! its elements and any length that is fixed. Its contents are an `iarray` or a string in the store.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, Scalar, VarId};
use refrain_logic::{Arith, Term};
use refrain_modes::{Container, Operation};

use super::sequence::{Patch, SequenceOp};
use super::{Bound, Env, Executor, Ty, TyKind, Val};

impl<'p> Executor<'p> {
    /// Runs the scope of a variable, which `env` binds.
    pub(super) fn with_container(
        &mut self,
        var: VarId,
        body: ExprId,
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
    ) -> Val<'p> {
        let Bound::Value(whole) = &env.vars[&var] else { unreachable!("it is not generalised") };
        if !self.scope.store.contains_key(&var) {
            let contents = self.arbitrary_contents(&whole.ty);
            self.scope.store.insert_mut(var, contents);
        }
        if self.modes.cells.container(var) != Some(Container::Buffer) {
            let length = self.length(self.scope.store[&var].term);
            self.learn_length(whole.term, length);
        }
        let result = self.expr(body, env, expected);
        self.scope.store.remove_mut(&var);
        result
    }

    /// Does an operation on a tracked container, whose operands are checked and whose result has
    /// the type `ty`. With no term, the caller is to go on as for a call that is not total.
    pub(super) fn container_operation(
        &mut self,
        id: ExprId,
        args: &[Val<'p>],
        ty: &Ty<'p>,
        env: &Env<'p>,
    ) -> Option<Term> {
        let (operation, operands) = self.modes.cells.operation(self.program, id)?;
        let mut terms: Vec<_> = args.iter().map(|arg| arg.term).collect();
        for at in operation.subjects() {
            terms[at] = self.contents_of(operands[at], &args[at], env);
        }
        let Some(at) = operation.target() else {
            return self.read_or_make(id, operation, args, &terms, ty);
        };
        let term = self.written(id, operation, &terms);
        if let Some(var) = self.modes.cells.container_at(operands[at]) {
            let contents = Val { term, ..self.scope.store[&var].clone() };
            self.scope.store.insert_mut(var, contents);
        }
        (operation != Operation::Rearrange).then(|| self.unit())
    }

    fn read_or_make(
        &mut self,
        id: ExprId,
        operation: Operation,
        args: &[Val<'p>],
        terms: &[Term],
        ty: &Ty<'p>,
    ) -> Option<Term> {
        let contents_ty = self.contents_ty(ty);
        let sort = contents_ty.sort;
        let zero = self.terms.int(0);
        let term = match operation {
            Operation::Length => return Some(self.length(terms[0])),
            Operation::Get => {
                self.survive_as(id, SequenceOp::Get, terms);
                return Some(self.element(terms[0], terms[1], ty.sort));
            }
            Operation::Walk(_) | Operation::OfList => return None,
            Operation::Literal => self.iarray_literal(args.iter().cloned(), sort),
            Operation::Make | Operation::Zeros => {
                self.survive_as(id, SequenceOp::Make, terms);
                let element = terms.get(1).copied().unwrap_or(zero);
                self.sequence_meaning(SequenceOp::Make, &[terms[0], element], sort)
            }
            Operation::Init => {
                self.survive_as(id, SequenceOp::Make, terms);
                match self.is_total_call(id) {
                    true => self.tabulated(terms[0], &args[1], sort),
                    false => self.new_array(terms[0], sort),
                }
            }
            Operation::Map(at) => {
                let length = self.length(terms[at]);
                self.new_array(length, sort)
            }
            Operation::Empty => self.string_literal(&[].into()),
            Operation::Copy => terms[0],
            Operation::Sub => self.part(id, terms),
            Operation::Append => self.grown(id, terms[0], terms[1]),
            _ => unreachable!("a write has a target"),
        };
        if let Some(var) = self.modes.cells.container_at(id) {
            let contents = Val { term, ty: contents_ty, source: Span::default() };
            self.scope.store.insert_mut(var, contents);
        }
        match (operation, Container::of(self.program, self.program[id].shape)) {
            // Their callbacks may raise, and may write what is shared.
            (Operation::Init | Operation::Map(_), _) => None,
            (_, None) => Some(term),
            (_, Some(Container::Buffer)) => Some(self.fresh(ty.sort)),
            (_, Some(Container::Array | Container::Bytes)) => {
                let length = self.length(term);
                Some(self.new_array(length, ty.sort))
            }
        }
    }

    /// The contents of the target of a write that returns.
    fn written(&mut self, id: ExprId, operation: Operation, terms: &[Term]) -> Term {
        let (first, zero, one) = (terms[0], self.terms.int(0), self.terms.int(1));
        let mut last = terms[terms.len() - 1];
        if matches!(operation, Operation::SetLowByte | Operation::PushLowByte) {
            let mask = self.terms.int(255);
            last = self.terms.arith(Arith::And, last, mask);
        }
        match operation {
            Operation::Set | Operation::SetLowByte => {
                self.survive_as(id, SequenceOp::Get, terms);
                self.updated(first, terms[1], last)
            }
            Operation::Fill => {
                self.survive_as(id, SequenceOp::Sub, terms);
                self.overwritten(first, terms[1], terms[2], Patch::Element(last))
            }
            Operation::Blit => {
                let (from, target, onto) = (terms[1], terms[2], terms[3]);
                let [can_read, can_write] = [[first, from, last], [target, onto, last]]
                    .map(|range| self.sequence_domain(SequenceOp::Sub, &range));
                let domain = self.terms.and(can_read, can_write);
                self.survive(id, domain);
                self.overwritten(target, onto, last, Patch::Copy { source: first, from })
            }
            Operation::Push | Operation::PushLowByte => {
                let sort = self.terms.sort(first);
                let added = self.sequence_meaning(SequenceOp::Make, &[one, last], sort);
                self.grown(id, first, added)
            }
            Operation::Add => self.grown(id, first, last),
            Operation::AddSub => {
                let added = self.part(id, &terms[1..]);
                self.grown(id, first, added)
            }
            Operation::Clear => self.string_literal(&[].into()),
            Operation::Truncate => self.part(id, &[first, zero, last]),
            Operation::Rearrange => {
                let rearranged = self.fresh(self.terms.sort(last));
                self.keep_length(rearranged, last);
                rearranged
            }
            _ => unreachable!("it has no target"),
        }
    }

    fn survive_as(&mut self, id: ExprId, like: SequenceOp, args: &[Term]) {
        let domain = self.sequence_domain(like, args);
        self.survive(id, domain);
    }

    fn part(&mut self, id: ExprId, range: &[Term]) -> Term {
        self.survive_as(id, SequenceOp::Sub, range);
        self.sequence_meaning(SequenceOp::Sub, range, self.terms.sort(range[0]))
    }

    /// Total code has to stay within the longest length. A run is out of memory long before that.
    fn grown(&mut self, id: ExprId, left: Term, right: Term) -> Term {
        let fits = self.sequence_domain(SequenceOp::Append, &[left, right]);
        match self.safety_goal(id) {
            Some(goal) => self.oblige(fits, goal, self.span(id)),
            None => self.learn(fits),
        }
        self.sequence_meaning(SequenceOp::Append, &[left, right], self.terms.sort(left))
    }

    /// What an operand holds, now that all the operands have run.
    fn contents_of(&mut self, operand: ExprId, value: &Val<'p>, env: &Env<'p>) -> Term {
        if let Some(var) = self.modes.cells.container_at(operand) {
            return env.contents.get(&var).copied().unwrap_or_else(|| self.scope.store[&var].term);
        }
        let Some(shared) = Container::of(self.program, self.program[operand].shape) else {
            return value.term;
        };
        let contents = self.arbitrary_contents(&value.ty).term;
        if shared != Container::Buffer {
            let length = self.length(value.term);
            self.learn_length(contents, length);
        }
        contents
    }

    fn arbitrary_contents(&mut self, container: &Ty<'p>) -> Val<'p> {
        let ty = self.contents_ty(container);
        self.arbitrary(ty, Span::default())
    }

    fn contents_ty(&mut self, container: &Ty<'p>) -> Ty<'p> {
        match container.parts()[..] {
            [element] => {
                let element = self.erase(element);
                self.make(TyKind::Named(self.program.builtins.iarray, vec![element]))
            }
            _ => self.scalar(Scalar::String),
        }
    }
}
