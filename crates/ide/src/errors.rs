//! Why a name cannot be renamed.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("There is no name to rename here.")]
    NoName,
    #[error("`{name}` belongs to the standard library, so it cannot be renamed.")]
    Library { name: String },
    /// A signature of the library asks for this name.
    #[error("A signature of the standard library needs the name `{name}`.")]
    Required { name: String },
    #[error("The module `{name}` is named after its file. Rename the file.")]
    File { name: String },
    #[error("`{name}` is an operator, and another name could group its uses differently.")]
    Operator { name: String },
    #[error(
        "`{new}` cannot be used: the name must be one word that starts with {first} letter and is \
         not a keyword.",
        first = if *is_capitalized { "a capital" } else { "a lower-case" }
    )]
    InvalidName { new: String, is_capitalized: bool },
    /// The same module or type declares `new` at `place`.
    #[error("`{new}` is already declared at {place}.")]
    Duplicate { new: String, place: String },
    /// The name at `place` would come to mean something else.
    #[error("`{new}` is taken: the name at {place} would change its meaning.")]
    Capture { new: String, place: String },
    /// The renamed program would have this new error.
    #[error("The new name would cause an error at {place}: {message}")]
    Breaks { place: String, message: String },
}
