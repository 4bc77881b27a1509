//! The simple conditions on parameters of which a precondition is made, the likeliest first.

use indexmap::IndexMap;
use refrain_ir::{ExprId, MAX_INT, MIN_INT, Node, Scalar, Shape, VarId};
use refrain_logic::{Arith, Op, Sort, Term, Terms};

use super::{Adviser, statements};
use crate::symbolic::{Earlier, FactId, Goal, Obligation, TyKind, Val};

/// The greatest `int` whose square is one too.
const SQUARE_ROOT: i64 = (1 << 31) - 1;
const MOST_PREDICATES: usize = 6;

/// Each condition, with the facts that give its calls and lengths their meaning.
pub type Conditions = IndexMap<Term, Option<FactId>>;

impl<'a> Adviser<'a, '_> {
    pub(super) fn conditions(
        &mut self,
        open: &[Obligation<'a>],
        parameters: &[Val<'a>],
    ) -> Conditions {
        let (promises, needs): (Vec<_>, Vec<_>) = open.iter().partition(|it| self.is_promise(it));
        let is_sequence = |it: &&Val| match it.ty.payload().kind {
            TyKind::Named(decl, _) => {
                let builtins = &self.program.builtins;
                [builtins.iarray, builtins.array, builtins.bytes].contains(&decl)
            }
            TyKind::Scalar(scalar) => scalar == Scalar::String,
            _ => false,
        };
        let sequences: Vec<_> = parameters.iter().filter(is_sequence).collect();
        let (lengths, facts) = (self.prover.executor).aside(|it| {
            sequences.iter().map(|sequence| it.length(sequence.term)).collect::<Vec<_>>()
        });

        let terms = &mut self.prover.executor.terms;
        let is_number = |it: &&Val| {
            matches!(it.ty.payload().kind, TyKind::Scalar(Scalar::Int | Scalar::Bigint))
        };
        let numbers: Vec<_> = parameters.iter().filter(is_number).map(|it| it.term).collect();
        let code = terms
            .subterms(&open.iter().flat_map(|it| [it.claim, it.scope.path]).collect::<Vec<_>>());
        let mut found: Vec<_> =
            parameters.iter().flat_map(|it| not_empty(terms, it.term)).collect();
        // A claim with a choice in it is hard to read, so a bound that says the same comes first.
        let is_straight =
            |&claim: &Term| terms.subterms(&[claim]).iter().all(|&it| *terms.op(it) != Op::Ite);
        let (straight, branching): (Vec<_>, Vec<_>) =
            needs.iter().map(|it| it.claim).partition(is_straight);
        found.extend(straight);
        found.extend(no_overflow(terms, &code, &numbers));
        found.extend(bounds(terms, &code, &numbers, &lengths));
        found.extend(branching);
        let unreached = needs.iter().filter(|it| it.claim == Term::FALSE);
        found.extend(unreached.map(|it| terms.not(it.scope.path)));
        let mut conditions: Conditions = found.into_iter().map(|it| (it, facts)).collect();
        self.add_predicates(parameters, &mut conditions);

        // A lemma that asks for its own conclusion says nothing.
        let is_simple = |it: &&Obligation| {
            matches!(it.goal, Goal::Predicate(..)) && conditions.contains_key(&it.claim)
        };
        if self.is_lemma() && promises.iter().any(is_simple) {
            conditions.clear();
        }
        conditions
    }

    /// Whether the definition states the goal itself, and is not asked for it by what it uses.
    fn is_promise(&self, obligation: &Obligation) -> bool {
        let mut nodes = self.program.descendants(Node::Definition(self.definition));
        match obligation.goal {
            Goal::Predicate(conjunct, _) => {
                let is_site = |id: &ExprId| self.program[*id].span == obligation.site;
                nodes.any(|node| node == Node::Expr(conjunct))
                    || statements(self.program, self.definition).iter().any(is_site)
            }
            Goal::Safe(_) | Goal::SafeFor(..) | Goal::Raises(_) | Goal::Unreachable => false,
            _ => true,
        }
    }

    fn is_lemma(&self) -> bool {
        let program = self.program;
        let vars = program.defined_vars(self.definition);
        vars.into_iter().all(|var| self.signature(var).1 == Some(Scalar::Unit))
    }

    /// How many arguments a function takes, and its result if that is a scalar.
    pub(super) fn signature(&self, function: VarId) -> (usize, Option<Scalar>) {
        let (mut shape, mut arity) = (self.program[function].shape, 0);
        loop {
            match self.program[shape] {
                Shape::Arrow(_, _, result) => (shape, arity) = (result, arity + 1),
                Shape::Scalar(scalar) => return (arity, Some(scalar)),
                _ => return (arity, None),
            }
        }
    }

    /// The user's predicates that the definition leads to, on one parameter or two.
    fn add_predicates(&mut self, parameters: &[Val<'a>], conditions: &mut Conditions) {
        let program = self.program;
        let used =
            program.all_dependencies(self.definition).skip(1).filter(|&id| !program[id].library);
        let vars =
            used.flat_map(|id| program[id].bindings()).filter_map(|it| program.bound_var(it));
        let is_predicate = |&var: &VarId| {
            matches!(self.signature(var), (1 | 2, Some(Scalar::Bool)))
                && self.verifier.is_total(var)
        };
        let predicates: Vec<_> = vars.filter(is_predicate).take(MOST_PREDICATES).collect();
        let singles = parameters.iter().map(|it| vec![it.clone()]);
        let pairs = parameters.iter().flat_map(|a| {
            parameters.iter().filter(|b| a.term != b.term).map(|b| vec![a.clone(), b.clone()])
        });
        for arguments in singles.chain(pairs) {
            for &predicate in &predicates {
                if self.signature(predicate).0 == arguments.len()
                    && let (Some(call), facts) =
                        self.prover.executor.aside(|it| it.call_on(predicate, &arguments))
                {
                    conditions.insert(call, facts);
                }
            }
        }
    }
}

/// `xs <> []`, `o <> None` and their like.
fn not_empty(terms: &mut Terms, value: Term) -> Option<Term> {
    let tag = match terms.constructors(terms.sort(value)) {
        [a, b] if a.is_empty() != b.is_empty() => usize::from(a.is_empty()),
        _ => return None,
    };
    Some(terms.is(tag, value))
}

/// The bounds within which each operation in the code gives its true result.
fn no_overflow(terms: &mut Terms, code: &[Term], numbers: &[Term]) -> Vec<Term> {
    let [least, most] = [MIN_INT, MAX_INT].map(|limit| terms.int(limit));
    let mut found = Vec::new();
    for &number in numbers {
        if terms.sort(number) == Sort::INT {
            found.extend([terms.lt(least, number), terms.lt(number, most)]);
        }
    }
    for &operation in code {
        let (&Op::Arith(op), &[a, b], Sort::INT) =
            (terms.op(operation), terms.args(operation), terms.sort(operation))
        else {
            continue;
        };
        let (a, b) = if op.is_commutative() && terms.is_value(a) { (b, a) } else { (a, b) };
        let two = terms.int(2);
        let (undo, by) = match op {
            Arith::Add if a == b => (Arith::Div, two),
            Arith::Add => (Arith::Sub, b),
            Arith::Sub if !terms.is_value(a) => (Arith::Add, b),
            Arith::Mul if terms.as_int(b).is_some_and(|it| it > 0) => (Arith::Div, b),
            Arith::Mul => {
                let [low, high] = [-SQUARE_ROOT, SQUARE_ROOT].map(|limit| terms.int(limit));
                found.extend(
                    [a, b].into_iter().flat_map(|it| [terms.le(low, it), terms.le(it, high)]),
                );
                continue;
            }
            _ => continue,
        };
        let [low, high] = [least, most].map(|limit| terms.arith(undo, limit, by));
        // Each bound is itself free of overflow for one sign of the other operand.
        let zero = terms.int(0);
        let [positive, negative] = [terms.le(zero, by), terms.le(by, zero)];
        let signs = match undo {
            Arith::Sub => [positive, negative],
            Arith::Add => [negative, positive],
            _ => [Term::TRUE; 2],
        };
        let bounds = [terms.le(a, high), terms.le(low, a)];
        found.extend(signs.into_iter().zip(bounds).map(|(sign, bound)| terms.and(sign, bound)));
    }
    found
}

/// Comparisons with zero, with one another, with lengths, and with the constants of the code.
fn bounds(terms: &mut Terms, code: &[Term], numbers: &[Term], lengths: &[Term]) -> Vec<Term> {
    let (mut first, mut last) = (Vec::new(), Vec::new());
    let zero = |terms: &mut Terms, like| {
        if terms.sort(like) == Sort::BIG { terms.big(0.into()) } else { terms.int(0) }
    };
    for &number in numbers {
        let zero = zero(terms, number);
        let is_zero = terms.eq(number, zero);
        first.extend([terms.not(is_zero), terms.le(zero, number), terms.lt(zero, number)]);
        for &other in numbers.iter().chain(lengths) {
            if other != number && terms.sort(other) == terms.sort(number) {
                first.extend([terms.le(number, other), terms.lt(number, other)]);
            }
        }
        for &constant in code.iter().chain([&zero]) {
            if terms.is_value(constant) && terms.sort(constant) == terms.sort(number) {
                let is_it = terms.eq(number, constant);
                last.extend([
                    terms.not(is_it),
                    terms.le(constant, number),
                    terms.le(number, constant),
                ]);
                last.extend([terms.lt(constant, number), terms.lt(number, constant)]);
            }
        }
    }
    for &length in lengths {
        let zero = zero(terms, length);
        first.push(terms.lt(zero, length));
        first.extend(lengths.iter().map(|&other| terms.le(length, other)));
    }
    [first, last].concat()
}
