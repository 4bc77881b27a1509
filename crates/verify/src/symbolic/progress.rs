//! That a `while` loop ends: each iteration lowers its measure, which is written, or else is read
//! off its condition. Any choice is sound, since each rank is a function of the store alone.

use refrain_diagnostics::Span;
use refrain_ir::{BasicOp, CompareOp, ExprId, ExprKind, LoopSpec, Node, Primitive, VarId};
use refrain_logic::{Arith, Sort, Term};

use super::{Env, Executor, Goal};

/// A measure, as it was at the start of an iteration.
pub(super) struct Progress<'p> {
    ranks: Vec<(Rank, Term)>,
    goal: Goal<'p>,
    site: Span,
}

/// The ranks whose sum bounds the iterations that are left.
pub(super) struct Count(Vec<Rank>);

/// One component of a lexicographic measure.
#[derive(Clone, Copy)]
enum Rank {
    Written(ExprId),
    /// How far the second number is above the first.
    Gap(ExprId, ExprId),
    /// How far apart two numbers are.
    Distance(ExprId, ExprId),
    /// A flag, and the value that lets the loop go on.
    Flag(ExprId, bool),
    /// A variable that is replaced by a field of its value.
    Cursor(VarId),
}

impl<'p> Executor<'p> {
    /// Takes the measure, if the loop has to end.
    pub(super) fn measure_loop(
        &mut self,
        id: ExprId,
        condition: ExprId,
        spec: &LoopSpec,
        assigned: &[VarId],
        env: &Env<'p>,
    ) -> Option<Progress<'p>> {
        let written = spec.measure.iter().map(|&component| self.span(component)).reduce(Span::to);
        let (ranks, goal) = match written {
            Some(_) if !self.is_checking() => return None,
            Some(_) => {
                (spec.measure.iter().copied().map(Rank::Written).collect(), Goal::Turn(written))
            }
            None => {
                let goal = match self.safety_goal(id)? {
                    Goal::Safe(_) if self.on_trial.is_none() => Goal::Turn(None),
                    goal => goal,
                };
                (self.proposed_ranks(condition, assigned, env), goal)
            }
        };
        let ranks = ranks.into_iter().map(|rank| (rank, self.rank(rank, env))).collect();
        Some(Progress { ranks, goal, site: self.span(condition) })
    }

    /// Obliges the measure to be lower than it was.
    pub(super) fn make_progress(&mut self, progress: Progress<'p>, env: &Env<'p>) {
        let lower = progress.ranks.into_iter().rfold(Term::FALSE, |later, (rank, before)| {
            let now = self.rank(rank, env);
            let (less, same) = (self.is_lower(rank, now, before, env), self.terms.eq(now, before));
            let then = self.terms.and(same, later);
            self.terms.or(less, then)
        });
        self.oblige(lower, progress.goal, progress.site);
    }

    pub(super) fn loop_count(&self, code: [ExprId; 2], spec: &LoopSpec, env: &Env<'p>) -> Count {
        Count(match &spec.measure[..] {
            [] => self.proposed_ranks(code[0], &self.assigned_in(&code), env),
            written => written.iter().copied().map(Rank::Written).collect(),
        })
    }

    pub(super) fn remaining(&mut self, Count(ranks): &Count, env: &Env<'p>) -> Term {
        let [zero, one] = [0, 1].map(|it| self.terms.big(it.into()));
        ranks.iter().fold(zero, |sum, &rank| {
            let rank = self.rank(rank, env);
            let number = match self.terms.sort(rank) {
                Sort::BIG => rank,
                Sort::INT => self.terms.widen(rank),
                Sort::BOOL => self.terms.ite(rank, one, zero),
                _ => zero,
            };
            self.terms.arith(Arith::Add, sum, number)
        })
    }

    fn proposed_ranks(&self, condition: ExprId, assigned: &[VarId], env: &Env<'p>) -> Vec<Rank> {
        use CompareOp::*;
        let program = self.program;
        let is_simple = |expr| self.is_simple(expr, &[], env);
        let (mut ranks, mut pending) = (Vec::new(), vec![(condition, true)]);
        while let Some((test, holds)) = pending.pop() {
            match &program[test].kind {
                ExprKind::Connective { left, right, .. } => {
                    pending.extend([(*right, holds), (*left, holds)])
                }
                ExprKind::Primitive { op: Primitive::Basic(BasicOp::Not), args, .. } => {
                    pending.push((args[0], !holds))
                }
                ExprKind::Primitive { op: Primitive::Compare(op), args, .. }
                    if self.is_number(args[0]) && args.iter().copied().all(is_simple) =>
                {
                    ranks.extend(match (op, holds) {
                        (Less | LessEqual, true) | (Greater | GreaterEqual, false) => {
                            Some(Rank::Gap(args[0], args[1]))
                        }
                        (Greater | GreaterEqual, true) | (Less | LessEqual, false) => {
                            Some(Rank::Gap(args[1], args[0]))
                        }
                        (NotEqual, true) | (Equal, false) => Some(Rank::Distance(args[0], args[1])),
                        _ => None,
                    })
                }
                // Lowering a flag ends the loop whatever else the iteration does.
                _ if is_simple(test) => ranks.insert(0, Rank::Flag(test, holds)),
                _ => {}
            }
        }
        let tested = program.mentions(Node::Expr(condition)).vars;
        let is_data = |var: &&VarId| {
            !self.terms.constructors(self.terms.sort(self.scope.store[*var].term)).is_empty()
        };
        let cursors = assigned.iter().filter(|var| tested.contains(*var)).filter(is_data);
        ranks.extend(cursors.copied().map(Rank::Cursor));
        ranks
    }

    fn rank(&mut self, rank: Rank, env: &Env<'p>) -> Term {
        match rank {
            Rank::Written(component) => self.totally(|this| this.expr(component, env, None).term),
            Rank::Gap(low, high) => self.difference(low, high, env),
            Rank::Distance(a, b) => {
                let (up, down) = (self.difference(a, b, env), self.difference(b, a, env));
                let is_up = self.terms.le(down, up);
                self.terms.ite(is_up, up, down)
            }
            Rank::Flag(flag, holds) => {
                let flag = self.simple_value(flag, env);
                if holds { flag } else { self.terms.not(flag) }
            }
            Rank::Cursor(var) => self.scope.store[&var].term,
        }
    }

    /// It does not wrap.
    fn difference(&mut self, low: ExprId, high: ExprId, env: &Env<'p>) -> Term {
        let [low, high] = [low, high].map(|side| {
            let term = self.simple_value(side, env);
            if self.terms.sort(term) == Sort::INT { self.terms.widen(term) } else { term }
        });
        self.terms.arith(Arith::Sub, high, low)
    }

    /// A well-founded order for each kind of rank.
    fn is_lower(&mut self, rank: Rank, now: Term, before: Term, env: &Env<'p>) -> Term {
        match rank {
            Rank::Written(_) => self.terms.is_below(now, before),
            Rank::Gap(side, _) | Rank::Distance(side, _) => {
                let less = self.terms.lt(now, before);
                // Two `int`s have only finitely many differences.
                if self.shape_ty(self.program[side].shape, env).sort == Sort::INT {
                    return less;
                }
                let zero = self.terms.big(0.into());
                let above_floor = self.terms.le(zero, before);
                self.terms.and(less, above_floor)
            }
            Rank::Flag(..) => {
                let is_down = self.terms.not(now);
                self.terms.and(before, is_down)
            }
            Rank::Cursor(_) => self.is_part(now, before, 2),
        }
    }

    /// Whether `part` is inside `whole`, at most `depth` constructors down.
    fn is_part(&mut self, part: Term, whole: Term, depth: usize) -> Term {
        let (sort, mut found) = (self.terms.sort(whole), Term::FALSE);
        for (tag, fields) in self.terms.constructors(sort).to_vec().into_iter().enumerate() {
            for index in (0..fields.len()).filter(|&index| fields[index] == sort && depth > 0) {
                let (built, field) =
                    (self.terms.is(tag, whole), self.terms.select(tag, index, whole));
                let (here, below) =
                    (self.terms.eq(part, field), self.is_part(part, field, depth - 1));
                let inside = self.terms.or(here, below);
                let inside = self.terms.and(built, inside);
                found = self.terms.or(found, inside);
            }
        }
        found
    }
}
