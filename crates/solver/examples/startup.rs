//! The solver's share of checking a small file: three definitions and five easy queries.
//!
//! Time the whole process, for instance with `hyperfine -N`.

#[path = "../tests/solver/notation.rs"]
mod notation;

use refrain_solver::{Answer, Effort, Solver};

const DEFINITIONS: [&[&str]; 3] = [
    &["X < 0Z |- 0Z - X >= 0Z", "R = if(X < 0Z, 0Z - X, X) |- R >= 0Z && (R = X || R = 0Z - X)"],
    &[
        "L <= H; R = if(X < L, L, if(X > H, H, X)) |- L <= R && R <= H",
        "L <= H; R = if(X < L, L, if(X > H, H, X)) |- L <= X && X <= H ==> R = X",
    ],
    &["L <= H; D = if(X < L, L, if(X > H, H, X)) - if(Y < L, L, if(Y > H, H, Y)) \
       |- if(D < 0Z, 0Z - D, D) <= if(X < Y, Y - X, X - Y)"],
];

fn main() -> Result<(), String> {
    refrain_solver::tune_allocator();
    refrain_solver::check_version()?;
    // The checker works on threads of its own, and each has its own heap.
    std::thread::spawn(check_all).join().map_err(|_| "a goal was not proved".to_owned())
}

fn check_all() {
    for goals in DEFINITIONS {
        let (mut notation, mut solver) = (notation::Notation::default(), Solver::default());
        for goal in goals {
            let query = notation.query(goal);
            assert_eq!(solver.check(&notation.terms, &query, Effort::Full), Answer::Unsat);
        }
    }
}
