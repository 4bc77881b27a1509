//! Loops. A loop forgets the variables that it assigns, so one iteration stands for all. What is
//! known at its head is proved on entry and after that iteration.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, LoopSpec, Scalar, VarId};
use refrain_logic::{Arith, Sort, Term};
use refrain_modes::Container;

use super::{Env, Executor, Gap, Goal, GuessId, Note, Place, Val};

/// A loop that has been entered.
struct Head<'p> {
    spec: &'p LoopSpec,
    site: Span,
    /// The tracked variables that it assigns.
    assigned: Vec<VarId>,
    /// The bounds that are inferred for those that are numbers.
    guess: Option<GuessId>,
    counter: Option<Counter>,
}

/// The index of a `for` loop.
#[derive(Clone, Copy)]
struct Counter {
    var: VarId,
    first: Term,
    upward: bool,
}

impl<'p> Executor<'p> {
    pub(super) fn while_loop(
        &mut self,
        id: ExprId,
        [condition, body]: [ExprId; 2],
        spec: &'p LoopSpec,
        env: &Env<'p>,
    ) {
        let count = self.is_metered().then(|| self.loop_count([condition, body], spec, env));
        let most = count.as_ref().map(|count| self.remaining(count, env));
        let head = self.enter_loop(id, &[condition, body], spec, None, env);
        let span = self.span(condition);
        let turn = |this: &mut Self| {
            this.assume_head(&head, None, env);
            let progress = this.measure_loop(id, condition, spec, &head.assigned, env);
            let before = count.as_ref().map(|count| (count, this.remaining(count, env)));
            let test = this.expr(condition, env, None).term;
            this.iteration(&head, Place::Branch { fork: id, code: body }, test, |this| {
                this.note(|| Note::Condition(span, true));
                before.iter().for_each(|&(_, before)| this.start_count(before, span));
                this.expr(body, env, None);
                this.prove_head(&head, None, env, false);
                progress.into_iter().for_each(|progress| this.make_progress(progress, env));
                if let Some((count, before)) = before {
                    let after = this.remaining(count, env);
                    this.count_down(before, after, span);
                }
            });
            test
        };
        let test = match most {
            None => turn(self),
            // That iteration is the dearest, so the last test of the condition is another one.
            Some(most) => {
                // The first test runs whatever the measure is, and may raise.
                let (zero, most) = (self.terms.big(0.into()), self.at_least_zero(most));
                self.repeated([zero, most], turn);
                self.assume_head(&head, None, env);
                self.expr(condition, env, None).term
            }
        };
        let ended = self.terms.not(test);
        self.learn(ended);
        self.note(|| Note::Condition(span, false));
    }

    pub(super) fn for_loop(
        &mut self,
        id: ExprId,
        index: VarId,
        [first, last, body]: [ExprId; 3],
        upward: bool,
        spec: &'p LoopSpec,
        env: &Env<'p>,
    ) {
        let written = (if upward { [first, last] } else { [last, first] }).map(|it| self.span(it));
        let [first, last] = [first, last].map(|bound| self.expr(bound, env, None).term);
        let (low, high) = if upward { (first, last) } else { (last, first) };
        let (before, step) =
            (self.scope.store.clone(), self.terms.int(if upward { 1 } else { -1 }));
        let counter = Counter { var: index, first, upward };
        let head = self.enter_loop(id, &[body], spec, Some(counter), env);

        let current = self.fresh(self.terms.sort(first));
        let (above, below) = (self.terms.le(low, current), self.terms.le(current, high));
        let in_range = self.terms.and(above, below);
        let turn = |this: &mut Self| {
            this.iteration(&head, Place::Branch { fork: id, code: body }, in_range, |this| {
                this.note(|| Note::Range { index, low: written[0], high: written[1] });
                this.assume_head(&head, Some(current), env);
                let inside = this.with_index(&head, Some(current), env);
                this.expr(body, &inside, None);
                let next = this.terms.arith(Arith::Add, current, step);
                this.prove_head(&head, Some(next), env, false);
            })
        };
        match self.is_metered().then(|| [low, high].map(|end| self.terms.widen(end))) {
            Some(range) => self.repeated(range, turn),
            None => turn(self),
        }

        let is_empty = self.terms.lt(high, low);
        let beyond = self.terms.arith(Arith::Add, last, step);
        let end = self.terms.ite(is_empty, first, beyond);
        self.assume_head(&head, Some(end), env);
        for var in &head.assigned {
            let unchanged = self.terms.eq(self.scope.store[var].term, before[var].term);
            let fact = self.terms.implies(is_empty, unchanged);
            self.learn(fact);
        }
    }

    /// Proves the invariants on entry, and moves on to the start of any iteration.
    fn enter_loop(
        &mut self,
        id: ExprId,
        repeated: &[ExprId],
        spec: &'p LoopSpec,
        counter: Option<Counter>,
        env: &Env<'p>,
    ) -> Head<'p> {
        let (site, assigned) = (self.span(id), self.assigned_in(repeated));
        let mut head = Head { spec, site, assigned, guess: None, counter };
        let first = counter.map(|counter| counter.first);
        let on_entry = self.numbers(&head.assigned);
        if !on_entry.is_empty() && self.may_guess() {
            let landmarks = self.landmarks(id, &on_entry, &head.assigned, env);
            let state = self.loop_state(&head, first);
            head.guess = self.guess_bounds(&state, on_entry.len(), &landmarks);
        }
        self.prove_head(&head, first, env, true);
        self.forget_writes(&head);
        head
    }

    fn forget_writes(&mut self, head: &Head<'p>) {
        self.forget(&head.assigned, |var| Gap::Loop(head.site, var));
        self.forget_fields(super::Lapse::Loop, head.site);
    }

    /// It leaves no write behind, and no fact unless its steps are charged.
    fn iteration(
        &mut self,
        head: &Head<'p>,
        body: Place,
        condition: Term,
        run: impl FnOnce(&mut Self),
    ) {
        let before = self.scope.clone();
        let once = |this: &mut Self| {
            this.under(condition, |this| {
                this.pass(body, &before);
                this.charge_iteration(head.site);
                run(this)
            })
        };
        if condition == Term::FALSE {
            self.pass_by(body, &before);
        } else if self.is_metered() {
            once(self);
        } else if self.is_checking() {
            self.isolated(once);
        }
        if self.is_metered() {
            self.forget_writes(head);
        }
    }

    fn prove_head(&mut self, head: &Head<'p>, index: Option<Term>, env: &Env<'p>, on_entry: bool) {
        let env = self.with_index(head, index, env);
        for conjunct in self.invariant_conjuncts(head) {
            let claim = self.totally(|this| this.expr(conjunct, &env, None).term);
            self.oblige(claim, Goal::Invariant { on_entry }, self.span(conjunct));
        }
        if let Some(guess) = head.guess {
            let state = self.loop_state(head, index);
            self.keep_bounds(guess, &state, head.site);
        }
    }

    fn assume_head(&mut self, head: &Head<'p>, index: Option<Term>, env: &Env<'p>) {
        if let Some(guess) = head.guess {
            let state = self.loop_state(head, index);
            self.assume_bounds(guess, &state);
        }
        let env = self.with_index(head, index, env);
        for conjunct in self.invariant_conjuncts(head) {
            let holds = self.trusting(|this| this.expr(conjunct, &env, None).term);
            self.learn(holds);
            let span = self.span(conjunct);
            self.note(|| Note::Invariant(span));
        }
    }

    fn invariant_conjuncts(&self, head: &Head<'p>) -> Vec<ExprId> {
        head.spec.invariants.iter().flat_map(|&claim| self.program.conjuncts(claim)).collect()
    }

    fn with_index(&mut self, head: &Head<'p>, index: Option<Term>, env: &Env<'p>) -> Env<'p> {
        let Some((Counter { var, .. }, term)) = head.counter.zip(index) else { return env.clone() };
        let (ty, source) = (self.scalar(Scalar::Int), self.program[var].span);
        env.with(var, Val { term, ty, source })
    }

    /// The variables that are numbers, and the lengths of those that are buffers.
    fn numbers(&mut self, vars: &[VarId]) -> Vec<Term> {
        let number = |&var: &VarId| {
            let term = self.scope.store[&var].term;
            match self.modes.cells.container(var) {
                Some(Container::Buffer) => Some(self.length(term)),
                _ => self.terms.sort(term).is_number().then_some(term),
            }
        };
        vars.iter().filter_map(number).collect()
    }

    /// The numbers that change: the variables, the index, and how many iterations are done. Then
    /// the flags that do.
    fn loop_state(&mut self, head: &Head<'p>, index: Option<Term>) -> Vec<Term> {
        let mut state = self.numbers(&head.assigned);
        if let Some((Counter { first, upward, .. }, index)) = head.counter.zip(index) {
            let (from, to) = if upward { (first, index) } else { (index, first) };
            state.push(index);
            if !(upward && self.terms.as_int(first) == Some(0)) {
                state.push(self.terms.arith(Arith::Sub, to, from));
            }
        }
        let values = head.assigned.iter().map(|var| self.scope.store[var].term);
        state.extend(values.filter(|&term| self.terms.sort(term) == Sort::BOOL));
        state
    }
}
