//! The parts of the input that nothing has looked at yet, and how they are filled when it does.

use std::rc::Rc;

use refrain_diagnostics::deep;
use refrain_eval::Sample;
use refrain_ir::{Constant, Scalar};

use super::linear::{FARTHEST, Linear};
use super::numbers::{Role, around};
use super::value::{Kind, Value, number_of};
use super::{Found, Narrowing, Stop, Want};
use crate::grammar::{Form, Head, Rule, Ty};
use crate::{scalars, spelling};

/// No precondition makes a list, an array or a string longer than this.
const LONGEST: i128 = 2000;
/// How many values are tried for a number, a float or a string that a primitive needs to know.
const NUMBER_OPTIONS: usize = 12;
const CONSTANT_OPTIONS: usize = 16;
/// In a range this narrow, a random input picks any number as often as the one that it wishes for.
const NARROW: i128 = 1000;

#[derive(Clone)]
pub struct Hole<'a> {
    ty: Ty,
    wish: Option<&'a Sample>,
    /// Of a list, an array or a string, once it has been asked for.
    length: Option<Linear>,
    filling: Option<Value<'a>>,
}

impl<'a> Narrowing<'a> {
    /// A part of the input, which becomes its wish unless a precondition objects.
    pub(super) fn part(&mut self, ty: Ty, wish: Option<&'a Sample>) -> Value<'a> {
        match (&self.grammar.forms[ty], wish) {
            (&Form::Scalar(scalar @ (Scalar::Int | Scalar::Bigint | Scalar::Char)), _) => {
                let constant = match wish {
                    Some(Sample::Constant(constant)) => Some(constant),
                    _ => None,
                };
                self.number(scalar, constant)
            }
            _ => {
                self.holes.push(Hole { ty, wish, length: None, filling: None });
                Value::Hole(self.holes.len() - 1)
            }
        }
    }

    fn number(&mut self, scalar: Scalar, wish: Option<&Constant>) -> Value<'a> {
        let wish = match wish.map(|constant| number_of(constant).ok_or(constant)) {
            Some(Ok((_, wish))) => wish,
            Some(Err(huge)) => return Value::constant(huge),
            None => {
                let least = if scalar == Scalar::Char { b'a'.into() } else { 0 };
                least + self.rng.as_mut().map_or(0, |rng| rng.i128(0..20))
            }
        };
        if self.is_settled {
            return Value::Number(scalar, wish.into());
        }
        let range = scalars::range(scalar).unwrap_or(-FARTHEST..=FARTHEST);
        Value::Number(scalar, self.numbers.unknown(range, wish, Role::Input))
    }

    /// The value behind any holes that have been filled.
    pub(super) fn resolved(&self, value: &Value<'a>) -> Value<'a> {
        let filling = |value: &Value| match *value {
            Value::Hole(hole) => self.holes[hole].filling.as_ref(),
            _ => None,
        };
        std::iter::successors(Some(value), |it| filling(it)).last().unwrap_or(value).clone()
    }

    /// The same value, with its outermost part known.
    pub(super) fn force(&mut self, value: &Value<'a>) -> Found<Value<'a>> {
        match self.opened(value)? {
            Value::Call(call) => self.made_by(&call),
            known => Ok(known),
        }
    }

    /// As `force`, but a call to an interface stays a call.
    pub(super) fn opened(&mut self, value: &Value<'a>) -> Found<Value<'a>> {
        match self.resolved(value) {
            Value::Hole(hole) => {
                let filling = self.filling(self.holes[hole].clone())?;
                Ok(self.holes[hole].filling.insert(filling).clone())
            }
            Value::Comparison(operands) => self.sign(&operands[0], &operands[1]),
            known => Ok(known),
        }
    }

    /// The parts of a value if it is a tuple. Any other hole stays open.
    pub(super) fn forced_tuple(&mut self, value: &Value<'a>) -> Found<Option<Rc<[Value<'a>]>>> {
        let is_tuple = match self.resolved(value) {
            Value::Hole(hole) => matches!(self.grammar.forms[self.holes[hole].ty], Form::Tuple(_)),
            known => matches!(known, Value::Block(Kind::Tuple, _)),
        };
        is_tuple.then(|| Ok(self.parts(value)?.1)).transpose()
    }

    /// Fills a hole with a whole value, unless something is known of it already.
    pub(super) fn fill(&mut self, hole: usize, value: Value<'a>) -> bool {
        // Code may compute a value of an abstract type that no call of the input's would make.
        let is_plain = !self.survey.has_calls || matches!(value, Value::Constant(_));
        let is_open = is_plain && !self.is_settled && self.holes[hole].length.is_none();
        if is_open {
            self.holes[hole].filling = Some(value);
        }
        is_open
    }

    /// Compares an open string with one that it does not wish to be. If they differ, it stays open.
    pub(super) fn becomes(&mut self, hole: usize, constant: &Constant, want: Want) -> Option<bool> {
        let Hole { wish: Some(Sample::Constant(wish @ Constant::String(_))), length: None, .. } =
            self.holes[hole]
        else {
            return None;
        };
        if self.is_settled || wish == constant {
            return None;
        }
        let is_equal = want.unwrap_or_else(|| self.decisions.choose_equal(false));
        Some(is_equal && self.fill(hole, Value::constant(constant)))
    }

    fn filling(&mut self, hole: Hole<'a>) -> Found<Value<'a>> {
        let (grammar, known) = (self.grammar, &self.program.builtins);
        match (&grammar.forms[hole.ty], hole.wish) {
            (Form::Scalar(Scalar::String), _) => self.text(&hole),
            (&Form::Scalar(scalar), _) => Ok(self.constant(scalar, hole.wish)),
            (Form::Named(decl, element), _) if *decl == known.iarray => {
                self.array(Kind::Iarray, element[0], &hole)
            }
            (Form::Named(decl, element), _) if *decl == known.array => {
                self.array(Kind::Array, element[0], &hole)
            }
            (_, None | Some(Sample::Tuple(_) | Sample::Construct(..) | Sample::Call(..))) => {
                self.data(&hole)
            }
            (_, Some(other)) => Ok(Value::Foreign(Rc::new(other.clone()))),
        }
    }

    fn constant(&mut self, scalar: Scalar, wish: Option<&Sample>) -> Value<'a> {
        let wish = match wish {
            Some(Sample::Constant(constant)) => constant.clone(),
            _ => scalars::simple(scalar).swap_remove(0),
        };
        let seed = self.rng.as_mut().map(|rng| rng.u64(..));
        Value::Constant(match wish {
            Constant::Unit => wish,
            Constant::Bool(truth) => Constant::Bool(self.choose(truth.into(), 2) == 1),
            _ => match self.choose(0, CONSTANT_OPTIONS) {
                0 => wish,
                option => self.random.other(self.grammar, scalar, option - 1, seed),
            },
        })
    }

    fn text(&mut self, hole: &Hole<'a>) -> Found<Value<'a>> {
        let wishes = match hole.wish {
            Some(Sample::Constant(Constant::String(bytes))) => &bytes[..],
            _ => &[],
        };
        let length = self.chosen_length(hole)?;
        let letter = |at| {
            let wish = wishes.get(at).copied().map(Constant::Char);
            self.number(Scalar::Char, wish.as_ref())
        };
        Ok(Value::Block(Kind::Text, (0..length).map(letter).collect()))
    }

    fn array(&mut self, kind: Kind, element: Ty, hole: &Hole<'a>) -> Found<Value<'a>> {
        let wishes = hole.wish.map(Sample::parts).unwrap_or_default();
        let length = self.chosen_length(hole)?;
        let elements = (0..length).map(|at| self.part(element, wishes.get(at).copied()));
        Ok(Value::Block(kind, elements.collect()))
    }

    fn chosen_length(&mut self, hole: &Hole<'a>) -> Found<usize> {
        let length = hole.length.clone().unwrap_or_else(|| self.new_length(hole.wish));
        let length = self.pick(&length)? as usize;
        self.steps.spend(length)?;
        Ok(length)
    }

    fn data(&mut self, hole: &Hole<'a>) -> Found<Value<'a>> {
        let (grammar, rules) = (self.grammar, &self.grammar.rules[hole.ty]);
        let wished = hole.wish.and_then(|wish| spelling::rule_of(grammar, hole.ty, wish));
        let index = match &hole.length {
            Some(length) => usize::from(!self.is_at_most_zero(length.clone(), None)?),
            None => {
                let first = wished.or_else(|| spelling::least_rule(grammar, hole.ty));
                self.choose_any(first.ok_or(Stop::False)?, rules.len())
            }
        };
        let rule: &Rule = rules.get(index).ok_or(Stop::False)?;
        // Another constructor than the one wished for keeps the parts that still fit.
        let wishes = hole.wish.map(Sample::parts).unwrap_or_default();
        let fits = |at, ty| wished.is_some_and(|it| rules[it].parts.get(at) == Some(&ty));
        let part = |(at, &ty)| self.part(ty, wishes.get(at).copied().filter(|_| fits(at, ty)));
        let parts: Rc<[Value]> = rule.parts.iter().enumerate().map(part).collect();
        if let (Some(length), [_, Value::Hole(tail)]) = (&hole.length, &parts[..]) {
            self.holes[*tail].length = Some(length.clone().offset(-1));
        }
        Ok(match &rule.head {
            Head::Tuple => Value::Block(Kind::Tuple, parts),
            Head::Construct(constructor) => Value::Block(Kind::Construct(*constructor), parts),
            Head::Call(maker) => Value::call(maker.clone(), parts),
            _ => Value::Foreign(Rc::new(grammar.least(hole.ty).ok_or(Stop::False)?)),
        })
    }

    /// The length of a list, an array or a string, for which no hole is filled.
    pub(super) fn length(&mut self, sequence: &Value<'a>) -> Found<Linear> {
        let (mut rest, mut passed) = (self.resolved(sequence), 0);
        loop {
            self.steps.spend(1)?;
            let length = match rest {
                Value::Block(Kind::Construct(_), parts) if parts.len() == 2 => {
                    (rest, passed) = (self.resolved(&parts[1]), passed + 1);
                    continue;
                }
                Value::Block(_, parts) => Linear::from(parts.len() as i128),
                Value::Constant(Constant::String(bytes)) => Linear::from(bytes.len() as i128),
                Value::Call(_) | Value::Hole(_) if self.is_abstract(&rest) => {
                    rest = self.force(&rest)?;
                    continue;
                }
                Value::Hole(hole) => {
                    let Hole { wish, length, .. } = self.holes[hole].clone();
                    let length = length.unwrap_or_else(|| self.new_length(wish));
                    self.holes[hole].length.insert(length).clone()
                }
                _ => return Err(Stop::Unknown),
            };
            return Ok(length.offset(passed));
        }
    }

    pub(super) fn is_abstract(&self, value: &Value<'a>) -> bool {
        let is_call = |rule: &Rule| matches!(rule.head, Head::Call(_));
        match self.resolved(value) {
            Value::Hole(hole) => self.grammar.rules[self.holes[hole].ty].iter().any(is_call),
            known => matches!(known, Value::Call(_)),
        }
    }

    fn new_length(&mut self, wish: Option<&Sample>) -> Linear {
        let wish = wish.map_or(0, length_of) as i128;
        if self.is_settled {
            return wish.into();
        }
        self.numbers.unknown(0..=LONGEST.max(wish), wish, Role::Length)
    }

    /// Gives a number its value now.
    pub(super) fn pick(&mut self, sum: &Linear) -> Found<i128> {
        if let Some(value) = self.numbers.value(sum) {
            return Ok(value);
        }
        let range = self.numbers.least(sum)..=self.numbers.greatest(sum);
        let options = (range.end() - range.start() + 1).min(NUMBER_OPTIONS as i128) as usize;
        let option = self.choose(0, options);
        let is_narrow = range.end() - range.start() < NARROW;
        let anywhere = self
            .rng
            .as_mut()
            .and_then(|rng| (is_narrow && rng.bool()).then(|| rng.i128(range.clone())));
        let centre = anywhere.unwrap_or_else(|| self.numbers.guess(sum));
        let value = around(centre, range).nth(option).ok_or(Stop::False)?;
        self.numbers.require_zero(sum.clone().offset(-value), &mut self.steps)?;
        Ok(value)
    }

    pub(super) fn samples(&mut self, values: &[Value<'a>]) -> Found<Vec<Sample>> {
        deep(|| values.iter().map(|value| self.sample(value)).collect())
    }

    /// Fills every hole in a value, and picks every number.
    pub(super) fn sample(&mut self, value: &Value<'a>) -> Found<Sample> {
        self.steps.spend(1)?;
        if let Value::Hole(hole) = self.resolved(value)
            && let Hole { ty, wish, length: None, .. } = self.holes[hole]
        {
            if let (Some(wish), true) = (wish, self.is_settled) {
                return Ok(wish.clone());
            }
            // Other strings are worth more to try than other letters.
            if let Form::Scalar(scalar) = self.grammar.forms[ty] {
                self.holes[hole].filling = Some(self.constant(scalar, wish));
            }
        }
        let (kind, parts) = match self.opened(value)? {
            Value::Number(scalar, sum) => {
                return Ok(Sample::Constant(scalars::number(scalar, self.pick(&sum)?)));
            }
            Value::Constant(constant) => return Ok(Sample::Constant(constant)),
            Value::Foreign(sample) => return Ok((*sample).clone()),
            Value::Call(call) => {
                return Ok(Sample::Call(call.maker.clone(), self.samples(&call.args)?));
            }
            Value::Block(kind, parts) => (kind, parts),
            Value::Hole(_) | Value::Comparison(_) | Value::Closure(_) => return Err(Stop::Unknown),
        };
        let parts = self.samples(&parts)?;
        Ok(match kind {
            Kind::Tuple => Sample::Tuple(parts),
            Kind::Construct(constructor) => Sample::Construct(constructor, parts),
            Kind::Iarray => Sample::Iarray(parts),
            Kind::Array => Sample::Array(parts),
            Kind::Text => Sample::Constant(scalars::text(&parts)),
        })
    }
}

fn length_of(mut sequence: &Sample) -> usize {
    let mut passed = 0;
    loop {
        match sequence {
            Sample::Construct(_, parts) if parts.len() == 2 => sequence = &parts[1],
            Sample::Constant(Constant::String(bytes)) => return bytes.len(),
            _ => return passed + sequence.parts().len(),
        }
        passed += 1;
    }
}
