//! How well a name matches what has been typed.

/// Smaller is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    Prefix,
    /// It holds what was typed, in either case.
    Part,
    /// It has the letters in order, as `fold_left` has those of `fl`.
    Letters,
}

pub fn closeness(typed: &str, name: &str) -> Option<Closeness> {
    if name.starts_with(typed) {
        return Some(Closeness::Prefix);
    }
    let (typed, name) = (typed.to_lowercase(), name.to_lowercase());
    if name.contains(&typed) {
        return Some(Closeness::Part);
    }
    let mut letters = name.chars();
    typed.chars().all(|wanted| letters.any(|it| it == wanted)).then_some(Closeness::Letters)
}
