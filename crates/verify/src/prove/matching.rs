//! Matching the terms of a statement against those of a query, as far as a model equates them.
//! Nothing here is trusted: any arguments at all give a true instance.

use refrain_diagnostics::deep;
use refrain_logic::{Arith, Op, Sort, SortKind, Term, Terms};
use refrain_solver::{Solver, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::IndexSet;
use crate::symbolic::{Executor, Template};

/// How many pairs of terms are compared for one statement in one round.
const MOST_STEPS: usize = 20_000;
/// How often equalities are carried from values to their fields.
const SELECTION_PASSES: usize = 2;

/// A term for some of a pattern's variables.
pub type Match = Vec<Option<Term>>;

/// What to look for in a query, to find arguments for a statement.
pub struct Pattern {
    /// Its own, and then those of the quantifiers inside it.
    variables: Vec<Term>,
    pub arity: usize,
    /// Each term that holds a variable, with the positions of those that it holds.
    open: FxHashMap<Term, Vec<usize>>,
    /// Alternatives. All the terms of one must match together.
    pub triggers: Vec<Vec<Term>>,
    /// More of them, for when nothing else is left to try.
    vague: Vec<Vec<Term>>,
    /// The comparisons of an open term with a closed one.
    pub comparisons: Vec<(Term, Term)>,
}

impl Pattern {
    /// Also gives its calls, reads and non-linear terms, oldest first.
    fn new(executor: &Executor, template: Template) -> (Pattern, Vec<Term>) {
        let terms = &executor.terms;
        let (arity, variables) =
            (template.variables.len(), [template.variables, template.inner].concat());
        let (mut open, mut calls, mut comparisons) = (FxHashMap::default(), Vec::new(), Vec::new());
        for term in terms.subterms(&template.roots) {
            let own = variables.iter().position(|&it| it == term && !terms.is_value(it));
            let inside = terms.args(term).iter().filter_map(|arg| open.get(arg)).flatten().copied();
            let held: IndexSet<usize> = inside.chain(own).collect();
            if held.is_empty() {
                continue;
            }
            match (terms.op(term), terms.args(term)) {
                (Op::Apply(_), [_, ..]) | (Op::Arith(Arith::Mul | Arith::Div | Arith::Rem), _) => {
                    calls.push(term)
                }
                (Op::Eq | Op::Le, &[a, b]) => comparisons
                    .extend([(a, b), (b, a)].into_iter().filter(|(_, it)| !open.contains_key(it))),
                _ => {}
            }
            open.insert(term, Vec::from_iter(held));
        }
        let (triggers, vague) = Default::default();
        (Pattern { variables, arity, open, triggers, vague, comparisons }, calls)
    }

    /// Each of its calls is a trigger, since it is in the query to be used. But `4 * k`, or the
    /// length of a variable, matches too much to be tried while there is anything better.
    pub fn of_quantifier(executor: &Executor, template: Template) -> Pattern {
        let (pattern, calls) = Pattern::new(executor, template);
        let terms = &executor.terms;
        let is_whole = |it: &Term| pattern.variables.contains(it) && !terms.sort(*it).is_number();
        let is_vague = |&call: &Term| match (terms.op(call), terms.args(call)) {
            (Op::Arith(Arith::Mul), &[_, factor]) => terms.is_value(factor),
            (_, args) => executor.is_sequence_operation(call) && args.iter().any(is_whole),
        };
        let has_better = !calls.iter().all(is_vague);
        let alone = calls.into_iter().map(|call| vec![call]);
        let (vague, triggers) = alone.partition(|call| has_better && is_vague(&call[0]));
        Pattern { triggers, vague, ..pattern }
    }

    /// Its triggers are its outermost calls, less those that would match a larger call of its own.
    pub fn of_lemma(executor: &Executor, template: Template) -> Pattern {
        let terms = &executor.terms;
        let (mut pattern, mut calls) = Pattern::new(executor, template);
        calls.retain(|&call| pattern.is_about_a_function(executor, call));
        let inner: Vec<_> = calls.iter().flat_map(|&call| terms.args(call)).copied().collect();
        let inner = FxHashSet::from_iter(terms.subterms(&inner));
        let (outermost, inner): (Vec<_>, Vec<_>) = calls.iter().partition(|it| !inner.contains(it));
        let feeds_itself = |&call: &Term| {
            let generalises = |a, b| pattern.generalises(terms, a, b, &mut FxHashMap::default());
            calls.iter().any(|&other| generalises(call, other) && !generalises(other, call))
        };
        let (looping, steady): (Vec<_>, Vec<_>) = outermost.into_iter().partition(feeds_itself);
        let wanted: Vec<_> =
            (0..pattern.arity).filter(|&it| !terms.is_value(pattern.variables[it])).collect();
        let lacks = |chosen: &[Term]| {
            let is_held = |it| chosen.iter().any(|call| pattern.open[call].contains(it));
            wanted.iter().filter(|it| !is_held(it)).count()
        };
        let mut triggers: Vec<_> =
            steady.iter().map(|&call| vec![call]).filter(|alone| lacks(alone) == 0).collect();
        if triggers.is_empty() {
            let (candidates, mut chosen) = ([steady, looping, inner].concat(), Vec::new());
            while let Some(best) = (candidates.iter().map(|&call| [&chosen[..], &[call]].concat()))
                .min_by_key(|longer| lacks(longer))
                .filter(|longer| lacks(longer) < lacks(&chosen))
            {
                chosen = best;
            }
            triggers.push(chosen);
        }
        pattern.triggers = triggers;
        pattern
    }

    /// Whether there is a call in it of a function that is not one of the variables.
    fn is_about_a_function(&self, executor: &Executor, term: Term) -> bool {
        executor.terms.subterms(&[term]).into_iter().any(|part| {
            executor
                .as_application(part)
                .is_some_and(|(callee, _)| !self.open.contains_key(&callee))
        })
    }

    fn generalises(
        &self,
        terms: &Terms,
        a: Term,
        b: Term,
        given: &mut FxHashMap<Term, Term>,
    ) -> bool {
        if self.variables.contains(&a) {
            return *given.entry(a).or_insert(b) == b;
        }
        let mut pairs = terms.args(a).iter().zip(terms.args(b));
        terms.op(a) == terms.op(b)
            && terms.sort(a) == terms.sort(b)
            && pairs.all(|(&a, &b)| deep(|| self.generalises(terms, a, b, given)))
    }

    pub fn sorts(&self, terms: &Terms) -> Vec<Sort> {
        self.variables[..self.arity].iter().map(|&variable| terms.sort(variable)).collect()
    }

    /// Nothing is matched yet. A variable of type `unit` has its one value.
    pub fn blank(&self, terms: &Terms) -> Match {
        self.variables.iter().map(|&it| terms.is_value(it).then_some(it)).collect()
    }
}

/// The terms of a query, in the classes that the equations which a model makes true put them in.
pub struct Matcher<'a> {
    pub terms: &'a mut Terms,
    solver: &'a mut Solver,
    /// Oldest first.
    pub present: &'a [Term],
    by_head: FxHashMap<Op, Vec<Term>>,
    class_of: FxHashMap<Term, Term>,
    members: FxHashMap<Term, Vec<Term>>,
    values: FxHashMap<Term, Option<Value>>,
    steps: usize,
    /// Vague triggers count, and `4 * k` matches any multiple of 4, whose quotient is costly to reason about.
    pub is_stuck: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(terms: &'a mut Terms, solver: &'a mut Solver, present: &'a [Term]) -> Self {
        let (by_head, class_of, members, values) = Default::default();
        let (steps, is_stuck) = (0, false);
        let mut this =
            Matcher { terms, solver, present, by_head, class_of, members, values, steps, is_stuck };
        for &term in present {
            this.by_head.entry(this.terms.op(term).clone()).or_default().push(term);
            match (this.terms.op(term), this.terms.args(term)) {
                (Op::Eq, &[a, b]) if this.terms.sort(a) != Sort::BOOL => {
                    let other = if this.may_hold(term) { b } else { a };
                    this.merge(a, other);
                }
                (Op::Ite, &[condition, then, otherwise]) => {
                    let branch = if this.may_hold(condition) { then } else { otherwise };
                    this.merge(term, branch);
                }
                _ => {}
            }
        }
        (0..SELECTION_PASSES).for_each(|_| this.merge_selections());
        this
    }

    fn may_hold(&mut self, condition: Term) -> bool {
        self.solver.value(self.terms, condition) != Some(Value::Bool(false))
    }

    pub fn class(&self, term: Term) -> Term {
        self.class_of.get(&term).copied().unwrap_or(term)
    }

    fn members(&self, term: Term) -> Vec<Term> {
        self.members.get(&self.class(term)).cloned().unwrap_or_else(|| vec![term])
    }

    fn merge(&mut self, a: Term, b: Term) {
        let mut classes = [self.class(a), self.class(b)];
        classes.sort_by_key(|class| self.members.get(class).map_or(1, Vec::len));
        let [small, large] = classes;
        if small != large {
            let moved = self.members.remove(&small).unwrap_or_else(|| vec![small]);
            self.class_of.extend(moved.iter().map(|&member| (member, large)));
            self.members.entry(large).or_insert_with(|| vec![large]).extend(moved);
        }
    }

    /// The classes of the values that the query builds or tests the constructor of.
    pub fn examined_classes(&self) -> FxHashSet<Term> {
        let examined = self.present.iter().filter_map(|&term| match self.terms.op(term) {
            Op::Construct(_) => Some(term),
            Op::Is(_) => Some(self.terms.args(term)[0]),
            _ => None,
        });
        examined.map(|term| self.class(term)).collect()
    }

    /// Equal values have equal fields.
    fn merge_selections(&mut self) {
        let mut fields = FxHashMap::default();
        for &term in self.present {
            let (whole, tag, parts) = match (self.terms.op(term), self.terms.args(term)) {
                (&Op::Construct(tag), all) => {
                    (term, tag, all.iter().copied().enumerate().collect())
                }
                (&Op::Select(tag, index), &[whole]) => (whole, tag, vec![(index, term)]),
                _ => continue,
            };
            for (index, part) in parts {
                let first = *fields.entry((self.class(whole), tag, index)).or_insert(part);
                self.merge(first, part);
            }
        }
    }

    /// A model is free to equate opaque values by chance, so those need a reason.
    pub fn same(&mut self, a: Term, b: Term) -> bool {
        if self.class(a) == self.class(b) {
            return true;
        }
        if *self.terms.kind(self.terms.sort(a)) == SortKind::Opaque {
            let (left, right) = (self.terms.args(a).to_vec(), self.terms.args(b).to_vec());
            return matches!(self.terms.op(a), Op::Apply(_))
                && self.terms.op(a) == self.terms.op(b)
                && left.into_iter().zip(right).all(|(a, b)| deep(|| self.same(a, b)));
        }
        for term in [a, b] {
            self.values.entry(term).or_insert_with(|| self.solver.value(self.terms, term));
        }
        self.values[&a].is_some() && self.values[&a] == self.values[&b]
    }

    /// Every way in which one of the pattern's triggers occurs.
    pub fn find(&mut self, pattern: &Pattern) -> Vec<Match> {
        self.steps = 0;
        let mut found = Vec::new();
        let vague = if self.is_stuck { &pattern.vague[..] } else { &[] };
        for trigger in pattern.triggers.iter().chain(vague) {
            let mut partial = vec![pattern.blank(self.terms)];
            for &part in trigger {
                let occurrences =
                    self.by_head.get(self.terms.op(part)).cloned().unwrap_or_default();
                let mut longer = IndexSet::default();
                for given in &partial {
                    for &term in &occurrences {
                        longer.extend(self.inside(pattern, part, term, given));
                    }
                }
                partial = Vec::from_iter(longer);
            }
            found.extend(partial);
        }
        found
    }

    /// Matches the arguments of two terms that have the same head.
    fn inside(&mut self, pattern: &Pattern, part: Term, term: Term, given: &Match) -> Vec<Match> {
        if self.terms.sort(part) != self.terms.sort(term) {
            return Vec::new();
        }
        let arguments = self.terms.args(term).to_vec();
        self.pairwise(pattern, part, &arguments, given)
    }

    fn pairwise(
        &mut self,
        pattern: &Pattern,
        part: Term,
        args: &[Term],
        given: &Match,
    ) -> Vec<Match> {
        let parts = self.terms.args(part).to_vec();
        parts.into_iter().zip(args).fold(vec![given.clone()], |partial, (part, &term)| {
            partial.iter().flat_map(|it| deep(|| self.matches(pattern, part, term, it))).collect()
        })
    }

    /// The ways to extend `given` so that `part` is `term`.
    pub fn matches(
        &mut self,
        pattern: &Pattern,
        part: Term,
        term: Term,
        given: &Match,
    ) -> Vec<Match> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.terms.sort(part) != self.terms.sort(term) {
            return Vec::new();
        }
        let variable = pattern.variables.iter().position(|&it| it == part);
        if let Some(position) = variable.filter(|&position| given[position].is_none()) {
            let mut longer = given.clone();
            longer[position] = Some(term);
            return vec![longer];
        }
        if variable.is_some() || !pattern.open.contains_key(&part) {
            let known = variable.and_then(|position| given[position]).unwrap_or(part);
            return Vec::from_iter(self.same(known, term).then(|| given.clone()));
        }
        // Many numbers are equal by chance, as the lengths of unrelated strings are.
        let is_plain =
            self.terms.sort(term).is_number() && self.terms.op(term) == self.terms.op(part);
        let mut found = Vec::new();
        for member in if is_plain && !self.is_stuck { vec![term] } else { self.members(term) } {
            if self.terms.op(member) == self.terms.op(part) {
                found.extend(self.inside(pattern, part, member, given));
            }
        }
        if found.is_empty() { self.solve(pattern, part, term, given) } else { found }
    }

    /// If so, `4 * k` is not `term` for any `k`. Another model may yet make it so.
    fn leaves_remainder(&mut self, term: Term, divisor: Term) -> bool {
        let remainder = self.terms.arith(Arith::Rem, term, divisor);
        matches!(self.solver.value(self.terms, remainder), Some(Value::Int(left)) if left != 0)
    }

    /// Undoes the head of `part`, for a `term` that does not show it.
    fn solve(&mut self, pattern: &Pattern, part: Term, term: Term, given: &Match) -> Vec<Match> {
        let is_closed = |it: &Term| !pattern.open.contains_key(it);
        let (inner, value) =
            match (self.terms.op(part).clone(), &self.terms.args(part).to_vec()[..]) {
                (Op::Construct(tag), fields) => {
                    let is_built_so = self.terms.is(tag, term);
                    let parts: Vec<_> = (0..fields.len())
                        .map(|index| self.terms.select(tag, index, term))
                        .collect();
                    let is_taken_apart =
                        parts.iter().any(|it| self.present.binary_search(it).is_ok());
                    return match is_taken_apart && self.may_hold(is_built_so) {
                        true => self.pairwise(pattern, part, &parts, given),
                        false => Vec::new(),
                    };
                }
                (Op::Arith(op @ (Arith::Add | Arith::Mul)), &[a, b])
                    if is_closed(&a) || is_closed(&b) =>
                {
                    let (inner, known) = if is_closed(&a) { (b, a) } else { (a, b) };
                    if op == Arith::Mul && (!self.is_stuck || self.leaves_remainder(term, known)) {
                        return Vec::new();
                    }
                    let inverse = if op == Arith::Add { Arith::Sub } else { Arith::Div };
                    (inner, self.terms.arith(inverse, term, known))
                }
                (Op::Arith(Arith::Sub), &[a, b]) if is_closed(&b) => {
                    (a, self.terms.arith(Arith::Add, term, b))
                }
                (Op::Arith(Arith::Sub), &[a, b]) if is_closed(&a) => {
                    (b, self.terms.arith(Arith::Sub, a, term))
                }
                (Op::Widen, &[narrow]) => (narrow, self.terms.narrow(term)),
                _ => return Vec::new(),
            };
        self.matches(pattern, inner, value, given)
    }
}
