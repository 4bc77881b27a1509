//! Measures that nobody wrote.
//!
//! Any choice of them is sound, provided that each is a function of the arguments and of values
//! that stay the same throughout the recursion.

use indexmap::IndexSet;
use refrain_ir::{Node, Scalar, Shape, VarId};
use refrain_logic::{Arith, MIN_INT, Op, Sort, SortKind, Term};

use super::measure::{Recursion, Visit};
use super::{Env, Executor, TyKind, Val};

/// The most measures that are proposed for one function.
const MOST_PROPOSALS: usize = 32;
/// How deep inside tuples and records a number is looked for.
const DEEPEST_NUMBER: usize = 2;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Proposal {
    /// The one in `[@@decreases]`.
    Written,
    /// A parameter, or the field that these indices lead to inside it.
    Number { parameter: usize, fields: Vec<usize>, trend: Trend },
    /// The difference of two numbers that the function compares, as a term over its parameters.
    Distance { difference: Term, parameters: Vec<Term> },
    /// What a function that some contract uses gives for a parameter.
    Size { parameter: usize, function: VarId },
}

/// There are only so many `int`s, so one cannot go on for ever in any of these ways.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trend {
    Falls,
    Rises,
    NearsZero,
    LosesBits,
}

impl Proposal {
    /// Whether it makes sense to compare the two.
    pub fn is_like(&self, other: &Proposal) -> bool {
        match (self, other) {
            (Proposal::Number { trend: a, .. }, Proposal::Number { trend: b, .. }) => a == b,
            (Proposal::Size { function: a, .. }, Proposal::Size { function: b, .. }) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl<'p> Executor<'p> {
    /// The measures of one member of a group, likeliest first.
    pub fn proposals(&mut self, recursion: &Recursion<'p>, member: usize) -> Vec<Proposal> {
        if recursion.is_measured() {
            return vec![Proposal::Written];
        }
        let is_own = |visit: &&Visit| recursion.calls[visit.call].graph.caller == member;
        let visits: Vec<_> = recursion.visits.iter().filter(is_own).collect();
        let Some(Visit { parameters, .. }) = visits.first() else { return Vec::new() };
        let mut numbers = Vec::new();
        for (parameter, value) in parameters.iter().enumerate() {
            let found = self.numbers_in(self.terms.sort(value.term), DEEPEST_NUMBER).into_iter();
            numbers.extend(found.map(|(fields, sort)| (parameter, fields, sort)));
        }
        let with_trend = |trend: Trend, sorts: &'static [Sort]| {
            let fitting = numbers.iter().filter(|(.., sort)| sorts.contains(sort)).cloned();
            fitting.map(move |(parameter, fields, _)| Proposal::Number { parameter, fields, trend })
        };
        let given: Vec<_> = visits.iter().flat_map(|v| &v.arguments).map(|arg| arg.term).collect();
        let is_bitwise = self.terms.subterms(&given).iter().any(|&term| {
            matches!(self.terms.op(term), Op::Arith(Arith::And | Arith::ShiftRightLogical))
        });

        let mut found: IndexSet<_> = with_trend(Trend::Falls, &[Sort::INT, Sort::BIG]).collect();
        found.extend(with_trend(Trend::Rises, &[Sort::INT]));
        found.extend(self.sizes(parameters));
        found.extend(with_trend(Trend::NearsZero, &[Sort::INT, Sort::BIG]));
        found.extend(with_trend(Trend::LosesBits, if is_bitwise { &[Sort::INT] } else { &[] }));
        visits.iter().for_each(|visit| found.extend(self.distances(visit, recursion.born)));
        let may_change = |proposal: &Proposal| {
            recursion.group.len() > 1
                || visits.iter().any(|visit| {
                    self.isolated(|this| {
                        let now = this.reading(proposal, &visit.arguments);
                        now.is_some() && now != this.reading(proposal, &visit.parameters)
                    })
                })
        };
        found.into_iter().filter(may_change).take(MOST_PROPOSALS).collect()
    }

    fn numbers_in(&self, sort: Sort, depth: usize) -> Vec<(Vec<usize>, Sort)> {
        if sort.is_number() {
            return vec![(Vec::new(), sort)];
        }
        let is_data = matches!(self.terms.kind(sort), SortKind::Data(_));
        if depth == 0 || !is_data || self.terms.constructors(sort).len() != 1 {
            return Vec::new();
        }
        let within = |(index, &field)| {
            let found = self.numbers_in(field, depth - 1).into_iter();
            found.map(move |(fields, sort)| ([vec![index], fields].concat(), sort))
        };
        self.terms.constructors(sort)[0].iter().enumerate().flat_map(within).collect()
    }

    /// The functions from data to a number that this definition, or a contract that it uses, names.
    fn sizes(&mut self, parameters: &[Val<'p>]) -> Vec<Proposal> {
        let program = self.program;
        let used = program.mentions(Node::Definition(self.definition)).vars;
        let contracts = used.iter().filter_map(|&var| program[var].declared);
        let in_contracts = contracts.flat_map(|ty| program.mentions(Node::Type(ty)).vars);
        let named: IndexSet<_> = in_contracts.chain(used.iter().copied()).collect();
        let mut found = Vec::new();
        for function in named {
            let (Some(definition), Shape::Arrow(_, data, number)) =
                (program[function].definition, &program[program[function].shape])
            else {
                continue;
            };
            let (Shape::Named(decl, _), Shape::Scalar(Scalar::Int | Scalar::Bigint)) =
                (&program[*data], &program[*number])
            else {
                continue;
            };
            let takes = |&index: &usize| {
                matches!(parameters[index].ty.payload().kind, TyKind::Named(own, _) if own == *decl)
                    && definition != self.definition
                    && program.top_level_binding(function).is_some_and(|b| !program.is_guarded(b))
                    && self.earlier.holds(definition)
                    && self.earlier.is_total(function)
            };
            let fitting = (0..parameters.len()).filter(takes);
            found.extend(fitting.map(|parameter| Proposal::Size { parameter, function }));
        }
        found
    }

    /// Both differences of each pair of numbers that are compared on the way to a call.
    fn distances(&mut self, visit: &Visit<'p>, born: Term) -> Vec<Proposal> {
        let parameters: Vec<_> = visit.parameters.iter().map(|value| value.term).collect();
        let mut found = Vec::new();
        for test in self.terms.subterms(&[visit.scope.path]) {
            let (Op::Le | Op::Eq, &[a, b]) = (self.terms.op(test), self.terms.args(test)) else {
                continue;
            };
            let inside = self.terms.subterms(&[test]);
            let varies =
                |&term: &Term| self.is_state(term) && term > born && !parameters.contains(&term);
            if !self.terms.sort(a).is_number()
                || !inside.iter().any(|term| parameters.contains(term))
                || inside.iter().any(varies)
            {
                continue;
            }
            let [a, b] = [a, b].map(|side| match self.terms.sort(side) {
                Sort::INT => self.terms.widen(side),
                _ => side,
            });
            for difference in [(b, a), (a, b)].map(|(a, b)| self.terms.arith(Arith::Sub, a, b)) {
                found.push(Proposal::Distance { difference, parameters: parameters.clone() });
            }
        }
        found
    }

    /// The value of a measure for these arguments, which may be only the first few.
    pub fn reading(&mut self, proposal: &Proposal, arguments: &[Val<'p>]) -> Option<Term> {
        match proposal {
            Proposal::Written => None,
            Proposal::Number { parameter, fields, trend } => {
                let whole = arguments.get(*parameter)?.term;
                let number = fields.iter().fold(whole, |term, &at| self.terms.select(0, at, term));
                Some(self.falling(number, *trend))
            }
            Proposal::Distance { difference, parameters } => {
                let (mut from, mut to) = (Vec::new(), Vec::new());
                let inside = self.terms.subterms(&[*difference]);
                for (index, &old) in parameters.iter().enumerate().filter(|p| inside.contains(p.1))
                {
                    let new = arguments.get(index)?.term;
                    (self.terms.sort(new) == self.terms.sort(old)).then_some(())?;
                    from.push(old);
                    to.push(new);
                }
                Some(self.terms.substitute(*difference, &from, &to))
            }
            Proposal::Size { parameter, function } => {
                self.trusting(|this| this.size(*function, arguments.get(*parameter)?))
            }
        }
    }

    /// A number that falls when `number` follows the trend.
    fn falling(&mut self, number: Term, trend: Trend) -> Term {
        let terms = &mut self.terms;
        let exact = if terms.sort(number) == Sort::INT { terms.widen(number) } else { number };
        match trend {
            Trend::Falls => number,
            Trend::Rises => {
                let top = terms.int(-1);
                terms.arith(Arith::Sub, top, number)
            }
            Trend::NearsZero => {
                let zero = terms.big(0.into());
                let (opposite, is_negative) =
                    (terms.arith(Arith::Sub, zero, exact), terms.lt(exact, zero));
                terms.ite(is_negative, opposite, exact)
            }
            Trend::LosesBits => {
                let sign = terms.int(MIN_INT);
                terms.arith(Arith::Xor, number, sign)
            }
        }
    }

    /// Calls a total function, if it has no precondition and takes this value.
    fn size(&mut self, function: VarId, data: &Val<'p>) -> Option<Term> {
        let program = self.program;
        let Shape::Arrow(_, parameter, _) = program[program[function].shape] else { return None };
        let Shape::Named(_, parts) = &program[parameter] else { return None };
        let data = Val { ty: self.erase(&data.ty), ..data.clone() };
        let given = |generic| {
            let is_it = |&part: &_| matches!(program[part], Shape::Var(var) if var == generic);
            Some(Clone::clone(*data.ty.parts().get(parts.iter().position(is_it)?)?))
        };
        let types = program[function].generics.iter().copied().map(given).collect::<Option<_>>()?;
        let function = self.variable_at(function, types, &Env::default(), data.source);
        let takes = self.parameter_ty(&function.ty);
        (takes.plain && !takes.callable && takes.sort == data.ty.sort).then_some(())?;
        let result = self.apply_once(&function, &data, true, false, data.source);
        Some(self.assumed(result).term)
    }
}
