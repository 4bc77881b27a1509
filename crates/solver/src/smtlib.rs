//! A query as standard SMT-LIB, for another solver to judge.
//!
//! It shares nothing with the encodings for Z3: each term is printed as it stands, with the plain
//! meaning that `Arith` gives its operator.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, Sign};
use refrain_logic::{Arith, Op, Sort, SortKind, Term, Terms};

use crate::Answer;

const WRAPPING: &str = "\
(define-fun is_int63 ((x Int)) Bool (and (<= (- 4611686018427387904) x) (<= x 4611686018427387903)))
(define-fun wrap ((x Int)) Int (ite (is_int63 x) x
  (- (mod (+ x 4611686018427387904) 9223372036854775808) 4611686018427387904)))
(define-fun wrap_once ((x Int)) Int (ite (is_int63 x) x
  (ite (< x 0) (+ x 9223372036854775808) (- x 9223372036854775808))))
";
const SIGNED: &str = "\
(define-fun signed ((x (_ BitVec 63))) Int
  (ite (bvslt x (_ bv0 63)) (- (bv2nat x) 9223372036854775808) (bv2nat x)))
";

/// How an `int` is written. Both are exact, and each suits different queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Integers,
    Vectors,
}

/// Assertions that were checked, and what came of it.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub terms: &'a Terms,
    pub assertions: &'a [Term],
    pub answer: Answer,
}

impl Query<'_> {
    /// Those that are worth trying, the most promising first.
    pub fn notations(&self) -> &'static [Notation] {
        let (terms, subterms) = (self.terms, self.terms.subterms(self.assertions));
        let converts = subterms.iter().any(|&it| matches!(terms.op(it), Op::Widen | Op::Narrow));
        match (subterms.iter().any(|&it| needs_bits(terms, it)), converts) {
            (true, false) => &[Notation::Vectors, Notation::Integers],
            (false, true) => &[Notation::Integers],
            _ => &[Notation::Integers, Notation::Vectors],
        }
    }

    /// From `set-logic` to `check-sat`. Every name comes from an id.
    pub fn script(&self, notation: Notation) -> String {
        let (terms, subterms) = (self.terms, self.terms.subterms(self.assertions));
        let printer = Printer { terms, notation };
        let mut text = String::from("(set-logic ALL)\n");
        if notation == Notation::Integers {
            text += WRAPPING;
        }
        if subterms.iter().any(|&it| printer.leaves_vectors(it)) {
            text += SIGNED;
        }
        text += &printer.sort_declarations(&subterms);
        text += &printer.function_declarations(&subterms);
        for &term in &subterms {
            let (name, sort) = (printer.name(term), terms.sort(term));
            if !terms.args(term).is_empty() {
                let (sort, body) = (printer.sort(sort), printer.body(term));
                text += &format!("(define-fun {name} () {sort} {body})\n");
            }
            let is_unknown = matches!(terms.op(term), Op::Apply(_) | Op::Select(..));
            if is_unknown && sort == Sort::INT && notation == Notation::Integers {
                text += &format!("(assert (is_int63 {name}))\n");
            }
        }
        text.extend(self.assertions.iter().map(|&it| format!("(assert {})\n", printer.name(it))));
        text + "(check-sat)\n"
    }
}

struct Printer<'a> {
    terms: &'a Terms,
    notation: Notation,
}

impl Printer<'_> {
    fn is_vector(&self, term: Term) -> bool {
        self.notation == Notation::Vectors && self.terms.sort(term) == Sort::INT
    }

    /// Whether its text turns a vector into an integer.
    fn leaves_vectors(&self, term: Term) -> bool {
        match self.notation {
            Notation::Integers => needs_bits(self.terms, term),
            Notation::Vectors => *self.terms.op(term) == Op::Widen,
        }
    }

    fn sort(&self, sort: Sort) -> String {
        match self.terms.kind(sort) {
            SortKind::Bool => "Bool".into(),
            SortKind::Int if self.notation == Notation::Vectors => "(_ BitVec 63)".into(),
            SortKind::Int | SortKind::Big => "Int".into(),
            SortKind::Opaque | SortKind::Data(_) => format!("S{}", sort.index()),
        }
    }

    fn sort_declarations(&self, subterms: &[Term]) -> String {
        let mut pending: Vec<Sort> = subterms.iter().map(|&it| self.terms.sort(it)).collect();
        let mut sorts = BTreeSet::new();
        while let Some(sort) = pending.pop() {
            if sorts.insert(sort) {
                pending.extend(self.terms.constructors(sort).iter().flatten());
            }
        }
        let (mut text, mut names, mut bodies) = (String::new(), Vec::new(), String::new());
        for sort in sorts {
            match self.terms.kind(sort) {
                SortKind::Bool | SortKind::Int | SortKind::Big => {}
                SortKind::Opaque => text += &format!("(declare-sort {} 0)\n", self.sort(sort)),
                SortKind::Data(constructors) => {
                    let each = (0..constructors.len()).map(|tag| self.declaration(sort, tag));
                    names.push(format!("({} 0)", self.sort(sort)));
                    bodies += &format!("\n  ({})", spaced(each));
                }
            }
        }
        if !names.is_empty() {
            text += &format!("(declare-datatypes ({}) ({bodies}))\n", names.join(" "));
        }
        text
    }

    fn declaration(&self, sort: Sort, tag: usize) -> String {
        let name = constructor(sort, tag);
        let fields = self.terms.constructors(sort)[tag].iter().enumerate();
        let fields = fields.map(|(index, &it)| format!(" ({name}_{index} {})", self.sort(it)));
        format!("({name}{})", fields.collect::<String>())
    }

    fn function_declarations(&self, subterms: &[Term]) -> String {
        let application = |&term: &Term| match *self.terms.op(term) {
            Op::Apply(symbol) => Some((symbol.index(), term)),
            _ => None,
        };
        let declare = |(symbol, term)| {
            let sort_of = |&term: &Term| self.sort(self.terms.sort(term));
            let domain = spaced(self.terms.args(term).iter().map(sort_of));
            format!("(declare-fun f{symbol} ({domain}) {})\n", sort_of(&term))
        };
        let applications: BTreeMap<usize, Term> = subterms.iter().filter_map(application).collect();
        applications.into_iter().map(declare).collect()
    }

    fn name(&self, term: Term) -> String {
        if self.terms.args(term).is_empty() {
            self.body(term)
        } else {
            format!("t{}", term.index())
        }
    }

    fn body(&self, term: Term) -> String {
        let (terms, operands) = (self.terms, self.terms.args(term));
        let args: Vec<String> = operands.iter().map(|&it| self.name(it)).collect();
        let head = match *terms.op(term) {
            Op::Bool(value) => value.to_string(),
            Op::Int(value) if self.is_vector(term) => format!("(_ bv{} 63)", value & i64::MAX),
            Op::Int(value) => integer(&value.into()),
            Op::Big(ref value) => integer(value),
            Op::Apply(symbol) => format!("f{}", symbol.index()),
            Op::Not => "not".into(),
            Op::And => "and".into(),
            Op::Or => "or".into(),
            Op::Ite => "ite".into(),
            Op::Eq => "=".into(),
            Op::Le if self.is_vector(operands[0]) => "bvsle".into(),
            Op::Le => "<=".into(),
            Op::Arith(op) => return self.arithmetic(op, term, &args[0], &args[1]),
            Op::Widen if self.is_vector(operands[0]) => "signed".into(),
            Op::Widen => return args[0].clone(),
            Op::Narrow if self.is_vector(term) => "(_ int2bv 63)".into(),
            Op::Narrow => "wrap".into(),
            Op::Construct(tag) => constructor(terms.sort(term), tag),
            Op::Is(tag) => format!("(_ is {})", constructor(terms.sort(operands[0]), tag)),
            Op::Select(tag, index) => {
                format!("{}_{index}", constructor(terms.sort(operands[0]), tag))
            }
        };
        if args.is_empty() { head } else { format!("({head} {})", args.join(" ")) }
    }

    fn arithmetic(&self, op: Arith, term: Term, a: &str, b: &str) -> String {
        if self.is_vector(term) {
            return on_vectors(op, a, b);
        } else if self.terms.sort(term) == Sort::BIG {
            return on_integers(op, a, b);
        }
        let (exact, negated) =
            (|| on_integers(op, a, b), || on_integers(op, &format!("(- {a})"), b));
        let truncated = || format!("(ite (<= 0 {a}) {} (- {}))", exact(), negated());
        match (op, power_of_two(self.terms, term)) {
            (Arith::Add | Arith::Sub, _) => format!("(wrap_once {})", exact()),
            (Arith::Mul, _) => format!("(wrap {})", exact()),
            (Arith::Div, _) => format!("(wrap_once {})", truncated()),
            (Arith::Rem, _) => truncated(),
            (Arith::And, Some(power)) => format!("(mod {a} {power})"),
            (Arith::ShiftLeft, Some(power)) => format!("(wrap (* {a} {power}))"),
            (Arith::ShiftRight, Some(power)) => format!("(div {a} {power})"),
            (Arith::ShiftRightLogical, Some(power)) => {
                format!("(wrap_once (div (mod {a} 9223372036854775808) {power}))")
            }
            _ => {
                let [a, b] = [a, b].map(|it| format!("((_ int2bv 63) {it})"));
                format!("(signed {})", on_vectors(op, &a, &b))
            }
        }
    }
}

fn on_integers(op: Arith, a: &str, b: &str) -> String {
    match op {
        Arith::Add => format!("(+ {a} {b})"),
        Arith::Sub => format!("(- {a} {b})"),
        Arith::Mul => format!("(* {a} {b})"),
        Arith::Div => format!("(ite (= {b} 0) 0 (div {a} {b}))"),
        Arith::Rem => format!("(ite (= {b} 0) {a} (mod {a} {b}))"),
        _ => unreachable!("unbounded integers have no bit operations"),
    }
}

fn on_vectors(op: Arith, a: &str, b: &str) -> String {
    let head = match op {
        Arith::Add => "bvadd",
        Arith::Sub => "bvsub",
        Arith::Mul => "bvmul",
        Arith::Div => return format!("(ite (= {b} (_ bv0 63)) {b} (bvsdiv {a} {b}))"),
        Arith::Rem => "bvsrem",
        Arith::And => "bvand",
        Arith::Or => "bvor",
        Arith::Xor => "bvxor",
        Arith::ShiftLeft => "bvshl",
        Arith::ShiftRightLogical => "bvlshr",
        Arith::ShiftRight => "bvashr",
    };
    format!("({head} {a} {b})")
}

/// The power of two that a shift by a literal, or a mask of the low bits, multiplies or divides by.
fn power_of_two(terms: &Terms, term: Term) -> Option<u64> {
    let literal = u64::try_from(terms.as_int(*terms.args(term).get(1)?)?).ok()?;
    match terms.op(term) {
        Op::Arith(Arith::And) => Some(literal + 1).filter(|it| it.is_power_of_two()),
        Op::Arith(Arith::ShiftLeft | Arith::ShiftRight | Arith::ShiftRightLogical) => {
            (literal < 64).then(|| 1 << literal)
        }
        _ => None,
    }
}

/// Whether it is an operation that arithmetic on integers cannot express.
fn needs_bits(terms: &Terms, term: Term) -> bool {
    match terms.op(term) {
        Op::Arith(Arith::Add | Arith::Sub | Arith::Mul | Arith::Div | Arith::Rem) => false,
        Op::Arith(_) => power_of_two(terms, term).is_none(),
        _ => false,
    }
}

fn constructor(sort: Sort, tag: usize) -> String {
    format!("c{}_{tag}", sort.index())
}

fn integer(value: &BigInt) -> String {
    if value.sign() == Sign::Minus {
        format!("(- {})", value.magnitude())
    } else {
        value.to_string()
    }
}

fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}
