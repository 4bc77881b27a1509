//! Modules, functors and signatures, and what a module inherits from its signature.

use refrain_diagnostics::{Span, deep};
use refrain_syntax::ast::{
    Constraint, ConstraintKind, FunctorParameter, Item, ItemKind, ModuleExpr, ModuleExprKind,
    ModuleType, ModuleTypeKind, Name, Representation,
};
use refrain_typing::{Inherited, Meaning, Namespace};

use crate::code::{Code, Doc, Level, docs, enclosed};
use crate::errors;
use crate::items::Context;
use crate::names::declared_by;
use crate::pattern::variables;
use crate::printer::{Declared, Printer};

impl<'a> Printer<'a> {
    pub fn module_definition(&mut self, name: Option<&Name>, mut module: &'a ModuleExpr) -> Doc {
        let mut head = docs!["module ", name.map_or("_".into(), |name| self.declared(name))];
        while let ModuleExprKind::Functor(parameter, body) = &module.kind {
            (head, module) = (docs![head, " ", self.functor_parameter(parameter)], body);
        }
        if let ModuleExprKind::Ascribe(inner, ty) = &module.kind {
            (head, module) = (docs![head, " : ", self.module_type(ty)], inner);
        }
        docs![head, " = ", self.module(module)]
    }

    pub fn module_declaration(&mut self, name: &Name, mut ty: &'a ModuleType) -> Doc {
        let mut head = docs!["module ", self.declared(name)];
        while let ModuleTypeKind::Functor(parameter, result) = &ty.kind {
            (head, ty) = (docs![head, " ", self.functor_parameter(parameter)], result);
        }
        docs![head, " : ", self.module_type(ty)]
    }

    pub fn module(&mut self, module: &'a ModuleExpr) -> Code {
        let doc = deep(|| match &module.kind {
            ModuleExprKind::Error => Doc::nil(),
            ModuleExprKind::Path(path) => docs![self.path(Namespace::Module, path)],
            ModuleExprKind::Structure(items) => {
                let own = self.items(items, Context::Structure, module.span);
                enclosed("struct", [own, self.boundary(items)].concat())
            }
            ModuleExprKind::Functor(parameter, body) => {
                docs!["functor ", self.functor_parameter(parameter), " -> ", self.module(body)]
            }
            ModuleExprKind::Apply(..) => self.functor_application(module),
            ModuleExprKind::Ascribe(inner, ty) => {
                let ty = self.module_type(ty);
                docs!["(", self.module(inner), " : ", ty, ")"]
            }
        });
        // A module that is not written out for a signature may still lack its `let`s.
        let missing = match &module.kind {
            ModuleExprKind::Structure(items) if items.is_empty() => Vec::new(),
            _ => self.inherited_at(module.span),
        };
        match module.kind {
            _ if !missing.is_empty() => {
                let items = [docs!["include ", doc]].into_iter().chain(missing).collect();
                Code::new(Level::Atom, enclosed("struct", items))
            }
            ModuleExprKind::Functor(..) => Code::new(Level::Open, doc),
            _ => Code::new(Level::Atom, doc),
        }
    }

    /// The arguments run from the last to the first, and all of them before the functor.
    fn functor_application(&mut self, mut functor: &'a ModuleExpr) -> Doc {
        let (mut arguments, mut early) = (Vec::new(), Vec::new());
        while let ModuleExprKind::Apply(inner, argument) = &functor.kind {
            let is_early = !matches!(inner.kind, ModuleExprKind::Path(_))
                && argument.as_ref().is_some_and(|it| self.module_has_effect(it));
            let mut code = argument.as_ref().map(|it| self.module(it).doc);
            if is_early {
                let name = self.fresh("Argument");
                let argument = code.replace(docs![name.as_str()]);
                early.push(docs!["module ", name, " = ", argument]);
            }
            arguments.push(docs![" (", code, ")"]);
            functor = inner;
        }
        let call =
            docs![self.module(functor).at(Level::Atom), Doc::concat(arguments.into_iter().rev())];
        if early.is_empty() {
            return call;
        }
        enclosed("struct", vec![docs!["open ", enclosed("struct", early)], docs!["include ", call]])
    }

    fn module_has_effect(&mut self, module: &ModuleExpr) -> bool {
        deep(|| match &module.kind {
            ModuleExprKind::Error | ModuleExprKind::Path(_) | ModuleExprKind::Functor(..) => false,
            ModuleExprKind::Ascribe(inner, _) => self.module_has_effect(inner),
            ModuleExprKind::Apply(..) => !self.in_library(),
            ModuleExprKind::Structure(items) => items.iter().any(|item| match &item.kind {
                ItemKind::Let(group) => group.bindings.iter().any(|it| self.has_effect(it)),
                ItemKind::Expr(_) => true,
                ItemKind::Module(_, inner) | ItemKind::Open(inner) | ItemKind::Include(inner) => {
                    self.module_has_effect(inner)
                }
                _ => false,
            }),
        })
    }

    pub fn functor_parameter(&mut self, parameter: &'a FunctorParameter) -> Doc {
        let FunctorParameter::Module(name, ty) = parameter else { return docs!["()"] };
        docs![
            "(",
            name.as_ref().map_or("_", |it| it.text.as_str()),
            " : ",
            self.module_type(ty),
            ")"
        ]
    }

    pub fn module_type(&mut self, ty: &'a ModuleType) -> Code {
        let (level, doc) = deep(|| match &ty.kind {
            ModuleTypeKind::Error => (Level::Atom, Doc::nil()),
            ModuleTypeKind::Path(path) => {
                (Level::Atom, docs![self.path(Namespace::ModuleType, path)])
            }
            ModuleTypeKind::Signature(items) => {
                (Level::Atom, enclosed("sig", self.items(items, Context::Signature, ty.span)))
            }
            ModuleTypeKind::Functor(parameter, result) => {
                let parameter = self.functor_parameter(parameter);
                (Level::Open, docs!["functor ", parameter, " -> ", self.module_type(result)])
            }
            ModuleTypeKind::With(base, constraints) => {
                let base = self.module_type(base).at(Level::Application);
                let constraints = constraints.iter().map(|it| self.constraint(it));
                (Level::Application, docs![base, " with ", Doc::intersperse(constraints, " and ")])
            }
            ModuleTypeKind::TypeOf(module) => {
                (Level::Open, docs!["module type of ", self.module(module)])
            }
        });
        Code::new(level, doc)
    }

    fn constraint(&mut self, constraint: &'a Constraint) -> Doc {
        let (name, sign) =
            (constraint.path.to_string(), if constraint.destructive { ":=" } else { "=" });
        match &constraint.kind {
            ConstraintKind::Type(declared) => {
                self.mention(Namespace::Type, &constraint.path.name);
                docs!["type ", self.type_declaration(declared, &name, sign)]
            }
            ConstraintKind::Module(other) => {
                docs!["module ", name, " ", sign, " ", self.path(Namespace::Module, other)]
            }
            ConstraintKind::ModuleType(ty) => {
                docs!["module type ", name, " ", sign, " ", self.module_type(ty)]
            }
        }
    }

    pub fn note_declarations(&mut self, item: &'a Item, earlier: &'a [Item]) {
        let names: Vec<&Name> = match &item.kind {
            ItemKind::Let(group) => {
                group.bindings.iter().flat_map(|it| variables(&it.pattern)).collect()
            }
            ItemKind::External(declared, _) => vec![&declared.name],
            _ => declared_by(item).into_iter().map(|(_, name)| name).collect(),
        };
        self.declarations.extend(names.iter().map(|name| (name.span, Declared { item, earlier })));
    }

    /// The items of a signature that a structure gains at this place.
    pub fn inherited_at(&mut self, place: Span) -> Vec<Doc> {
        let (mut printed, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for inherited @ Inherited { name, declared, meaning, .. } in
            self.inherited.get(&place).cloned().unwrap_or_default()
        {
            match self.declarations.get(declared).copied().filter(|it| is_complete(it.item)) {
                Some(found) if seen.insert(found.item.span) => printed.extend(self.inherit(found)),
                Some(_) => {}
                None if let Meaning::Type(decl) = *meaning => {
                    printed.push(self.abbreviation(inherited, decl))
                }
                None => _ = self.refuse(errors::not_inherited(place, name)),
            }
        }
        printed
    }

    /// The item as a definition, under the `open`s and aliases that it was written under.
    fn inherit(&mut self, Declared { item, earlier }: Declared<'a>) -> Vec<Doc> {
        let outer = std::mem::replace(&mut self.is_inheriting, true);
        let used_before = std::mem::take(&mut self.used);
        let mut items = self.as_definition(item);
        // Backwards, so that an alias is known to be used by the time that it is reached.
        let mut opens: Vec<_> = earlier.iter().rev().flat_map(|it| self.as_open(it)).collect();
        opens.reverse();
        self.used.extend(used_before);
        if !opens.is_empty() && !items.is_empty() {
            items = vec![docs!["include ", enclosed("struct", [opens, items].concat())]];
        }
        self.is_inheriting = outer;
        items
    }

    /// An alias that the structure restates may come only after what is inherited.
    fn as_open(&mut self, item: &'a Item) -> Vec<Doc> {
        let is_inherited =
            |name: &Name| self.inherited.values().flatten().any(|it| it.declared == name.span);
        match &item.kind {
            ItemKind::Open(_) => self.item(item, Context::Structure),
            ItemKind::Module(Some(name), _)
                if self.used.contains(&name.span) && !is_inherited(name) =>
            {
                let alias = self.item(item, Context::Structure);
                Vec::from_iter(
                    (!alias.is_empty()).then(|| docs!["open ", enclosed("struct", alias)]),
                )
            }
            _ => Vec::new(),
        }
    }

    fn as_definition(&mut self, item: &'a Item) -> Vec<Doc> {
        match &item.kind {
            ItemKind::ModuleDeclaration(
                name,
                ModuleType { kind: ModuleTypeKind::Signature(items), .. },
            ) => {
                let items = items.iter().flat_map(|it| deep(|| self.as_definition(it))).collect();
                vec![docs!["module ", name.text.as_str(), " = ", enclosed("struct", items)]]
            }
            _ if !is_complete(item)
                || matches!(
                    item.kind,
                    ItemKind::ModuleDeclaration(..)
                        | ItemKind::IncludeSignature(..)
                        | ItemKind::Val(_)
                ) =>
            {
                let name = self.analysis.sources.quote(item.span);
                self.refuse(errors::not_inherited(item.span, &name));
                Vec::new()
            }
            // What a module type declares stays private only in it.
            ItemKind::ModuleType(..) => {
                let outer = std::mem::take(&mut self.is_inheriting);
                let printed = self.item(item, Context::Structure);
                self.is_inheriting = outer;
                printed
            }
            _ => self.item(item, Context::Structure),
        }
    }
}

/// Whether it defines its names by itself, unlike a `type t` that a `with` completes.
fn is_complete(item: &Item) -> bool {
    let ItemKind::Type { declarations, .. } = &item.kind else { return true };
    declarations
        .iter()
        .all(|it| it.manifest.is_some() || it.representation != Representation::Abstract)
}
