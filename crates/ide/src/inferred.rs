//! The modes and kinds that a definition has without saying so.

use refrain_ir::{Program, Promise, VarId};
use refrain_syntax::ast::{Binding, Name};
use refrain_typing::{Meaning, Namespace, show_kind};

use crate::declaration::variable;
use crate::reader::Reader;
use crate::value_type::ValueType;

/// Each word that can be inferred, and the other one of its axis.
const OPPOSITES: [(&str, &str); 4] =
    [("local", "global"), ("unique", "aliased"), ("once", "many"), ("portable", "nonportable")];

impl Reader<'_> {
    pub fn top_level_var(&self, binding: &Binding) -> Option<VarId> {
        let name = self.name_with_span(variable(&binding.pattern)?.span, Namespace::Value)?;
        let Meaning::Value(var) = name.meaning else { return None };
        self.analysis.program[var].definition.map(|_| var)
    }
}

/// The written words, and the inferred ones of the other axes.
pub fn all_modes<'m>(
    written: &'m [Name],
    inferred: &'m [&'m str],
) -> impl Iterator<Item = &'m str> {
    let is_written = |word: &str| written.iter().any(|it| it.text == word);
    let is_open = move |word: &&str| {
        !is_written(word)
            && !OPPOSITES.iter().any(|&(one, other)| one == *word && is_written(other))
    };
    written.iter().map(|it| it.text.as_str()).chain(inferred.iter().copied().filter(is_open))
}

/// A binder for each generic of a value that has a kind which its type does not show.
pub fn unwritten_kinds(program: &Program, var: VarId, ty: &ValueType) -> Vec<String> {
    let binder = |generic| {
        let kind = *program.kinds.get(generic).filter(|&&it| it != Promise::default())?;
        let opening = format!("('{} :", program[*generic].name);
        (!ty.to_string().contains(&opening)).then(|| format!("{opening} {})", show_kind(kind)))
    };
    program[var].generics.iter().filter_map(binder).collect()
}
