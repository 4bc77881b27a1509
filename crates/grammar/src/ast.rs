//! The syntax tree: what was written, with operators associated and literals decoded.
//!
//! Parentheses and `begin … end` leave no node; they only widen the span of what they hold.
//! An `Error` node stands where an error has been reported already, and should cause no more.
//! So does a [`Name`] with no text, as after the dot of an unfinished `List.` or `r.`.

mod attribute;
mod expr;
mod item;
mod pattern;
mod types;

pub use attribute::*;
pub use expr::*;
pub use item::*;
pub use pattern::*;
pub use types::*;

use std::fmt;

use refrain_diagnostics::Span;
pub use smol_str::SmolStr;

/// One word or operator. The name of `( + )` is `+`, and that of `'a` is `a`.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

/// `A.B.name`. The built-in constructors are the paths `()`, `[]`, `::`, `true` and `false`.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub modules: Vec<ModuleStep>,
    pub name: Name,
}

/// One module on the way to a name. It has arguments only in a type, as in `Set.Make(Int).t`.
#[derive(Clone, Debug, PartialEq)]
pub struct ModuleStep {
    pub name: Name,
    pub arguments: Vec<Path>,
}

impl Path {
    pub fn span(&self) -> Span {
        self.modules.first().map_or(self.name.span, |first| first.name.span.to(self.name.span))
    }

    /// The name, if no module qualifies it.
    pub fn unqualified(&self) -> Option<&Name> {
        self.modules.is_empty().then_some(&self.name)
    }
}

impl From<Name> for Path {
    fn from(name: Name) -> Path {
        Path { modules: Vec::new(), name }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in &self.modules {
            f.write_str(&step.name.text)?;
            for argument in &step.arguments {
                write!(f, "({argument})")?;
            }
            f.write_str(".")?;
        }
        f.write_str(&self.name.text)
    }
}

/// The words after `@` (modes) or `@@` (modalities), unchecked. `local_` is the word `local`,
/// and `global_` is `global`.
pub type Modes = Vec<Name>;

#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentLabel {
    None,
    Labelled(Name),
    Optional(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// Within 63 bits.
    Int(i64),
    Bigint(num_bigint::BigInt),
    Float(f64),
    Char(u8),
    String(Vec<u8>),
}
