//! What it means for one input to be smaller than another.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};
use refrain_eval::{Maker, Sample};
use refrain_ir::{Constant, ConstructorId, DeclKind, Program};

use crate::tree::preorder;

/// Fewer constructors first, and then the smaller node where they first differ.
pub fn compare(program: &Program, a: &[Sample], b: &[Sample]) -> Ordering {
    let rank = |node| rank(program, node);
    let by_size = total_size(program, a).cmp(&total_size(program, b));
    by_size.then_with(|| preorder(a).map(rank).cmp(preorder(b).map(rank)))
}

/// Counts variant constructors (`[]` too), calls, array elements, string bytes and table cases.
pub fn size(program: &Program, sample: &Sample) -> usize {
    total_size(program, std::slice::from_ref(sample))
}

fn total_size(program: &Program, samples: &[Sample]) -> usize {
    let own_size = |node: &Sample| match node {
        Sample::Constant(Constant::String(bytes)) => bytes.len(),
        Sample::Constant(_) | Sample::Tuple(_) | Sample::Hidden(_) => 0,
        Sample::Construct(constructor, _) => constructor_size(program, *constructor),
        Sample::Iarray(elements) | Sample::Array(elements) => elements.len(),
        Sample::Table { cases, .. } => cases.len(),
        Sample::Call(..) => 1,
    };
    preorder(samples).map(own_size).sum()
}

pub fn constructor_size(program: &Program, constructor: ConstructorId) -> usize {
    usize::from(!matches!(program[program[constructor].owner].kind, DeclKind::Record(_)))
}

/// The place of one node among those of its type, whatever its children are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Only,
    Index(usize),
    /// The magnitude, and whether it is negative.
    Number(BigUint, bool),
    Text(usize, Vec<u8>),
    /// Exceptions all have the same tag.
    Constructor(usize, ConstructorId),
    /// The number of cases, and whether it raises on other arguments.
    Table(usize, bool),
    /// The number of arguments comes first.
    Call(usize, Arc<Maker>),
}

fn rank(program: &Program, node: &Sample) -> Rank {
    let integer = |n: &BigInt| Rank::Number(n.magnitude().clone(), n.sign() == Sign::Minus);
    let letter = |byte: &u8| byte.wrapping_sub(b'a');
    match node {
        Sample::Constant(constant) => match constant {
            Constant::Unit => Rank::Only,
            Constant::Bool(value) => Rank::Index(usize::from(*value)),
            Constant::Int(n) => integer(&BigInt::from(*n)),
            Constant::Bigint(n) => integer(n),
            Constant::Char(byte) => Rank::Index(letter(byte).into()),
            Constant::Float(bits) => {
                let value = f64::from_bits(*bits);
                Rank::Number(value.abs().to_bits().into(), value.is_sign_negative())
            }
            Constant::String(bytes) => Rank::Text(bytes.len(), bytes.iter().map(letter).collect()),
        },
        Sample::Tuple(_) | Sample::Hidden(_) => Rank::Only,
        Sample::Call(maker, args) => Rank::Call(args.len(), maker.clone()),
        Sample::Construct(id, _) => Rank::Constructor(program[*id].tag, *id),
        Sample::Iarray(elements) | Sample::Array(elements) => Rank::Index(elements.len()),
        Sample::Table { cases, otherwise } => Rank::Table(cases.len(), otherwise.is_none()),
    }
}
