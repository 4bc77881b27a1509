//! Why a name cannot be renamed.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoName,
    Library {
        name: String,
    },
    /// A signature of the library asks for this name.
    Required {
        name: String,
    },
    File {
        name: String,
    },
    Operator {
        name: String,
    },
    InvalidName {
        new: String,
        is_capitalized: bool,
    },
    /// The same module or type declares `new` at `place`.
    Duplicate {
        new: String,
        place: String,
    },
    /// The name at `place` would come to mean something else.
    Capture {
        new: String,
        place: String,
    },
    /// The renamed program would have this new error.
    Breaks {
        place: String,
        message: String,
    },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::NoName => write!(f, "There is no name to rename here."),
            Refusal::Library { name } => {
                write!(f, "`{name}` belongs to the standard library, so it cannot be renamed.")
            }
            Refusal::Required { name } => {
                write!(f, "A signature of the standard library needs the name `{name}`.")
            }
            Refusal::File { name } => {
                write!(f, "The module `{name}` is named after its file. Rename the file.")
            }
            Refusal::Operator { name } => {
                write!(
                    f,
                    "`{name}` is an operator, and another name could group its uses differently."
                )
            }
            Refusal::InvalidName { new, is_capitalized } => {
                let first = if *is_capitalized { "a capital" } else { "a lower-case" };
                write!(
                    f,
                    "`{new}` cannot be used: the name must be one word that starts with {first} \
                     letter and is not a keyword."
                )
            }
            Refusal::Duplicate { new, place } => {
                write!(f, "`{new}` is already declared at {place}.")
            }
            Refusal::Capture { new, place } => {
                write!(f, "`{new}` is taken: the name at {place} would change its meaning.")
            }
            Refusal::Breaks { place, message } => {
                write!(f, "The new name would cause an error at {place}: {message}")
            }
        }
    }
}

impl std::error::Error for Refusal {}
