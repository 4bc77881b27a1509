//! Expressions that compute a value.

use refrain_ir::{ExprId, ExprKind, Facets, Hidden, Instance, Lambda, Node, VarId};

use super::Inference;
use super::errors::Why;
use super::graph::Reason;
use super::place::{Inside, Place};
use super::scope::{Frame, Subject};
use super::uses::{Manner, Uses};
use crate::Access;

impl Inference<'_> {
    pub fn expr(&mut self, id: ExprId) -> (Place, Uses) {
        let (subject, uses) = self.operand(id);
        (subject.place, uses)
    }

    pub fn expr_into(&mut self, id: ExprId, target: &Place) -> Uses {
        let (place, uses) = self.expr(id);
        self.flow(&place, target, self.program[id].shape, &Reason::Obvious);
        uses
    }

    fn operands(&mut self, ids: impl DoubleEndedIterator<Item = ExprId>) -> (Vec<Subject>, Uses) {
        let (mut operands, mut all) = (Vec::new(), Uses::default());
        for id in ids.rev() {
            let (operand, uses) = self.operand(id);
            all = all.alongside(uses, &mut self.graph);
            operands.push(operand);
        }
        operands.reverse();
        (operands, all)
    }

    fn in_order(&mut self, steps: &[ExprId]) -> Uses {
        steps.iter().fold(Uses::default(), |earlier, &step| {
            let (_, uses) = self.subject(step);
            earlier.then(uses, &mut self.graph)
        })
    }

    /// Predicates are left for [`Inference::predicates`].
    pub fn compute(&mut self, id: ExprId) -> (Place, Uses) {
        let program = self.program;
        let (shape, span) = (program[id].shape, program[id].span);
        match &program[id].kind {
            ExprKind::Lambda(lambda) => return self.lambda(lambda, id),
            ExprKind::Let { binding, body } => {
                return self.scoped(|it| it.let_in(id, binding, *body));
            }
            ExprKind::Match { scrutinee, cases, handlers, .. } => {
                return self.scoped(|it| it.matching(id, *scrutinee, cases, handlers));
            }
            ExprKind::Apply { callee, args } => return self.call(id, Some(*callee), args),
            ExprKind::Primitive { args, .. } if self.cells.access(program, id).is_none() => {
                return self.call(id, None, args);
            }
            _ => {}
        }
        let result = self.open_place(shape);
        let uses = match &program[id].kind {
            _ if let Some((cell, access)) = self.cells.access(program, id) => match access {
                Access::Write(value) => self.assign(cell, id, value),
                Access::Read | Access::Add(_) => Uses::default(),
            },
            ExprKind::LetRec { bindings, body } => {
                let captured = self.recursive(bindings);
                captured.then(self.expr_into(*body, &result), &mut self.graph)
            }
            ExprKind::LetException { body, .. } => self.expr_into(*body, &result),
            ExprKind::Sequence(steps) => {
                let (&last, earlier) = steps.split_last().expect("a sequence has a step");
                self.in_order(earlier).then(self.expr_into(last, &result), &mut self.graph)
            }
            ExprKind::If { condition, then, otherwise } => {
                let test = self.in_order(&[*condition]);
                let [then, otherwise] = [then, otherwise].map(|&it| self.expr_into(it, &result));
                test.then(then.or(otherwise), &mut self.graph)
            }
            ExprKind::Connective { left, right, .. } => {
                let [left, right] = [left, right].map(|&it| self.in_order(&[it]));
                left.then(right.or(Uses::default()), &mut self.graph)
            }
            ExprKind::Try { body, handlers } => {
                let (first, body) = (self.roots, self.expr_into(*body, &result));
                self.handled(body, Uses::default(), handlers, &result, false).before(first)
            }
            kind @ (ExprKind::Tuple(parts) | ExprKind::Iarray(parts) | ExprKind::Array(parts)) => {
                let (parts, uses) = self.operands(parts.iter().copied());
                for (index, part) in parts.iter().enumerate() {
                    let position = if let ExprKind::Tuple(_) = kind { index } else { 0 };
                    let mut place = Place { inside: result.inside.part(position), ..result };
                    if let ExprKind::Array(_) = kind {
                        place.slot = self.graph.slot();
                        self.store(place.slot, Facets::all(), part.span);
                    }
                    self.flow(&part.place, &place, part.shape, &Reason::Obvious);
                }
                uses
            }
            ExprKind::Construct { constructor, args } => {
                let (fields, uses) = self.operands(args.iter().copied());
                for (index, field) in fields.iter().enumerate() {
                    self.put_field(field, &result, (*constructor, index));
                    self.limit_giver(field, id, (*constructor, index));
                }
                uses
            }
            ExprKind::SetField { record, constructor, index, value } => {
                let ((value, uses), (record, named)) =
                    (self.operand(*value), self.subject(*record));
                self.touch(record.place.slot, record.shape, Facets::BARS_WRITING, span);
                self.put_field(&value, &record.place, (*constructor, *index));
                let inspected =
                    named.then(self.use_of(&record, Manner::Inspected), &mut self.graph);
                uses.alongside(inspected, &mut self.graph)
            }
            ExprKind::While { condition, body, .. } => {
                let [test, body] = [condition, body].map(|&it| self.in_order(&[it]));
                let turn = test.then(body.or(Uses::default()), &mut self.graph);
                turn.repeated(&mut self.graph)
            }
            ExprKind::For { first, last, body, .. } => {
                let bounds = self.in_order(&[*first, *last]);
                let turns = self.in_order(&[*body]).repeated(&mut self.graph);
                bounds.then(turns, &mut self.graph)
            }
            ExprKind::Same { left, right } => self.operands([*left, *right].into_iter()).1,
            ExprKind::Ghost(inner) => {
                let depth = self.frames.len();
                self.frames.extend((!self.is_erased()).then_some(Frame::Ghost));
                let uses = self.expr_into(*inner, &result);
                self.frames.truncate(depth);
                uses
            }
            ExprKind::Assert(condition) => self.in_order(&[*condition]),
            ExprKind::Assume { value, ty } => {
                let mut uses = self.expr_into(*value, &result);
                // Its predicate runs, so what that mentions must not have been consumed.
                for var in program.mentions(Node::Type(*ty)).vars {
                    let instance = Instance { var, shapes: Vec::new() };
                    let read = self.variable(&instance, program[var].shape, span);
                    uses = uses.then(self.use_of(&read, Manner::Borrowed), &mut self.graph);
                }
                uses
            }
            // A polymorphic field is packed and unpacked like this.
            ExprKind::Hidden(Hidden::Sealed(behind)) => {
                let ((given, uses), place) = (self.expr(*behind), self.default_place(shape, span));
                self.graph.flow(given.slot, result.slot, Facets::all(), &Reason::Obvious);
                self.fit(&given.inside, &Inside::Plain, &Reason::at(span, Why::Put));
                return (Place { inside: place.inside, ..result }, uses);
            }
            ExprKind::Hidden(_) => return (self.default_place(shape, span), Uses::default()),
            ExprKind::Constant(_) | ExprKind::Unreachable | ExprKind::Error => Uses::default(),
            ExprKind::Quantified(_) | ExprKind::Prove(_) | ExprKind::Unfold(_) => Uses::default(),
            ExprKind::Var(_) | ExprKind::Field { .. } | ExprKind::Annotated { .. } => {
                unreachable!("it names a value")
            }
            ExprKind::Lambda(_) | ExprKind::Let { .. } | ExprKind::Match { .. } => unreachable!(),
            ExprKind::Apply { .. } | ExprKind::Primitive { .. } => unreachable!(),
        };
        (result, uses)
    }

    fn assign(&mut self, var: VarId, id: ExprId, value: ExprId) -> Uses {
        let (value, uses) = self.operand(value);
        let Some(cell) = self.variables.get(&var).cloned() else { return uses };
        self.flow(
            &value.place,
            &cell.place,
            value.shape,
            &Reason::at(self.program[id].span, Why::Put),
        );
        let Some(path) = cell.path else { return uses };
        if path.root < self.region_start {
            self.leave_region(&value);
        }
        uses.then(Uses::assigning(path.root), &mut self.graph)
    }

    /// It is a closure for each parameter, which captures the earlier ones.
    fn lambda(&mut self, lambda: &Lambda, id: ExprId) -> (Place, Uses) {
        let (depth, span) = (self.frames.len(), self.program[id].span);
        let function = self.function_place(lambda, span);
        let (_, uses) = self.scoped(|this| {
            let mut rest = function.clone();
            for &var in &lambda.parameters {
                this.frames.push(Frame::Closure(rest.slot));
                let ([parameter, result], path) = (this.ends(&rest.inside, span), this.new_path());
                this.bind(var, parameter, Some(path));
                this.named.push(var);
                rest = result;
            }
            let uses = this.expr_into(lambda.body, &rest);
            (rest, uses)
        });
        self.frames.truncate(depth);
        (function, uses.captured())
    }

    /// With no callee, it is a primitive.
    fn call(&mut self, id: ExprId, callee: Option<ExprId>, args: &[ExprId]) -> (Place, Uses) {
        let is_region = args.iter().filter(|&&it| self.allow_borrow(it)).count() > 0;
        let (operands, uses) = self.operands(callee.into_iter().chain(args.iter().copied()));
        let result = match &self.program[id].kind {
            ExprKind::Primitive { op, external, .. } => {
                self.primitive(id, *op, external, &operands)
            }
            _ => operands[1..].iter().fold(operands[0].place.clone(), |function, argument| {
                let [parameter, result] = self.ends(&function.inside, argument.span);
                let reason = Reason::at(argument.span, Why::Passed(operands[0].var));
                self.flow(&argument.place, &parameter, argument.shape, &reason);
                result
            }),
        };
        let (shape, span) = (self.program[id].shape, self.program[id].span);
        let (slot, facets) = (self.graph.slot(), self.facets(shape));
        let reason = callee.and(operands[0].var).map(|var| Reason::at(span, Why::Returned(var)));
        self.graph.flow(result.slot, slot, facets, &reason.unwrap_or_default());
        let result = Place { slot, ..result };
        self.calls.push((id, slot));
        if is_region {
            self.leave_region(&self.computed(result.clone(), id));
        }
        (result, uses)
    }
}
