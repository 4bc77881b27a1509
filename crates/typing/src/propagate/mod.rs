//! Carrying written types to places where none is written.
//!
//! Nothing here is trusted. A type that is proposed for a value is checked by the verifier, and one
//! that is found for `assume_` is tested when the program runs.

mod assume;
mod copy;
mod form;
mod propose;
mod solve;
mod synthesize;
