//! The built-in machine.
//!
//! `lower` turns the IR into a small untyped tree, either erasing ghost code or writing every
//! contract out as checking code. `assemble` turns that into bytecode for `machine`, and `runtime`
//! gives the primitives their meaning. [`run`] and [`Replayer`] share all four.

mod assemble;
mod blame;
mod code;
mod errors;
mod lower;
mod machine;
mod maker;
mod primitives;
mod replay;
mod run;
mod runtime;
mod sample;
mod schedule;
mod show;
mod term;
mod text;
mod trace;
mod value;

pub use blame::{Violation, ViolationKind, Wrap};
pub use machine::STACK_LIMIT;
pub use maker::{Gives, Maker, Pick};
pub use primitives::{NoValue, Primitives};
pub use replay::{Call, Ending, Halt, Outcome, Replayer};
pub use run::{Host, Sandbox, apply_primitive, run, run_monitored};
pub use sample::Sample;
pub use schedule::{Access, Schedule, Switch, Turn};
pub use show::{show, show_argument, show_argument_in, show_constructed, show_in};
pub use trace::{Observation, Subject};
