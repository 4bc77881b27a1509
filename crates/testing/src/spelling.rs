//! How a value is spelled on a tape: in preorder, so that a simpler tape is a smaller input.

use num_traits::ToPrimitive;
use refrain_eval::Sample;
use refrain_ir::{Constant, Scalar};

use crate::grammar::{Form, Grammar, Head, Rule, Ty};
use crate::scalars::{self, FLOATS};
use crate::tape::Tape;

const LONGEST: usize = 100_000;
const LARGEST_BIGINT: i128 = 1 << 100;
/// The label of a letter in a string. That of a case in a table is counted down from it.
const LETTER: usize = usize::MAX;
/// After the simple floats come whole numbers, and then any others by their bits.
const WHOLE: usize = FLOATS.len();
const BITS: usize = WHOLE + 1;

/// The input that a tape holds. Every root of the grammar must have a value.
pub fn read(grammar: &Grammar, tape: &mut Tape) -> Vec<Sample> {
    grammar.roots.iter().map(|&ty| spell(grammar, ty, None, tape)).collect()
}

/// Makes a tape hold an input, or the nearest that a tape can hold, and gives that.
pub fn write(grammar: &Grammar, input: &[Sample], tape: &mut Tape) -> Vec<Sample> {
    tape.rewrite();
    grammar.roots.iter().zip(input).map(|(&ty, it)| spell(grammar, ty, Some(it), tape)).collect()
}

/// The position of the rule that builds a value.
pub fn rule_of(grammar: &Grammar, ty: Ty, sample: &Sample) -> Option<usize> {
    grammar.rules[ty].iter().position(|rule| match (&rule.head, sample) {
        (Head::Leaf(leaf), _) => leaf == sample,
        (Head::Tuple, Sample::Tuple(_)) => true,
        (Head::Call(own), Sample::Call(maker, _)) => own == maker,
        (Head::Construct(own), Sample::Construct(constructor, _)) => own == constructor,
        _ => false,
    })
}

pub fn least_rule(grammar: &Grammar, ty: Ty) -> Option<usize> {
    let least = grammar.least_rule(ty)?;
    grammar.rules[ty].iter().position(|rule| std::ptr::eq(rule, least))
}

/// A tape that is replayed decides. One that is written takes `given`, or else the least value.
fn spell(grammar: &Grammar, ty: Ty, given: Option<&Sample>, tape: &mut Tape) -> Sample {
    tape.span(ty, |tape| {
        let rules = &grammar.rules[ty];
        let longest = if rules.len() > 1 { LONGEST } else { 0 };
        match (&grammar.forms[ty], &rules[0].head) {
            (&Form::Scalar(scalar), _) => {
                let least = grammar.least(ty);
                let Some(Sample::Constant(given)) = given.or(least.as_ref()) else {
                    return least.expect("a scalar has a value");
                };
                Sample::Constant(constant(scalar, given, tape))
            }
            (Form::Named(_, element), head @ (Head::Iarray | Head::Array)) => {
                let given = given.map(Sample::parts).unwrap_or_default();
                let length = tape.length(0..=longest, |_| given.len());
                let rule = Rule { head: head.clone(), parts: element.repeat(length), cost: length };
                build(grammar, &rule, given, tape)
            }
            (&Form::Arrow(from, to), Head::Table) => {
                table(grammar, [ty, from, to], longest, given, tape)
            }
            _ => {
                let least = least_rule(grammar, ty).expect("only a type with a value is spelled");
                let own = given.and_then(|given| rule_of(grammar, ty, given));
                let index = match rules.len() {
                    1 => 0,
                    count => tape.case(0..=count - 1, least, |_| own.unwrap_or(least)),
                };
                let given = own.and(given).map(Sample::parts).unwrap_or_default();
                build(grammar, &rules[index], given, tape)
            }
        }
    })
}

fn build(grammar: &Grammar, rule: &Rule, given: Vec<&Sample>, tape: &mut Tape) -> Sample {
    tape.grow(rule.cost);
    let mut given = given.into_iter();
    rule.build(|part| spell(grammar, part, given.next(), tape))
}

fn table(
    grammar: &Grammar,
    [ty, from, to]: [Ty; 3],
    longest: usize,
    given: Option<&Sample>,
    tape: &mut Tape,
) -> Sample {
    let (cases, otherwise) = match given {
        Some(Sample::Table { cases, otherwise }) => (&cases[..], otherwise.as_deref()),
        _ => (&[][..], None),
    };
    let count = tape.length(0..=longest, |_| cases.len());
    tape.grow(count);
    let case = |index: usize| {
        let (argument, result) = cases.get(index).map(|(from, to)| (from, to)).unzip();
        tape.span(LETTER - 1 - ty, |tape| {
            [spell(grammar, from, argument, tape), spell(grammar, to, result, tape)]
        })
    };
    let mut parts: Vec<Sample> = (0..count).flat_map(case).collect();
    parts.push(spell(grammar, to, otherwise, tape));
    let rule = Rule { head: Head::Table, parts: vec![to; parts.len()], cost: count };
    let mut parts = parts.into_iter();
    rule.build(|_| parts.next().expect("there is a value for each part"))
}

fn constant(scalar: Scalar, given: &Constant, tape: &mut Tape) -> Constant {
    let bounds = scalars::range(scalar).unwrap_or(-LARGEST_BIGINT..=LARGEST_BIGINT);
    match given {
        Constant::Unit => Constant::Unit,
        Constant::Bool(truth) => Constant::Bool(tape.case(0..=1, 0, |_| (*truth).into()) == 1),
        Constant::Int(n) => scalars::number(scalar, tape.integer(bounds, |_| (*n).into())),
        Constant::Bigint(n) => {
            let beyond = || n.to_f64().unwrap_or_default() as i128;
            scalars::number(scalar, tape.integer(bounds, |_| n.to_i128().unwrap_or_else(beyond)))
        }
        Constant::Char(byte) => Constant::Char(letter(*byte, tape)),
        Constant::Float(bits) => Constant::Float(float(*bits, tape)),
        Constant::String(bytes) => {
            let length = tape.length(0..=LONGEST, |_| bytes.len());
            tape.grow(length);
            let at = |index| bytes.get(index).copied().unwrap_or(b'a');
            let letters =
                (0..length).map(|index| tape.span(LETTER, |tape| letter(at(index), tape)));
            Constant::String(letters.collect())
        }
    }
}

fn letter(given: u8, tape: &mut Tape) -> u8 {
    b'a'.wrapping_add(tape.case(0..=255, 0, |_| given.wrapping_sub(b'a').into()) as u8)
}

fn float(bits: u64, tape: &mut Tape) -> u64 {
    let whole = f64::from_bits(bits) as i64;
    let simple = FLOATS.iter().position(|simple| simple.to_bits() == bits);
    let kind = simple.unwrap_or(if (whole as f64).to_bits() == bits { WHOLE } else { BITS });
    match tape.case(0..=BITS, 0, |_| kind) {
        WHOLE => {
            (tape.integer(i64::MIN.into()..=i64::MAX.into(), |_| whole.into()) as f64).to_bits()
        }
        BITS => tape.integer(0..=u64::MAX.into(), |_| bits.into()) as u64,
        simple => FLOATS[simple].to_bits(),
    }
}
