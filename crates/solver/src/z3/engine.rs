//! Z3's solvers, and the assignments that they find.

use std::ffi::{CStr, CString};
use std::rc::Rc;

use refrain_diagnostics::interruptible;
use rustc_hash::FxHashMap;
use z3_sys::*;

use super::{Ast, Context};
use crate::Answer;

#[derive(Clone, Copy)]
pub struct Limit {
    /// In Z3's `rlimit` units, which do not depend on the machine.
    pub work: u32,
    /// For the procedures that count their work badly. Z3 starts a thread to enforce it.
    pub milliseconds: Option<u32>,
}

/// A method gives `None` if Z3 reported an error, after which the engine should be dropped.
pub struct Engine {
    context: Rc<Context>,
    raw: Z3_solver,
}

impl Engine {
    /// The bare SMT core: the cheapest to make, and it keeps its state across push and pop.
    pub fn incremental(context: &Rc<Context>) -> Option<Engine> {
        Engine::holding(context, unsafe { Z3_mk_simple_solver(context.raw)? })
    }

    /// Runs the named tactics one after another.
    pub fn from_tactics(context: &Rc<Context>, names: &[&CStr]) -> Option<Engine> {
        let z3 = context.raw;
        let mut held = Vec::new();
        // SAFETY: each tactic is retained as soon as it is made, and released once the solver has
        // taken its own reference.
        unsafe {
            let mut hold = |tactic: Option<Z3_tactic>| {
                Z3_tactic_inc_ref(z3, tactic?);
                held.push(tactic?);
                tactic
            };
            let skip = hold(Z3_mk_tactic(z3, c"skip".as_ptr()));
            let chain = names.iter().fold(skip, |chain, name| {
                let next = hold(Z3_mk_tactic(z3, name.as_ptr()))?;
                hold(Z3_tactic_and_then(z3, chain?, next))
            });
            let engine = chain
                .and_then(|chain| Engine::holding(context, Z3_mk_solver_from_tactic(z3, chain)?));
            held.into_iter().for_each(|tactic| Z3_tactic_dec_ref(z3, tactic));
            engine
        }
    }

    fn holding(context: &Rc<Context>, raw: Z3_solver) -> Option<Engine> {
        unsafe { Z3_solver_inc_ref(context.raw, raw) };
        Some(Engine { context: context.clone(), raw })
    }

    pub fn push(&mut self) -> Option<()> {
        unsafe { Z3_solver_push(self.context.raw, self.raw) };
        self.context.succeeded()
    }

    pub fn pop(&mut self, frames: usize) -> Option<()> {
        unsafe { Z3_solver_pop(self.context.raw, self.raw, frames as u32) };
        self.context.succeeded()
    }

    pub fn assert(&mut self, formulas: &[Ast]) -> Option<()> {
        formulas.iter().try_for_each(|&formula| {
            unsafe { Z3_solver_assert(self.context.raw, self.raw, self.context.ast(formula)?) };
            self.context.succeeded()
        })
    }

    pub fn check(&mut self, limit: Limit) -> Option<Answer> {
        // Limits go on the context, since giving a solver parameters makes it validate them all.
        let milliseconds = limit.milliseconds.unwrap_or(u32::MAX);
        for (name, value) in [(c"rlimit", limit.work), (c"timeout", milliseconds)] {
            let value = CString::new(value.to_string()).ok()?;
            unsafe { Z3_update_param_value(self.context.raw, name.as_ptr(), value.as_ptr()) };
            self.context.succeeded()?;
        }
        let interrupt = self.context.interrupter();
        let answer =
            interruptible(interrupt, || unsafe { Z3_solver_check(self.context.raw, self.raw) });
        self.context.succeeded()?;
        Some(match answer {
            Z3_L_FALSE => Answer::Unsat,
            Z3_L_TRUE => Answer::Sat,
            _ => Answer::Unknown,
        })
    }

    /// The `rlimit` units that all the engines of this context have used.
    pub fn work(&self) -> Option<u64> {
        let z3 = self.context.raw;
        // SAFETY: the statistics are retained while they are read, and each index is in range.
        unsafe {
            let stats = Z3_solver_get_statistics(z3, self.raw)?;
            Z3_stats_inc_ref(z3, stats);
            let is_work =
                |&i: &u32| CStr::from_ptr(Z3_stats_get_key(z3, stats, i)) == c"rlimit count";
            let read = |index| match Z3_stats_is_uint(z3, stats, index) {
                true => Z3_stats_get_uint_value(z3, stats, index).into(),
                false => Z3_stats_get_double_value(z3, stats, index) as u64,
            };
            let work = (0..Z3_stats_size(z3, stats)).find(is_work).map(read);
            Z3_stats_dec_ref(z3, stats);
            work
        }
    }

    pub fn assignment(&self) -> Option<Assignment> {
        let raw = unsafe { Z3_solver_get_model(self.context.raw, self.raw)? };
        unsafe { Z3_model_inc_ref(self.context.raw, raw) };
        Some(Assignment { context: self.context.clone(), raw })
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        unsafe { Z3_solver_dec_ref(self.context.raw, self.raw) }
    }
}

/// What Z3 calls a model. It satisfies the encoded formulas, which may say less than the terms.
pub struct Assignment {
    context: Rc<Context>,
    raw: Z3_model,
}

impl Assignment {
    /// Z3 forgets what it has evaluated whenever it may invent the values that are missing. So all
    /// are first taken as far as they go without that, and shared parts are evaluated once.
    pub fn values(&self, asts: impl Iterator<Item = Ast>) -> Vec<Ast> {
        let partial: Vec<_> = asts.map(|ast| self.evaluate(ast, false)).collect();
        let mut completed = FxHashMap::default();
        let complete = |ast| *completed.entry(ast).or_insert_with(|| self.evaluate(ast, true));
        partial.into_iter().map(complete).collect()
    }

    fn evaluate(&self, ast: Ast, may_invent: bool) -> Ast {
        self.context.make_ast(|z3| {
            let mut value = self.context.ast(ast)?;
            unsafe { Z3_model_eval(z3, self.raw, value, may_invent, &mut value) }.then_some(value)
        })
    }
}

impl Drop for Assignment {
    fn drop(&mut self) {
        unsafe { Z3_model_dec_ref(self.context.raw, self.raw) }
    }
}
