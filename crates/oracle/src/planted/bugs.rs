//! Ten ways to make the checker unsound. Each swaps one expression, which occurs once in its file.

pub struct Bug {
    pub name: &'static str,
    /// Under `crates/`.
    pub file: &'static str,
    pub right: &'static str,
    pub wrong: &'static str,
    /// The family that is tried first, to save time. The others follow.
    pub likeliest: &'static str,
}

pub const BUGS: [Bug; 10] = [
    Bug {
        name: "no wrap below min_int",
        file: "solver/src/encode/integers.rs",
        right: "self.z3.ite(too_low, moved(MODULUS), wrapped)",
        wrong: "wrapped",
        likeliest: "arithmetic",
    },
    Bug {
        name: "a fact leaks from its branch",
        file: "verify/src/symbolic/facts.rs",
        right: "self.terms.implies(self.scope.path, claim)",
        wrong: "claim",
        likeliest: "branches",
    },
    Bug {
        name: "an inferred measure is not checked",
        file: "verify/src/symbolic/measure.rs",
        right: "this.oblige(Term::FALSE, goal, calls[0].span)",
        wrong: "()",
        likeliest: "termination",
    },
    Bug {
        name: "a handler keeps the facts of its body",
        file: "verify/src/symbolic/expr.rs",
        right: "self.under(returned, body)",
        wrong: "self.under(Term::TRUE, body)",
        likeliest: "handlers",
    },
    Bug {
        name: "a loop misses the writes of its condition",
        file: "verify/src/symbolic/loops.rs",
        right: "self.enter_loop(id, &[condition, body], spec, None, env)",
        wrong: "self.enter_loop(id, &[body], spec, None, env)",
        likeliest: "loops",
    },
    Bug {
        name: "a mutable type is covariant",
        file: "verify/src/symbolic/subtype.rs",
        right: "matches!(variance, Variance::Contravariant | Variance::Invariant)",
        wrong: "matches!(variance, Variance::Contravariant)",
        likeliest: "variance",
    },
    Bug {
        name: "a field read misses a write to an alias",
        file: "verify/src/symbolic/memory.rs",
        right: "self.terms.ite(is_same, value, old)",
        wrong: "old",
        likeliest: "fields",
    },
    Bug {
        name: "an instance ignores the refinement of its binder",
        file: "verify/src/symbolic/membership.rs",
        right: "self.restrict(holds)",
        wrong: "()",
        likeliest: "quantifiers",
    },
    Bug {
        name: "a handler catches whatever its guard says",
        file: "verify/src/symbolic/raises/handlers.rs",
        right: "this.terms.and(reaches_guard, passes)",
        wrong: "reaches_guard",
        likeliest: "raises",
    },
    Bug {
        name: "a ghost value steers an if",
        file: "modes/src/expr.rs",
        right: "self.operand(*condition, GhostUse::Condition)",
        wrong: "self.expr(*condition, None)",
        likeliest: "ghosts",
    },
];
