//! What clients see of a module that has a signature: a copy of the signature, with new abstract
//! types, whose `val`s hide the module's values.

use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_ir::{DeclId, DeclKind, DefId, ExprKind, Hidden, Promise, ShapeId};

use super::progress::Matching;
use super::{Functor, Renaming, Template};
use crate::names::Address;
use crate::names::Entry;
use crate::typer::Typer;

struct Sealer<'m> {
    /// With none, the signature is taken on trust.
    matching: Option<&'m Matching>,
    /// From the signature to its copy.
    exported: Renaming,
    /// From the inside of each functor of the module to its copy inside the exported functor.
    bridge: Renaming,
}

impl Typer<'_> {
    pub(super) fn seal(&mut self, signature: &Template, matching: Option<&Matching>) -> Entry {
        let mut sealer = Sealer {
            matching,
            exported: self.renaming_for(signature),
            bridge: Renaming::default(),
        };
        self.export(signature, &mut sealer)
    }

    fn export(&mut self, signature: &Template, sealer: &mut Sealer) -> Entry {
        for &declared in &signature.definitions {
            if let Some(copy) = self.copy_definition(declared, &mut sealer.exported) {
                self.connect(declared, copy, sealer);
            }
        }
        self.export_entry(&signature.module, sealer)
    }

    /// Puts the module's values and constructors behind the copy of one declaration.
    fn connect(&mut self, declared: DefId, copy: DefId, sealer: &Sealer) {
        let (decls, constructors) = self.defined_types(declared);
        for decl in decls {
            if let DeclKind::Sealed(kind) = self.program[decl].kind
                && let Some(&given) = sealer.matching.and_then(|it| it.renaming.decls.get(&decl))
            {
                let given = sealer.bridge.decl(given);
                let behind = self.shape_of_decl(given, &self.parameter_shapes(given));
                let is_seen = kind == Promise::default() && self.scope.in_library;
                self.represent(sealer.exported.decl(decl), behind, is_seen);
            }
        }
        for constructor in constructors {
            let given = sealer
                .matching
                .and_then(|matching| matching.renaming.constructors.get(&constructor));
            self.program[sealer.exported.constructor(constructor)].behind =
                given.map(|&given| sealer.bridge.constructor(given));
        }
        for var in self
            .defined_vars(declared)
            .into_iter()
            .filter(|&var| self.program.is_hidden(var))
            .collect::<Vec<_>>()
        {
            let value = self.program[copy].bindings()[0].value;
            let hidden = match sealer.matching.map(|matching| matching.renaming.vars.get(&var)) {
                None => Hidden::Trusted,
                Some(Some(&checked)) => {
                    Hidden::Sealed(self.read(sealer.bridge.var(checked), self.program[value].span))
                }
                // A later `val` of the same name hides it, or its error is reported.
                Some(None) => {
                    self.emitted.retain(|&id| id != copy);
                    Hidden::Declared
                }
            };
            self.program[value].kind = ExprKind::Hidden(hidden);
        }
    }

    pub(super) fn represent(&mut self, sealed: DeclId, behind: ShapeId, is_seen: bool) {
        self.publish(behind);
        self.program.see_through.extend(is_seen.then_some(sealed));
        self.program.representations.insert(sealed, behind);
    }

    fn export_entry(&mut self, entry: &Entry, sealer: &mut Sealer) -> Entry {
        deep(|| match entry {
            Entry::Module(table) => {
                Entry::Module(table.map(|entry| self.export_entry(entry, sealer)))
            }
            Entry::Functor(functor) if !functor.is_closed => self.export_functor(functor, sealer),
            _ => self.copy_entry(entry, &mut sealer.exported),
        })
    }

    /// The exported functor's body is the module's own, followed by the exports of its result.
    fn export_functor(&mut self, declared: &Arc<Functor>, sealer: &mut Sealer) -> Entry {
        let given = sealer.matching.map(|it| it.renaming.functors.get(&Address::of(declared)));
        let inside = match given {
            Some(Some(given)) => &given.functor.body.definitions[..],
            Some(None) => return Entry::Broken,
            None => &[],
        };
        let parameter = declared
            .parameter
            .as_ref()
            .map(|parameter| self.copy_template(parameter, &mut sealer.exported));
        if let (Some(parameter), Some(matching)) = (&declared.parameter, sealer.matching) {
            let (own, exported, bridge) =
                (&matching.renaming, &sealer.exported, &mut sealer.bridge);
            let items = self.items_of(Some(parameter));
            items.renamed(own).replace_by(items.renamed(exported), bridge);
            for (functor, exported) in &exported.functors {
                let own = own.functors.get(functor);
                bridge.functors.extend(own.map(|it| (Address::of(&it.functor), exported.clone())));
            }
        }
        let (module, definitions) = self.collect(|typer| {
            typer.copy_definitions(inside, &mut sealer.bridge);
            typer.export(&declared.body, sealer)
        });
        let body =
            Template { definitions, module, prefix: sealer.exported.name(&declared.body.prefix) };
        Entry::Functor(self.new_functor(parameter, body, false, None))
    }
}
