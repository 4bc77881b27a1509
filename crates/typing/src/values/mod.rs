//! Expressions, patterns and bindings.

mod apply;
mod attributes;
mod binding;
mod cases;
mod cost;
mod data;
mod exhaustive;
mod expr;
mod external;
mod format;
mod function;
mod lemma;
mod loops;
mod packed;
mod pattern;
mod quantifier;
mod raises;
mod record;

pub use binding::{Bound, Group, check_distinct, rounds};
pub use cost::LooseCost;
pub use external::External;
pub use lemma::lemma_name;
pub use pattern::names_in;
pub use raises::LooseClaim;
