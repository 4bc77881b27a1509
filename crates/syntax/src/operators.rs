//! Groups a flat chain of operators by OCaml's precedence.

use refrain_diagnostics::Span;

use crate::ast::{Argument, ArgumentLabel, Expr, ExprKind, Name, Pattern, PatternKind};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Alternative,
    Assignment,
    Comma,
    Implication,
    Or,
    And,
    Comparison,
    Append,
    Cons,
    Sum,
    Product,
    Power,
}

#[derive(PartialEq)]
enum Associativity {
    Left,
    Right,
    /// `a, b, c` is one node.
    Flat,
}

impl Level {
    pub fn of(operator: &str) -> Level {
        match operator.as_bytes() {
            b"|" => Level::Alternative,
            b":=" => Level::Assignment,
            b"," => Level::Comma,
            b"==>" => Level::Implication,
            b"||" | b"or" => Level::Or,
            b"&&" | b"&" => Level::And,
            b"::" => Level::Cons,
            b"lsl" | b"lsr" | b"asr" | [b'*', b'*', ..] => Level::Power,
            b"mod" | b"land" | b"lor" | b"lxor" | [b'*' | b'/' | b'%', ..] => Level::Product,
            [b'+' | b'-', ..] => Level::Sum,
            [b'@' | b'^', ..] => Level::Append,
            _ => Level::Comparison,
        }
    }

    fn associativity(self) -> Associativity {
        match self {
            Level::Alternative | Level::Comma => Associativity::Flat,
            Level::Comparison | Level::Sum | Level::Product => Associativity::Left,
            _ => Associativity::Right,
        }
    }
}

pub trait Operand: Sized {
    fn span(&self) -> Span;

    /// One node from an operator and its operands: two, unless the operator is flat.
    fn combine(operator: Name, operands: Vec<Self>, span: Span) -> Self;
}

/// An operator that waits for its last operand.
struct Pending<T> {
    operands: Vec<T>,
    operator: Name,
    level: Level,
}

impl<T: Operand> Pending<T> {
    fn finish(mut self, last: T) -> T {
        let span = self.operands[0].span().to(last.span());
        self.operands.push(last);
        T::combine(self.operator, self.operands, span)
    }
}

/// Groups `operand operator operand operator … last`.
pub fn associate<T: Operand>(chain: impl IntoIterator<Item = (T, Name)>, last: T) -> T {
    let mut stack: Vec<Pending<T>> = Vec::new();
    for (mut operand, operator) in chain {
        let level = Level::of(&operator.text);
        let associativity = level.associativity();
        while let Some(tighter) = stack.pop_if(|top| {
            top.level > level || (top.level == level && associativity == Associativity::Left)
        }) {
            operand = tighter.finish(operand);
        }
        match stack.last_mut() {
            Some(top) if top.level == level && associativity == Associativity::Flat => {
                top.operands.push(operand);
            }
            _ => {
                let mut operands = Vec::with_capacity(2);
                operands.push(operand);
                stack.push(Pending { operands, operator, level });
            }
        }
    }
    stack.into_iter().rfold(last, |operand, pending| pending.finish(operand))
}

impl Operand for Expr {
    fn span(&self) -> Span {
        self.span
    }

    fn combine(operator: Name, mut operands: Vec<Expr>, span: Span) -> Expr {
        let kind = match operator.text.as_str() {
            "," => ExprKind::Tuple(operands),
            "::" => {
                let pair = Expr { kind: ExprKind::Tuple(operands), span };
                ExprKind::Construct(operator.into(), Some(pair.into()))
            }
            "===" => ExprKind::LogicalEqual(operands.remove(0).into(), operands.remove(0).into()),
            "==>" => ExprKind::Implies(operands.remove(0).into(), operands.remove(0).into()),
            _ => {
                let function =
                    Expr { span: operator.span, kind: ExprKind::Variable(operator.into()) };
                let unlabelled = |value| Argument { label: ArgumentLabel::None, value };
                ExprKind::Apply(function.into(), operands.into_iter().map(unlabelled).collect())
            }
        };
        Expr { kind, span }
    }
}

impl Operand for Pattern {
    fn span(&self) -> Span {
        self.span
    }

    fn combine(operator: Name, operands: Vec<Pattern>, span: Span) -> Pattern {
        let kind = match operator.text.as_str() {
            "|" => PatternKind::Or(operands),
            "," => PatternKind::Tuple(operands),
            _ => {
                let pair = Pattern { kind: PatternKind::Tuple(operands), span };
                PatternKind::Construct(operator.into(), Some(pair.into()))
            }
        };
        Pattern { kind, span }
    }
}
