//! Values as plain trees: the inputs that are tried, and the outputs that are shown.

use refrain_ir::{Constant, ConstructorId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sample {
    /// An `Int` also stands for a value of a type variable.
    Constant(Constant),
    Tuple(Vec<Sample>),
    /// Lists, records, cells and exceptions too. Ghost fields are included.
    Construct(ConstructorId, Vec<Sample>),
    Iarray(Vec<Sample>),
    Array(Vec<Sample>),
    /// A function of one argument, by cases. With no `otherwise` it raises on other arguments.
    Table {
        cases: Vec<(Sample, Sample)>,
        otherwise: Option<Box<Sample>>,
    },
    /// Only in outputs: a value that has no source syntax, such as `<fun>`.
    Hidden(&'static str),
}
