//! The patterns, constructors and fields of a predicate that is printed from the IR.

use refrain_diagnostics::deep;
use refrain_ir::{Case, ConstructorId, PatternId, PatternKind, split_path};
use refrain_typing::Meaning;

use crate::code::{Code, Doc, Level, docs};
use crate::errors;
use crate::pattern::{alias, either, elements, range};
use crate::predicate::Site;
use crate::printer::Printer;

impl Printer<'_> {
    pub fn core_case(&mut self, case: &Case, site: &mut Site) -> (Doc, Code) {
        let pattern = self.core_pattern(case.pattern, site);
        let guard = case.guard.map(|it| docs![" when ", self.predicate(it, site).at(Level::Or)]);
        (docs![pattern, guard], self.predicate(case.body, site))
    }

    pub fn core_pattern(&mut self, id: PatternId, site: &mut Site) -> Code {
        use PatternKind::*;
        let kind = &self.program[id].kind;
        let mut all = |parts: &[PatternId]| -> Vec<Code> {
            parts.iter().map(|&part| deep(|| self.core_pattern(part, site))).collect()
        };
        match kind {
            Any => Code::word("_"),
            Bind { var, inner } => {
                let (inner, name) = (all(inner.as_slice()).pop(), self.binder(*var, site));
                inner.map_or(name.clone(), |it| alias(it, name.word.as_deref().unwrap_or("_")))
            }
            Constant(constant) => self.constant(constant, site.at),
            CharRange(first, last) => range(*first, *last),
            Tuple(parts) => Code::tuple(all(parts)),
            Array(parts) => elements("[|", all(parts), "|]"),
            Iarray(parts) => {
                let array = elements("[|", all(parts), "|]");
                self.frozen(array)
            }
            Or(left, right) => either(all(&[*left, *right])),
            Annotated { inner, .. } => self.core_pattern(*inner, site),
            Construct { constructor, fields } => {
                self.core_data(*constructor, site, |printer, at, site| {
                    printer.core_pattern(fields[at], site)
                })
            }
        }
    }

    /// A constructor or a record, with what `field` gives for each position that is not ghost.
    pub fn core_data(
        &mut self,
        id: ConstructorId,
        site: &mut Site,
        field: impl Fn(&mut Self, usize, &mut Site) -> Code,
    ) -> Code {
        let declared = &self.program[id];
        let real = (0..declared.fields.len()).filter(|&at| !declared.fields[at].modes.ghost);
        let mut parts: Vec<_> = real.map(|at| (at, field(self, at, site))).collect();
        let arguments = if declared.fields.iter().any(|field| field.binder.is_some()) {
            parts.extend(parts.is_empty().then(|| (0, Code::unit())));
            let entry = |(at, value): (usize, Code)| {
                docs![self.field_path(id, at, site), " = ", value.at(Level::Or)]
            };
            vec![Code::bracketed("{", parts.into_iter().map(entry), "}")]
        } else {
            parts.into_iter().map(|(_, part)| part).collect()
        };
        let name = split_path(&declared.name).1;
        let constructor = match name {
            "" => return arguments.into_iter().next().unwrap_or_else(Code::unit),
            "[]" | "::" => Some(crate::code::spelled(name)),
            _ => self.path_to(site.at, &|item| item.meaning == Meaning::Constructor(id)),
        };
        match constructor {
            Some(path) => Code::word(&path).construct(arguments),
            None => self.refuse(errors::out_of_scope(site.at, name)),
        }
    }

    /// A field that is not in scope is left to OCaml to find by its type.
    pub fn field_path(&mut self, record: ConstructorId, index: usize, site: &Site) -> String {
        let (program, meaning) = (self.program, Meaning::Field(record, index));
        let name = program[record].fields[index].binder.map_or("", |it| program[it].name.as_str());
        self.path_to(site.at, &|item| item.meaning == meaning).unwrap_or_else(|| name.into())
    }
}
