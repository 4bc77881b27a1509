//! The logical meaning of the primitives.

use refrain_ir::{
    BasicOp, BigintOp, CompareOp, Effect, ExprId, Instance, IntOp, OpaqueOp, Primitive,
};
use refrain_logic::{Arith, Sort, Term};
use refrain_modes::has_logical_meaning;

use super::arrays::counterpart;
use super::sequence::SequenceOp;
use super::sorts::Meaning;
use super::{Env, Executor, Gap, Ty, Val};

impl<'p> Executor<'p> {
    pub(super) fn primitive(
        &mut self,
        id: ExprId,
        op: Primitive,
        external: &Instance,
        args: &[ExprId],
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
    ) -> Val<'p> {
        if let Some(value) = self.cell_operation(id, op, args, env) {
            return value;
        }
        let program = self.program;
        let source = self.span(id);
        let operands = self.operands(args, env, |_, _| None);
        // A primitive's type has no refinement, but its type variables carry them through.
        let types = self.instantiate(external, env, &operands, expected);
        let scope =
            Env::default().with_types(program[external.var].generics.iter().copied().zip(types));
        let function = self.shape_ty(program[external.var].shape, &scope);
        let arguments = self.arguments(&function, operands, args, env);
        let ty = arguments
            .iter()
            .fold(function, |function, argument| self.result_ty(&function, argument));

        self.charge_primitive(id, op, args, &arguments);
        if let Some(term) = self.container_operation(id, &arguments, &ty, env) {
            return self.assumed(Val { term, ty, source });
        }
        self.raise_from_primitive(id, &arguments, env);
        let terms: Vec<_> = arguments.iter().map(|argument| argument.term).collect();
        let term = match op {
            Primitive::Compare(op) if !has_logical_meaning(program, op, args) => {
                let term = self.fresh(ty.sort);
                self.gaps.insert(term, Gap::Comparison(source));
                term
            }
            _ => {
                let domain = self.domain(op, &terms);
                self.survive(id, domain);
                self.meaning(op, &terms, ty.sort)
            }
        };
        self.return_from_primitive(op, &terms, term, source);
        if let (Primitive::Opaque(_), Effect::Partial(what)) = (op, op.effect())
            && !matches!(op, Primitive::Opaque(op) if super::arrays::allocates(op))
        {
            self.gaps.insert(term, Gap::Effect(source, what));
        }
        self.assumed(Val { term, ty, source })
    }

    /// The condition under which a primitive returns, or one that follows from that.
    pub fn domain(&mut self, op: Primitive, args: &[Term]) -> Term {
        match op {
            Primitive::Int(IntOp::Div | IntOp::Rem) => {
                let zero = self.terms.int(0);
                let is_zero = self.terms.eq(args[1], zero);
                self.terms.not(is_zero)
            }
            Primitive::Int(IntOp::ShiftLeft | IntOp::ShiftRightLogical | IntOp::ShiftRight) => {
                self.between(0, args[1], 63)
            }
            Primitive::Basic(BasicOp::CharOfCode) => self.between(0, args[0], 255),
            Primitive::Raise(_) => Term::FALSE,
            Primitive::Iarray(op) => self.sequence_domain(op.into(), args),
            Primitive::String(op) => self.sequence_domain(op.into(), args),
            Primitive::Opaque(OpaqueOp::BytesSet) => {
                let count = self.length(args[2]);
                self.sequence_domain(SequenceOp::Sub, &[args[0], args[1], count])
            }
            Primitive::Opaque(op) if let Some(like) = counterpart(op) => {
                self.sequence_domain(like, args)
            }
            _ if op.effect() == Effect::Guarded => {
                self.uninterpreted(Meaning::Domain(op), args, Sort::BOOL)
            }
            Primitive::Int(_)
            | Primitive::Bigint(_)
            | Primitive::Compare(_)
            | Primitive::Basic(_)
            | Primitive::Thread(_)
            | Primitive::Slice(_)
            | Primitive::Heap(_)
            | Primitive::Pref(_)
            | Primitive::Opaque(_) => Term::TRUE,
        }
    }

    /// The result of a primitive that returns.
    pub fn meaning(&mut self, op: Primitive, args: &[Term], sort: Sort) -> Term {
        match op {
            Primitive::Int(op) => self.int_meaning(op, args),
            Primitive::Bigint(op) => self.bigint_meaning(op, args),
            Primitive::Compare(op) => self.comparison(op, args[0], args[1]),
            Primitive::Basic(op) => match op {
                BasicOp::Not => self.terms.not(args[0]),
                BasicOp::And => self.terms.and(args[0], args[1]),
                BasicOp::Or => self.terms.or(args[0], args[1]),
                BasicOp::Identity | BasicOp::CharCode | BasicOp::CharOfCode => args[0],
                BasicOp::Ignore => self.unit(),
            },
            Primitive::Heap(op) => self.heap_meaning(op, args, sort),
            Primitive::Pref(op) => self.pref_meaning(op, args, sort),
            Primitive::Raise(_) => self.fresh(sort),
            Primitive::Iarray(op) => self.sequence_meaning(op.into(), args, sort),
            Primitive::String(op) => self.sequence_meaning(op.into(), args, sort),
            Primitive::Opaque(OpaqueOp::BytesOfString | OpaqueOp::BytesToString) => {
                let length = self.length(args[0]);
                self.new_array(length, sort)
            }
            Primitive::Opaque(op) if let Some(like) = counterpart(op) => {
                self.array_meaning(op, like, args, sort)
            }
            Primitive::Slice(_) | Primitive::Thread(_) | Primitive::Opaque(_) => {
                match op.effect() {
                    Effect::Total | Effect::Guarded => {
                        self.uninterpreted(Meaning::Primitive(op), args, sort)
                    }
                    Effect::Comparison | Effect::Partial(_) => self.fresh(sort),
                }
            }
        }
    }

    fn int_meaning(&mut self, op: IntOp, args: &[Term]) -> Term {
        let op = match op {
            IntOp::Neg => {
                let zero = self.terms.int(0);
                return self.terms.arith(Arith::Sub, zero, args[0]);
            }
            IntOp::Add => Arith::Add,
            IntOp::Sub => Arith::Sub,
            IntOp::Mul => Arith::Mul,
            IntOp::Div => Arith::Div,
            IntOp::Rem => Arith::Rem,
            IntOp::And => Arith::And,
            IntOp::Or => Arith::Or,
            IntOp::Xor => Arith::Xor,
            IntOp::ShiftLeft => Arith::ShiftLeft,
            IntOp::ShiftRightLogical => Arith::ShiftRightLogical,
            IntOp::ShiftRight => Arith::ShiftRight,
        };
        self.terms.arith(op, args[0], args[1])
    }

    fn bigint_meaning(&mut self, op: BigintOp, args: &[Term]) -> Term {
        let op = match op {
            BigintOp::OfInt => return self.terms.widen(args[0]),
            BigintOp::ToInt => return self.terms.narrow(args[0]),
            BigintOp::Neg => {
                let zero = self.terms.big(0.into());
                return self.terms.arith(Arith::Sub, zero, args[0]);
            }
            BigintOp::Add => Arith::Add,
            BigintOp::Sub => Arith::Sub,
            BigintOp::Mul => Arith::Mul,
            BigintOp::Div => Arith::Div,
            BigintOp::Modulo => Arith::Rem,
        };
        self.terms.arith(op, args[0], args[1])
    }

    fn comparison(&mut self, op: CompareOp, a: Term, b: Term) -> Term {
        match op {
            CompareOp::Equal | CompareOp::Physical => self.terms.eq(a, b),
            CompareOp::NotEqual | CompareOp::NotPhysical => {
                let equal = self.terms.eq(a, b);
                self.terms.not(equal)
            }
            CompareOp::Less => self.less(a, b),
            CompareOp::Greater => self.less(b, a),
            CompareOp::LessEqual | CompareOp::GreaterEqual => {
                let beyond =
                    if op == CompareOp::LessEqual { self.less(b, a) } else { self.less(a, b) };
                self.terms.not(beyond)
            }
            CompareOp::Compare => {
                let [below, same, above] = [-1, 0, 1].map(|sign| self.terms.int(sign));
                let (less, greater) = (self.less(a, b), self.less(b, a));
                let rest = self.terms.ite(greater, above, same);
                self.terms.ite(less, below, rest)
            }
            CompareOp::Min | CompareOp::Max => {
                let takes_second =
                    if op == CompareOp::Min { self.less(b, a) } else { self.less(a, b) };
                self.terms.ite(takes_second, b, a)
            }
        }
    }

    fn less(&mut self, a: Term, b: Term) -> Term {
        match self.terms.sort(a) {
            Sort::INT | Sort::BIG => self.terms.lt(a, b),
            Sort::BOOL => {
                let is_false = self.terms.not(a);
                self.terms.and(is_false, b)
            }
            _ => self.string_precedes(a, b),
        }
    }
}
