//! Claims about a body, chosen from what it was seen to do.
//!
//! A denial is false of a run that was seen, so a checker that proves it has lost that run. A guess
//! fits the first few runs tightly, so it is true or nearly so.

use std::fmt;

use fastrand::Rng;

const MAX_INT: i64 = (1 << 62) - 1;
const MIN_INT: i64 = -MAX_INT - 1;
const INPUTS: usize = 40;
/// How many runs a guess has to fit.
const FITTED: usize = 12;
/// How many runs of a body are denied one by one.
const DENIALS: usize = 2;
const ATTEMPTS: usize = 200;

/// One call, and its result unless it raised.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub input: (i64, i64),
    pub result: Option<i64>,
}

#[derive(Clone, Debug)]
pub enum Claim {
    /// A predicate on `x`, `y` and the result `r`.
    Returns(String),
    /// The function raises only if this holds of `x` and `y`.
    RaisesOnlyIf(String),
    /// It is total where this holds.
    TotalIf(String),
}

pub fn inputs(rng: &mut Rng) -> Vec<(i64, i64)> {
    let edges = [MAX_INT, MAX_INT - 1, MIN_INT + 1, MIN_INT];
    let mut number = || if rng.u8(..4) == 0 { edges[rng.usize(..4)] } else { rng.i64(-2..8) };
    (0..INPUTS).map(|_| (number(), number())).collect()
}

/// Runs with different results are denied first, since those took different paths.
pub fn denials(runs: &[Run], rng: &mut Rng) -> Vec<Claim> {
    let mut runs = runs.to_vec();
    rng.shuffle(&mut runs);
    let is_repeat = |at: usize| runs[..at].iter().any(|it| it.result == runs[at].result);
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.sort_by_key(|&at| (is_repeat(at), runs[at].result.is_some()));
    let mut denials: Vec<_> = order.iter().take(DENIALS).map(|&at| deny(runs[at], rng)).collect();
    denials.extend(near_miss(&runs, rng));
    denials
}

/// It speaks of the input alone, which a checker may just compute with, or of those around it too.
fn deny(Run { input: (x, y), result }: Run, rng: &mut Rng) -> Claim {
    let mut around = |name, value: i64| match rng.bool() {
        true => format!("{name} = {value}"),
        false => {
            let (low, high) = ((value - 1).max(MIN_INT), (value + 1).min(MAX_INT));
            format!("{low} <= {name} && {name} <= {high}")
        }
    };
    let place = format!("{} && {}", around("x", x), around("y", y));
    match result {
        Some(result) => Claim::Returns(format!("{place} ==> r <> {result}")),
        None if rng.u8(..4) == 0 => Claim::TotalIf(place),
        None => Claim::RaisesOnlyIf(format!("not ({place})")),
    }
}

/// The bound that is broken by the smallest share of the runs that it speaks of.
fn near_miss(runs: &[Run], rng: &mut Rng) -> Option<Claim> {
    let bounds = (0..ATTEMPTS).filter_map(|_| Bound::draw(runs, rng)).filter(|it| it.broken > 0);
    bounds.max_by_key(|it| it.kept / it.broken).map(|it| Claim::Returns(it.text))
}

pub fn guess(runs: &[Run], rng: &mut Rng) -> Option<Claim> {
    let runs = &runs[..FITTED];
    let attempt = |_| {
        if rng.u8(..16) == 0 {
            let guard = Comparison::guard(runs, rng);
            let fits = runs.iter().all(|run| run.result.is_some() || guard.holds(run));
            return fits.then(|| Claim::RaisesOnlyIf(guard.to_string()));
        }
        let bound = Bound::draw(runs, rng).filter(|it| it.broken == 0 && it.kept > 1)?;
        Some(Claim::Returns(bound.text))
    };
    (0..ATTEMPTS).find_map(attempt)
}

/// A bound on the result under a guard, and how many of the runs under it keep it and break it.
struct Bound {
    text: String,
    kept: usize,
    broken: usize,
}

impl Bound {
    fn draw(runs: &[Run], rng: &mut Rng) -> Option<Bound> {
        let guard = Comparison::guard(runs, rng);
        let guarded: Vec<_> =
            runs.iter().filter(|run| run.result.is_some() && guard.holds(run)).collect();
        let seen = Operand::Number(rng.choice(&guarded)?.result?);
        let limit = rng.choice([Operand::X, Operand::Y, seen, seen])?;
        let claim = Comparison::between((Operand::Result, limit), rng);
        let kept = guarded.iter().filter(|run| claim.holds(run)).count();
        Some(Bound { text: format!("{guard} ==> {claim}"), kept, broken: guarded.len() - kept })
    }
}

#[derive(Clone, Copy)]
enum Operand {
    X,
    Y,
    Result,
    Number(i64),
}

impl Operand {
    fn value(self, run: &Run) -> Option<i64> {
        match self {
            Operand::X => Some(run.input.0),
            Operand::Y => Some(run.input.1),
            Operand::Result => run.result,
            Operand::Number(number) => Some(number),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Operand::X => write!(out, "x"),
            Operand::Y => write!(out, "y"),
            Operand::Result => write!(out, "r"),
            Operand::Number(number) => write!(out, "{number}"),
        }
    }
}

type Relation = (&'static str, fn(&i64, &i64) -> bool);

struct Comparison {
    left: Operand,
    relation: Relation,
    right: Operand,
}

impl Comparison {
    fn guard(runs: &[Run], rng: &mut Rng) -> Comparison {
        use Operand::{Number, X, Y};
        let (x, y) = runs[rng.usize(..runs.len())].input;
        Comparison::between([(X, Number(x)), (Y, Number(y)), (X, Y)][rng.usize(..3)], rng)
    }

    fn between((left, right): (Operand, Operand), rng: &mut Rng) -> Comparison {
        let relations: [Relation; 5] =
            [("<", i64::lt), ("<=", i64::le), ("=", i64::eq), (">=", i64::ge), (">", i64::gt)];
        Comparison { left, relation: relations[rng.usize(..relations.len())], right }
    }

    fn holds(&self, run: &Run) -> bool {
        let values = self.left.value(run).zip(self.right.value(run));
        values.is_some_and(|(left, right)| self.relation.1(&left, &right))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} {}", self.left, self.relation.0, self.right)
    }
}
