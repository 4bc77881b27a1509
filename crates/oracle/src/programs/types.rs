//! Types, written in prefix form with one letter for each constructor.
//!
//! `i b s c f u` are the scalars, and `r` and `v` the prelude's record and variant. `L O R A` take one
//! type (list, option, ref, array) and `P F` two (pair, function). In a rule, `T X Y` stand for any
//! type, and `D E` for one with no function in it.

use std::collections::BTreeMap;

use fastrand::Rng;

/// What the variables of a rule stand for.
pub type Bindings = BTreeMap<char, String>;

pub fn is_variable(letter: char) -> bool {
    "TXYDE".contains(letter)
}

pub fn admits(variable: char, ty: &str) -> bool {
    !("DE".contains(variable) && ty.contains('F'))
}

fn arity(letter: char) -> usize {
    usize::from("LORAPF".contains(letter)) + usize::from("PF".contains(letter))
}

/// The first whole type of `text`, and the rest.
pub fn split(text: &str) -> (&str, &str) {
    let mut missing = 1;
    let last = text.chars().position(|letter| {
        missing = missing + arity(letter) - 1;
        missing == 0
    });
    text.split_at(last.map_or(0, |last| last + 1))
}

pub fn matching(pattern: &str, mut ty: &str) -> Option<Bindings> {
    let mut bindings = Bindings::new();
    for letter in pattern.chars() {
        if is_variable(letter) {
            let (first, rest) = split(ty);
            admits(letter, first).then(|| bindings.insert(letter, first.into()))?;
            ty = rest;
        } else {
            ty = ty.strip_prefix(letter)?;
        }
    }
    Some(bindings)
}

pub fn random(rng: &mut Rng, depth: usize, with_functions: bool) -> String {
    let letters = if depth == 0 { "iiiibsscfurv" } else { "iiibssurvLLOPRAFF" };
    let letters: Vec<_> = letters.chars().filter(|&it| with_functions || it != 'F').collect();
    let head = letters[rng.usize(..letters.len())];
    let with_functions = with_functions && !"RA".contains(head);
    let parts: String = (0..arity(head)).map(|_| random(rng, depth - 1, with_functions)).collect();
    format!("{head}{parts}")
}

/// The type in OCaml's syntax.
pub fn written(ty: &str) -> String {
    let (first, second) = split(&ty[1..]);
    match &ty[..1] {
        "i" => "int".into(),
        "b" => "bool".into(),
        "s" => "string".into(),
        "c" => "char".into(),
        "f" => "float".into(),
        "u" => "unit".into(),
        "L" => written(first) + " list",
        "O" => written(first) + " option",
        "R" => written(first) + " ref",
        "A" => written(first) + " array",
        "P" => format!("({} * {})", written(first), written(second)),
        "F" => format!("({} -> {})", written(first), written(second)),
        declared => declared.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_matches_one_whole_type() {
        let bindings = matching("FXY", "FPiLsOb").unwrap();
        assert_eq!(written(&bindings[&'X']), "(int * string list)");
        assert_eq!(written(&bindings[&'Y']), "bool option");
        assert_eq!(matching("LD", "LFii"), None);
    }
}
