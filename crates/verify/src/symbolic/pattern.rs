//! Patterns and cases.

use refrain_diagnostics::deep;
use refrain_ir::{Case, Constant, ExprId, PatternId, PatternKind};
use refrain_logic::{Sort, Term};

use super::sorts::Meaning;
use super::ty::Bound;
use super::{Env, Executor, Note, Place, Ty, Val};

/// A result, and the condition under which it is the one.
pub type Arm = (Term, Term);

impl<'p> Executor<'p> {
    /// Binds the pattern's variables in `env`, and gives the condition under which it matches.
    pub(super) fn pattern(&mut self, id: PatternId, value: Val<'p>, env: &mut Env<'p>) -> Term {
        let program = self.program;
        let span = program[id].span;
        deep(|| match &program[id].kind {
            PatternKind::Any => Term::TRUE,
            PatternKind::Bind { var, inner } => {
                self.hold_list(refrain_modes::Holder::Var(*var), value.term);
                *env = env.with(*var, self.named(*var, value.clone()));
                inner.map_or(Term::TRUE, |inner| self.pattern(inner, value, env))
            }
            PatternKind::Constant(constant) => {
                let literal = self.constant(constant);
                match constant {
                    // The pattern `0.0` matches `-0.0` too, so it tells nothing of identity.
                    Constant::Float(_) => {
                        self.uninterpreted(Meaning::FloatEquals, &[value.term, literal], Sort::BOOL)
                    }
                    _ => self.terms.eq(value.term, literal),
                }
            }
            PatternKind::CharRange(low, high) => {
                self.between(i64::from(*low), value.term, i64::from(*high))
            }
            PatternKind::Tuple(parts) => {
                self.inside(Term::TRUE, parts, env, |this| this.components(&value))
            }
            PatternKind::Construct { constructor, fields } => {
                let test = self.has_constructor(value.term, *constructor);
                self.inside(test, fields, env, |this| {
                    this.fields(&value, *constructor, fields.len())
                })
            }
            PatternKind::Iarray(elements) => {
                let test = self.has_length(value.term, elements.len());
                let ty = value.ty.parts()[0];
                self.inside(test, elements, env, |this| {
                    let element = |index| {
                        let index = this.terms.int(index as i64);
                        let term = this.element(value.term, index, ty.sort);
                        this.assumed(Val { term, ty: ty.clone(), source: span })
                    };
                    (0..elements.len()).map(element).collect()
                })
            }
            PatternKind::Array(elements) => {
                let test = self.has_length(value.term, elements.len());
                self.inside(test, elements, env, |this| {
                    this.array_elements(&value, elements.len(), span)
                })
            }
            PatternKind::Or(left, right) => self.either_pattern(*left, *right, value, env),
            PatternKind::Annotated { inner, ty } => {
                let ty = self.annotation(*ty, env);
                // Unless it is checked here, it is known only if the whole pattern matches.
                let value = if self.is_checking() { self.check(value, &ty, span) } else { value };
                self.pattern(*inner, value, env)
            }
        })
    }

    fn has_length(&mut self, sequence: Term, wanted: usize) -> Term {
        let (length, wanted) = (self.length(sequence), self.terms.int(wanted as i64));
        self.terms.eq(length, wanted)
    }

    /// Matches the parts of a value, which exist only if `test` holds.
    pub(super) fn inside(
        &mut self,
        test: Term,
        patterns: &[PatternId],
        env: &mut Env<'p>,
        parts: impl FnOnce(&mut Self) -> Vec<Val<'p>>,
    ) -> Term {
        self.under(test, |this| {
            parts(this).into_iter().zip(patterns).fold(test, |test, (part, &pattern)| {
                let matches = this.pattern(pattern, part, env);
                this.terms.and(test, matches)
            })
        })
    }

    fn either_pattern(
        &mut self,
        left: PatternId,
        right: PatternId,
        value: Val<'p>,
        env: &mut Env<'p>,
    ) -> Term {
        let mut other = env.clone();
        let first = self.pattern(left, value.clone(), env);
        let not_first = self.terms.not(first);
        let second = self.under(not_first, |this| this.pattern(right, value, &mut other));
        let only_second = self.terms.and(not_first, second);
        for var in self.program.bound_vars(left) {
            let [Bound::Value(a), Bound::Value(b)] =
                [env.vars[&var].clone(), other.vars[&var].clone()]
            else {
                unreachable!("a pattern binds values")
            };
            let (ty, site) = (self.joined_ty(self.program[var].shape, env), self.program[var].span);
            let a = self.under(first, |this| this.check(a, &ty, site));
            let b = self.under(only_second, |this| this.check(b, &ty, site));
            let term = self.terms.ite(first, a.term, b.term);
            *env = env.with(var, Val { term, ..a });
        }
        self.terms.or(first, second)
    }

    /// Runs each case where it is the first to match. Also gives the condition that none does.
    /// `fork` is their `match`, unless they are handlers.
    pub(super) fn cases(
        &mut self,
        fork: Option<ExprId>,
        cases: &[Case],
        value: &Val<'p>,
        env: &Env<'p>,
        ty: &Ty<'p>,
    ) -> (Vec<Arm>, Term) {
        let program = self.program;
        let (mut arms, mut exits, mut untaken) = (Vec::new(), Vec::new(), Term::TRUE);
        let before = self.scope.clone();
        for case in cases {
            let place = fork.map(|fork| Place::Branch { fork, code: case.body });
            if untaken == Term::FALSE {
                place.into_iter().for_each(|place| self.pass_by(place, &before));
                continue;
            }
            let taken = self.under(untaken, |this| {
                let mut env = env.clone();
                let matches = this.read_since(before.moment, program[case.pattern].span, |this| {
                    this.pattern(case.pattern, value.clone(), &mut env)
                });
                this.under(matches, |this| {
                    this.note(|| Note::Matches {
                        value: value.source,
                        pattern: program[case.pattern].span,
                    });
                    let guard = match case.guard.filter(|_| matches != Term::FALSE) {
                        Some(guard) => {
                            this.note(|| Note::Condition(program[guard].span, true));
                            this.expr(guard, &env, None).term
                        }
                        None => Term::TRUE,
                    };
                    let taken = this.terms.and(matches, guard);
                    if taken == Term::FALSE {
                        place.into_iter().for_each(|place| this.pass_by(place, &before));
                    } else {
                        let run = |this: &mut Self| {
                            place.into_iter().for_each(|place| this.pass(place, &before));
                            this.expr(case.body, &env, Some(ty)).term
                        };
                        let term =
                            this.under(guard, |this| this.alternative(&mut exits, taken, run));
                        arms.push((taken, term));
                    }
                    taken
                })
            });
            let skipped = self.terms.not(taken);
            untaken = self.terms.and(untaken, skipped);
        }
        self.join(exits);
        (arms, untaken)
    }

    /// The first result whose condition holds, given that one does.
    pub(super) fn first_of(&mut self, mut arms: Vec<Arm>, sort: Sort) -> Term {
        let Some((_, last)) = arms.pop() else { return self.fresh(sort) };
        arms.into_iter()
            .rfold(last, |rest, (condition, result)| self.terms.ite(condition, result, rest))
    }
}
